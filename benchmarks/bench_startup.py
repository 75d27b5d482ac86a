"""Whole commands, cold and warm. They run in turn on one empty kernel cache, so each compiles only what it adds."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import trussopt

from .measuring import duration, table, timed
from .problems import case


def _row(folder: Path, name: str | None) -> list[str]:
    arguments = ["optimize", f"{name}.json"] if name else ["demo"]
    if name:
        (folder / arguments[1]).write_text(json.dumps(case(name).document))
    environment = os.environ | {
        "TRUSSOPT_CACHE": str(folder / f"cache of {name}"),
        "PYTHONPATH": str(Path(trussopt.__file__).parents[1]),
    }

    def run() -> None:
        command = [sys.executable, "-m", "trussopt", *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

    return [f"`trussopt {' '.join(arguments)}`", duration(timed(run, 0)[0]), duration(timed(run, 3)[0])]


def main(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        names = [None] if quick else [None, "bisector", "bar10_case1", "free_sundial_7"]
        table(["Command", "First run", "Later runs"], (_row(Path(folder), name) for name in names))
