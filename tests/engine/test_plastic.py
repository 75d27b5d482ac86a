"""Cerbone's model: forces against `check`, derivatives against differences, and the conditions for an optimum."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.problems.given import KINDS, random_given
from tests.trusses import cantilever
from trussopt import check
from trussopt.engine.given import shift_joints
from trussopt.engine.plastic.basis import analyse, find_displacements
from trussopt.engine.plastic.derivatives import differentiate, list_terms
from trussopt.engine.plastic.local import local_optimum
from trussopt.engine.plastic.newton import descend
from trussopt.engine.plastic.simplex import exchange
from trussopt.engine.plastic.solver import given_design, solve_given
from trussopt.engine.plastic.workspace import free_workspace, given_workspace, place
from trussopt.engine.task import Task
from trussopt.engine.truss import JOINTS, MEMBERS, VARIABLES

SEEDS = st.integers(0, 10**6)
ANY_KIND = st.sampled_from(list(KINDS))


def linearise(work):
    analyse(work.truss, work.basis)
    list_terms(work)
    differentiate(work)


def slopes_of(work):
    return work.qp.jacobian[: work.truss.size[MEMBERS], : work.truss.size[VARIABLES]].copy()


@given(ANY_KIND, st.integers(1, 9), SEEDS)
def test_forces_are_those_of_check(kind, free, seed):
    task = Task(random_given(kind, free, seed))
    work = given_workspace(task)
    linearise(work)
    forces = check(task.problem, given_design(task, work)).forces["default"]
    assert work.basis.paths / np.sqrt(work.basis.squares) * task.force == pytest.approx(forces, abs=1e-8)


@given(ANY_KIND, st.integers(1, 9), SEEDS)
def test_jacobian_and_hessian_match_finite_differences(kind, free, seed):
    work, random = given_workspace(Task(random_given(kind, free, seed))), np.random.default_rng(seed)
    basis, width = work.basis, work.truss.size[VARIABLES]
    basis.costs[:] = random.uniform(-1, 1, len(basis.costs))
    step, samples = 1e-6 * random.normal(size=width), []
    for share in (1, -2, 1):
        shift_joints(work.truss, share * step)
        linearise(work)
        samples.append((basis.paths.copy(), slopes_of(work)))
    (ahead, ahead_slopes), (behind, behind_slopes), (_, slopes) = samples
    assert slopes @ step == pytest.approx((ahead - behind) / 2, rel=1e-5, abs=1e-11)
    curving = basis.costs @ (ahead_slopes - behind_slopes) / 2
    assert work.hessian[:width, :width] @ step == pytest.approx(curving, rel=1e-4, abs=1e-9)


@given(st.sampled_from(["fan", "wheel", "bridge"]), st.integers(1, 8), SEEDS)
def test_a_descent_ends_where_no_move_saves_weight(kind, free, seed):
    """Some costs within their limits, and at a limit where there is force, make the gradient zero."""
    work = given_workspace(Task(random_given(kind, free, seed)))
    weight, basis = descend(work, 1e-13), work.basis
    linearise(work)
    assert basis.costs @ slopes_of(work) == pytest.approx(0, abs=1e-4 * weight)
    assert (abs(basis.costs.clip(-basis.compression, basis.tension) - basis.costs) < 1e-9).all()
    assert basis.costs @ basis.paths == pytest.approx(weight, rel=1e-7)


def test_the_sweep_crosses_a_mechanism_that_a_descent_cannot():
    task = Task(random_given("wheel", 1, 0))
    assert solve_given(given_workspace(task), 12, 1e-9, 0) < 0.95 * solve_given(given_workspace(task), 0, 1e-9)


def exchanged(work):
    swaps = exchange(work)
    find_displacements(work.truss, work.basis)
    return swaps


@given(SEEDS)
def test_at_a_free_optimum_no_pair_of_joints_is_strained_past_its_cost(seed):
    """Michell's criterion, among the joints that there are."""
    task = Task(cantilever(limits={"crossings": True, "stable": False}))
    joints = np.vstack([task.fixed, [[0, 0], [0, 1]], np.random.default_rng(seed).uniform(0, [2, 1], (4, 2))])
    work = free_workspace(task, len(joints))
    place(work, task.scaled(joints), np.zeros((0, 2), int))
    assert local_optimum(work, 1e-12, False, np.inf) < np.inf
    exchanged(work)
    pairs = np.array(list(combinations(range(work.truss.size[JOINTS]), 2))).T
    spans, stretches = (rows[pairs[1]] - rows[pairs[0]] for rows in (work.truss.points, work.basis.displacements))
    assert abs((spans * stretches).sum(1) / (spans * spans).sum(1)).max() < 1 + 1e-4
