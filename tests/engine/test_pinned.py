"""The pin-jointed engine's values against `check`, and its derivatives against finite differences."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from benchmarks.problems import case
from benchmarks.problems.pinned import references
from tests.trusses import random_truss
from trussopt import Problem, check, optimize
from trussopt.engine.elastic import records as kinds
from trussopt.engine.given import shift_joints
from trussopt.engine.pinned.analysis import analyse
from trussopt.engine.pinned.building import design_of, given_workspace
from trussopt.engine.pinned.constraints import empty_constraints, evaluate, weighted_gradient
from trussopt.engine.pinned.criteria import size_by_criteria
from trussopt.engine.pinned.polisher import Polisher
from trussopt.engine.polish.model import IDLE
from trussopt.engine.randomness import generator
from trussopt.engine.references import reference_to
from trussopt.engine.task import Task
from trussopt.engine.truss import MEMBERS, VARIABLES
from trussopt.engine.walk.edits import connect
from trussopt.engine.walk.estimate import estimate
from trussopt.engine.walk.free import FreeTruss
from trussopt.engine.walk.start import WalkStart
from trussopt.engine.walk.tuning import WALK_TUNING
from trussopt.engine.walk.walk import take_as_it_is
from trussopt.layouts.lattices import lattices

SEEDS = st.integers(0, 10**6)


def every_limit(dim, buckling, random, second_order=False):
    """An indeterminate truss with self-weight, wind and two combinations, on which every limit is near or broken."""
    limits = {"buckling": buckling, "global_buckling": 3000, "slenderness": {"compression": 30, "tension": 30}}
    deflections = [{"limit": 1e-5}, {"limit": 8e-6, "axes": "xy"}, {"limit": 4e-6, "axes": "y", "joints": [4, 6]}]
    limits |= {"deflection": [deflections[k] for k in random.permutation(3)[: random.integers(1, 4)]]}
    limits |= {"frequency": [{"mode": 1, "max": 1}, {"mode": 2, "min": 100}], "second_order": second_order}
    spring = {"spring": 1e8} if random.random() < 0.3 else {}
    return Problem(
        material={"tension": 3e8, "compression": 2e8, "E": 2e11, "density": 8e5},
        supports=[{"joint": joint} for joint in range(dim)]
        + [{"joint": 3, "normal": random.normal(size=dim).tolist()} | spring],
        loads=[{"joint": 6, "force": (1e5 * random.normal(size=dim)).tolist(), "case": name} for name in "ab"]
        + [{"on_members": (1e5 * random.normal(size=dim)).tolist(), "case": "b"}],
        masses=[{"joint": 5, "mass": 300}],
        self_weight={"case": "a"},
        combinations=[{"factors": {"a": 1.3}}, {"factors": {"a": 1, "b": 1.5}}],
        limits=limits | ({"braced": "given"} if dim == 2 and buckling != "euler" else {}),
        truss=random_truss(dim, 7, random) | {"movable": [4, 5, 6]},
    )


def sized(problem, random, size=1.0):
    task = Task(problem)
    work = given_workspace(task)
    work.members["area"] = size * random.uniform(0.5, 2, len(work.members))
    return task, work, reference_to(empty_constraints(work))


@pytest.mark.parametrize("name", ["bar10_case1", "bar18", "bar25", "bar72", "roof_pratt"])
def test_forces_and_displacements_are_those_of_check(name):
    task = Task(case(name).problem)
    work = given_workspace(task)
    assert analyse(work, True)
    assert work.analysis.state["solver"] == (kinds.BY_MATRIX if name == "bar72" else kinds.BY_PLAN)
    verdict, dim = check(task.problem, design_of(task, work)), task.problem.dim
    forces, moved = np.array(list(verdict.forces.values())), np.array(list(verdict.displacements.values()))
    assert work.analysis.forces[:-1, : forces.shape[1]] * task.force == pytest.approx(forces, abs=1e-9 * task.force)
    assert work.analysis.displacements[:-1, :-1, :dim] * task.length == pytest.approx(
        moved, abs=1e-9 * abs(moved).max()
    )


def member_uses(work, constraints):
    """(members, limits): the worst over the combinations."""
    shares = (constraints.values / constraints.scales)[work.analysis.state["rows"][0] :]
    return 1 + shares.reshape(-1, *constraints.resistances.shape).max(0)


def uses_of(work, *wanted):
    rows = work.analysis.rows[: work.analysis.state["rows"][0]]
    return rows["use"][np.isin(rows["kind"], wanted)]


CODES = st.sampled_from(["euler", "en1993", "aisc360"])


@given(st.sampled_from([2, 3]), CODES, SEEDS)
def test_each_members_use_and_each_limit_on_the_whole_truss_match_check(dim, buckling, seed):
    random = np.random.default_rng(seed)
    task, work, constraints = sized(every_limit(dim, buckling, random), random)
    evaluate(work, constraints, True)
    verdict = check(task.problem, design_of(task, work))
    assert member_uses(work, constraints).max(1) == pytest.approx(verdict.utilisations, rel=5e-4)
    assert uses_of(work, kinds.MOVEMENT).max() == pytest.approx(verdict.uses["deflection"], rel=1e-6)
    if (ratio := uses_of(work, kinds.BUCKLING_MODE).max()) > 0:
        assert ratio == pytest.approx(verdict.uses["global buckling"], rel=1e-6)
    highest, lowest = uses_of(work, kinds.VIBRATION_MODE)[:2]
    assert [highest**0.5, 100 / lowest**0.5] == pytest.approx(verdict.frequencies[:2], rel=1e-6)


@given(st.sampled_from([2, 3]), CODES, SEEDS)
def test_each_constraints_derivative_by_each_variable_matches_finite_differences(dim, buckling, seed):
    random, nudge = np.random.default_rng(seed), 1e-6
    _, work, constraints = sized(every_limit(dim, buckling, random), random)
    areas, shapes, scales = work.members["area"], work.truss.size[VARIABLES], constraints.scales

    def values_after(step):
        shift_joints(work.truss, step[:shapes])
        areas[:] += step[shapes:]
        return np.append(evaluate(work, constraints, False), constraints.values)

    evaluate(work, constraints, True)
    differences = []
    for step in nudge * np.eye(shapes + len(areas)):
        differences.append((values_after(step) - values_after(-2 * step)) / (2 * nudge))
        here = values_after(step)
    exact = np.zeros((len(here), len(differences)))
    weighted_gradient(work, constraints, 1.0, np.zeros(0, int), np.zeros(0), exact[0])
    for number in np.flatnonzero(constraints.values != IDLE):
        weighted_gradient(work, constraints, 0.0, np.array([number]), np.ones(1), exact[1 + number])
    allowed = 1e-3 * abs(exact).max(1) + 1e-6 * np.append(here[0], scales)
    assert (abs(exact - np.array(differences).T).max(1) <= allowed).all()


@given(st.sampled_from([2, 3]), st.sampled_from(["en1993", "aisc360"]), SEEDS)
def test_each_members_second_order_use_and_sideways_buckling_match_check(dim, buckling, seed):
    """The truss is redundant, so its bowed members shed load."""
    random = np.random.default_rng(seed)
    problem = every_limit(dim, buckling, random, True)
    document = problem.to_dict()
    limits = document["limits"] | {"slenderness": {"compression": 1e6}}
    task, work, constraints = sized(
        problem.replace(truss=document["truss"] | {"movable": []}, limits=limits), random, 6
    )
    for _ in range(2):  # the modes follow the second-order forces of the last round
        evaluate(work, constraints, True)
    verdict = check(task.problem, design_of(task, work))
    assume(not any("no equilibrium" in fault for fault in verdict.faults))
    uses = member_uses(work, constraints).max(1)
    assert uses.clip(0.01) == pytest.approx(np.clip(verdict.utilisations, 0.01, None), rel=5e-4)
    if dim == 2:
        sideways = uses_of(work, kinds.SIDEWAYS_MODE, kinds.DEFLECTED_SIDEWAYS_MODE).max() ** 2
        assert max(sideways, 0.37) == pytest.approx(max(verdict.uses.get("sideways buckling", 0), 0.37), rel=1e-3)


@pytest.mark.parametrize("name", ["bar72", "bar200"])
def test_optimality_criteria_come_near_the_optimum_that_sqp_finds(name):
    """Deflection governs the first, and the second has only stress limits, on forces that follow the sizes."""
    task = Task(case(name).problem)
    polisher = Polisher(task, given_workspace(task), generator(0))
    polisher.size(8)
    size_by_criteria(polisher.work, 100)
    assert polisher.size(0).rank == (0, pytest.approx(case(name).weight, rel=3e-3))


@pytest.mark.parametrize("most", [1, 2, None])
@pytest.mark.parametrize("seed", range(3))
def test_listed_areas_are_the_best_of_every_choice(seed, most):
    """Five redundant members and four areas, under stress and deflection limits."""
    random, listed = np.random.default_rng(seed), [2e-4, 5e-4, 1e-3, 2e-3]
    truss = {"joints": [[0, 0], [0, 3], [4, 0], [4, 3]], "members": [[0, 2], [1, 3], [2, 3], [0, 3], [1, 2]]}
    problem = Problem(
        material={"tension": 2e8, "E": 2e11},
        supports=[{"joint": 0}, {"joint": 1}],
        loads=[{"joint": joint, "force": (6e4 * random.normal(size=2)).tolist()} for joint in (2, 3)],
        sections={"areas": listed},
        limits={"buckling": "none", "deflection": 6e-3},
        fabrication={"max_sections": most},
        truss=truss,
    )
    lengths = np.array([4, 4, 3, 5, 5])
    choices = sorted(product(listed, repeat=5), key=lambda areas: lengths @ areas)
    best = next(areas for areas in choices if check(problem, truss | {"areas": areas}).ok)
    assert optimize(problem).weight == pytest.approx(lengths @ best)


@pytest.mark.parametrize("name", ["bar10_discrete", "bar25_discrete"])
def test_a_quick_run_with_one_section_finds_the_least_that_passes(name):
    problem = case(name).problem.replace(fabrication={"max_sections": 1})
    truss = {"joints": problem.truss.joints, "members": problem.truss.members}
    uniform = (
        check(problem, truss | {"areas": [area] * len(truss["members"])}) for area in sorted(problem.sections.areas)
    )
    assert optimize(problem, effort="quick").weight == pytest.approx(next(each.weight for each in uniform if each.ok))


@pytest.fixture
def warren():
    task = Task(Problem(**references()["warren18"] | {"self_weight": False}))
    truss = FreeTruss(WalkStart(lattices(task)[0], {}, task), generator(0), WALK_TUNING)
    truss.walk()
    return truss


def test_the_estimates_gradient_matches_finite_differences(warren):
    work, walker, free = warren.work, warren.walker, slice(len(warren.task.fixed), warren.joints)
    step = 1e-8 * np.random.default_rng(0).normal(size=work.truss.points[free].shape) * [1, 1, 0]
    prices = []
    for share in (1, -2, 1):
        work.truss.points[free] += share * step
        prices.append(estimate(work, walker, False))
    assert (walker.gradients[0, free] * step).sum() == pytest.approx((prices[0] - prices[1]) / 2, rel=1e-3)


def test_a_walked_truss_is_taken_up_again_with_the_sizes_and_margins_that_it_had(warren):
    members = warren.work.members[: warren.work.truss.size[MEMBERS]]
    members["area"] *= 1.5
    again = FreeTruss(warren.as_start(1.0, False), generator(0), WALK_TUNING)
    assert take_as_it_is(again.work, again.walker)
    listed = again.work.rules.sections["area"][:-1]
    nearest = listed[abs(members["area"][:, None] - listed).argmin(1)]
    assert again.work.members["area"][: len(members)] == pytest.approx(nearest)
    assert members["extra_compression"].any()
    assert (again.work.members["extra_compression"][: len(members)] == members["extra_compression"]).all()


def test_a_kernel_raises_when_it_has_no_room(warren):
    work = warren.work
    work.truss.ends[:], work.truss.size[MEMBERS] = (0, 1), len(work.truss.ends)
    with pytest.raises(IndexError, match="no room"):
        connect(work, warren.walker, 0, 2, 0)
