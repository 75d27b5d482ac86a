"""One free truss, from a candidate to a design: walking among its neighbours, and polishing where that ends."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...model import Design
from ...model.arrays import Ints
from ..candidate import Candidate
from ..mirrors import reflections, tie_mirrors
from ..pinned.building import designs_of, free_workspace, give_areas
from ..pinned.polisher import Polisher, State
from ..pinned.tuning import PINNED_TUNING, PinnedTuning
from ..pinned.variety import narrowed_task, needs_shortlist, share_areas
from ..polish.model import ROUNDED
from ..randomness import generator
from ..symmetry import kept_mirrors, symmetrised
from ..task import Task
from ..truss import JOINTS, MEMBERS
from .start import WalkStart
from .tables import tables_of
from .tuning import WalkTuning
from .walk import Pace, take_as_it_is, walk
from .walker import new_walker

_MOST_RESTARTS, _WORTH_A_RESTART = 3, 1e-3
_CARRIED = "surplus", "extra_tension", "extra_compression"  # from one walk to the next
_JOINT_STEPS = 40
_ROUGH, _FINE = (0.1, 1e-5), (1.0, 1e-8)  # the effort and tolerance of a polish in continuous sizes


class FreeTruss:
    """It may have up to `most` joints, or else as many as it starts with."""

    def __init__(self, start: WalkStart, rng: Ints, tuning: WalkTuning, most: int | None = None) -> None:
        task, candidate, images = start.task, start.candidate, reflections(start.mirrors)
        points, members, sources = symmetrised(task, *task.arranged(candidate), start.mirrors)
        self.start, self.task, self.tuning = start, task, tuning
        self.most = most or min(len(points), task.problem.max_joints or len(points))
        self.polished: State | None = None
        work = self.work = free_workspace(task, max(self.most, len(points)) + 3 * len(images), len(members))
        self.walker = new_walker(work, tables_of(task, tuning.smoothing, tuning.offset), images, rng)
        work.truss.size[[JOINTS, MEMBERS]] = len(points), len(members)
        work.truss.points[: len(points)], work.truss.ends[: len(members)] = points, members
        give_areas(work, np.full(len(work.members), work.rules.area_unit))
        if candidate.areas is not None and len(candidate.areas) and len(members):
            give_areas(work, candidate.areas[sources])
        if start.members is not None and len(members):
            for field in _CARRIED:
                work.members[field][: len(members)] = start.members[field][sources]

    @property
    def joints(self) -> int:
        return int(self.work.truss.size[JOINTS])

    def walk(
        self, budget: float = 0.0, temperature: float = 0.0, listed: bool = False, joint_price: float = 1.0
    ) -> float:
        """Returns the score of the best truss found, which it is left as. With no `budget`, it is only made sound."""
        tuning = self.tuning
        style = tuning.listed if listed else tuning.smooth
        pace = Pace(
            budget=float(budget),
            first_temperature=max(temperature, style.last_temperature),
            last_temperature=style.last_temperature,
            most_joints=self.most,
            joint_price=joint_price,
            listed=listed,
            steps=tuning.steps if budget else 0,
            lookahead=tuning.lookahead,
            stride=style.stride,
            decay=style.decay,
            mode_surplus=tuning.mode_surplus,
        )
        return walk(self.work, self.walker, pace, np.array(style.odds) / sum(style.odds))

    def as_start(self, score: float, listed: bool) -> WalkStart:
        truss = self.work.truss
        members = self.work.members[: truss.size[MEMBERS]].copy()
        joints, ends = self.task.unscaled(truss.points[: self.joints]), truss.ends[: len(members)].copy()
        candidate = Candidate(
            joints, ends, members["area"] * self.work.rules.area_unit, origin=self.start.candidate.origin
        )
        return replace(self.start, candidate=candidate, score=score, listed=listed, members=members)

    def _polisher(self, tuning: PinnedTuning = PINNED_TUNING) -> Polisher:
        flips = self.walker.mirrors[:, 0] < 0
        twins = [
            (int(flip.argmax()), self.walker.images[: self.joints, k])
            for k, flip in enumerate(flips)
            if flip.sum() == 1
        ]
        tie_mirrors(self.work.truss, twins)
        polisher = Polisher(self.task, self.work, self.walker.rng, tuning)
        if polisher.discrete and (polisher.members["section"] == polisher.stocks["shape"]).any():
            polisher.choose_sections(0.0, ROUNDED)
        return polisher

    def narrowed(self) -> "FreeTruss":
        """For a walk among listed sections: with only those that suit it, if the problem allows few."""
        if not needs_shortlist(self.task) or self.walk() == np.inf:
            return self
        if not (task := narrowed_task(self.task, self._polisher())):
            return self
        return FreeTruss(replace(self.start, task=task), self.walker.rng, self.tuning, self.most)

    def polish(self, effort: float = 0.0, tuning: PinnedTuning = PINNED_TUNING) -> bool:
        """After a walk: the local optimum on every limit, roughly with no `effort`. It may be overloaded.

        False if it has no sizes at all.
        """
        polisher = self._polisher(tuning)
        if polisher.discrete:
            walked = polisher.state(0.0, 0.0)
            polisher.size(0)
            polisher.resume(walked)
            polisher.move_joints(_JOINT_STEPS)
            polisher.size(2)
            if effort:
                polisher.resume(polisher.best)
                polisher.choose_sections(effort * tuning.free_budget, kicks=True)
                polisher.move_joints(_JOINT_STEPS)
        else:
            polisher.size(0)
            for _ in range(_MOST_RESTARTS if effort else 1):  # a solver that stalls may go on with a fresh Hessian
                before = polisher.best.price
                if not polisher.relax(*(_FINE if effort else _ROUGH)) < before * (1 - _WORTH_A_RESTART):
                    break
        polisher.resume(polisher.best)
        share_areas(self.task, polisher)
        self.polished = polisher.best
        self.task.count_work(self.work.truss)
        return polisher.best.price < np.inf


def _after_short_walks(task: Task, candidate: Candidate, effort: float, tuning: WalkTuning) -> FreeTruss | None:
    """One among continuous sections, and one among any listed ones. Neither adds a joint."""
    mirrors = kept_mirrors(task, candidate.joints, candidate.members) | task.mirrors
    truss = FreeTruss(WalkStart(candidate, mirrors, task), generator(0), tuning)
    budget = min(effort, 1.0) * tuning.short_budget * truss.joints
    score = truss.walk(budget)
    if score < np.inf and task.problem.sections.discrete:
        truss = FreeTruss(truss.as_start(score, False), truss.walker.rng, tuning).narrowed()
        score = truss.walk(budget, tuning.listed.rounds[-1].temperature, listed=True)
    return truss if score < np.inf else None


def _as_walked(start: WalkStart, tuning: WalkTuning) -> FreeTruss | None:
    truss = FreeTruss(start, generator(0), tuning)
    return truss if take_as_it_is(truss.work, truss.walker) else None


def refine_free(
    task: Task, candidate: Candidate, effort: float, walks: WalkTuning, polishes: PinnedTuning
) -> Iterable[Design]:
    """The candidate's local optimum. One that does not come from a walk first takes short ones."""
    if isinstance(candidate.source, WalkStart):
        truss = _as_walked(candidate.source, walks)
    else:
        truss = _after_short_walks(task, candidate, effort, walks)
    return designs_of(truss.task, truss.work) if truss and truss.polish(candidate.effort, polishes) else ()
