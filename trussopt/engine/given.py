"""The freedoms and design variables of a given truss."""

import math
from itertools import accumulate
from typing import Any

import numpy as np

from ..model import Problem, ProblemError
from ..model.arrays import Floats, Ints
from ..model.geometry import holds, mirrored, nearest_joints
from ..model.parts import Support
from .mirrors import tie_mirrors
from .region import Normalise
from .space import Space
from .truss import FREEDOMS, VARIABLES, Truss


def apply_named_supports(problem: Problem, truss: Truss) -> None:
    """Apply the supports that name joints, to a truss that already has those given by position."""
    dim, counts = problem.dim, truss.freedoms[:, 1].tolist()
    for support in problem.supports:
        if (joint := support.joint) is not None and not support.spring:
            free = _left_free(support, dim, truss.motions[joint, : counts[joint], :dim])
            counts[joint] = len(free)
            if len(free):
                truss.motions[joint, : len(free), :dim] = free
    used = set(truss.ends.ravel().tolist())
    counts = [count if joint in used else 0 for joint, count in enumerate(counts)]
    *firsts, truss.size[FREEDOMS] = accumulate(counts, initial=0)
    truss.freedoms[:, 0], truss.freedoms[:, 1] = firsts, counts


def _left_free(support: Support, dim: int, free: Floats) -> Floats | list[list[float]]:
    """Those of a joint's free directions, as rows, that one more support leaves."""
    if not support.normal and len(support.fix or "xyz"[:dim]) == dim:
        return []
    held, rows = support.directions(dim), free.tolist()
    if not support.normal and all(1.0 in row for row in rows):  # all lie along the axes
        return [row for row in rows if row not in held]
    _, values, basis = np.linalg.svd(held @ free.T)
    return np.asarray(basis[(values > 1e-7).sum() :] @ free)


def anchored_joints(problem: Problem) -> set[int]:
    """The joints of a given truss that a load or support names by position, and so cannot move."""
    assert problem.truss
    loading = problem.loading
    points = [point for point, joint in zip(loading.points.tolist(), loading.joints.tolist(), strict=True) if joint < 0]
    points += [support.at for support in problem.supports if support.at]
    return set(nearest_joints(np.array(points), np.array(problem.truss.joints))[0].tolist()) if points else set()


def twins_of(problem: Problem) -> list[tuple[int, Ints]]:
    """For each plane of symmetry of a given truss: its axis, and each joint's mirror image."""
    assert problem.truss
    found = []
    for axis, about in problem.symmetry.items():
        joints = np.array(problem.truss.joints)
        twins, gaps = nearest_joints(mirrored(joints, axis, about), joints)
        members = set(map(frozenset, problem.truss.members))
        if (
            gaps.max() > problem.tolerance
            or set(map(frozenset, twins[np.array(problem.truss.members)].tolist())) != members
        ):
            raise ProblemError(f"symmetry: the given truss is not symmetric about {axis} = {about:g}")
        found.append(("xyz".index(axis), twins))
    return found


def _coordinate_bounds(
    problem: Problem, space: Space, points: Floats, scaled: Normalise
) -> tuple[dict[int, Any], dict[int, list[float]]]:
    """The low and high corners for each joint that has its own, and the direction of each one on a line support."""
    assert problem.truss
    anchored, bounds, sliding = anchored_joints(problem), dict[int, Any](), dict[int, list[float]]()
    for support in problem.supports:
        if ends := support.along or support.within:
            corners = scaled(ends)
            for joint in holds(support, np.array(problem.truss.joints), problem.tolerance).nonzero()[0].tolist():
                low, high = bounds.get(joint, space.box[:2])
                bounds[joint] = np.maximum(low, corners.min(0)), np.minimum(high, corners.max(0))
                if support.along and joint not in anchored:
                    sliding[joint] = ((corners[1] - corners[0]) / math.dist(*corners)).tolist()
    return bounds | {joint: [points[joint].tolist()] * 2 for joint in anchored}, sliding


def give_variables(problem: Problem, space: Space, truss: Truss, scaled: Normalise) -> None:
    """Each coordinate follows at most one variable. A start outside its bounds is moved inside them."""
    given, points, variables, slopes = problem.truss, truss.points, truss.variables, truss.slopes
    assert given
    if not (given.movable or given.moves):
        return
    (bounds, sliding), box = _coordinate_bounds(problem, space, points, scaled), space.box[:2].tolist()
    rooms: list[tuple[float, float]] = []

    def add_variable(coordinates: list[tuple[int, int, float]], down: float = -np.inf, up: float = np.inf) -> None:
        for joint, axis, slope in coordinates:
            variables[joint, axis], slopes[joint, axis], here = len(rooms), slope, points.item(joint, axis)
            low, high = bounds.get(joint, box)
            one, other = (low[axis] - here) / slope, (high[axis] - here) / slope
            down, up = max(down, min(one, other)), min(up, max(one, other))
        if down > up + space.near:
            raise ProblemError(
                f"truss.moves: joint {min(coordinates)[0]} has nowhere to be: "
                "its bounds leave out the region, or its support or load"
            )
        rooms.append((down, max(up, down)))

    for joint in dict.fromkeys(given.movable):
        if joint not in sliding:
            for axis in range(problem.dim):
                add_variable([(joint, axis, 1.0)])
    for joint in sorted(sliding.keys() & given.movable):
        add_variable([(joint, axis, slope) for axis, slope in enumerate(sliding[joint]) if slope])
    for move in given.moves:
        axis, sides = "xyz".index(move.axis), dict.fromkeys(move.joints, 1.0) | dict.fromkeys(move.mirrored, -1.0)
        value = points.item(move.joints[0], axis)
        low, high, about = scaled([[at] for at in (*move.bounds, move.about)])[:, axis].tolist()
        for joint, side in sides.items():
            points[joint, axis] = value if side > 0 else 2 * about - value
        add_variable([(joint, axis, side) for joint, side in sides.items()], low - value, high - value)

    truss.room[: len(rooms)], truss.size[VARIABLES] = rooms, len(rooms)
    if any(start := [min(max(down, 0.0), up) for down, up in rooms]):
        shift_joints(truss, np.array(start))
    if problem.symmetry or any(up - down <= 1e-9 for down, up in rooms):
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
