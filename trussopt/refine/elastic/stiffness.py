"""Linear analysis by a skyline Cholesky factorisation, which is sparse for a long truss and dense for a small one."""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..qp import fill
from ..truss import FREEDOMS, JOINTS, MEMBERS, SPENT, UP, Truss
from ..vectors import Vector, between, dot, norm, put, row, times
from .demands import GRAVITY, Demands

# Rows of `bars`. The first five are a section's properties, in the order of a catalogue's columns.
AREA, INERTIA, WEIGHT, RADIUS, IMPERFECTION, CHOICE, TENSION, CRUSHING, LENGTH_FACTOR, LENGTH, SPRING, GAIN, SPARE = (
    range(13)
)
STRETCH, LIFT = 3, 4  # columns of `ties`, after the direction
COUNT, GROUP = 6, 7  # columns of `links`, after the freedoms
MODES = 4  # buckling modes followed for each combination


class Frame(NamedTuple):
    bars: Floats  # (13, members); CHOICE is a row of the catalogue, or -1 for a continuous size
    directions: Floats  # (members, 3)
    links: Ints  # (members, 8): the freedoms at its ends, their COUNT, and the first member of its GROUP
    ties: Floats  # (members, 6, 5): how each of those freedoms changes its span, STRETCH and height
    skyline: Ints  # (freedoms + 1, 2): a row's first column, and where its column 0 would be stored
    factors: Floats  # (2, entries): of the stiffness, and of a trial matrix; diagonals are stored inverted
    shifts: Floats  # (combinations + 1, freedoms): displacements; the last row is scratch
    forces: Floats  # (combinations, members)
    modes: Floats  # (combinations, MODES + 2, freedoms or joints): in the plane, then two out of it
    ratios: Floats  # (combinations, MODES + 2): their eigenvalues


@kernel
def lay_out(truss: Truss, frame: Frame) -> None:
    """Take the geometry and the topology from the truss."""
    size, points, ends, motions, freedoms = truss.size, truss.points, truss.ends, truss.motions, truss.freedoms
    bars, links, ties, skyline = frame.bars, frame.links, frame.ties, frame.skyline
    for i in range(size[FREEDOMS]):
        skyline[i, 0] = i
    for m in range(size[MEMBERS]):
        span = between(points, ends[m, 0], ends[m, 1])
        bars[LENGTH, m] = norm(span)
        direction, count, first = times(1.0 / bars[LENGTH, m], span), 0, size[FREEDOMS]
        put(frame.directions, m, direction)
        for end in range(2):
            joint = ends[m, end]
            for k in range(freedoms[joint, 1]):
                motion = times(2.0 * end - 1.0, row(motions[joint], k))
                put(ties[m], count, motion)
                ties[m, count, STRETCH], links[m, count] = dot(motion, direction), freedoms[joint, 0] + k
                ties[m, count, LIFT] = motions[joint, k, truss.size[UP]]
                first, count = min(first, freedoms[joint, 0]), count + 1
        links[m, COUNT] = count
        for k in range(count, 6):  # padding lets `gather` and `spread` run without a branch
            links[m, k], ties[m, k, STRETCH], ties[m, k, LIFT] = 0, 0.0, 0.0
            put(ties[m], k, (0.0, 0.0, 0.0))
        for k in range(count):
            skyline[links[m, k], 0] = min(skyline[links[m, k], 0], first)
    stored = 0
    for i in range(size[FREEDOMS]):
        skyline[i, 1] = stored - skyline[i, 0]
        stored += i + 1 - skyline[i, 0]
    skyline[size[FREEDOMS], 1] = stored


@kernel
def _overlap(one: Floats, start: int, other: Floats, other_start: int, count: int) -> float:
    total = 0.0
    for k in range(count):  # unsigned indices spare a test for negative ones
        total += one[np.uint64(start + k)] * other[np.uint64(other_start + k)]
    return total


@kernel
def factorise(size: Ints, frame: Frame, combination: int, load_factor: float, patient: bool) -> int:
    """Factorise the stiffness or, with a `load_factor`, a trial of it softened by the combination's forces.

    Returns the number of freedoms with no stiffness. Unless `patient`, it stops at the first; otherwise
    each gets a feeble spring.
    """
    bars, links, ties, skyline = frame.bars, frame.links, frame.ties, frame.skyline
    matrix, softest, loose = frame.factors[1 if load_factor else 0], np.inf, 0
    fill(matrix, 0.0, skyline[size[FREEDOMS], 1])
    for m in range(size[MEMBERS]):
        across = load_factor * frame.forces[combination, m] / bars[LENGTH, m] if load_factor else 0.0
        softest = min(softest, bars[SPRING, m])
        for i in range(links[m, COUNT]):
            along = (bars[SPRING, m] - across) * ties[m, i, STRETCH]
            for k in range(i + 1):
                entry = along * ties[m, k, STRETCH] + (
                    across * dot(row(ties[m], i), row(ties[m], k)) if across else 0.0
                )
                matrix[np.uint64(skyline[max(links[m, i], links[m, k]), 1] + min(links[m, i], links[m, k]))] += entry
    for i in range(size[FREEDOMS]):
        first, base = skyline[i, 0], skyline[i, 1]
        pivot = diagonal = matrix[base + i]
        for k in range(first, i):
            start, other = max(first, skyline[k, 0]), skyline[k, 1]
            entry = (matrix[base + k] - _overlap(matrix, base + start, matrix, other + start, k - start)) * matrix[
                other + k
            ]
            matrix[base + k] = entry
            pivot -= entry * entry
        if not pivot > (0.0 if load_factor else 1e-12 * diagonal + 1e-7 * softest):
            if not patient:
                return 1
            loose, pivot = loose + 1, 1e-13 * diagonal + 1e-10 * min(softest, 1.0)
        matrix[base + i] = 1.0 / math.sqrt(pivot)
    return loose


@kernel
def forward(skyline: Ints, matrix: Floats, vector: Floats, count: int) -> None:
    for i in range(count):
        first, base = skyline[i, 0], skyline[i, 1]
        vector[i] = (vector[i] - _overlap(matrix, base + first, vector, first, i - first)) * matrix[base + i]


@kernel
def backward(skyline: Ints, matrix: Floats, vector: Floats, count: int) -> None:
    for i in range(count - 1, -1, -1):
        first, base = skyline[i, 0], skyline[i, 1]
        value = vector[i] = vector[i] * matrix[base + i]
        for k in range(i - first):
            vector[np.uint64(first + k)] -= value * matrix[np.uint64(base + first + k)]


@kernel
def displace(skyline: Ints, factors: Floats, vector: Floats, count: int) -> None:
    """Turn loads into displacements, in place."""
    forward(skyline, factors[0], vector, count)
    backward(skyline, factors[0], vector, count)


@kernel
def gather(links: Ints, ties: Floats, member: int, column: int, vector: Floats) -> float:
    """How much a displacement changes one of a member's quantities."""
    total = 0.0
    for k in range(6):
        total += ties[member, k, column] * vector[np.uint64(links[member, k])]
    return total


@kernel
def spread(links: Ints, ties: Floats, member: int, column: int, amount: float, vector: Floats) -> None:
    for k in range(6):
        vector[np.uint64(links[member, k])] += amount * ties[member, k, column]


@kernel
def relative(links: Ints, ties: Floats, member: int, vector: Floats) -> Vector:
    return (
        gather(links, ties, member, 0, vector),
        gather(links, ties, member, 1, vector),
        gather(links, ties, member, 2, vector),
    )


@kernel
def analyse(truss: Truss, frame: Frame, demands: Demands) -> bool:
    """After `lay_out`: forces and displacements with the present sections. False for a mechanism."""
    size, bars, links, ties, count = truss.size, frame.bars, frame.links, frame.ties, truss.size[FREEDOMS]
    for m in range(size[MEMBERS]):
        bars[SPRING, m] = demands.stiffness * bars[AREA, m] / bars[LENGTH, m]
    size[SPENT] += size[MEMBERS]
    loose = factorise(size, frame, 0, 0.0, not demands.stable)
    if loose and demands.stable:
        return False
    for c in range(len(demands.loads)):
        shifts, gravity, work = frame.shifts[c], demands.combinations[c, GRAVITY], 0.0
        fill(shifts, 0.0, count)
        for j in range(min(size[JOINTS], demands.loads.shape[1])):
            for k in range(truss.freedoms[j, 1]):
                shifts[truss.freedoms[j, 0] + k] = dot(row(truss.motions[j], k), row(demands.loads[c], j))
        for m in range(size[MEMBERS] if gravity else 0):
            spread(links, ties, m, LIFT, -0.5 * gravity * bars[WEIGHT, m] * bars[LENGTH, m], shifts)
        forward(frame.skyline, frame.factors[0], shifts, count)
        work = _overlap(shifts, 0, shifts, 0, count) if loose else 0.0
        backward(frame.skyline, frame.factors[0], shifts, count)
        for m in range(size[MEMBERS]):
            frame.forces[c, m] = bars[SPRING, m] * gather(links, ties, m, STRETCH, shifts)
            work -= frame.forces[c, m] ** 2 / bars[SPRING, m] * (1.0 + 1e-6) if loose else 0.0
        if not work <= 0.0:  # the feeble springs carry load
            return False
    return True


@kernel
def total_weight(bars: Floats, members: int) -> float:
    return _overlap(bars[WEIGHT], 0, bars[LENGTH], 0, members)


@kernel
def movement(truss: Truss, demands: Demands, shifts: Floats, joint: int, axis: int) -> tuple[float, Vector]:
    """A joint's deflection as a share of the limit, and the direction in which it is measured."""
    x = y = z = 0.0
    for k in range(truss.freedoms[joint, 1] if demands.watched[joint, axis] else 0):
        motion, amount = row(truss.motions[joint], k), shifts[truss.freedoms[joint, 0] + k]
        x, y, z = x + amount * motion[0], y + amount * motion[1], z + amount * motion[2]
    moved = (x * (axis == 0), y * (axis == 1), z * (axis == 2)) if demands.by_axis else (x, y, z)
    return norm(moved) / demands.deflection, times(1.0 / max(norm(moved), 1e-300), moved)


@kernel
def push(truss: Truss, joint: int, load: Vector, vector: Floats) -> None:
    for k in range(truss.freedoms[joint, 1]):
        vector[truss.freedoms[joint, 0] + k] += dot(row(truss.motions[joint], k), load)
