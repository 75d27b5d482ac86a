"""Numba compiles on one core. So on a first run, a second process fills the cache with the kernels needed last."""

import os
import subprocess
import sys
from pathlib import Path

from ..batch.jobs import cores
from ..model import Problem
from .randomness import generator
from .task import Task

_started: set[str] = set()


def compile_ahead(task: Task) -> "subprocess.Popen[bytes] | None":
    """Start that process, once for each engine. The answer never depends on it."""
    engine = "frame" if task.problem.has_chords else "plastic" if task.is_plastic else "pinned"
    # Inside a CAD program, sys.executable may be that program.
    if engine in _started or cores() < 2 or "python" not in Path(sys.executable or "").name.lower():
        return None
    _started.add(engine)
    command = [sys.executable, "-P", "-m", __name__, engine]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        return subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError:
        return None


def _solve_a_strut(engine: str) -> None:
    strut = Problem(
        material={"tension": 1},
        supports=[{"joint": 0}, {"joint": 1, "fix": "x"}],
        loads=[{"joint": 1, "force": [0, -1]}],
        sections={} if engine == "plastic" else {"areas": [2]},
        truss={"joints": [[0, 0], [0, 1]], "members": [[0, 1]]},
    )
    task = Task(strut)
    if engine == "plastic":
        from .plastic.solver import solve_given
        from .plastic.workspace import given_workspace

        solve_given(given_workspace(task), 0, 1e-9)
    elif engine == "frame":
        from .frame.ahead import compile_late_kernels

        compile_late_kernels(strut)
    else:
        from .pinned.building import given_workspace as pinned_workspace
        from .pinned.polisher import Polisher

        polisher = Polisher(task, pinned_workspace(task), generator(0))
        polisher.solve()
        polisher.choose_sections(0.0)


if __name__ == "__main__":
    _solve_a_strut(sys.argv[1])
