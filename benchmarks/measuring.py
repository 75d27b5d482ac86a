"""Timing, and tables in Markdown so that they can go straight into the docs."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

Outcome = TypeVar("Outcome")


def timed(job: Callable[[], Outcome], patience: float = 0.2) -> tuple[float, Outcome]:
    """The median seconds of a call, repeated until `patience` seconds have passed, and its outcome."""
    times: list[float] = []
    while not times or sum(times) < patience:
        start = time.perf_counter()
        outcome = job()
        times.append(time.perf_counter() - start)
    return statistics.median(times), outcome


def duration(seconds: float) -> str:
    size, unit = next(
        pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")) if seconds >= pair[0] or pair[1] == "ns"
    )
    return f"{seconds / size:.3g} {unit}" if seconds / size < 999 else f"{seconds / size:.0f} {unit}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as it is produced."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def cpu_timed(job: Callable[[], Outcome]) -> tuple[float, Outcome]:
    """The processor seconds of one call, summed over its threads, and its outcome."""
    start = time.process_time()
    outcome = job()
    return time.process_time() - start, outcome


def command(arguments: Sequence[str], folder: Path, **variables: str) -> None:
    """Run `trussopt` in a new interpreter that keeps its bytecode, as an installed one does."""
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "PYTHONDONTWRITEBYTECODE": "",
        **variables,
    }
    subprocess.run(
        [sys.executable, "-m", "trussopt", *arguments], cwd=folder, env=environment, check=True, capture_output=True
    )


def fresh_processes(count: int | None = None) -> ProcessPoolExecutor:
    """A pool, by default one for each core, whose workers share no memory with this process."""
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


def peak_megabytes() -> int:
    """Of this process, on Linux. `getrusage` would report its parent's peak if that is higher."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
