"""Refining a given truss. Its topology is fixed, so any effort goes into other starts."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from ..engine.candidate import Candidate
from ..engine.plastic import solver as plastic
from ..engine.plastic.workspace import given_workspace
from ..engine.truss import VARIABLES
from ..model import Design
from .run import Run

_ROUNDS_A_JOB = 40
_MANY_JOINTS = 50  # past which even one attempt may need interrupting
_MOST_SWEPT = 36  # variables, at full effort
_MOST_SWEPT_QUICKLY = 4


def refine_given(run: Run, candidate: Candidate) -> Iterator[Design]:
    """The best first. Each of the others is worked out only once `check` has refused those before it."""
    designs = _designs(run, candidate)
    if candidate.effort:  # it runs jobs of its own
        return designs
    return chain(list(islice(designs, 1)), designs)  # within this job, which the time limit can stop


def _designs(run: Run, candidate: Candidate) -> Iterator[Design]:
    if plastic.suits_given(run.task):
        yield from _plastic_designs(run) if candidate.effort else plastic.refine_given(run.task, candidate)
    if candidate.effort:
        yield from _pinned_designs(run)
    else:
        from ..engine.pinned import given

        yield from given.refine_given(run.task, candidate, run.tuning.pinned)


def _plastic_designs(run: Run) -> list[Design]:
    task, variables = run.task, int(run.task.truss.size[VARIABLES])
    if run.effort >= 1:
        # A round costs about the cube of the variables, and in a large truss it rarely finds anything.
        share = run.effort * min(_MOST_SWEPT / max(variables, 1), 1.0) ** 4
        rounds, tolerance = round(share * (24 + 12 * min(variables, 40))), 1e-10
    else:
        rounds, tolerance = round(1.5 * variables) if variables <= _MOST_SWEPT_QUICKLY else 0, 1e-6
    jobs = max(rounds // _ROUNDS_A_JOB, 1) if variables else 1

    def job(number: int) -> tuple[float, Design | None]:
        work, skipped = given_workspace(task), number and run.stopped
        weight = np.inf if skipped else plastic.solve_given(work, rounds // jobs, tolerance, run.seed, number)
        return weight, plastic.given_design(task, work) if weight < np.inf else None

    solved = [design for _, design in sorted(run.map(job, range(jobs)), key=lambda pair: pair[0]) if design]
    if not solved and rounds < _ROUNDS_A_JOB:  # the start was a mechanism
        rounds = _ROUNDS_A_JOB
        solved = [design for _, design in [job(0)] if design]
    return solved


def _pinned_designs(run: Run) -> Iterator[Design]:
    from ..engine.pinned import given

    long = len(run.task.fixed) > _MANY_JOINTS
    if (designs := run.map(given.directly_sized, [run.task], long)[0]) or (long and run.stopped):
        yield from designs or ()
        return

    def attempt(number: int) -> given.Ranked:
        return given.solve_given(run.task, run.effort, run.seed, number, run.tuning.pinned)

    solved = run.map(attempt, [0], long)
    if run.effort > 1 or (run.effort == 1 and solved[0].unsure):
        solved += run.map(attempt, range(1, round(run.tuning.pinned.attempts * run.effort**0.5)))
    for one in sorted(solved, key=lambda one: one.rank):
        if one.rank[1] < np.inf:
            yield from one.designs
