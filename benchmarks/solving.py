"""Warm runs of `optimize`, measured."""

from trussopt import Problem, Result, optimize

from .measuring import fresh_processes, peak_megabytes, timed


def warm_optimize(problem: Problem, patience: float = 0.2) -> tuple[float, Result]:
    """Seconds and result at default effort. A run that compiled or loaded kernels is repeated, and not counted."""
    stages = set()
    first = timed(lambda: optimize(problem, progress=lambda report: stages.add(report.stage)), 0)
    if first[0] > 3 and "compiling" not in stages:  # loading takes a small part of so long a run
        return first
    return timed(lambda: optimize(problem), patience)


def _with_memory(problem: Problem) -> tuple[float, Result, int]:
    return *warm_optimize(problem), peak_megabytes()


def optimize_alone(problem: Problem) -> tuple[float, Result, int]:
    """Seconds, result and peak megabytes, in a process of its own."""
    with fresh_processes(1) as pool:
        return pool.submit(_with_memory, problem).result()
