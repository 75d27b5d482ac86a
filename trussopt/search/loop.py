"""The one loop: candidates are refined, checked, and kept if they are the lightest with their number of joints."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..model import Design, ProblemError
from ..refine.candidate import Candidate
from ..refine.plastic import solver as plastic
from ..refine.task import Task
from ..refine.truss import VARIABLES
from .run import Proposer, Run


def refine(run: Run, candidate: Candidate) -> list[Design]:
    """A free candidate's local optimum, and any alternatives to fall back on. None of them is checked yet."""
    if not run.task.is_plastic:
        raise ProblemError("limits: only one load case with stress limits is available yet")
    return list(plastic.refine_free(run.task, candidate))


def run_proposers(run: Run, proposers: Sequence[Proposer]) -> None:
    for proposer in proposers:
        if run.stopped and run.best:
            return
        run.report(proposer.name, 0.0)
        for batch in proposer.propose(run):
            run.refinements += len(batch)
            for designs in run.map(lambda candidate: refine(run, candidate), batch):
                run.offer(designs, proposer.name)
            if run.stopped and run.best:
                return


def solve_given(run: Run) -> None:
    """The case of one candidate: its topology is fixed, and the effort goes into other starts."""
    if not plastic.suits_given(run.task):
        raise ProblemError("truss: only determinate trusses with one load case and stress limits are available yet")
    for design in _plastic_designs(run, run.task):
        if run.offer([design], "search"):
            return


def _plastic_designs(run: Run, task: Task) -> Iterable[Design]:
    variables = int(task.given_truss().size[VARIABLES])
    rounds = round(run.effort**1.5 * (24 + 12 * min(variables, 40)))

    def job(number: int) -> tuple[float, Design | None]:
        bench = plastic.given_bench(task)
        weight = plastic.solve_given(task, bench, max(rounds // jobs, 8), run.seed, number)
        return weight, plastic.given_design(task, bench) if np.isfinite(weight) else None

    jobs = max(rounds // 40, 1)
    solved = run.map(job, range(jobs)) if jobs > 1 else [job(0)]
    return [design for _, design in sorted(solved, key=lambda pair: pair[0]) if design]
