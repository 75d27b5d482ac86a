"""Exact optima, and a sample of the reference cases. `python -m benchmarks cases` runs them all."""

from math import pi, sqrt

import numpy as np
import pytest

from benchmarks.baselines.naive import MethodOfJoints, powell
from benchmarks.baselines.plain import PlainTruss
from benchmarks.problems import case, given
from tests.trusses import cantilever, strut
from trussopt import check, optimize

WALL = {"supports": [{"along": [[0, -10], [0, 10]]}], "loads": [{"at": [1, 0], "force": [0, -1]}]}
BEAM = {"supports": [{"at": [0, 0]}, {"at": [1, 0], "fix": "y"}], "loads": [{"at": [0.5, 0], "force": [0, -1]}]}


@pytest.mark.parametrize(("tension", "compression"), [(1, 1), (4, 1), (1, 0.02)])
def test_two_bar_bracket(tension, compression):
    problem = cantilever(material={"tension": tension, "compression": compression}, max_joints=3, **WALL)
    assert optimize(problem).weight == pytest.approx(2 / sqrt(tension * compression), rel=1e-7)


def test_default_budget_adds_no_joint_that_does_not_pay():
    assert optimize(cantilever(max_joints=None, **WALL)).design.joint_count == 3


@pytest.mark.parametrize(("stable", "joints", "excess"), [(False, 3, 1e-7), (True, 4, 1e-3)])
def test_3d_bracket(stable, joints, excess):
    wall, loads = [{"within": [[0, -2, -2], [0, 2, 2]]}], [{"at": [1, 0, 0], "force": [0, 0, -1]}]
    problem = cantilever(supports=wall, loads=loads, limits={"stable": stable}, max_joints=joints)
    assert optimize(problem).weight == pytest.approx(2, rel=excess)


@pytest.mark.parametrize(
    ("changes", "exact"),
    [
        (BEAM | {"region": {"box": [[-1, 0], [2, 2]]}}, pi / 2),
        (BEAM, 1 / 2 + pi / 4),
        ({"supports": [{"along": [[0, 0], [0, 1]]}], "region": {"box": [[0, 0], [2, 1]]}}, 7.0247),
        (
            WALL | {"supports": [{"at": [0, -1 / 6]}, {"at": [0, 1 / 6]}], "region": {"box": [[0, -2], [2, 2]]}},
            4.321629,
        ),
    ],
    ids=["half-wheel", "Michell beam", "cantilever", "Hemp cantilever"],
)
def test_eleven_joints_come_near_michells_limit_from_above(changes, exact):
    assert 1 < optimize(cantilever(max_joints=11, **changes), effort="quick").weight / exact < 1.04


@pytest.mark.parametrize(("force", "volume"), [(-1, 1), (1, 0.1)])
def test_strut_and_tie_take_their_own_limits(force, volume):
    assert optimize(strut(force=force, material={"tension": 10, "compression": 1})).weight == pytest.approx(volume)


def test_bisector_is_reached_from_20_of_20_starts():
    document, states = case("bisector").document, set()
    for start in np.random.default_rng(0).uniform([-3000, -1000], [7000, 9000], (20, 2)):
        document["truss"]["joints"][3] = start
        result = optimize(document, effort="quick")
        assert result.weight == pytest.approx(2.55601e8, rel=1e-6)
        assert result.design.joints[3] == pytest.approx([3187.5, 4038.4], abs=0.1)
        volume = MethodOfJoints(PlainTruss.of(result.problem))
        states.add(tuple(volume.forces(volume.truss.joints)[0] > 0))
    assert len(states) >= 4  # so most starts were in a wrong basin


@pytest.mark.parametrize("kind", given.KINDS)
@pytest.mark.parametrize("free", [1, 8])
def test_given_topology_is_no_heavier_than_powell_finds(kind, free):
    problem = given.random_given(kind, free, seed=7)
    volume, result = MethodOfJoints(PlainTruss.of(problem)), optimize(problem, effort="quick")
    assert result.weight <= powell(volume).fun * 1.0001
    assert result.design.members.tolist() == volume.truss.members.tolist()


@pytest.mark.parametrize("name", ["budget_0", "budget_2", "budget_6", "budget_7", "budget_101", "michell_11"])
def test_reference_weight_is_reached(name):
    reference = case(name)
    result = optimize(reference.problem)
    assert result.weight <= 1.001 * reference.weight
    assert check(reference.problem, result.to_dict()).ok


@pytest.mark.parametrize("name", ["budget_3", "budget_8", "budget_100"])
def test_stable_and_uncrossed_costs_little(name):
    reference = case(name)
    assert optimize(reference.problem.replace(limits={})).weight <= 1.01 * reference.weight
