"""One walker of the search in Cerbone's model: iterated local search with a fixed number of joints."""

from typing import NamedTuple

import numpy as np

from ..compiler.jit import entry, kernel
from ..model.arrays import Floats, Ints
from ..refine.chance import uniform
from ..refine.plastic.settle import Bench, settle
from ..refine.space import into_hull, landmark
from ..refine.truss import JOINTS, LOADED, MEMBERS, Truss
from ..refine.vectors import put, row
from .moves import add_joint, drop_joint, on_a_support

_TOLERANCE = 1e-6
PARENT, CURRENT, BEST = range(3)


class Shelf(NamedTuple):
    """Saved trusses: the PARENT that a walker starts from, its CURRENT one and its BEST."""

    sizes: Ints  # (3, 2): joints and members
    points: Floats  # (3, joints, 3)
    ends: Ints  # (3, members, 2)
    paths: Floats  # (3, members)
    variables: Ints  # (3, joints, 3)


def empty_shelf(truss: Truss) -> Shelf:
    joints, members = len(truss.points), len(truss.ends)
    whole = np.zeros((3, 2), np.int64), np.zeros((3, members, 2), np.int64), np.zeros((3, joints, 3), np.int64)
    return Shelf(whole[0], np.zeros((3, joints, 3)), whole[1], np.zeros((3, members)), whole[2])


@kernel
def _copy(
    source: tuple[Ints, Floats, Ints, Floats, Ints],
    target: tuple[Ints, Floats, Ints, Floats, Ints],
) -> None:
    joints, members = target[0][JOINTS], target[0][MEMBERS] = source[0][JOINTS], source[0][MEMBERS]
    for j in range(joints):
        put(target[1], j, row(source[1], j))
        target[4][j, 0], target[4][j, 1] = source[4][j, 0], source[4][j, 1]
    for m in range(members):
        target[2][m, 0], target[2][m, 1], target[3][m] = source[2][m, 0], source[2][m, 1], source[3][m]


@kernel
def _slot(shelf: Shelf, k: int) -> tuple[Ints, Floats, Ints, Floats, Ints]:
    return shelf.sizes[k], shelf.points[k], shelf.ends[k], shelf.paths[k], shelf.variables[k]


@entry
def walk(bench: Bench, shelf: Shelf, joints: int, trials: int, steps: int, chance: Ints, stop: Ints) -> float:
    """Grow the parent `trials` times, then change the best of those `steps` times. Returns the least weight.

    A parent with no members stands for random starts.
    """
    space, truss, paths = bench.space, bench.truss, bench.basis.paths
    size, live = truss.size, (truss.size, truss.points, truss.ends, paths, truss.variables)
    current = best = np.inf
    for step in range(trials + steps):
        if stop[0] and step:
            break
        growing = step < trials or not current < np.inf
        _copy(_slot(shelf, PARENT if growing else CURRENT), live)
        kind, drops, target = uniform(chance), 0, joints
        if growing and not size[MEMBERS]:
            for j in range(size[LOADED], joints):
                supported = j - size[LOADED] < 2 or (j - size[LOADED] < len(space.sites) + 1 and uniform(chance) < 0.6)
                point = on_a_support(space, chance) if supported else landmark(space.box, space.obstacles, chance)
                put(truss.points, j, into_hull(space.box, space.planes, point))
            size[JOINTS] = joints
        elif not growing:
            drops, target = (
                (0, joints + 1)
                if kind < 0.35
                else (1, joints)
                if kind < 0.75
                else (2, joints)
                if kind < 0.93
                else (3, joints)
            )
        weight, tries, forced = np.inf, 0, False
        # Each turn changes the joints by one step of the plan, and settles: drop, add up to the target, drop any extra.
        for turn in range(8):
            if drops or size[JOINTS] > joints:
                for _ in range(max(drops, 1)):
                    drop_joint(truss, paths, chance)
                drops, forced, target = 0, uniform(chance) < 0.5, joints
                if turn == 0 and size[JOINTS] < joints and uniform(chance) < 0.4:
                    forced = add_joint(space, truss, paths, chance)
            elif size[JOINTS] < target and tries < 4 and (turn or size[MEMBERS]):
                forced, tries = add_joint(space, truss, paths, chance), tries + 1
            elif turn:
                break
            for m in range(size[MEMBERS]):
                bench.basis.costs[m] = 0.0
            weight = settle(bench, _TOLERANCE, forced, 1.01 * current if size[JOINTS] >= joints else np.inf)
            if size[JOINTS] > joints and not weight < current * (1.0 - 1e-5):
                break
            if not weight < np.inf and size[JOINTS] >= joints:
                break
        if size[JOINTS] > joints:
            continue
        if weight < current * (1.0 if growing else 1.0 - 0.02 / joints * np.log(uniform(chance) + 1e-30)):
            current = weight
            _copy(live, _slot(shelf, CURRENT))
        if weight < best:
            best = weight
            _copy(live, _slot(shelf, BEST))
    return best
