"""One walker of the search in Cerbone's model: iterated local search with a fixed number of joints."""

import numpy as np

from ..compiler.jit import entry
from ..model.arrays import Ints
from ..refine.chance import uniform
from ..refine.plastic.settle import Bench, settle
from ..refine.shelf import BEST, CURRENT, START, Shelf, restore, save
from ..refine.space import into_hull, landmark, on_a_support
from ..refine.truss import JOINTS, LOADED, MEMBERS
from ..refine.vectors import put
from .moves import add_joint, drop_joint

_TOLERANCE = 1e-6


@entry
def walk(bench: Bench, shelf: Shelf, joints: int, trials: int, steps: int, chance: Ints, stop: Ints) -> float:
    """Grow the truss on the bench `trials` times, then change the best of those `steps` times. Returns the least weight.

    One with no members stands for random starts.
    """
    space, truss, paths = bench.space, bench.truss, bench.basis.paths
    size = truss.size
    if size[MEMBERS]:
        settle(bench, _TOLERANCE, True, np.inf)
    save(truss, paths, shelf, START)
    current = best = np.inf
    for step in range(trials + steps):
        if stop[0] and step:
            break
        growing = step < trials or not current < np.inf
        restore(truss, paths, shelf, START if growing else CURRENT)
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
                    drop_joint(space, truss, paths, chance)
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
            save(truss, paths, shelf, CURRENT)
        if weight < best:
            best = weight
            save(truss, paths, shelf, BEST)
    return best
