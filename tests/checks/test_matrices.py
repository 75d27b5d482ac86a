"""The short cuts that `check` takes through many combinations give what one at a time would."""

from functools import partial

import numpy as np
import pytest

from trussopt.checks.matrices import all_positive_definite, buckling, gram, grams, largest_eigenvalues


@pytest.mark.parametrize("seed", range(3))
def test_many_loadings_buckle_as_the_worst_of_them_does(seed):
    random = np.random.default_rng(seed)
    strains = random.normal(size=(50, 200)) * (random.random((50, 200)) < 0.08)
    diagonal, stiffnesses = random.random(50), 1 + random.random((60, 200))
    softenings = random.normal(size=(60, 200)).cumsum(0)  # each is like the last, as a moving load's positions are
    weighed = partial(grams(strains), diagonal=diagonal)
    assert weighed(softenings[0]) == pytest.approx(gram(strains, softenings[0], diagonal))
    ratios = [
        largest_eigenvalues(gram(strains, soft), gram(strains, stiff, diagonal), 1)[0]
        for stiff, soft in zip(stiffnesses, softenings, strict=True)
    ]
    assert buckling(strains, stiffnesses, softenings, diagonal) == (pytest.approx(max(ratios)), np.argmax(ratios))
    assert all_positive_definite(weighed, stiffnesses - softenings / (1.001 * max(ratios)))
    assert not all_positive_definite(weighed, stiffnesses - softenings / (0.999 * max(ratios)))
