"""The topology search for Cerbone's model. The best trusses with each number of joints are the parents of the next.

Nothing at one level depends on the budget, so a larger budget is never heavier.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from ..refine.candidate import Candidate
from ..refine.chance import generator
from ..refine.plastic.solver import free_bench
from .budget import levels, worth_growing
from .run import Run
from .walk import BEST, PARENT, empty_shelf, walk

_WALKERS = 8
_PARENT_RANKS = 0, 1, 0, 2, 3, 0, 4, None  # None is a random start
_STEPS = 40
_FULL_EFFORT_JOINTS = 16  # beyond this, steps fall so that each level takes about the same time


@dataclass(frozen=True, eq=False)
class _Walked:
    weight: float
    points: Floats
    ends: Ints
    paths: Floats


def _walker(run: Run, joints: int, number: int, parents: list[_Walked]) -> _Walked:
    task, rank = run.task, _PARENT_RANKS[number % _WALKERS]
    bench = free_bench(task, joints + 1)
    shelf = empty_shelf(bench.truss)
    if rank is None and joints > len(task.fixed) + 9:
        rank = 1
    if parents and rank is not None:
        parent = parents[(rank + number // _WALKERS) % len(parents)]
    else:
        parent = _Walked(np.inf, task.scaled(task.fixed), np.zeros((0, 2), int), np.zeros(0))
    size = shelf.sizes[PARENT] = len(parent.points), len(parent.ends)
    shelf.points[PARENT, : size[0]], shelf.ends[PARENT, : size[1]], shelf.paths[PARENT, : size[1]] = (
        parent.points,
        parent.ends,
        parent.paths,
    )

    steps = (
        _STEPS
        * min(run.effort, run.effort**0.5)
        * min(1.0, _FULL_EFFORT_JOINTS / joints) ** 2
        * min(1.0, (joints - len(task.fixed)) / 6)
    )
    trials = max(round(0.35 * steps), 3)
    weight = walk(bench, shelf, joints, trials, round(0.65 * steps), generator(run.seed, joints, number), run.stop)
    count, members = shelf.sizes[BEST]
    return _Walked(weight, shelf.points[BEST, :count], shelf.ends[BEST, :members], shelf.paths[BEST, :members])


def _distinct(walked: list[_Walked]) -> list[_Walked]:
    kept: list[_Walked] = []
    for one in sorted(walked, key=lambda one: one.weight):
        if np.isfinite(one.weight) and (not kept or one.weight > kept[-1].weight * (1 + 2e-5)):
            kept.append(one)
    return kept


def grow(run: Run) -> Iterator[list[Candidate]]:
    """The best two candidates of each level."""
    task, parents, weights = run.task, list[_Walked](), dict[int, float]()
    planned = levels(task)
    for joints in planned:
        walkers = range(round(_WALKERS * max(run.effort**0.5, 1.0)))
        walked = _distinct(run.map(lambda number: _walker(run, joints, number, parents), walkers))  # noqa: B023
        best = [Candidate(task.unscaled(one.points), one.ends[one.ends[:, 0] >= 0]) for one in walked[:2]]
        yield best[:1]
        if not any(found.design.joint_count == joints for found in run.best.values()):
            yield best[1:]
        parents, weights[joints] = walked or parents, walked[0].weight if walked else np.inf
        run.report("search", (joints + 1 - planned.start) ** 3 / len(planned) ** 3)
        if run.stopped or not worth_growing(task, weights):
            return
