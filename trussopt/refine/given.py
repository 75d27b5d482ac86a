"""The freedoms and design variables of a given truss."""

import numpy as np

from ..model import Problem, ProblemError
from ..model.arrays import Floats, Ints
from ..model.geometry import holds, mirrored, nearest_joints
from .mirrors import tie_mirrors
from .space import Space
from .truss import FREEDOMS, VARIABLES, Truss


def hold_joints(problem: Problem, truss: Truss) -> None:
    """Apply the supports that name joints, to a truss that already has those given by position."""
    dim = problem.dim
    for support in problem.supports:
        if (joint := support.joint) is not None:
            free = truss.motions[joint, : truss.freedoms[joint, 1], :dim]
            if support.normal or np.count_nonzero(free) > len(free):
                _, values, basis = np.linalg.svd(support.directions(dim) @ free.T)
                free = basis[(values > 1e-7).sum() :] @ free
            else:
                free = free[~(free @ np.transpose(support.directions(dim))).any(1)]
            truss.motions[joint, : len(free), :dim], truss.freedoms[joint, 1] = free, len(free)
    counts = truss.freedoms[:, 1]
    unused = np.bincount(truss.ends.ravel(), minlength=len(counts)) == 0
    counts[unused] = 0
    truss.freedoms[:, 0], truss.size[FREEDOMS] = counts.cumsum() - counts, counts.sum()


def anchored_joints(problem: Problem) -> set[int]:
    """The joints of a given truss that a load or support names by position, and so cannot move."""
    assert problem.truss
    points = [
        *problem.loading.points[problem.loading.joints < 0],
        *(support.at for support in problem.supports if support.at),
    ]
    return set(nearest_joints(np.array(points), np.array(problem.truss.joints))[0].tolist()) if points else set()


def twins_of(problem: Problem) -> list[tuple[int, Ints]]:
    """For each plane of symmetry of a given truss: its axis, and each joint's mirror image."""
    assert problem.truss
    joints, found = np.array(problem.truss.joints), []
    for axis, about in problem.symmetry.items():
        twins, gaps = nearest_joints(mirrored(joints, axis, about), joints)
        members = set(map(frozenset, problem.truss.members))
        if (
            gaps.max() > problem.tolerance
            or set(map(frozenset, twins[np.array(problem.truss.members)].tolist())) != members
        ):
            raise ProblemError(f"symmetry: the given truss is not symmetric about {axis} = {about:g}")
        found.append(("xyz".index(axis), twins))
    return found


def give_variables(problem: Problem, space: Space, truss: Truss, origin: Floats, length: float) -> None:
    """Each coordinate follows at most one variable. A start outside its bounds is moved inside them."""
    given, points, variables, slopes = problem.truss, truss.points, truss.variables, truss.slopes
    assert given
    if not (given.movable or given.moves):
        return
    anchored, count = anchored_joints(problem), 0
    low, high = np.tile(space.box[0], (len(points), 1)), np.tile(space.box[1], (len(points), 1))
    limits: list[tuple[int, float, float]] = []  # (variable, down, up), besides what each coordinate allows
    low[list(anchored)] = high[list(anchored)] = points[list(anchored)]
    sliding = {}
    for support in problem.supports:
        ends = support.along or support.within
        for joint in (
            set(np.flatnonzero(holds(support, np.array(given.joints), problem.tolerance)).tolist() if ends else ())
            - anchored
        ):
            corners = np.pad((np.array(ends) - origin) / length, ((0, 0), (0, 3 - problem.dim)))
            low[joint], high[joint] = np.maximum(low[joint], corners.min(0)), np.minimum(high[joint], corners.max(0))
            if support.along:
                sliding[joint] = (corners[1] - corners[0]) / np.linalg.norm(corners[1] - corners[0])
    for joint in dict.fromkeys(given.movable):
        if joint in sliding:
            slopes[joint], variables[joint, sliding[joint] != 0], count = sliding[joint], count, count + 1
        else:
            slopes[joint], variables[joint, : problem.dim], count = (
                1.0,
                count + np.arange(problem.dim),
                count + problem.dim,
            )
    for move in given.moves:
        axis, joints, images = "xyz".index(move.axis), list(move.joints), list(move.mirrored)
        value = (given.joints[joints[0]][axis] - origin[axis]) / length
        points[joints, axis], points[images, axis] = value, 2 * (move.about - origin[axis]) / length - value
        variables[joints + images, axis], slopes[joints, axis], slopes[images, axis] = count, 1.0, -1.0
        down, up = (np.array(move.bounds) - origin[axis]) / length - value
        limits.append((count, down, up))
        count += 1

    moved = variables >= 0
    reach = np.sort(np.array([low - points, high - points])[:, moved] / slopes[moved], axis=0)
    down, up = np.full(count, -np.inf), np.full(count, np.inf)
    for variable, least, most in [*limits, *zip(variables[moved], *reach, strict=True)]:
        down[variable], up[variable] = max(down[variable], least), min(up[variable], most)
    if (down > up + space.near).any():
        joint = np.argwhere(variables == (down - up).argmax())[0, 0]
        raise ProblemError(
            f"truss.moves: joint {joint} has nowhere to be: its bounds leave out the region, or its support or load"
        )
    start = np.zeros(count).clip(down, up)
    truss.room[:count], truss.size[VARIABLES] = np.column_stack([down, np.maximum(up, down)]), count
    shift_joints(truss, start)
    tie_mirrors(truss, twins_of(problem))


def shift_joints(truss: Truss, step: Floats) -> None:
    moved = truss.variables >= 0
    truss.points[moved] += truss.slopes[moved] * step[truss.variables[moved]]
    truss.room[: len(step)] -= step[:, None]


def move_to(truss: Truss, points: Floats) -> None:
    """Bring the joints as near to `points` as their variables allow."""
    moved, count = truss.variables >= 0, truss.size[VARIABLES]
    variables, slopes = truss.variables[moved], truss.slopes[moved]
    step = np.bincount(variables, slopes * (points - truss.points)[moved], count) / np.bincount(
        variables, slopes**2, count
    )
    shift_joints(truss, step.clip(*truss.room[:count].T))
