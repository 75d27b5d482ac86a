"""What must not change the answer."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.problems.free import random_free
from benchmarks.problems.given import random_given
from tests.trusses import turn
from trussopt import optimize

decades = st.floats(-6, 6).map(lambda power: 10.0**power)
PROBLEMS = {
    "free": random_free("bracket", 1, max_joints=5, region={}),
    "free in a box": random_free("cantilever", 2, max_joints=6),
    "free 3D": random_free("bracket_3d", 3, max_joints=5),
    "given": random_given("fan", 2, 4),
}


@cache
def weight_of(name):
    return optimize(PROBLEMS[name]).weight


def mapped(document, **changes):
    """A copy of a document, with a function applied to the value of each named key at any depth."""
    if isinstance(document, list):
        return [mapped(item, **changes) for item in document]
    if not isinstance(document, dict):
        return document
    return {
        key: changes[key](np.array(value)).tolist() if key in changes else mapped(value, **changes)
        for key, value in document.items()
    }


def placed(problem, place, **changes):
    return mapped(problem.to_dict(), **dict.fromkeys(("at", "box", "joints"), place), **changes)


@pytest.mark.parametrize("name", PROBLEMS)
@settings(max_examples=4)
@given(length=decades, force=decades, stress=decades)
@example(length=1e-6, force=1e6, stress=1e-6)
@example(length=1e6, force=1e-6, stress=1e6)
def test_units_do_not_matter(name, length, force, stress):
    limits = dict.fromkeys(("tension", "compression"), lambda limit: limit * stress)
    document = placed(PROBLEMS[name], lambda points: points * length, force=lambda vector: vector * force, **limits)
    assert optimize(document).weight * stress / length / force == pytest.approx(weight_of(name), rel=1e-6)


@pytest.mark.parametrize("name", PROBLEMS)
@settings(max_examples=4)
@given(offset=st.lists(st.floats(-1e5, 1e5), min_size=3, max_size=3))
def test_moving_does_not_matter(name, offset):
    document = placed(PROBLEMS[name], lambda points: points + offset[: PROBLEMS[name].dim])
    assert optimize(document).weight == pytest.approx(weight_of(name), rel=1e-6)


@pytest.mark.parametrize("name", ["free", "given"])
@settings(max_examples=8)
@given(degrees=st.floats(0, 360), flip=st.sampled_from([1, -1]))
def test_turning_and_mirroring_do_not_matter(name, degrees, flip):
    def turned(vectors):
        return vectors * [flip, 1] @ turn(degrees)

    assert optimize(placed(PROBLEMS[name], turned, force=turned)).weight == pytest.approx(weight_of(name), rel=1e-6)


def test_order_of_loads_and_supports_does_not_matter():
    problem = random_free("bridge", 5, max_joints=8)
    backwards = problem.replace(loads=problem.loads[::-1], supports=problem.supports[::-1])
    assert optimize(backwards).design == optimize(problem).design


@settings(max_examples=3)  # each numbering compiles its own kernel
@given(numbers=st.permutations(range(5)), order=st.permutations(range(6)))
def test_numbering_of_a_given_truss_does_not_matter(numbers, order):
    renumber = np.array(numbers).__getitem__
    document = mapped(
        PROBLEMS["given"].to_dict(),
        joints=lambda joints: joints[np.argsort(numbers)],
        members=lambda members: renumber(members[order, ::-1]),
        joint=renumber,
        movable=renumber,
    )
    assert optimize(document).weight == pytest.approx(weight_of("given"), rel=1e-6)


@pytest.mark.parametrize("kind", ["cantilever", "michell", "bracket_3d"])
def test_larger_budget_is_never_heavier(kind):
    weights = [optimize(random_free(kind, 6, max_joints=joints), effort="quick").weight for joints in range(4, 10)]
    assert weights == sorted(weights, reverse=True)
    assert weights[-1] < weights[0]


def test_design_is_the_same_for_any_threads_and_hash_seed(fresh_pythons):
    code = """
from benchmarks.problems import free, given
from trussopt import optimize
for problem in free.random_free("cantilever", 0, max_joints=8), given.random_given("bridge", 4, 0):
    print(optimize(problem, seed=3).design.to_dict())
"""
    environments = [{"TRUSSOPT_THREADS": threads, "PYTHONHASHSEED": threads} for threads in "127"]
    assert len(set(fresh_pythons(code, *environments))) == 1
