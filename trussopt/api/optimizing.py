"""`optimize` and `tradeoff`: pick the proposers, run the loop, and report."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..compiler.jit import compile_listeners
from ..model import Problem, ProblemError, Result
from ..model.errors import suggestion
from ..refine.task import Task
from ..search.budget import preferred
from ..search.loop import run_proposers
from ..search.run import EFFORTS, Effort, Found, Progress, Run
from .obstacles import notes_on, proven_obstacle
from .proposers import choose_proposers


def optimize(
    problem: Problem | Mapping[str, Any],
    *,
    seed: int = 0,
    effort: Effort = "normal",
    time_limit: float | None = None,
    proposers: Iterable[str] | None = None,
    rules: object = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """The lightest truss found that passes every check.

    Effort is counted in work, so the same problem and seed give the same design. Only `time_limit` (seconds) or
    Ctrl-C cuts a run short, and the best checked design so far is then returned.
    """
    results = tradeoff(
        problem, seed=seed, effort=effort, time_limit=time_limit, proposers=proposers, rules=rules, progress=progress
    )
    if results[0].problem.max_joints is not None or len(results) == 1:
        return results[-1]
    by_joints = {result.design.joint_count: result for result in results if result.design}
    return by_joints[preferred({joints: result.weight or 0.0 for joints, result in by_joints.items()})]


def tradeoff(
    problem: Problem | Mapping[str, Any],
    *,
    seed: int = 0,
    effort: Effort = "normal",
    time_limit: float | None = None,
    proposers: Iterable[str] | None = None,
    rules: object = None,
    progress: Callable[[Progress], None] | None = None,
) -> list[Result]:
    """The lightest result for each number of joints, fewest first. A number that saves nothing is left out.

    With no valid design, the one result says why.
    """
    problem = as_problem(problem)
    _require_options(seed, effort, time_limit)
    run = Run(int(seed), EFFORTS[effort], time_limit, progress)
    compile_listeners.append(run.announce_compiling)
    try:
        run.task = task = Task(problem)
        chosen = choose_proposers(task, proposers, rules)
        if obstacle := proven_obstacle(task):
            return [Result(problem, "infeasible", reason=obstacle)]
        run.notes += notes_on(task)
        run_proposers(run, chosen)
    except KeyboardInterrupt:
        if not run.best:
            raise
        run.stop[0] = 1
    finally:
        compile_listeners.remove(run.announce_compiling)
        run.close()

    notes = tuple(run.notes)
    front: list[Found] = []
    for _, found in sorted(run.best.items()):
        if not front or found.verdict.weight < front[-1].verdict.weight * (1 - 1e-7):
            front.append(found)
    if not front:
        reason = (
            f"in the nearest miss, {run.nearest_miss.faults[0]}"
            if run.nearest_miss is not None
            else _nothing_found(problem)
        )
        return [Result(problem, "not_found", reason=reason, notes=notes)]
    return [Result(problem, "ok", found.design, found.verdict, found.proposer, notes=notes) for found in front]


def as_problem(problem: Problem | Mapping[str, Any]) -> Problem:
    return problem if isinstance(problem, Problem) else Problem.from_dict(problem)


def _nothing_found(problem: Problem) -> str:
    if problem.truss:
        return "no position of the joints that was tried is stable and inside the region"
    within = f" with at most {problem.max_joints} joints; raise max_joints" if problem.max_joints else ""
    return f"no truss that carries the loads inside the region was found{within}"


def _require_options(seed: object, effort: str, time_limit: object) -> None:
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise ProblemError(f"seed: should be a whole number from 0 up, not {seed!r}")
    if effort not in EFFORTS:
        raise ProblemError(f"effort: unknown level {effort!r}; {suggestion(str(effort), EFFORTS)}")
    if time_limit is not None and not (isinstance(time_limit, numbers.Real) and float(time_limit) > 0):
        raise ProblemError(f"time_limit: should be a positive number of seconds, not {time_limit!r}")
