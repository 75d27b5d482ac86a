"""The baseline for a free topology: Powell from random determinate trusses, until its time is up.

It keeps the joints in the region's box. Its members may cross, and have no least area.
"""

import time
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.random import Generator

from trussopt import Problem
from trussopt.model.arrays import Floats

from .naive import MethodOfJoints, powell
from .plain import PlainTruss


class _InBox(MethodOfJoints):
    """Clipping does better than Powell's own bounds, under which each line search forgets its start."""

    def __init__(self, truss: PlainTruss, box: Floats) -> None:
        super().__init__(truss)
        self.low, self.high = np.tile(box, len(truss.movable))

    def __call__(self, variables: Floats) -> float:
        return super().__call__(np.minimum(np.maximum(variables, self.low), self.high))


def _random_truss(problem: Problem, rng: Generator) -> PlainTruss:
    """Random joints, and a random determinate set of members in which short ones are likelier."""
    fixed = np.unique(problem.given_points, axis=0)
    added = rng.integers(max(problem.max_joints - len(fixed) - 2, 1), problem.max_joints - len(fixed) + 1)
    margin = 0.3 * np.ptp(fixed, axis=0).max()
    around = np.clip([fixed.min(0) - margin, fixed.max(0) + margin], *problem.region.box)
    joints = np.vstack([fixed, rng.uniform(*around, (added, problem.dim))])
    pairs = np.array(list(combinations(range(len(joints)), 2)))
    complete = PlainTruss.on(problem, joints, pairs, range(len(fixed), len(joints)))

    spans = complete.incidence @ joints
    columns = (complete.incidence[:, :, None] * spans[:, None])[:, complete.free]
    chosen = []
    for member in np.argsort(np.linalg.norm(spans, axis=1) * rng.lognormal(0, 0.5, len(pairs))):
        if (size := np.linalg.norm(columns[member])) > 1e-6:
            chosen.append(member)
            columns = columns - np.outer(columns @ columns[member], columns[member] / size**2)
    return replace(complete, members=pairs[chosen])


def powell_multistart(problem: Problem, seconds: float) -> tuple[float, int]:
    """The least volume found in that much processor time, and the number of starts."""
    rng, weights, end = np.random.default_rng(0), [], time.process_time() + seconds
    while time.process_time() < end:
        weights.append(powell(_InBox(_random_truss(problem, rng), np.array(problem.region.box))).fun)
    return min(weights), len(weights)
