"""The analysis of meshes with beams: its values against `check`, and its adjoint against finite differences."""

from itertools import pairwise, product

import numpy as np
import pytest

from trussopt import Design, Problem, check, optimize
from trussopt.engine.candidate import Candidate
from trussopt.engine.elastic.records import BUCKLING_MODE, SIDEWAYS_MODE, VIBRATION_MODE
from trussopt.engine.elastic.statics import carry
from trussopt.engine.frame.job import Frame
from trussopt.engine.frame.judging import MEMBER_ROWS, build, excess_of
from trussopt.engine.frame.member_actions import prepare
from trussopt.engine.frame.records import FIRST_ORDER, ROWS, STIFFNESS
from trussopt.engine.frame.responses import buckling_use, deflection_use, frequency_use
from trussopt.engine.frame.skeleton import skeleton_of
from trussopt.engine.frame.variables import variables_of
from trussopt.engine.frame.workspace import work_on
from trussopt.engine.polish.model import THOROUGH
from trussopt.engine.references import reference_to
from trussopt.engine.task import Task

SECTIONS = ["SHS 80x80x4", "SHS 100x100x5", "SHS 120x120x5", "SHS 150x150x8"]
STEEL = {"units": {"length": "m", "force": "kN"}, "material": "S355", "sections": {"catalogue": SECTIONS}}
CASES = [{"name": "one", "factors": {"a": 1.3}}, {"name": "two", "factors": {"a": 1, "b": 1.5}}]


def girder(random, rigid):
    """A Warren of three panels under a drift. With `rigid` braces it is a frame, clamped at one end."""
    joints = np.array([[0, 0], [3, 0], [6, 0], [9, 0], [1.5, 2], [4.5, 2], [7.5, 2]], float)
    joints[4:] += random.uniform(-0.3, 0.3, (3, 2))
    members = [*pairwise(range(4)), *pairwise(range(4, 7)), *pairwise([0, 4, 1, 5, 2, 6, 3])]
    groups = [{"members": [5, 8], "rigid": True}] * rigid
    return {
        "supports": [{"joint": 0, "clamped": rigid}, {"joint": 3, "fix": "y", "spring": 2e4}],
        "loads": [
            {"along": [[0, 0], [9, 0]], "per_length": [[0, -5], [0, -20]], "case": "a"},
            {"joint": 5, "force": (60 * random.normal(size=2)).tolist(), "case": "b"},
            {"on_members": [1.5, 0], "case": "b"},
        ],
        "truss": {"joints": joints.tolist(), "members": members, "chords": [[0, 1, 2], [3, 4]], "groups": groups},
    }


def prism(random, rigid):
    """Two storeys on three legs, with a line load up one of them."""
    joints = np.array([[x, y, z] for z in (0, 2.5, 5) for x, y in ((0, 0), (2, 0), (1, 1.7))], float)
    joints[[7, 8]] += random.uniform(-0.2, 0.2, (2, 3))
    members = [(j, j + 3) for leg in range(3) for j in (leg, leg + 3)]
    members += [(j + up, j - j % 3 + (j + 1) % 3 + 3) for j in range(6) for up in (0, 3)]
    groups = [{"members": [13, 15], "rigid": True}] * rigid
    return {
        "supports": [{"joint": joint} for joint in range(3)],
        "loads": [
            {"along": [[0, 0, 0], [0, 0, 5]], "per_length": [3, 1, -2], "case": "a"},
            {"joint": 7, "force": (60 * random.normal(size=3)).tolist(), "case": "b"},
        ],
        "truss": {"joints": joints.tolist(), "members": members, "chords": [[0, 1], [2, 3], [4, 5]], "groups": groups},
    }


@pytest.fixture(params=list(product([girder, prism], [False, True], range(2))))
def judged(request):
    shape, rigid, seed = request.param
    random = np.random.default_rng(seed)
    limits = {"deflection": 1e-3, "frequency": 200, "global_buckling": 1e4, "braced": "supports", "slenderness": False}
    problem = Problem(
        **STEEL,
        **shape(random, rigid),
        combinations=CASES,
        self_weight={"case": "a"},
        masses=[{"joint": 5, "mass": 400}],
        fabrication={"joints": "rigid", "chords": True},
        limits=limits if shape is girder else limits | {"braced": None},
    )
    frame, truss = Frame(Task(problem)), problem.truss
    sections = random.choice(SECTIONS, len(truss.members)).tolist()
    candidate = Candidate(np.array(truss.joints), np.array(truss.members), None, sections, truss.chords)
    skeleton, choices = skeleton_of(frame, candidate)
    work = reference_to(
        work_on(frame, frame.job, skeleton, choices, variables_of(frame, skeleton, choices, False), False)
    )
    work.tally["floor"] = 1e-3
    assert build(work)
    excess_of(work, np.inf, THOROUGH)
    return work, check(problem, Design(truss.joints, truss.members, sections=sections))


def test_displacements_forces_and_moments_are_those_of_check(judged):
    work, verdict = judged
    moved, response = np.array(list(verdict.displacements.values())), work.response
    found = work.analysis.displacements[:-1, : moved.shape[1], : moved.shape[2]]
    assert found == pytest.approx(moved, abs=1e-5 * abs(moved).max())
    first_order = np.flatnonzero(response.rows[: work.cuts.counts[ROWS], 1] == FIRST_ORDER)
    forces, moments = (np.array(list(table.values())) for table in (verdict.forces, verdict.moments))
    assert response.forces[first_order] == pytest.approx(forces, abs=2e-4 * abs(forces).max())
    if not work.job.rules.sway:  # which the engine's rows include
        assert response.moments[first_order] == pytest.approx(moments, abs=5e-3 * moments.max())


def test_each_members_use_and_each_eigenvalue_are_those_of_check(judged):
    work, verdict = judged
    assert work.uses[MEMBER_ROWS:][: len(verdict.utilisations)] == pytest.approx(verdict.utilisations, rel=0.01)
    stricter = work.uses[BUCKLING_MODE] / verdict.uses["global buckling"]
    assert 0.999 < stricter < 1.02  # it also takes the forces on the deflected truss
    assert 200 / work.uses[VIBRATION_MODE] ** 0.5 == pytest.approx(verdict.frequencies[0], rel=1e-3)
    assert work.uses[SIDEWAYS_MODE] == pytest.approx(verdict.uses.get("sideways buckling", 0.0), rel=2e-3)


@pytest.mark.parametrize("response", ["deflection", "buckling", "frequency"])
def test_the_adjoints_shares_match_finite_differences_in_each_members_modulus(judged, response):
    (work, _), nudge = judged, 1e-3

    def use(explain):
        if response == "deflection":
            return deflection_use(work, 1, explain)
        return buckling_use(work, 0, explain) if response == "buckling" else frequency_use(work, explain)

    def log_use(member, factor):
        work.skeleton.rules[member, STIFFNESS] *= factor
        prepare(work)
        carry(analysis, 1, True)
        work.skeleton.rules[member, STIFFNESS] /= factor
        return np.log(use(False))

    analysis, members = reference_to(work.analysis), range(len(work.skeleton.ends))
    slopes = [(log_use(member, 1 + nudge) - log_use(member, 1 - nudge)) / (2 * nudge) for member in members]
    log_use(0, 1.0)
    work.tally["global_use"] = 0.0
    use(True)
    assert -work.sizing.shares.sum(1) == pytest.approx(slopes, abs=5e-3)


@pytest.mark.parametrize("seed", range(2))
def test_a_given_truss_with_chords_gets_the_cheapest_of_every_choice_of_sections(seed):
    document = girder(np.random.default_rng(seed), False)
    groups = [[0, 1, 2], [3, 4], [5, 10], [6, 7, 8, 9]]
    document["truss"]["groups"] = [{"members": members} for members in groups]
    document["loads"][1]["force"] = [0, -500]
    document |= {"combinations": CASES, "self_weight": False}
    problem = Problem(**STEEL, **document, limits={"braced": "all"}, fabrication={"plates": False, "overlap": True})
    numbers = np.array([next(k for k, members in enumerate(groups) if member in members) for member in range(11)])
    designs = (
        Design(problem.truss.joints, problem.truss.members, sections=np.array(choice)[numbers].tolist())
        for choice in product(SECTIONS, repeat=len(groups))
    )
    least = min(verdict.cost for design in designs if (verdict := check(problem, design)).ok)
    assert optimize(problem).cost == pytest.approx(least)


@pytest.mark.parametrize(
    ("along", "limits"),
    [([[0, 0], [2, 2]], {}), ([[0, 0], [2, 2]], {"deflection": 1e-3}), ([[2, 2], [4, 0]], {"safety_factor": 3})],
)
def test_a_line_load_bends_a_brace_and_varies_its_force_as_it_does_in_check(along, limits):
    result = optimize(
        STEEL
        | {
            "sections": {"catalogue": "SHS"},
            "supports": [{"joint": 0}, {"joint": 1, "fix": "y"}],
            "loads": [{"along": along, "per_length": [0, -20]}],
            "truss": {"joints": [[0, 0], [4, 0], [2, 2]], "members": [[0, 1], [0, 2], [1, 2]], "chords": [[0]]},
            "fabrication": {"joints": "rigid", "chords": True},
            "limits": limits | {"braced": "all"},
        }
    )
    assert 0.8 < max(result.verdict.uses.get(name, 0) for name in ("buckling", "deflection")) <= 1


def test_a_hanging_rod_is_sized_where_mechanisms_are_allowed():
    truss = {"joints": [[0, -2], [0, 0]], "members": [[0, 1]], "groups": [{"members": [0], "tension_only": True}]}
    problem = Problem(
        material={"tension": 2e8, "E": 2e11},
        supports=[{"joint": 1}],
        loads=[{"joint": 0, "force": [0, -1e5]}],
        limits={"stable": False, "deflection": 1e-3, "buckling": "none"},
        truss=truss,
    )
    assert optimize(problem).design.areas == pytest.approx([1e-3], rel=1e-4)
