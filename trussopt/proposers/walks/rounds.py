"""Rounds of walks among free pin-jointed trusses, in which the best of each round start the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from operator import attrgetter

import numpy as np

from ...engine.randomness import generator
from ...engine.symmetry import natural_mirrors
from ...engine.walk.free import FreeTruss
from ...engine.walk.start import WalkStart
from ...engine.walk.tuning import Round
from ...model.parts import MAX_FREE_JOINTS
from ...search.budget import JOINT_PRICE, LOPSIDED
from ...search.run import Run
from .starts import distinct

_FULL_BUDGET_JOINTS = 40  # beyond this, a walk's budget grows no further
_TUNED_JOINTS = 18
_SMALL = 12  # joints
_SHORT_WALKS = 24  # times as many, and each far shorter
_SPARE_JOINTS = 12  # that a walk may add, beyond doubling its start's


class Rounds:
    def __init__(self, run: Run) -> None:
        self.run, self.task, self.tuning, self.number = run, run.task, run.tuning.walk, 0
        budget = run.task.problem.max_joints
        self.most, self.joint_price = budget or MAX_FREE_JOINTS, 1.0 if budget else JOINT_PRICE
        self.symmetric = natural_mirrors(self.task) | self.task.mirrors
        self.seen: dict[int, WalkStart] = {}  # the best with continuous sections, by number of joints
        self._has_truss = False  # from this round, so that the rest of it may be dropped when time is up
        # Where several deflections or modes bind at once, a walk's estimate misranks trusses that lever one against
        # another. Small ones are cheap enough to start more often, and to rank by their true optimum.
        problem = self.task.problem
        stiff = problem.loading.deflection.any() or problem.limits.frequency
        self._ranks_by_optimum = bool(stiff and not problem.sections.discrete and self.most <= _SMALL)

    def count(self, walks: int) -> int:
        """Effort goes half into more walks, and half into longer ones."""
        return max(round(walks * self.run.effort**0.5 * (_SHORT_WALKS if self._ranks_by_optimum else 1)), 2)

    def _budget(self, budget: float, joints: float) -> float:
        least = _SMALL if self.task.problem.sections.discrete else 0  # a list's steps need time, however few joints
        size = min(max(joints, least), _FULL_BUDGET_JOINTS) / _TUNED_JOINTS
        shared = max((len(self.task.loads) + 1) / 4, 1.0) * (_SHORT_WALKS**1.2 if self._ranks_by_optimum else 1)
        if self.task.problem.dim == 3:
            budget *= self.tuning.space_budget
        return float(budget * size**self.tuning.growth * self.run.effort**0.5 / shared)

    def _walk(self, budget: float, temperature: float, listed: bool, job: tuple[int, WalkStart]) -> WalkStart:
        number, start = job
        if self._has_truss and self.run.stopped:
            return replace(start, score=np.inf)
        most = min(start.most or self.most, 2 * start.joints + len(self.task.fixed) + _SPARE_JOINTS)
        truss = FreeTruss(start, generator(self.run.seed, self.number, number), self.tuning, most)
        truss = truss.narrowed() if listed else truss
        score = truss.walk(budget, temperature, listed, self.joint_price)
        if score == np.inf:
            return replace(start, score=np.inf)
        self._has_truss = True
        if self._ranks_by_optimum and truss.polish() and truss.polished and not truss.polished.overload:
            score = truss.polished.price * self.joint_price**truss.joints
        if start.mirrors != self.symmetric:
            score *= self.joint_price**LOPSIDED
        return truss.as_start(score, listed)

    def walk(self, starts: Sequence[WalkStart], plan: Round, listed: bool = False) -> list[WalkStart]:
        """One round. Returns the distinct trusses that it ends with, the best first."""
        self.number, self._has_truss = self.number + 1, False
        loaded, tuning = len(self.task.fixed), self.tuning  # a random start lists only the other joints
        joints = float(np.median([each.joints + (0 if len(each.candidate.members) else loaded) for each in starts]))
        job = partial(self._walk, self._budget(plan.budget, joints), plan.temperature, listed)
        ranked = distinct([*self.run.map(job, enumerate(starts)), *(each for each in starts if each.listed == listed)])
        if not listed:
            for each in ranked:
                self.seen[each.joints] = min(self.seen.get(each.joints, each), each, key=attrgetter("score"))
        planned = 2 + len(tuning.smooth.rounds)
        if self.task.problem.sections.discrete:
            planned += len(tuning.listed.rounds)
        self.run.report("search", min(self.number / planned, 1.0))
        return ranked

    def _next(self, ranked: list[WalkStart], walks: int) -> list[WalkStart]:
        """The best few in turn, and the very best also without its natural symmetry."""
        parents = ranked[: max(round(walks * self.tuning.spread * self.run.effort**0.5), 1)]
        starts = list(islice(cycle(parents), self.count(walks)))
        if len(starts) > 3 and ranked[0].mirrors != self.task.mirrors:
            starts[-1] = replace(ranked[0], mirrors=self.task.mirrors, score=np.inf)
        return starts

    def narrow_down(self, ranked: list[WalkStart], plans: Sequence[Round], listed: bool) -> list[WalkStart]:
        """The last round is repeated while it gains enough. A large truss gains by fits, and is forgiven one stall."""
        repeats, stalls = round(self.tuning.repeats * min(self.run.effort, 2.0)), 0
        for number, plan in enumerate([*plans, *[plans[-1]] * repeats]):
            if not ranked or self.run.stopped:
                break
            before, ranked = ranked[0].score, self.walk(self._next(ranked, plan.walks), plan, listed)
            gained = ranked and ranked[0].score < before * (1 - self.tuning.progress)
            stalls = 0 if gained or number + 1 < len(plans) else stalls + 1
            is_large = ranked and not listed and ranked[0].joints > _TUNED_JOINTS and self.run.effort >= 1
            if stalls > (1 if is_large else 0):
                break
        return ranked
