"""Timing, and tables in Markdown so that they can go straight into the docs."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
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
