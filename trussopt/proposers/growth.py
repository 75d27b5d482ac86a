"""The topology search in Cerbone's model. The best trusses with each number of joints are the parents of the next.

Nothing at one level depends on the budget, so a larger budget is never heavier.
"""

from functools import partial

import numpy as np

from ..engine.candidate import Candidate
from ..engine.plastic.snapshots import BEST, empty_snapshots
from ..engine.plastic.walk import walk
from ..engine.plastic.workspace import free_workspace, place
from ..engine.randomness import generator
from ..engine.walk.start import WalkStart
from ..search.budget import levels, worth_growing
from ..search.proposing import Batches
from ..search.run import Run
from .walks.starts import random_start

_PARENT_RANKS = 0, 1, 0, None, 2, 0, 3, None
_DEEPEST_RANDOM_START = 9  # joints beyond the loaded ones; past this a random start cannot catch up
_STEPS = 64
_FULL_EFFORT_JOINTS = 13  # beyond this, steps fall so that each level takes about the same time
_DEEP_JOINTS = 8  # in Cerbone's model, rival families multiply from here
_PATIENT_JOINTS = 7
_OUTSIDE_WORK = 2e4
Walked = tuple[float, Candidate]  # the weight only ranks one level's trusses


def _share(run: Run, joints: int) -> float:
    """Of the full number of steps. Effort above normal goes half into steps and half into more walkers."""
    effort = run.effort if run.best else max(run.effort, 1.0)  # a quick run must still find some design
    return float(min(effort, effort**0.5) * min(1.0, _FULL_EFFORT_JOINTS / joints) ** 2)


def _walk_from(run: Run, joints: int, number: int, parent: Candidate | None) -> Walked | None:
    task = run.task
    points, members = task.arranged(parent) if parent else (task.scaled(task.fixed), np.zeros((0, 2), int))
    work = free_workspace(task, max(joints, len(points)) + 1, len(members))
    snapshots = empty_snapshots(work.truss)
    place(work, points, members)
    # Supports that joints slide on, and obstacles, give many more families of truss to find.
    plain = not len(task.space.obstacles) and not np.ptp(task.space.sites[:, :2], axis=1).any()
    steps = _STEPS * _share(run, joints) * (1.0 if plain else 1.5)
    steps *= min(max(joints / _DEEP_JOINTS, 1.0), 1.8) if run.effort >= 1 else 1.0
    steps *= min(1.0, (joints - len(task.fixed)) / 6) ** (1 if plain else 0.5)
    work.rng[:] = generator(run.seed, joints, number)
    weight = walk(work, snapshots, joints, max(round(0.35 * steps), 3), round(0.65 * steps))
    if not weight < np.inf:
        stuck = not run.best and joints >= len(task.fixed) + _PATIENT_JOINTS and number % 2
        return _walk_in_from_outside(run, joints, number) if stuck else None
    ends = snapshots.ends[BEST, : snapshots.sizes[BEST, 1]]
    return weight, Candidate(task.unscaled(snapshots.points[BEST, : snapshots.sizes[BEST, 0]]), ends[ends[:, 0] >= 0])


def _walk_in_from_outside(run: Run, joints: int, number: int) -> Walked | None:
    """In a narrow region, random joints rarely see each other. The general engine may start with members outside it."""
    from ..engine.pinned.building import design_of
    from ..engine.walk.free import FreeTruss

    start = random_start(run.task, joints, np.random.default_rng([run.seed, joints, number]))
    truss = FreeTruss(WalkStart(start, {}, run.task), generator(run.seed, joints, number), run.tuning.walk, joints)
    if truss.walk(_OUTSIDE_WORK * joints, 0.5) == np.inf or not truss.polish():
        return None
    design = design_of(run.task, truss.work)
    return float(design.areas @ design.lengths), Candidate.of(design)


def _walk(run: Run, joints: int, parents: list[Candidate], number: int) -> Walked | None:
    rank = _PARENT_RANKS[number % len(_PARENT_RANKS)]
    if rank is None and joints > len(run.task.fixed) + _DEEPEST_RANDOM_START:
        rank = 4
    parent = parents[(rank + number // len(_PARENT_RANKS)) % len(parents)] if parents and rank is not None else None
    return _walk_from(run, joints, number, parent)


def _distinct(walked: list[Walked | None]) -> list[Walked]:
    kept: list[Walked] = []
    for one in sorted(filter(None, walked), key=lambda one: one[0]):
        if not kept or one[0] > kept[-1][0] * (1 + 2e-5):
            kept.append(one)
    return kept


def _walker_count(run: Run, joints: int) -> int:
    """Most around ten joints: rival families have multiplied, and a walk is still cheap."""
    count = max(20 - 3 * abs(joints - 10), 0) if run.effort >= 1 else 0
    return round(max(count, len(_PARENT_RANKS)) * max(run.effort**0.5, 1.0))


def grow(run: Run) -> Batches:
    """Each level's best candidate, and its next ones for as long as `check` rejects them."""
    planned, earlier = levels(run.task), dict(run.best)
    parents: list[Candidate] = []
    weights: dict[int, float] = {}
    for joints in planned:
        if found := earlier.get(joints) or earlier.get(joints - 1):
            parents.insert(1, Candidate.of(found.design))
        walkers = range(_walker_count(run, joints))
        walked = _distinct(run.map(partial(_walk, run, joints, parents), walkers))
        for _, candidate in walked[:3]:
            passed = run.passed
            yield [candidate]
            if run.passed > passed:
                break
        parents = [candidate for _, candidate in walked] or parents
        weights[joints] = min((found.merit for count, found in run.best.items() if count <= joints), default=np.inf)
        run.report("search", ((joints + 1 - planned.start) / len(planned)) ** 2)
        if run.stopped or not worth_growing(run.task, weights):
            return
