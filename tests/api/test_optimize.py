from itertools import pairwise
from threading import Event, current_thread, main_thread

import pytest

from benchmarks.problems import case
from benchmarks.problems.pinned import fresh
from tests.trusses import TRIANGLE, cantilever, triangle
from trussopt import ProblemError, check, optimize, tradeoff
from trussopt.engine.pinned import given
from trussopt.engine.walk.free import FreeTruss


def test_given_truss_is_fully_stressed_and_keeps_its_numbering():
    design = optimize(triangle()).design
    assert (design.joints.tolist(), design.members.tolist()) == (TRIANGLE["joints"], TRIANGLE["members"])
    assert design.areas == pytest.approx([20 / 3, 25 / 3, 25 / 3])


def test_safety_factor_scales_the_weight():
    assert optimize(cantilever(limits={"safety_factor": 1.5})).weight == pytest.approx(
        1.5 * optimize(cantilever()).weight
    )


def test_document_may_stand_in_for_a_problem():
    assert optimize(triangle().to_dict()).design == optimize(triangle()).design


def test_move_stops_at_its_bound():
    truss = TRIANGLE | {"moves": [{"joints": [2], "axis": "y", "bounds": [1, 3.5]}]}  # the best height is 4√2
    result = optimize(triangle(truss=truss, loads=[{"joint": 2, "force": [0, -10]}]))
    assert result.design.joints[2] == pytest.approx([4, 3.5])


def test_truss_that_could_shrink_to_nothing_still_gets_a_design():
    supports, loads = [{"joint": 0}, {"joint": 1, "fix": "y"}], [{"joint": 2, "force": [0, -10]}]
    assert optimize(triangle(supports=supports, loads=loads, truss=TRIANGLE | {"movable": [0, 1, 2]})).status == "ok"


def test_tradeoff_gets_lighter_with_each_joint_and_ends_at_the_optimum():
    problem = cantilever(max_joints=7)
    results = tradeoff(problem)
    assert results[0].weight == pytest.approx(8.5)  # two bars
    for fewer, more in pairwise(results):
        assert fewer.design.joint_count < more.design.joint_count
        assert fewer.weight > more.weight
    assert all(check(problem, result) for result in results)
    assert results[-1].design == optimize(problem).design


def test_progress_reports_weights_that_never_rise():
    reports = []
    result = optimize(cantilever(), progress=reports.append)
    weights = [report.weight for report in reports if report.weight]
    assert weights == sorted(weights, reverse=True)
    assert weights[-1] == pytest.approx(result.weight)
    assert all(0 <= report.done <= 1 for report in reports)


def test_ctrl_c_returns_the_best_checked_design_so_far():
    def interrupt(report):
        if report.weight:
            raise KeyboardInterrupt

    result = optimize(cantilever(max_joints=20), progress=interrupt)
    assert check(result.problem, result).ok
    assert "cut short" in result.notes[-1]


def test_time_limit_cuts_a_run_short():
    result = optimize(cantilever(max_joints=20), effort="thorough", time_limit=0.05)
    if result.design:
        assert "cut short" in result.notes[-1]
        assert check(result.problem, result).ok
    else:
        assert "time ran out" in result.reason


def test_a_cancelled_search_drops_the_walks_that_it_has_not_begun(monkeypatch):
    walk, walks, cancel = FreeTruss.walk, [], Event()
    monkeypatch.setattr(FreeTruss, "walk", lambda *each: walks.append(cancel.set()) or walk(*each))
    limits = {"braced": "all", "deflection": 0.05}
    optimize(fresh(2) | {"sections": {"shape": "round"}, "limits": limits, "max_joints": 10}, cancel=cancel)
    assert 0 < len(walks) < 50  # of some 400 in the first round


def test_a_start_on_a_given_truss_is_refined_in_a_job_that_a_time_limit_can_stop(monkeypatch):
    problem, refine, threads = case("bar10_discrete").problem, given.refine_given, []
    start = optimize(problem)
    monkeypatch.setattr(given, "refine_given", lambda *each: threads.append(current_thread()) or refine(*each))
    assert optimize(problem, start=start, time_limit=60).weight <= start.weight
    assert threads
    assert main_thread() not in threads


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (cantilever(supports=[{"at": [0, 0], "fix": "y"}, {"at": [4, 0], "fix": "y"}]), "free to slide in x"),
        (cantilever(supports=[{"at": [0, 0]}]), "turn"),
        (cantilever(region={"box": [[0, 0], [2, 1]], "keep_out": [[[0.9, -5], [1.1, 5]]]}), "off from every support"),
        (triangle(supports=[{"joint": 0, "fix": "y"}, {"joint": 1, "fix": "y"}]), "free to slide in x"),
        (triangle(truss=TRIANGLE | {"members": [[0, 2], [1, 2]]}), "joints 1 and 2 can move"),
        (triangle(region={"box": [[0, 0], [8, 3]], "keep_out": [[[3, 0], [5, 2]]]}), "does not contain member 0"),
    ],
)
def test_impossible_problem_says_why(problem, reason):
    result = optimize(problem)
    assert (result.status, result.design, result.weight) == ("infeasible", None, None)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"max_joints": 2}, {}, "max_joints: 2 is too few.* at least 3"),
        ({"loads": [{"at": [0, 0], "force": [0, -1]}]}, {}, "loads: they all act on supports"),
        ({"loads": [{"along": [[1, 0], [5, 0]], "per_length": [0, -1], "points": 300}]}, {}, "loads: 300 .* too many"),
        ({"supports": [{"along": [[0, -1e7], [0, 1e7]]}]}, {}, "supports: .* shorten it"),
        ({}, {"progress": True}, "progress: "),
        ({}, {"seed": -1}, "seed: "),
        ({}, {"effort": "quik"}, "effort: .*did you mean 'quick'"),
        ({}, {"time_limit": 0}, "time_limit: "),
        ({}, {"proposers": ["serch"]}, "proposers: .*did you mean 'search'"),
    ],
)
def test_bad_request_is_named(changes, options, message):
    with pytest.raises(ProblemError, match=f"^{message}"):
        optimize(cantilever(**changes), **options)


BEAM = {
    "material": {"tension": 1},
    "supports": [{"at": [0, 0]}, {"at": [10, 0], "fix": "y"}],
    "loads": [{"at": [5, 0], "force": [0, -1]}],
    "max_joints": 6,
}


def test_proposers_do_not_wait_for_a_search_that_was_left_out():
    assert optimize(BEAM, proposers=["rules", "layout", "dsn"], effort="quick").status == "ok"


def test_rounded_mirror_images_are_joined_or_refused():
    def mirrored(left, right):
        loads = [{"at": [x, 0], "force": [0, -1]} for x in (left, right)]
        return optimize(BEAM | {"loads": loads, "symmetry": {"x": 5}, "max_joints": 7})

    assert mirrored(3.33333, 6.666665).weight == pytest.approx(mirrored(10 / 3, 20 / 3).weight, rel=1e-3)
    with pytest.raises(ProblemError, match=r"symmetry: the mirror image of .*3\.333.* misses"):
        mirrored(3.333, 6.666)


def test_a_guided_strut_in_space_is_one_member():
    supports = [{"at": [0, 0, 0]}, {"at": [0, 0, 1], "fix": "xy"}]
    strut = BEAM | {"supports": supports, "loads": [{"at": [0, 0, 1], "force": [0, 0, -2]}], "max_joints": 2}
    assert optimize(strut).weight == pytest.approx(2)
