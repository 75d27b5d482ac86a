"""The "search" proposer."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..model import ProblemError
from ..refine.candidate import Candidate
from ..refine.task import Task
from .growth import grow
from .loop import solve_given
from .run import Run


@dataclass(frozen=True)
class Proposer:
    alone: bool
    name: str = "search"

    def unsuited(self, task: Task) -> str | None:
        return None

    def propose(self, run: Run) -> Iterator[list[Candidate]]:
        if run.task.given:
            solve_given(run)
            return iter(())
        if not run.task.is_plastic:
            raise ProblemError("limits: only one load case with stress limits is available yet")
        return grow(run)
