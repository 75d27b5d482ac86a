"""What a walk keeps beside its workspace, and how a free truss is saved, restored and made ready for analysis."""

from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..dense import combine
from ..elastic.mesh import far_joint, meeting_at
from ..elastic.records import Records
from ..pinned.building import take_truss
from ..pinned.workspace import MEMBER, Workspace
from ..references import by_value, reference_to
from ..space import NONE
from ..truss import JOINTS, MEMBERS, locate
from ..vectors import Vector, dot, plus, put, row
from .tables import Tables

CURRENT, BEST, WORKING = range(3)
MEMORY = 6  # steps that a descent learns its curvature from


class Walker(NamedTuple):
    tables: Tables
    rng: Ints
    mirrors: Floats  # (reflections, 2, 3): image = first row × point + second row; the identity comes first
    images: Ints  # (joints, reflections)
    saved_sizes: Ints  # (CURRENT and BEST, joints and members)
    saved_points: Floats
    saved_ends: Ints
    saved_members: Records
    shares: Floats  # (those and WORKING, joints × combinations × limits): each deflection's share of the multiplier
    slopes: Floats  # (members, 4): see `estimate`
    gradients: Floats  # (3, joints, 3): of the price, of the deflection and of the governing mode
    places: Floats  # the truss's points, as one vector
    gradient: Floats  # the first of `gradients`, likewise
    vectors: Floats  # (6, 3 × joints): see `descent`
    history: Floats  # (2, MEMORY, 3 × joints): steps, and the changes in the gradient over them
    weights: Floats  # (2, MEMORY)
    governing: Ints  # the kind and combination of the eigenproblem that last needed stiffening, or NONE


def new_walker(work: Workspace, tables: Tables, mirrors: Floats, rng: Ints) -> Walker:
    joints, members, criteria = len(work.truss.points), len(work.members), work.analysis.criteria
    gradients = np.zeros((3, joints, 3))
    walker = Walker(
        tables,
        rng,
        mirrors,
        images=np.zeros((joints, len(mirrors)), np.int64),
        saved_sizes=np.zeros((2, 2), np.int64),
        saved_points=np.zeros((2, joints, 3)),
        saved_ends=np.zeros((2, members, 2), np.int64),
        saved_members=np.zeros((2, members), MEMBER),
        shares=np.zeros((3, joints * len(criteria.moving) * criteria.movement_count * criteria.moving.any())),
        slopes=np.zeros((members, 4)),
        gradients=gradients,
        places=work.truss.points.reshape(-1),
        gradient=gradients[0].reshape(-1),
        vectors=np.zeros((6, 3 * joints)),
        history=np.zeros((2, MEMORY, 3 * joints)),
        governing=np.full(2, NONE),
        weights=np.zeros((2, MEMORY)),
    )
    return reference_to(walker)


@kernel
def copy_state(source: Records, target: Records) -> None:
    target.section, target.area, target.surplus = source.section, source.area, source.surplus
    target.extra_tension, target.extra_compression = source.extra_tension, source.extra_compression


@kernel
def save(work: Workspace, walker: Walker, k: int) -> None:
    truss, ends = work.truss, walker.saved_ends[k]
    walker.saved_sizes[k, JOINTS], walker.saved_sizes[k, MEMBERS] = truss.size[JOINTS], truss.size[MEMBERS]
    combine(walker.shares[k], (1.0,), (walker.shares[WORKING],), walker.shares.shape[1])
    for j in range(truss.size[JOINTS]):
        put(walker.saved_points[k], j, row(truss.points, j))
    for m in range(truss.size[MEMBERS]):
        ends[m, 0], ends[m, 1] = truss.ends[m, 0], truss.ends[m, 1]
        copy_state(work.members[m], walker.saved_members[k, m])


@kernel
def restore(work: Workspace, walker: Walker, k: int) -> None:
    truss, ends = work.truss, walker.saved_ends[k]
    truss.size[JOINTS], truss.size[MEMBERS] = walker.saved_sizes[k, JOINTS], walker.saved_sizes[k, MEMBERS]
    combine(walker.shares[WORKING], (1.0,), (walker.shares[k],), walker.shares.shape[1])
    for j in range(truss.size[JOINTS]):
        put(truss.points, j, row(walker.saved_points[k], j))
    for m in range(truss.size[MEMBERS]):
        truss.ends[m, 0], truss.ends[m, 1] = ends[m, 0], ends[m, 1]
        copy_state(walker.saved_members[k, m], work.members[m])


@kernel
def reflect(walker: Walker, k: int, point: Vector) -> Vector:
    scale, offset = row(walker.mirrors[k], 0), row(walker.mirrors[k], 1)
    return scale[0] * point[0] + offset[0], scale[1] * point[1] + offset[1], scale[2] * point[2] + offset[2]


@kernel
def find_images(work: Workspace, walker: Walker) -> bool:
    """False if some joint has no image."""
    points, joints, symmetric = work.truss.points, work.truss.size[JOINTS], True
    for j in range(joints):
        walker.images[j, 0] = j
        for k in range(1, len(walker.mirrors)):
            image, nearest, least = reflect(walker, k, row(points, j)), j, 1e30
            for other in range(joints):
                offset = plus(image, -1.0, row(points, other))
                if dot(offset, offset) < least:
                    nearest, least = other, dot(offset, offset)
            walker.images[j, k], symmetric = nearest, symmetric and least < 1e-13
    return symmetric


@kernel
def arrange(work: Workspace, walker: Walker) -> bool:
    """Derive a free truss's freedoms and groups, after any change of topology. False if it has lost its symmetry."""
    truss, symmetric = work.truss, find_images(work, walker)
    locate(by_value(work.space), by_value(truss))
    take_truss(work)
    for m in range(truss.size[MEMBERS]):
        leader = m
        for k in range(1, len(walker.mirrors)):
            a, b, twin = walker.images[truss.ends[m, 0], k], walker.images[truss.ends[m, 1], k], NONE
            for end in meeting_at(work.mesh, a):
                if far_joint(work.mesh, end) == b:
                    twin = end >> 1
            leader, symmetric = min(leader, max(twin, 0)), symmetric and twin != NONE
        work.members[m].leader = leader
    return symmetric
