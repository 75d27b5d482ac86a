"""Where a walk starts, which is often where another ended."""

from dataclasses import dataclass

import numpy as np

from ..candidate import Candidate
from ..elastic.records import Records
from ..mirrors import Mirrors
from ..task import Task


@dataclass(frozen=True, eq=False)
class WalkStart:
    candidate: Candidate
    mirrors: Mirrors
    task: Task  # which may have a shortlist of sections
    score: float = np.inf
    listed: bool = False  # whether that is with listed sections
    members: Records | None = None  # as its walk left them
    most: int | None = None  # joints, if fewer than the problem allows

    @property
    def joints(self) -> int:
        return len(self.candidate.joints)
