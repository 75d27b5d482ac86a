"""A truss as the kernels see it: joints, members, degrees of freedom and design variables."""

from typing import NamedTuple

import numpy as np

from ..compiler.jit import entry, kernel
from ..model.arrays import Floats, Ints
from .space import DIRECTIONS, NONE, SEGMENT, Space, complete_basis, is_on_site, onto_site
from .vectors import Vector, axis_vector, between, norm, plus, put, row, times


class Truss(NamedTuple):
    """Arrays have spare room; `size` says how much is in use. Loaded joints come first, and never move."""

    size: Ints  # JOINTS, MEMBERS, FREEDOMS, VARIABLES, LOADED, the work SPENT on it, and TURNS
    points: Floats  # (joints, 3)
    ends: Ints  # (members, 2)
    motions: Floats  # (joints, 3, 3): free directions as rows
    freedoms: Ints  # (joints, 2): the first one's number, and how many
    variables: Ints  # (joints, 3): the variable that moves each coordinate, or NONE
    slopes: Floats  # (joints, 3): how fast it does
    room: Floats  # (variables, 2): how far each may still go, down and up


JOINTS, MEMBERS, FREEDOMS, VARIABLES, LOADED, SPENT, TURNS = range(7)


def integers(*shape: int) -> Ints:
    return np.zeros(shape, np.int64)


def empty_truss(joints: int, members: int, turns: int = 0) -> Truss:
    """A mesh with beams also needs room for their `turns`, which have freedoms as joints do."""
    points, slopes = np.zeros((2, joints, 3))
    return Truss(
        integers(TURNS + 1),
        points,
        integers(members, 2),
        np.zeros((joints + turns, 3, 3)),
        integers(joints + turns, 2),
        integers(joints, 3),
        slopes,
        np.zeros((3 * joints, 2)),
    )


@kernel
def free_directions(directions: Floats, held: int, dim: int) -> int:
    """Replace the first `held` rows by the directions that they leave free. Returns how many those are."""
    if not held:
        for axis in range(dim):
            put(directions, axis, axis_vector(axis))
        return dim
    count = held
    for axis in range(dim):
        count = complete_basis(directions, count, axis_vector(axis), 0.5)
    for k in range(count - held):
        put(directions, k, row(directions, held + k))
    return count - held


@entry
def locate(space: Space, truss: Truss) -> None:
    """Find each joint's freedoms and variables from where it is. A joint on a support is held, and stays on it."""
    size, points, _, motions, freedoms, variables, slopes, room = truss
    size[FREEDOMS] = size[VARIABLES] = 0
    for j in range(size[JOINTS]):
        held, home, motion = 0, NONE, motions[j]
        for s in range(len(space.sites)):
            if is_on_site(space.sites[s], row(points, j), (1.0 if j < size[LOADED] else 2.0) * space.near):
                if home == NONE and j >= size[LOADED]:
                    home = s
                    put(points, j, onto_site(space.sites[s], row(points, j)))
                if not space.sites[s, SEGMENT, 1]:  # a spring leaves the joint its freedoms
                    for k in range(3):
                        held = complete_basis(motion, held, row(space.sites[s], DIRECTIONS + k), 1e-7)
        freedoms[j, 0], freedoms[j, 1] = size[FREEDOMS], free_directions(motion, held, space.dim)
        size[FREEDOMS] += freedoms[j, 1]

        bounds = space.box if home == NONE else space.sites[home]
        slides, first = home != NONE and bounds[SEGMENT, 0] > 0.0, size[VARIABLES]
        if slides:
            room[first, 0] = -norm(plus(row(points, j), -1.0, row(bounds, 0)))
            room[first, 1] = norm(plus(row(points, j), -1.0, row(bounds, 1)))
            put(slopes, j, times(1.0 / norm(between(bounds, 0, 1)), between(bounds, 0, 1)))
            size[VARIABLES] += 1
        for axis in range(3):
            variables[j, axis] = first if slides and slopes[j, axis] != 0.0 else NONE
            if not slides and j >= size[LOADED] and bounds[1, axis] > bounds[0, axis]:
                v = variables[j, axis] = size[VARIABLES]
                room[v, 0], room[v, 1] = bounds[0, axis] - points[j, axis], bounds[1, axis] - points[j, axis]
                slopes[j, axis] = 1.0
                size[VARIABLES] += 1


@kernel
def move(truss: Truss, step: Floats, share: float) -> None:
    size, points, _, _, _, variables, slopes, room = truss
    for j in range(size[JOINTS]):
        for axis in range(3):
            if variables[j, axis] >= 0:
                points[j, axis] += share * slopes[j, axis] * step[variables[j, axis]]
    for v in range(size[VARIABLES]):
        room[v, 0] -= share * step[v]
        room[v, 1] -= share * step[v]


@kernel
def add_slope(gradient: Floats, variables: Ints, slopes: Floats, joint: int, factor: float, direction: Vector) -> None:
    """Add the derivative of factor × direction · (the joint's position)."""
    for axis in range(3):
        if variables[joint, axis] >= 0:
            gradient[variables[joint, axis]] += factor * direction[axis] * slopes[joint, axis]


@kernel
def relative_motion(truss: Truss, member: int, factor: float, matrix: Floats) -> None:
    """Add factor × the Hessian of half the member's squared length."""
    _, _, ends, _, _, variables, slopes, _ = truss
    for axis in range(3):
        for one in range(2):
            v = variables[ends[member, one], axis]
            for other in range(2):
                w = variables[ends[member, other], axis]
                if v != NONE and w != NONE:
                    both = slopes[ends[member, one], axis] * slopes[ends[member, other], axis]
                    matrix[v, w] += factor * both if one == other else -factor * both
