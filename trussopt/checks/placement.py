"""Faults of a design's shape that need no analysis."""

from collections.abc import Iterator

import numpy as np

from ..model import Problem
from ..model.arrays import Floats, Ints
from ..model.fabrication import WELDED_ANGLE
from ..model.geometry import inside, nearest_joints, nearest_on_support
from ..model.text import figure, listed, shown
from .clearance import intruding_members
from .crossings import clashes, plainly_apart
from .layout import Layout
from .resistance import Sizes
from .structure import Structure
from .symmetry import symmetry_faults

_NEAR_MISS = 1000  # times the tolerance: a support this close to a joint was meant for it


def placement_faults(structure: Structure) -> Iterator[str]:
    problem, design, sizes = structure.problem, structure.design, structure.sizes
    if len(set(map(frozenset, design.members.tolist()))) < len(design.members):
        yield "a member is listed twice"
    starts, ends = design.joints.take(design.members.T, 0)
    if (outside := (~inside(problem.region, starts, ends, problem.tolerance)).nonzero()[0]).size:
        yield f"the region does not contain {listed('member', outside)}"
    elif (intruding := intruding_members(problem, starts, ends, sizes)).size:
        yield f"the faces of {listed('member', intruding)} stand inside a keep-out zone"
    if problem.max_joints is not None and design.joint_count > problem.max_joints:
        yield f"it has {design.joint_count} joints, and max_joints is {problem.max_joints}"
    yield from symmetry_faults(problem, design, sizes)
    if problem.truss:
        yield from _departures(structure)
    elif not (problem.limits.crossings or plainly_apart(design, problem.tolerance)):
        radii = sizes.radius if problem.keeps_clearance else np.full(len(starts), problem.tolerance / 2)
        for one, other in clashes(design, radii)[:1]:
            yield f"members {one} and {other} cross or overlap"


def missed_supports(structure: Structure) -> Iterator[tuple[bool, str]]:
    """A sentence on each support that a joint all but meets (True), or that holds no joint at all (False)."""
    problem, joints, tolerance = structure.problem, structure.design.joints, structure.problem.tolerance
    if points := [support.at for support, held in structure.supports.held if support.at and not held]:
        for point, joint, gap in zip(points, *nearest_joints(np.array(points), joints), strict=True):
            near, place = bool(gap < _NEAR_MISS * tolerance), f"the support at {shown(point)}"
            yield near, _miss(problem, place, joint, gap) if near else f"{place} holds no joint"
    for number, (support, held) in enumerate(structure.supports.held):
        if support.along or support.within:
            gaps = np.linalg.norm(joints - nearest_on_support(support, joints), axis=1)
            missed = (gaps < _NEAR_MISS * tolerance) & ~structure.supported
            if missed.any() and (problem.is_real or not held):
                yield True, _miss(problem, f"supports[{number}]", missed.argmax(), gaps[missed.argmax()])
            elif not held:
                yield False, f"supports[{number}] holds no joint"


def _miss(problem: Problem, support: str, joint: np.integer, gap: float) -> str:
    return f"{support} misses joint {joint} by {figure(gap, 2)} {problem.units.length}; move one to the other"


def shared_loads(problem: Problem, joints: Floats, carriers: Ints) -> Iterator[str]:
    others, loading = list(set(range(len(joints))).difference(carriers.tolist())), problem.loading
    if others and len(points := loading.points.compress(loading.joints < 0, 0)):
        gaps = nearest_joints(points, joints.take(others, 0))[1]
        for load in (gaps <= problem.tolerance).nonzero()[0][:1]:
            yield f"two joints are under the load at {shown(points[load])}"


def angle_faults(problem: Problem, layout: Layout, sizes: Sizes) -> Iterator[str]:
    """A stated least angle holds at every joint. Without one, a free design's members must not lie in one another."""
    stated = problem.fabrication.min_angle
    if not stated and (stated is not None or problem.truss or not problem.is_real):
        return
    one, other, angles = layout.pairs
    sharp, a, b = angles < np.radians(stated or WELDED_ANGLE) - 1e-6, one // 2, other // 2
    if not stated and sharp.any():
        lengths = layout.spans.lengths[layout.spans.of]
        apart = 2 * np.sin(angles / 2) * np.minimum(lengths[a], lengths[b])
        sharp &= apart < 2 * (1 - 1e-6) * (sizes.radius[a] + sizes.radius[b])
    for pair in sharp.nonzero()[0][:1]:
        why = f"and min_angle is {stated:g}°" if stated else "and lie in one another for over half of the shorter"
        place = f"at {np.degrees(angles[pair]):.4g}° at joint {layout.joint_of[one[pair]]}"
        yield f"members {a[pair]} and {b[pair]} meet {place}, {why}"


def _departures(structure: Structure) -> Iterator[str]:
    problem, design, truss = structure.problem, structure.design, structure.problem.truss
    assert truss
    expected, members = problem.given_truss[0].copy(), problem.given_truss[1]
    alike = expected.shape == design.joints.shape and members.shape == design.members.shape
    if not alike or np.count_nonzero(np.sort(members) != np.sort(design.members)):
        yield "its joints and members are not those of the given truss, in the same order"
        return
    if truss.movable:
        expected[list(truss.movable)] = design.joints[list(truss.movable)]
    for move in truss.moves:
        axis = "xyz".index(move.axis)
        value = min(max(design.joints.item(move.joints[0], axis), move.bounds[0]), move.bounds[1])
        expected[:, axis].put(move.joints, value)
        expected[:, axis].put(move.mirrored, 2 * move.about - value)
    if (strayed := (abs(expected - design.joints) > problem.tolerance).nonzero()[0]).size:
        yield f"{listed('joint', np.unique(strayed))} moved in a way that the problem does not allow"
    groups, differing = structure.rules.groups, set()
    for values in (structure.sizes.area, structure.sizes.inertia_in) if truss.groups else ():
        largest = np.zeros(len(truss.groups) + 1)
        np.maximum.at(largest, groups, values)
        differing.update(groups[values < (1 - 1e-9) * largest[groups]].tolist())
    yield from (f"the members of group {number} differ in section" for number in sorted(differing - {-1}))
