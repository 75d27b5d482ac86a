"""The one loop: candidates are refined, checked, and kept if they are the lightest with their number of joints."""

from collections.abc import Sequence

from ..model import Design
from ..refine.candidate import Candidate
from ..refine.plastic import solver as plastic
from .run import Proposer, Run


def refine(run: Run, candidate: Candidate) -> list[Design]:
    """A candidate's local optimum, and any alternatives to fall back on. None of them is checked yet.

    For a given truss, the candidate is a start in its numbering.
    """
    task = run.task
    if task.given and plastic.suits_given(task):
        return plastic.refine_given(task, candidate)
    if not task.given and task.is_plastic:
        return list(plastic.refine_free(task, candidate))
    from ..refine.elastic import free, given

    return (
        [given.refine_given(task, candidate, run.stop)]
        if task.given
        else free.refine_free(task, candidate, run.effort, run.stop)
    )


def run_proposers(run: Run, proposers: Sequence[Proposer]) -> None:
    for proposer in proposers:
        if run.stopped and (run.best or (proposer.name != "search" and len(proposers) > 1)):
            continue  # with nothing to show yet, the search still gets a first try
        run.report(proposer.name, 0.0)
        for batch in proposer.propose(run):
            run.refinements += len(batch)
            for designs in run.map(lambda candidate: refine(run, candidate), batch):
                run.offer(designs, proposer.name)
            if run.stopped and run.best:
                return
