"""What a pin-jointed truss may be asked for, beyond strength and deflection."""

import numpy as np
import pytest
import shapely

from benchmarks.problems import case
from benchmarks.problems.pinned import random_pinned, references
from benchmarks.problems.tower import tower
from tests.trusses import STEEL, TRIANGLE, triangle
from trussopt import Design, Problem, check, optimize, tradeoff

PINNED = {"joints": "pinned"}
CANTILEVER = {
    "material": "S355",
    "supports": [{"at": [0, 0]}, {"at": [0, 1]}],
    "loads": [{"at": [4, 0], "force": [0, "-20 kN"]}],
}
BAY = {"joints": [[0, 0], [4, 0], [4, 3], [0, 3]], "members": [[0, 3], [1, 2], [2, 3], [0, 2], [1, 3]]}


def pratt(**changes):
    """A roof whose members each take one of a few tubes."""
    return case("roof_pratt").problem.replace(**changes)


def quick(problem, **options):
    result = optimize(problem, effort="quick", **options)
    assert result.status == "ok", result.reason
    return result


def test_second_order_forces_cost_little_and_are_not_met_by_luck():
    problem = references()["monopitch"]
    first = quick(problem | {"limits": {"braced": "all", "second_order": False}})
    assert not check(problem, first).ok
    assert quick(problem).weight < 1.08 * first.weight


def test_a_free_mast_bears_being_built_a_little_out_of_place():
    """A joint that is almost flat magnifies any error in its place, far beyond the reserve."""
    problem = random_pinned(1036, extras=False)
    design, random = quick(problem).design, np.random.default_rng(0)
    shortest = [design.lengths[(design.members == joint).any(1)].min() for joint in range(len(design.joints))]
    movable = (design.joints[:, 2] > 0) & (design.joints[:, 2] < design.joints[:, 2].max())
    for _ in range(4):
        errors = 1e-3 * random.choice([-1, 1], design.joints.shape) * (shortest * movable)[:, None]
        built = Design(design.joints + errors, design.members, design.areas)
        uses = check(problem | {"limits": {"second_order": False}}, built).uses
        assert max(uses["tension"], uses["buckling"]) < 1.02


def test_a_cantilever_held_only_at_its_supports_is_sized_to_stand_sideways():
    alone, held = optimize(CANTILEVER), quick(CANTILEVER | {"limits": {"braced": "all"}})
    assert alone.verdict.uses["sideways buckling"] == pytest.approx(1, abs=1e-3)
    assert not check(CANTILEVER, Design(held.design.joints, held.design.members, held.design.areas)).ok


def test_a_stated_restraint_saves_weight():
    tip = quick(CANTILEVER | {"limits": {"braced": [{"along": [[0, 0], [4, 0]]}]}})
    assert tip.weight < 0.9 * quick(CANTILEVER).weight


def test_pinned_joints_stand_sideways_only_by_tension():
    problem = references()["monopitch"] | {"limits": {"braced": "given"}}
    result = quick(problem)
    assert len(result.restraints) == 9 < result.design.joint_count  # seven purlins and two supports


def test_a_thick_rod_works_at_a_lower_stress():
    hanger = {"joints": [[0, 0], [0, -1]], "members": [[0, 1]]}
    supports, loads = [{"joint": 0}, {"joint": 1, "fix": "x"}], [{"joint": 1, "force": [0, -1e6]}]
    result = quick(triangle(material="S355", self_weight=False, truss=hanger, supports=supports, loads=loads))
    assert result.design.areas == pytest.approx([1e6 / 335e6], rel=1e-6)


def test_a_slack_rod_leaves_the_whole_load_to_the_other():
    problem = Problem(
        material={"tension": 275e6, "E": 210e9},
        limits={"buckling": "euler"},
        supports=[{"joint": 0}, {"joint": 1}],
        loads=[{"joint": 3, "force": [4e4, 0], "case": "left"}, {"joint": 2, "force": [-4e4, 0], "case": "right"}],
        combinations=[{"factors": {"left": 1}}, {"factors": {"right": 1}}],
        truss=BAY | {"groups": [{"members": [3, 4], "tension_only": True}]},
    )
    assert optimize(problem).design.areas[3:] == pytest.approx([181.82e-6] * 2, rel=1e-4)


def test_a_strut_that_only_bears_leaves_the_whole_load_to_the_other():
    problem = Problem(
        material={"tension": 14e6, "E": 10e9},
        limits={"buckling": "none"},
        supports=[{"joint": 0}, {"joint": 1}],
        loads=[{"joint": 3, "force": [8e3, 0], "case": "left"}, {"joint": 2, "force": [-4e3, 0], "case": "right"}],
        combinations=[{"factors": {"left": 1}}, {"factors": {"right": 1}}],
        truss=BAY | {"groups": [{"members": [member], "compression_only": True} for member in (3, 4)]},
    )
    assert optimize(problem).design.areas[3:] == pytest.approx([5e3 / 14e6, 10e3 / 14e6], rel=1e-4)


def test_wind_on_a_member_grows_with_its_width():
    """Half of the wind on the post goes to its head, and from there along the strut to the wall."""
    pressure, strength, point = 2e3, 1e6, 100.0
    problem = Problem(
        material={"tension": strength},
        sections={"shape": "square", "min_area": 1e-6},
        supports=[{"joint": 0}, {"joint": 2}],
        loads=[{"on_members": [pressure, 0]}, {"joint": 1, "force": [point, -1e4]}],
        truss={"joints": [[0, 0], [0, 3], [2, 3]], "members": [[0, 1], [1, 2]]},
    )
    assert optimize(problem).design.areas == pytest.approx([0.01, (point + pressure * 0.1 * 3 / 2) / strength])


def test_each_of_several_deflection_limits_is_met():
    def moved(*limits):
        loads = [{"at": [4, 3], "force": [0, -1e4]}]
        result = optimize(triangle(material=STEEL, loads=loads, limits={"buckling": "none", "deflection": limits}))
        return abs(result.verdict.displacements["default"]).max(0)

    sag, spread = {"limit": 1e-3, "axes": "y"}, {"limit": 4e-4, "axes": "x"}
    assert moved(sag)[0] > 5e-4
    assert moved(sag, spread) == pytest.approx([4e-4, 1e-3], rel=1e-5)


def test_each_combination_has_its_own_deflection_limit():
    combinations = [{"factors": {"default": 1}, "deflection": 1e-3}, {"factors": {"default": 3}, "deflection": 4e-3}]
    loads = [{"at": [4, 3], "force": [0, -1e4]}]
    result = optimize(triangle(material=STEEL, loads=loads, combinations=combinations, limits={"buckling": "none"}))
    assert np.linalg.norm(result.verdict.displacements["1 default"], axis=1).max() == pytest.approx(1e-3, rel=1e-5)


def test_a_spring_support_takes_its_share_of_the_deflection():
    def weight(**spring):
        supports, loads = [{"at": [0, 0]}, {"at": [8, 0], "fix": "y"} | spring], [{"at": [4, 3], "force": [0, -1e4]}]
        limits = {"buckling": "none", "deflection": {"limit": 1e-3, "axes": "y"}}
        return optimize(triangle(material=STEEL, supports=supports, loads=loads, limits=limits)).weight

    assert weight(spring=5e6) == pytest.approx(2 * weight(), rel=1e-4)  # 1 mm at the spring is half of it at the load


def test_a_group_keeps_its_area_and_its_material():
    groups = [{"members": [0], "area": 50}, {"members": [1], "material": {"tension": 2}}]
    assert optimize(triangle(truss=TRIANGLE | {"groups": groups})).design.areas == pytest.approx([50, 25 / 6, 25 / 3])


def test_an_existing_truss_keeps_what_suffices():
    built = optimize(pratt()).design
    weak, sections = int(built.areas.argmax()), list(built.sections)
    sections[weak] = sections[built.areas.argmin()]
    sections[built.areas.argmin()] = built.sections[weak]
    truss = pratt().to_dict()["truss"] | {"existing": sections}
    changed = np.array(optimize(pratt(truss=truss, objective="cost")).design.sections) != sections
    assert changed.nonzero()[0].tolist() == [weak]


@pytest.mark.parametrize("problem", [pratt(), Problem(**references()["monopitch"]), Problem(**CANTILEVER)])
def test_few_sections_are_used_if_asked(problem):
    result = quick(problem.replace(fabrication={"joints": problem.joints, "max_sections": 2}))
    assert len(set(result.design.areas.round(12))) == 2


def test_members_keep_a_stated_angle():
    design = quick(references()["warren18"] | {"fabrication": PINNED | {"min_angle": 30}}).design
    ends = np.concatenate([design.members, design.members[:, ::-1]])
    outward = (design.joints[ends[:, 1]] - design.joints[ends[:, 0]]) / np.tile(design.lengths, 2)[:, None]
    meeting = np.triu(ends[:, 0] == ends[:, :1], 1)
    assert (outward @ outward.T)[meeting].max() <= np.cos(np.radians(30)) + 1e-6


def test_the_cheapest_design_has_fewer_pieces_than_the_lightest():
    lightest, cheapest = (quick(references()["warren18"] | {"objective": goal}) for goal in ("weight", "cost"))
    assert cheapest.cost < 0.9 * lightest.cost
    assert len(cheapest.design.members) < len(lightest.design.members)


@pytest.mark.parametrize("name", ["frequency_bar10", "frequency_bar37"])
def test_frequency_references_are_reached(name):
    assert optimize(case(name).problem).weight <= 1.0005 * case(name).weight


def test_a_free_truss_is_tuned_with_no_loads():
    masses, limits = [{"at": [4, 0], "mass": 500}], {"frequency": 20, "buckling": "none"}
    result = quick(CANTILEVER | {"loads": [], "masses": masses, "limits": limits, "max_joints": 6})
    assert result.verdict.uses["frequency"] == pytest.approx(1, abs=1e-4)


def test_a_square_tower_meets_a_repeated_frequency():
    problem = tower(2).replace(limits={"frequency": [{"mode": 1, "min": 80}]}, symmetry={"x": 0, "y": 0})
    assert quick(problem).verdict.uses["frequency"] == pytest.approx(1, abs=1e-3)


def test_many_movable_joints_move_and_keep_out_of_a_zone():
    panels = 30
    joints = [[k, 0] for k in range(panels + 1)] + [[k + 0.5, 1] for k in range(panels)]
    members = [[k, k + 1] for k in range(2 * panels) if k != panels]
    members += [[k + end, k + panels + 1] for k in range(panels) for end in (0, 1)]
    problem = triangle(
        supports=[{"joint": 0}, {"joint": panels, "fix": "y"}],
        loads=[{"joint": joint, "force": [0, -1]} for joint in range(1, panels)],
        sections={"min_area": 0.01},
        region={"keep_out": [[[10, 2], [20, 9]]]},
        truss={"joints": joints, "members": members},
    )
    movable = problem.to_dict()["truss"] | {"movable": list(range(panels + 1, 2 * panels + 1))}
    assert quick(problem.replace(truss=movable)).weight < 0.7 * quick(problem).weight


def test_a_start_is_never_lost_and_shortens_the_way():
    problem = references()["warren18"]
    start = optimize(problem)
    again = quick(problem, start=start)
    assert again.weight * 0.995**-again.design.joint_count <= start.weight * 0.995**-start.design.joint_count * 1.011
    assert again.proposer == "start"


def test_a_tradeoff_has_most_numbers_of_joints():
    results = tradeoff(references()["warren18"] | {"max_joints": 14}, effort="quick")
    assert len({result.design.joint_count for result in results} & set(range(8, 15))) >= 5


@pytest.mark.parametrize("sections", [{"catalogue": "SHS"}, {"shape": "tube", "diameter_over_wall": 25}])
def test_members_go_round_a_keep_out_with_their_faces_clear_of_it(sections):
    """The zone covers the corner that a straight strut would cut, so the lightest truss touches it."""
    stated = {"sections": sections, "fabrication": PINNED, "limits": {"braced": "all"}, "objective": "weight"}
    zone = shapely.box(1.5, -1, 2.5, 0.2)
    design = quick(CANTILEVER | stated | {"region": {"keep_out": [[[1.5, -1], [2.5, 0.2]]]}}).design
    assert 0.01 < zone.distance(shapely.multilinestrings(design.joints[design.members])) < 0.05


def test_a_section_that_only_just_suffices_is_not_ruled_out_by_the_next_ones_weight():
    """The lighter tie carries the load and half of its own 10; the heavier would put 10 more on itself."""
    problem = triangle(
        material={"tension": 100, "density": 1},
        self_weight={"gravity": 1},
        sections={"areas": [1, 3]},
        supports=[{"joint": 0}, {"joint": 1, "fix": "x"}],
        loads=[{"joint": 1, "force": [0, -94]}],
        truss={"joints": [[0, 0], [0, -10]], "members": [[0, 1]]},
    )
    assert optimize(problem).design.areas == pytest.approx([1])
