"""Seeded random problems with every kind of statement. CI runs them again with NUMBA_BOUNDSCHECK=1."""

import numpy as np
import pytest

from benchmarks.problems.pinned import random_pinned, references
from trussopt import Problem, check, optimize
from trussopt.engine.randomness import generator
from trussopt.engine.symmetry import natural_mirrors
from trussopt.engine.task import Task
from trussopt.engine.walk.free import FreeTruss
from trussopt.engine.walk.start import WalkStart
from trussopt.engine.walk.tuning import WALK_TUNING
from trussopt.proposers.walks.starts import random_start


def test_random_problems_end_in_a_checked_design_or_a_reason():
    results = [optimize(random_pinned(seed), effort="quick", seed=seed) for seed in range(24)]
    assert all(check(result.problem, result).ok if result.design else result.reason for result in results)
    assert sum(result.status == "ok" for result in results) >= 20


@pytest.mark.parametrize("seed", range(4))
def test_a_hot_walk_between_two_mirrors_never_joins_a_joint_to_itself(seed):
    """Joints that meet on a mirror share their images, which is how a member could come to have one end twice."""
    task = Task(Problem(**references()["slender3d_midload"]))
    start = random_start(task, 12, np.random.default_rng(seed))
    truss = FreeTruss(WalkStart(start, natural_mirrors(task), task), generator(seed), WALK_TUNING, 20)
    members = truss.as_start(truss.walk(2e5, 20.0), listed=False).candidate.members
    assert len(natural_mirrors(task)) == 2
    assert (members[:, 0] != members[:, 1]).all()
    assert 0 <= members.min() <= members.max() < truss.joints
