"""The "search" proposer for pin-jointed trusses."""

from ..engine.candidate import Candidate
from ..search.proposing import Batches, Request
from ..search.run import Run
from .growth import grow


def search(run: Run, request: Request) -> Batches:
    if run.task.given:
        yield [Candidate(run.task.fixed, run.task.truss.ends, effort=run.effort)]
    elif run.task.is_plastic:
        yield from grow(run)
    else:
        from .walks.proposer import walked_trusses

        yield from walked_trusses(run)
