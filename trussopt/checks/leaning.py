"""A plane truss that is built out of its plane, and leans further under load: what that asks of all that holds it.

It takes one imperfect shape for each compressed panel point: the buckled shape that a push there sets off, by one step
of inverse iteration, with its steepest member at a set tilt. The analysis is elastic and second-order, and each
result is the worst over the shapes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..model.arrays import Flags, Floats
from ..model.imperfections import MOST_SHAPES, tilt
from .matrices import grams, is_positive_definite, solver
from .sideways import SWAY, Grillage, Held, Springs

_LEAST_PUSH = 1e-3  # of the largest force over length, below which a joint is not compressed
_AT_ONCE = 32  # shapes. More overflow the processor's cache on a large truss


class Leaning(NamedTuple):
    """Of some of the shapes, under one combination."""

    motions: Floats  # (freedoms that are left, shapes), from the imperfect shape
    weights: Floats  # (strains,)


def pushes_on(grillage: Grillage, forces: Floats, joints: Flags) -> Floats:
    """(rows, joints): the force over length with which the members would push each of `joints` farther out."""
    structure = grillage.structure
    densities, pushes = forces / structure.design.lengths, np.zeros((len(joints), len(forces)))
    np.subtract.at(pushes, structure.layout.joint_of, densities.T.repeat(2, 0))
    return np.asarray((pushes * (joints[:, None] & (pushes > _LEAST_PUSH * abs(densities).max(1)))).T)


def leanings(grillage: Grillage, on: Held, forces: Floats, pushes: Floats) -> Iterator[tuple[int, Leaning]]:
    """For each row with a push, unless it buckles. A very large truss is pushed at several joints at once."""
    structure, count, rows = grillage.structure, forces.shape[1], np.flatnonzero(pushes.any(1))
    if not rows.size:
        return
    stiffnesses, softenings = grillage.weights(forces[rows], np.full((len(rows), count), structure.members.phi))
    floor = 1e-7 * abs(softenings[:, :count]).max() * grillage.pinned * (grillage.kinds[on.freedoms] == SWAY)
    weighed, diagonal = grams(on.strains), on.diagonal + floor
    tilts, slope = on.strains[:, :count].T, tilt(structure.members.code, structure.sizes.imperfection.max())
    for row, weights, softened in zip(rows.tolist(), stiffnesses - softenings + on.twists, softenings, strict=True):
        if not is_positive_definite(tangent := weighed(weights, diagonal)):
            continue
        solve, softening, joints = solver(tangent), weighed(softened), pushes[row].nonzero()[0]
        groups = (np.bincount(joints % MOST_SHAPES) > 0).cumsum()[joints % MOST_SHAPES] - 1
        for first in range(0, groups.max() + 1, _AT_ONCE):
            taken = (first <= groups) & (groups < first + _AT_ONCE)
            loads = np.zeros((len(grillage.kinds), groups[taken].max() + 1 - first))
            loads[grillage.numbers[joints[taken], SWAY], groups[taken] - first] = pushes[row, joints[taken]]
            shapes = solve(softening @ solve(loads[on.freedoms]))
            shapes *= slope / abs(tilts @ shapes / structure.design.lengths[:, None]).max(0).clip(1e-300)
            yield row, Leaning(solve(softening @ shapes), weights)


def end_moments(grillage: Grillage, held: Flags, forces: Floats) -> Floats | None:
    """(rows, members, 2): their sizes. None if no brace holds a compressed joint."""
    structure, count = grillage.structure, forces.shape[1]
    if grillage.pinned or not structure.problem.has_chords:
        return None
    layout, free = structure.layout, np.zeros(len(held), bool)
    free[structure.design.members[layout.chord_of < 0]] = True
    if not (free & ~held).any() or not (pushes := pushes_on(grillage, forces, free & ~held)).any():
        return None
    on, moments, bending = grillage.held_at(held), np.zeros((*forces.shape, 2)), slice(count, 3 * count)
    bends = on.strains[:, bending].T
    for row, leaning in leanings(grillage, on, forces, pushes):
        stresses = leaning.weights[bending, None] * (bends @ leaning.motions)
        double, single = stresses[:count], stresses[count:]
        moments[row] = np.maximum(moments[row], abs(np.array([double + single, double - single])).max(2).T)
    return moments


def reactions(grillage: Grillage, held: Flags, springs: Springs, forces: Floats) -> tuple[Floats, Floats]:
    """(joints,): the largest force on each restraint, and the largest moment on each fork or cross girder."""
    on, sizes = grillage.held_at(held, springs), np.zeros((4, len(held)))
    pushes = pushes_on(grillage, forces, grillage.structure.layout.degrees > 0)
    for _, leaning in leanings(grillage, on, forces, pushes):
        np.maximum.at(sizes, (grillage.kinds, grillage.joints), on.diagonal * abs(leaning.motions).max(1))
        first = len(on.twists) - len(grillage.twists)
        turns = abs(on.strains[:, first:].T @ leaning.motions).max(1)
        np.maximum.at(sizes[1], [twist.joint for twist in grillage.twists], on.twists[first:] * turns)
    sizes[1] = np.hypot(sizes[1], sizes[2])  # a clamp holds both turnings
    sizes[1, (springs.roll == 0) & ~np.isin(np.arange(len(held)), [twist.joint for twist in grillage.twists])] = 0
    return sizes[0], sizes[1]
