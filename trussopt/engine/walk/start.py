"""Where a walk starts, which is often where another ended."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats
from ..candidate import Candidate
from ..mirrors import Mirrors
from ..task import Task


@dataclass(frozen=True, eq=False)
class WalkStart:
    candidate: Candidate
    mirrors: Mirrors
    task: Task  # which may have a shortlist of sections
    score: float = np.inf
    listed: bool = False  # whether that is with listed sections
    surplus: Floats | None = None  # (members,) as the last walk left it; see `MEMBER`
    most: int | None = None  # joints, if fewer than the problem allows

    @property
    def joints(self) -> int:
        return len(self.candidate.joints)
