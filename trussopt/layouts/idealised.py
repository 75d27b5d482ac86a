"""A problem reduced to what plastic theory sees: supports by position, and plain stress limits."""

from collections.abc import Mapping
from typing import Any

from ..model import Problem, ProblemError

_AISC_RESISTANCE_FACTOR = 0.9


def stress_limits(problem: Problem) -> tuple[float, float]:
    """The most tension and compression that any member may take on a unit area, after every factor."""
    material, groups = problem.material, problem.truss.groups if problem.truss else ()
    factor = (_AISC_RESISTANCE_FACTOR if problem.buckling == "aisc360" else 1.0) / problem.limits.safety_factor
    tension = max([material.tension, *(group.tension or 0.0 for group in groups)])
    compression = max([material.crushing, *(group.compression or 0.0 for group in groups)])
    return factor * tension, factor * compression


def as_problem(problem: Problem | Mapping[str, Any]) -> Problem:
    if not isinstance(problem, Problem | Mapping):
        raise ProblemError(f"problem: should be a Problem or its document, not {type(problem).__name__}")
    return problem if isinstance(problem, Problem) else Problem.from_dict(problem)
