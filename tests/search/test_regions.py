from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import shapely

from tests.trusses import cantilever
from trussopt import optimize
from trussopt.model.geometry import inside
from trussopt.model.parts import Region


def drawn(result):
    return shapely.MultiLineString(result.design.joints[result.design.members].tolist())


def test_members_do_not_cut_a_corner():
    outline = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]
    problem = cantilever(
        region={"polygon": outline},
        supports=[{"along": [[0, 2], [1, 2]]}],
        loads=[{"at": [2, 1], "force": [0, -1]}],
        max_joints=7,
    )
    result = optimize(problem)
    assert shapely.Polygon(outline).buffer(1e-5).covers(drawn(result))
    assert 9 < result.weight < 11  # the unit grid gives 11, and cutting the corner 6


def test_members_go_around_an_opening_on_the_regions_edge():
    problem = cantilever(
        region={"box": [[0, 0], [8, 3]], "keep_out": [[[3, 0], [5, 2]]]},
        supports=[{"at": [0, 0]}, {"at": [8, 0], "fix": "y"}],
        loads=[{"at": [4, 3], "force": [0, -10]}],
        max_joints=6,
    )
    assert not drawn(optimize(problem)).intersects(shapely.box(3.001, -1, 4.999, 1.999))


def test_members_do_not_cross_by_default():
    lines = shapely.get_parts(drawn(optimize(cantilever(max_joints=9), effort="quick")))
    assert not shapely.crosses(lines[:, None], lines).any()


def test_3d_members_keep_out_of_a_box():
    problem = cantilever(
        supports=[{"at": [0, 0, 1]}, {"at": [0, -0.5, -1]}, {"at": [0, 0.5, -1]}],
        max_joints=6,
        loads=[{"at": [1, 0, 0], "force": [0, 0, -1]}],
        region={"keep_out": [[[0.3, -0.3, 0.3], [0.7, 0.3, 0.7]]]},
    )
    design = optimize(problem).design
    samples = np.linspace(*design.joints[design.members.T], 200)
    assert (abs(samples - [0.5, 0, 0.5]) - [0.2, 0.3, 0.2]).max(2).min() > -1e-5


def test_inclined_roller_is_used_along_its_normal():
    result = optimize(cantilever(supports=[{"at": [0, 0]}, {"at": [4, 0], "normal": [-1, 1]}]))
    (reactions,) = result.verdict.reactions.values()
    assert reactions[(result.design.joints == [4, 0]).all(1)][0] == pytest.approx([-0.5, 0.5])


@pytest.mark.parametrize("point", [[1.2345678, 0.0123], [0.001, 0.5]])
def test_every_load_gets_its_own_joint(point):
    loads = [{"at": [2, 0.5], "force": [0, -1]}, {"at": point, "force": [0, -0.01]}]
    assert point in optimize(cantilever(loads=loads)).design.joints.tolist()


def test_a_narrow_arch_is_filled():
    angles = np.linspace(0, np.pi, 13)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
    problem = cantilever(
        supports=[{"at": [-9, 0]}, {"at": [9, 0]}],
        loads=[{"at": [0, 9], "force": [0, -1]}],
        region={"polygon": [*(10 * ring).tolist(), *(8 * ring[::-1]).tolist()]},
        max_joints=14,
    )
    assert optimize(problem, effort="quick", proposers=["search"]).status == "ok"


def test_two_footings_beside_a_clearance_zone_are_both_reached():
    problem = cantilever(
        supports=[{"along": [[0, 0], [1, 0]]}, {"along": [[5, 0], [6, 0]]}],
        loads=[{"at": [3, 3], "force": [0, -1]}],
        region={"keep_out": [[[2, 0], [4, 1]]]},
    )
    assert optimize(problem).weight <= 1.001 * (2**2 + 3**2) / 3


def test_a_span_of_many_maximum_lengths_is_bridged():
    problem = cantilever(limits={"max_length": 1.1}, max_joints=8)
    assert optimize(problem, effort="quick").design.lengths.max() <= 1.1 * (1 + 1e-6)


def test_threads_may_ask_about_one_region_at_once():
    starts, ends = np.random.default_rng(0).uniform(0, 4, (2, 300, 2))
    for width in np.linspace(1.5, 3, 40):
        region = Region(box=[[0, 0], [4, 4]], keep_out=[[[1, 0], [width, 2]]])
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(partial(inside, region, starts, ends), [1e-6] * 4))
        assert 0 < answers[0].sum() < len(starts)
        assert all(np.array_equal(answer, answers[0]) for answer in answers)
