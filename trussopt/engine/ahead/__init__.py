"""Numba compiles on one core. So on a first run, a second process fills the cache with the kernels needed last."""

import os
import subprocess
import sys
from pathlib import Path

from ...batch.jobs import cores
from ..task import Task

_started: set[str] = set()


def compile_ahead(task: Task) -> "subprocess.Popen[bytes] | None":
    """Start that process, once for each engine. The answer never depends on it."""
    engine = "frame" if task.problem.has_chords else "plastic" if task.is_plastic else "pinned"
    # Inside a CAD program, sys.executable may be that program.
    if engine in _started or cores() < 2 or "python" not in Path(sys.executable or "").name.lower():
        return None
    _started.add(engine)
    command = [sys.executable, "-P", "-m", f"{__name__}.engines", engine]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        return subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError:
        return None
