"""The entrants in a race between trusses with chords: how a candidate becomes one, and how one is polished."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..checks.structure import Structure
from ..engine.candidate import Candidate
from ..engine.frame.job import Frame
from ..engine.frame.polishing import polish, polish_for
from ..engine.frame.records import Choices, Job, Skeleton
from ..engine.frame.skeleton import panel_points_of, skeleton_of
from ..engine.frame.variables import variables_of
from ..engine.frame.workspace import Built, work_on
from ..engine.polish.model import AFRESH, AS_SIZED
from ..engine.polish.tuning import PolishTuning
from ..model import Design
from ..model.fabrication import LONGEST_PIECE

_MANY_MEMBERS = 30  # past which a budget shrinks, so that time grows no faster than the truss
_MOST_FOR_FEW = 3.0  # times the budget, for a truss with fewer
_FIXED_WORK = 6  # variables' worth of the analyses that go on sections


@dataclass(frozen=True, eq=False)
class Entrant:
    candidate: Candidate
    origin: str
    skeleton: Skeleton
    choices: Choices
    start: int  # of its next polish, as `polish` takes it
    keeps_panels: bool = False  # and the straightness of its chords
    cost: float = math.inf
    excess: float = math.inf
    built: Built | None = None  # once it is polished

    @property
    def plates(self) -> int:
        return int(np.count_nonzero(self.built.plated)) if self.built else 0

    @property
    def is_regular(self) -> bool:
        return self.keeps_panels and self.candidate.regular


def _has_stated_symmetry(frame: Frame, candidate: Candidate, skeleton: Skeleton) -> bool:
    problem = frame.problem
    if problem.symmetry.turns > 1 and problem.turned_members(candidate.joints, candidate.members) is None:
        return False
    return {"xyz"[int(axis)] for axis, _ in skeleton.mirrors} >= problem.symmetry.keys()


def entrants_of(frame: Frame, candidate: Candidate, origin: str) -> Iterator[Entrant]:
    """A given truss has three starts: with one section for each chord, each stock length, or each member.

    A candidate that comes with a design's sections also enters as it is.
    """
    problem, lengths = frame.problem, [math.inf]
    if candidate.chords is None:
        alike = Design(candidate.joints, candidate.members, sections=frame.names[:1] * len(candidate.members))
        candidate = replace(candidate, chords=Structure(problem, alike).layout.chords)
    if problem.truss:
        lengths += [LONGEST_PIECE / problem.units.si(length=1), 0.0]
    elif not candidate.pattern:
        candidate = panel_points_of(candidate)
    keeps_panels, families = candidate.regular or (candidate.even and frame.job.prices.mark > 0), set[bytes]()
    for longest in lengths:
        skeleton, choices = skeleton_of(frame, candidate, longest)
        if skeleton.grouping.family.tobytes() in families or not (
            problem.truss or _has_stated_symmetry(frame, candidate, skeleton)
        ):
            continue
        entrant = Entrant(candidate, origin, skeleton, choices, AFRESH, keeps_panels)
        if candidate.sections and not (families or candidate.source):
            yield replace(entrant, start=AS_SIZED)
        families.add(skeleton.grouping.family.tobytes())
        yield entrant


def polished(
    frame: Frame,
    entrant: Entrant,
    budget: float,
    tuning: PolishTuning,
    *,
    cutoff: float = math.inf,
    refits: bool = False,
    last: bool = False,
    job: Job | None = None,
) -> Entrant:
    """One that is not sized yet is dropped if its members alone cost more than the `cutoff`.

    The `budget` is in analyses for each variable. `job` stands in for the frame's own.
    """
    choices, skeleton = Choices(*(array.copy() for array in entrant.choices)), entrant.skeleton
    members, candidate = len(skeleton.ends), entrant.candidate
    job = frame.with_rigid(job or frame.job, candidate.rigid, members)
    variables = variables_of(frame, skeleton, choices, entrant.keeps_panels, candidate.removed)
    model = work_on(frame, job, skeleton, choices, variables, entrant.keeps_panels or not len(variables.kinks))
    budget *= (len(variables.kinks) + _FIXED_WORK) * min(_MANY_MEMBERS / members, _MOST_FOR_FEW)
    cutoff *= candidate.cutoff_factor
    cost, excess = polish(polish_for(model, tuning), entrant.start, cutoff, float(budget), refits, last)
    return replace(entrant, choices=choices, start=AS_SIZED, cost=cost, excess=excess, built=Built.left_in(model))
