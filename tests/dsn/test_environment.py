import numpy as np
import pytest

from trussopt import Design, Problem, ProblemError, check
from trussopt.dsn.environment import JOINT, MAX_SIZE, MEMBER, NOTHING, THICKEN, Sketches, Steps, pair_number
from trussopt.dsn.examples import Examples, with_mirror_images
from trussopt.dsn.logs import scene_of
from trussopt.dsn.picture import BLUE, GREEN, render, turned
from trussopt.dsn.sampler import NEW_JOINTS, PAIR_STEPS, sample, sample_around
from trussopt.dsn.stresses import workloads
from trussopt.dsn.trajectories import unroll

FIRST = np.array([0])


def with_joints(problem, *points):
    scene = scene_of(problem)
    sketch = Sketches.blank(scene, np.array([len(scene.given) + len(points)]))
    for point in scene.framed(np.array(points)):
        sketch.take(FIRST, Steps(np.array([JOINT]), np.array([NOTHING]), np.tile(point, (1, 2))))
    return sketch


def pair_at(sketch, one, other):
    ends = sketch.scenes[0].framed(np.array([one, other]))
    return pair_number(*abs(sketch.joints[0] - ends[:, None]).sum(2).argmin(1))


def draw(sketch, one, other):
    sketch.take(FIRST, sketch.on_pairs(np.array([[pair_at(sketch, one, other)]]))[:, 0])


def can_join(sketch, one, other):
    return sketch.feasible_pairs()[0, pair_at(sketch, one, other)]


@pytest.mark.parametrize("crossings", [False, True])
def test_members_cross_or_pass_through_joints_only_where_allowed(bridge, crossings):
    sketch = with_joints(bridge.replace(limits={"crossings": crossings}), [1.5, 2], [5, 2])
    draw(sketch, [0, 0], [5, 2])
    assert can_join(sketch, [1.5, 2], [3, 0]) == crossings
    assert can_join(sketch, [0, 0], [8, 0]) == crossings
    assert can_join(sketch, [5, 2], [3, 0])


def test_steps_keep_out_of_openings_and_within_length_limits(bridge):
    region = {"box": [[0, 0], [8, 3]], "keep_out": [[[5, 0.5], [7, 1.5]]]}
    sketch = with_joints(bridge.replace(region=region, limits={"max_length": 5}), [1.5, 2], [5, 2])
    assert not can_join(sketch, [5, 2], [8, 0])
    assert not can_join(sketch, [5, 2], [0, 0])
    assert can_join(sketch, [5, 2], [3, 0])
    points = sketch.scenes[0].framed(np.array([[6, 1], [5, 2], [4, 1], [4, -1]]))[None]
    assert not sketch.feasible_joints(points)[1].any(), "the budget is spent"
    sketch.budgets += 1
    landed, feasible = sketch.feasible_joints(points)
    assert feasible.tolist() == [[False, False, True, True]]
    assert sketch.scenes[0].unframed(landed[0, 3]) == pytest.approx([4, 0])


def test_a_member_thickens_up_to_the_largest_size(bridge):
    sketch = with_joints(bridge, [3, 2])
    for size in range(MAX_SIZE):
        assert can_join(sketch, [0, 0], [3, 2])
        draw(sketch, [0, 0], [3, 2])
        assert sketch.last.kinds[0] == (THICKEN if size else MEMBER)
    assert not can_join(sketch, [0, 0], [3, 2])


def test_a_design_unrolls_into_joints_then_members_then_thickening(bridge, warren):
    examples = Examples([unroll(scene_of(bridge), warren)])
    sketches, steps = examples[np.arange(len(examples))]
    assert steps.kinds.tolist() == [JOINT] * 2 + [MEMBER] * 7 + [THICKEN] * 2
    assert (np.diff(steps.places[2:9, 0]) >= 0).all()
    for number in range(len(examples) - 1):
        sketch = sketches[np.array([number])]
        sketch.take(FIRST, steps[np.array([number])])
        assert np.array_equal(render(sketch), render(sketches[np.array([number + 1])]))


@pytest.mark.parametrize("turn", [[[0, 1], [-1, 0]], [[-1, 0], [0, 1]], [[0, -1], [-1, 0]], [[1, 0], [0, -1]]])
def test_turned_mirrored_and_rescaled_problems_look_the_same(bridge, warren, turn):
    def moved(points):
        return (1000 * np.array(points) @ turn + [7, -3]).tolist()

    other = Problem(
        material={"tension": 355},
        supports=[{"at": moved([0, 0])}, {"at": moved([8, 0]), "normal": turn[1]}],
        loads=[{"at": moved([3, 0]), "force": (np.array([0, -40]) @ turn).tolist()}],
        region={"box": np.sort(moved(bridge.region.box), axis=0).tolist()},
    )
    designs = (bridge, warren), (other, Design(moved(warren.joints), warren.members, warren.areas))
    one, two = (render(Examples([unroll(scene_of(p), design)])[np.arange(11)][0]) for p, design in designs)
    assert abs(one - two).max() < 1e-3


@pytest.mark.parametrize(
    "change",
    [
        {"material": {"tension": 1, "compression": 0.5}},
        {"limits": {"crossings": True}},
        {"limits": {"stable": False}},
        {"region": {"box": [[0, 0], [8, 2.9]]}},
        {"loads": [{"at": [3, 0], "force": [0.1, -1]}]},
        {"supports": [{"at": [0, 0]}, {"at": [8, 0]}]},
        {"max_joints": 6},
    ],
)
def test_the_picture_shows_what_the_next_step_depends_on(bridge, change):
    one, two = (
        render(Sketches.blank(scene_of(p), np.array([p.max_joints]))) for p in (bridge, bridge.replace(**change))
    )
    assert one.shape == (1, 128, 128, 3)
    assert abs(one - two).sum() > 3


def test_a_tilted_picture_moves_with_its_steps(bridge):
    sketch, tilts = with_joints(bridge, [6, 2.5]), np.array([0.3])
    column, row = ((turned(sketch.joints[:, 3], tilts)[0] + 1) * 64).astype(int)
    assert render(sketch, tilts)[0, row, column, GREEN] > 0.9 > render(sketch)[0, row, column, GREEN]


def test_stresses_show_once_the_truss_carries_its_load(bridge, warren):
    trajectory = unroll(scene_of(bridge), warren)
    sketches, _ = Examples([trajectory])[np.array([8, 9])]
    forces = abs(next(iter(check(bridge, warren).forces.values())))
    unfinished, finished = workloads(sketches)
    assert not unfinished.any()
    assert np.sort(finished)[-7:] == pytest.approx(np.sort(forces) / forces.max(), abs=1e-3)
    assert render(sketches)[1, ..., BLUE].sum() > render(sketches)[0, ..., BLUE].sum()


def test_generated_steps_are_feasible_and_are_in_their_sets(problems):
    examples = Examples(with_mirror_images([one for problem in problems for one in problem]))
    sketches, truth = examples[np.arange(len(examples))]
    rows, chance = np.arange(len(examples)), np.random.default_rng(0)
    assert sketches.feasible_pairs()[rows, truth.pairs][truth.kinds != JOINT].mean() > 0.99
    sets, answers = sample_around(sketches, truth, chance)
    assert np.array_equal(sets[rows, answers].vectors, truth.vectors)

    sets = sample(sketches, chance.uniform(-1, 1, (len(rows), 4)), chance)
    assert (sets.kinds == JOINT).sum(1).max() == NEW_JOINTS
    assert (sets.kinds > JOINT).sum(1).max() <= PAIR_STEPS
    assert np.take_along_axis(sketches.feasible_pairs(), sets.pairs, 1)[sets.kinds > JOINT].all()


def test_a_space_truss_is_refused_by_name():
    supports = [{"at": at} for at in ([0, 0, 0], [0, 1, 0], [0, 0, 1])]
    with pytest.raises(ProblemError, match="plane trusses only"):
        scene_of(Problem(material={"tension": 1}, supports=supports, loads=[{"at": [1, 0, 0], "force": [0, 0, -1]}]))
