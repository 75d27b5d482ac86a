"""A given truss is the case of one candidate: its topology is fixed, and the effort goes into other starts."""

from collections.abc import Iterator

import numpy as np

from ..model import Design
from ..refine.plastic import solver as plastic
from ..refine.truss import VARIABLES
from .run import Run

_ATTEMPTS = 4
_ROUNDS_A_JOB = 40


def solve_given(run: Run) -> None:
    if not (plastic.suits_given(run.task) and run.offer(_plastic_designs(run), "search")):
        run.offer(_elastic_designs(run), "search")


def _plastic_designs(run: Run) -> list[Design]:
    task, variables = run.task, int(run.task.given_truss().size[VARIABLES])
    rounds = round(run.effort * (24 + 12 * min(variables, 40))) if run.effort >= 1 else 12 // max(variables - 1, 1)
    jobs = max(rounds // _ROUNDS_A_JOB, 1) if variables else 1

    def job(number: int) -> tuple[float, Design | None]:
        bench = plastic.given_bench(task)
        weight = (
            plastic.solve_given(task, bench, rounds // jobs, run.seed, number)
            if not (number and run.stopped)
            else np.inf
        )
        return weight, plastic.given_design(task, bench) if np.isfinite(weight) else None

    return [design for _, design in sorted(run.map(job, range(jobs)), key=lambda pair: pair[0]) if design]


def _elastic_designs(run: Run) -> Iterator[Design]:
    from ..refine.elastic import given

    if design := given.directly_sized(run.task, run.stop):
        yield design
        return
    attempts = round(_ATTEMPTS * run.effort**0.5) if run.effort >= 1 and given.needs_restarts(run.task) else 1
    long = len(run.task.fixed) > 50
    solved = run.map(
        lambda number: given.solve_given(run.task, run.effort, run.seed, number, run.stop), range(attempts), long
    )
    yield from (design for rank, design in sorted(solved, key=lambda pair: pair[0]) if rank[1] < np.inf)
