"""The topology search. The best trusses with each number of joints are the parents of the next."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

import numpy as np

from ..model.parts import MAX_FREE_JOINTS
from ..refine.candidate import Candidate
from .budget import levels, preferred, worth_growing
from .patterns import patterns
from .run import Run

Walked = tuple[float, Candidate]  # the weight only ranks one level's trusses
# Takes the run, the number of joints, its own number, a parent or None for a random start, and its share of steps.
Walker = Callable[[Run, int, int, Candidate | None, float], Walked | None]

_PARENT_RANKS = 0, 1, 0, None, 2, 0, 3, None
_DEEPEST_RANDOM_START = 9  # joints beyond the loaded ones; past this a random start cannot catch up
_PATTERN_WALKERS = 2
_HASTE = 0.2  # the share of the steps while the number of joints is still being chosen
_AGREEMENT = 5e-4
_MOST_FINISHED = 3  # levels that then get all the steps


def _walk(walker: Walker, run: Run, joints: int, parents: list[Candidate], share: float, number: int) -> Walked | None:
    rank = _PARENT_RANKS[number % len(_PARENT_RANKS)]
    if rank is None and joints > len(run.task.fixed) + _DEEPEST_RANDOM_START:
        rank = 4
    parent = parents[(rank + number // len(_PARENT_RANKS)) % len(parents)] if parents and rank is not None else None
    return walker(run, joints, number, parent, share)


def _distinct(walked: list[Walked]) -> list[Candidate]:
    kept: list[Walked] = []
    for one in walked:
        if not kept or one[0] > kept[-1][0] * (1 + 2e-5):
            kept.append(one)
    return [candidate for _, candidate in kept]


def _walker_count(run: Run, joints: int) -> int:
    """In Cerbone's model, most around ten joints: rival families have multiplied, and a walk is still cheap."""
    count = max(20 - 3 * abs(joints - 10), 0) if run.task.is_plastic and run.effort >= 1 else 0
    return round(max(count, len(_PARENT_RANKS)) * max(run.effort**0.5, 1.0))


class _Growth:
    """What each level has found so far."""

    def __init__(self, run: Run, walker: Walker) -> None:
        self._run, self._walker, self._earlier = run, walker, dict(run.best)
        self._found: dict[int, list[Candidate]] = {}  # the best first
        self._patterns: dict[int, list[Candidate]] = {}
        self.planned = levels(run.task)
        self.finished: set[int] = set()

    @property
    def weights(self) -> dict[int, float]:
        """For each level tried: the merit of the best design with at most that many joints."""
        best = self._run.best
        return {
            joints: min((best[count].merit for count in best if count <= joints), default=np.inf)
            for joints in self._found
        }

    def _walked(self, joints: int, parents: list[Candidate], share: float, count: int) -> list[Walked]:
        outcomes = self._run.map(partial(_walk, self._walker, self._run, joints, parents, share), range(count))
        return sorted(filter(None, outcomes), key=lambda one: one[0])

    def _offer(self, candidates: list[Candidate]) -> Iterator[list[Candidate]]:
        """The best, and the next ones for as long as `check` rejects them."""
        for candidate in candidates[:3]:
            passed = self._run.passed
            yield [candidate]
            if self._run.passed > passed:
                break

    def textbook(self) -> Iterator[list[Candidate]]:
        """The patterns come first, so that a large problem has a good design early."""
        run = self._run
        for joints, alike in groupby(patterns(run.task), lambda pattern: len(pattern.joints)):
            if joints <= (run.task.problem.max_joints or MAX_FREE_JOINTS) and not (run.stopped and run.best):
                self._patterns[joints] = _distinct(self._walked(joints, list(alike), 1.0, _PATTERN_WALKERS))
                yield from self._offer(self._patterns[joints])

    def level(self, joints: int, share: float) -> Iterator[list[Candidate]]:
        run, inherited = self._run, self._found.get(joints - 1, [])
        own = self._found.get(joints) or self._patterns.get(joints, [])
        parents = [*inherited[:1], *own[:1], *inherited[1:]]
        if found := self._earlier.get(joints) or self._earlier.get(joints - 1):
            parents.insert(1, Candidate(found.design.joints, found.design.members, found.design.areas))
        count = _walker_count(run, joints)
        walked = self._walked(joints, parents, share, count)
        if share == 1 or sum(weight < walked[0][0] * (1 + _AGREEMENT) for weight, _ in walked) > 0.8 * count:
            self.finished.add(joints)
        candidates = _distinct(walked)
        self._found[joints] = candidates or parents
        yield from self._offer(candidates)
        run.report("search", (len(self._found) / len(self.planned)) ** 2)


def _up_to_the_budget(run: Run, growth: _Growth) -> Iterator[tuple[int, float]]:
    """Nothing at one level depends on the budget, so a larger budget is never heavier."""
    for joints in growth.planned:
        yield joints, 1.0
        if not worth_growing(run.task, growth.weights):
            return


def _towards_the_preferred(run: Run, growth: _Growth) -> Iterator[tuple[int, float]]:
    """With no budget: hurry up the levels while joints pay, then work hard around the number that pays best."""
    haste, finishes = _HASTE / min(run.effort, 1.0) ** 0.5, _MOST_FINISHED
    yield growth.planned.start, haste
    while True:
        weights = growth.weights
        last = max(weights)
        best = preferred(weights) if weights[last] < np.inf else last
        unfinished = [joints for joints in (best, best + 1, best - 1) if joints in weights.keys() - growth.finished]
        if last + 1 in growth.planned and worth_growing(run.task, weights):
            yield last + 1, haste
        elif unfinished and finishes:
            finishes = finishes - 1 if best < last else 0  # past the last level, the layout proposer goes on
            yield unfinished[0], 1.0
        else:
            return


def grow(run: Run, walker: Walker) -> Iterator[list[Candidate]]:
    growth = _Growth(run, walker)
    schedule = _up_to_the_budget if run.task.problem.max_joints else _towards_the_preferred
    yield from growth.textbook()
    for joints, share in schedule(run, growth):
        yield from growth.level(joints, share)
        if run.stopped:
            return
