"""The driver: each proposer's candidates are refined, checked, and kept if they are the best of their size."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from ..batch.blas import blas_threads
from ..engine.candidate import Candidate
from ..engine.plastic import solver as plastic
from ..model import Design
from .given import refine_given
from .proposing import Turn
from .run import Run

if TYPE_CHECKING:
    from .race import Race


def refine(run: Run, candidate: Candidate) -> Iterable[Design]:
    """A pin-jointed candidate's optimum, and any alternatives to fall back on. None of them is checked yet.

    For a given truss, the candidate is a start in its numbering.
    """
    if run.task.given:
        return refine_given(run, candidate)
    if run.task.is_plastic:
        return list(plastic.refine_free(run.task, candidate))
    from ..engine.walk.free import refine_free

    return refine_free(run.task, candidate, run.effort, run.tuning.walk, run.tuning.pinned)


class _Refining:
    """A pin-jointed candidate goes straight to its local optimum."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def enter(self, candidates: list[Candidate], proposer: str) -> None:
        run = self._run
        for candidate, designs in zip(candidates, run.map(partial(refine, run), candidates), strict=True):
            run.offer(designs, candidate.origin or proposer)

    def finish(self) -> None:
        """Nothing is left to do."""


def _contest(run: Run) -> "Race | _Refining":
    if not run.task.problem.has_chords:
        return _Refining(run)
    from .race import Race

    return Race(run)


def drive(run: Run, turns: Iterable[Turn]) -> None:
    has_rounds = run.task.problem.has_chords or not (run.task.given or run.task.is_plastic)
    with blas_threads(1) if has_rounds else nullcontext():  # NumPy is called between them
        _take_turns(run, turns)


def _take_turns(run: Run, turns: Iterable[Turn]) -> None:
    contest = _contest(run)
    for turn in turns:
        if turn.last_resort:
            contest.finish()
        if run.stopped and (run.best or turn.assists):
            continue
        run.report(turn.name, 0.0)
        for batch in turn.batches:
            run.refinements += len(batch)
            contest.enter(batch, turn.name)
            if run.stopped and run.best:
                return
    contest.finish()
