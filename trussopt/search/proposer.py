"""The "search" proposer."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..refine.candidate import Candidate
from ..refine.task import Task
from .given import solve_given
from .growth import grow
from .run import Run
from .walkers import elastic_walker, plastic_walker


@dataclass(frozen=True)
class Proposer:
    alone: bool
    name: str = "search"

    def unsuited(self, task: Task) -> str | None:
        return None

    def propose(self, run: Run) -> Iterator[list[Candidate]]:
        if not run.task.given:
            return grow(run, plastic_walker if run.task.is_plastic else elastic_walker)
        solve_given(run)
        return iter(())
