"""The search's moves. Each makes one change at random; `repair` then makes the truss sound."""

import math

from ...compiler.jit import kernel
from ..edits import nearby_joint, scatter
from ..pinned.workspace import Workspace
from ..randomness import below, uniform
from ..references import by_value
from ..space import NONE, fits, landmark, on_a_support
from ..truss import FREEDOMS, JOINTS, LOADED, MEMBERS
from ..vectors import between, dot, norm, plus, row
from .edits import (
    add_joint,
    connect,
    detach,
    disconnect,
    drop_bare_joints,
    find_member,
    has_room,
    move_joint,
    obstructing,
    pair,
)
from .repair import repair
from .walker import Walker

MOVES = (
    "shift joints",
    "add a member",
    "drop a member",
    "split a member",
    "split a joint",
    "add a joint",
    "merge two joints",
    "drop a joint",
    "relocate a joint",
)
SHIFT, ADD_MEMBER, DROP_MEMBER, SPLIT_MEMBER, SPLIT_JOINT, ADD_JOINT, MERGE, DROP_JOINT, RELOCATE = range(len(MOVES))
_REPAIRS = 12
_MORE_REDUNDANT, _LESS_REDUNDANT = 0.06, 0.4  # the chances that a move may keep one more spare member, or one fewer


@kernel
def _free_joint(work: Workspace, walker: Walker) -> int:
    return int(work.truss.size[LOADED] + below(walker.rng, work.truss.size[JOINTS] - work.truss.size[LOADED]))


@kernel
def _member_at(work: Workspace, walker: Walker, joint: int) -> int:
    """Any one, or NONE."""
    chosen, count = NONE, 0
    for m in range(work.truss.size[MEMBERS]):
        if work.truss.ends[m, 0] == joint or work.truss.ends[m, 1] == joint:
            count += 1
            chosen = m if uniform(walker.rng) * count < 1.0 else chosen
    return chosen


@kernel
def shift_joints(work: Workspace, walker: Walker, stride: float) -> bool:
    """One or a few, each by up to `stride` of a member's length. False if none can move."""
    if work.truss.size[JOINTS] == work.truss.size[LOADED]:
        return False
    points, ends, rng, moved = work.truss.points, work.truss.ends, walker.rng, False
    for _ in range(6):
        joint = _free_joint(work, walker)
        m, before = max(_member_at(work, walker, joint), 0), row(points, joint)
        span, share = between(points, ends[m, 0], ends[m, 1]), stride * math.exp(-4.0 * uniform(rng))
        if uniform(rng) < 0.4:  # sliding along a member keeps a chord straight
            move_joint(work, walker, joint, plus(before, share * (4.0 * uniform(rng) - 2.0), span))
        else:
            move_joint(work, walker, joint, scatter(before, share * norm(span), rng))
        moved = moved or norm(plus(before, -1.0, row(points, joint))) > 1e-9
        if moved and uniform(rng) < 0.7:
            break
    return moved


@kernel
def _link(work: Workspace, walker: Walker, a: int) -> int:
    """Join `a` to a joint nearby, and drop up to two members in the way. Returns the pair, or NONE."""
    truss, rng = work.truss, walker.rng
    for _ in range(8):
        near = nearby_joint(truss.points, truss.size[JOINTS], row(truss.points, a), a, NONE, rng)
        b = near if uniform(rng) < 0.75 else below(rng, truss.size[JOINTS])
        if b != NONE and a != b and find_member(work, a, b) == NONE and fits(by_value(work.space), truss.points, a, b):
            for _ in range(2):
                m = obstructing(work, a, b)
                if m != NONE:
                    disconnect(work, walker, truss.ends[m, 0], truss.ends[m, 1])
            connect(work, walker, a, b, max(_member_at(work, walker, b), 0))
            return pair(a, b)
    return NONE


@kernel
def _split_member(work: Workspace, walker: Walker) -> None:
    """A long one is likelier."""
    truss, rng = work.truss, walker.rng
    m, other = below(rng, truss.size[MEMBERS]), below(rng, truss.size[MEMBERS])
    span = between(truss.points, truss.ends[m, 0], truss.ends[m, 1])
    rival = between(truss.points, truss.ends[other, 0], truss.ends[other, 1])
    m, span = (m, span) if dot(span, span) > dot(rival, rival) else (other, rival)
    a, b = truss.ends[m, 0], truss.ends[m, 1]
    place = scatter(
        plus(row(truss.points, a), 0.3 + 0.4 * uniform(rng), span), 0.2 * uniform(rng) ** 2 * norm(span), rng
    )
    new = add_joint(work, walker, place, 0.15 * norm(span))
    for end in (a, b):
        far = new
        for image in walker.images[new]:  # a member across a mirror is cut in three
            nearer = norm(between(truss.points, end, image)) < norm(between(truss.points, end, far))
            far = image if nearer and norm(between(truss.points, new, image)) < norm(span) else far
        connect(work, walker, end, far, m)
    disconnect(work, walker, a, b)


@kernel
def _split_joint(work: Workspace, walker: Walker) -> None:
    """The new one lies towards a member, and takes the members on its side."""
    truss, rng = work.truss, walker.rng
    m, end = below(rng, truss.size[MEMBERS]), below(rng, 2)
    joint = truss.ends[m, end]
    span = between(truss.points, joint, truss.ends[m, 1 - end])
    place = scatter(plus(row(truss.points, joint), 0.15 + 0.35 * uniform(rng), span), 0.1 * norm(span), rng)
    new = add_joint(work, walker, place, 0.05 * norm(span))
    way = between(truss.points, joint, new)
    for other in range(new):
        old, outward = find_member(work, joint, other), between(truss.points, joint, other)
        if (
            old != NONE
            and has_room(work, walker, 2)
            and dot(outward, way) > 0.6 * uniform(rng) * norm(outward) * norm(way)
        ):
            connect(work, walker, new, other, old)
            disconnect(work, walker, joint, other)
    connect(work, walker, joint, new, max(_member_at(work, walker, new), 0))


@kernel
def _add_joint(work: Workspace, walker: Walker) -> None:
    """On a support, at an obstacle's corner, or anywhere."""
    space, rng = work.space, walker.rng
    point = on_a_support(by_value(space), rng) if uniform(rng) < 0.4 else landmark(space.box, space.obstacles, rng)
    new = add_joint(work, walker, point, 0.03)
    for _ in range(1 + below(rng, space.dim + 1)):
        _link(work, walker, new)


@kernel
def _merge(work: Workspace, walker: Walker) -> None:
    """A free joint goes into a neighbour, likelier a near one. With one of its own images, it meets on the mirror."""
    truss, joint, heir, least = work.truss, _free_joint(work, walker), NONE, math.inf
    for other in range(truss.size[JOINTS]):
        distance = norm(between(truss.points, joint, other)) * (0.2 + uniform(walker.rng))
        if distance < least and find_member(work, joint, other) != NONE:
            heir, least = other, distance
    for image in walker.images[joint]:
        if image == heir:
            heir = add_joint(
                work, walker, plus(row(truss.points, joint), 0.5, between(truss.points, joint, heir)), 1e-6
            )
    if heir >= truss.size[LOADED] and uniform(walker.rng) < 0.6:
        move_joint(work, walker, heir, plus(row(truss.points, heir), 0.5, between(truss.points, heir, joint)))
    detach(work, walker, joint, heir)
    drop_bare_joints(work, walker)


@kernel
def change_topology(work: Workspace, walker: Walker, move: int, most: int) -> bool:
    """Make one of the moves after SHIFT, and repair the truss. False if it fails, or has over `most` joints."""
    truss, rng, size = work.truss, walker.rng, work.truss.size
    drift = (uniform(rng) < _MORE_REDUNDANT) - (uniform(rng) < _LESS_REDUNDANT)
    redundant, changed = max(size[MEMBERS] - size[FREEDOMS] + drift, 0), NONE
    grows = SPLIT_MEMBER <= move <= ADD_JOINT
    if not has_room(work, walker, 6) or size[JOINTS] + 2 * len(walker.mirrors) > len(truss.points):
        return False
    if move >= MERGE or (grows and size[JOINTS] >= most):
        if size[JOINTS] == size[LOADED]:
            return False
        if move == DROP_JOINT:
            detach(work, walker, _free_joint(work, walker), NONE)
            drop_bare_joints(work, walker)
        else:
            _merge(work, walker)
    move = SPLIT_MEMBER + below(rng, 2) if move == RELOCATE else move
    if not size[MEMBERS]:
        return False
    if move == ADD_MEMBER:
        changed = _link(work, walker, below(rng, size[JOINTS]))
    elif move == DROP_MEMBER:
        m = below(rng, size[MEMBERS])
        changed = pair(truss.ends[m, 0], truss.ends[m, 1])
        disconnect(work, walker, truss.ends[m, 0], truss.ends[m, 1])
    elif move == SPLIT_MEMBER:
        _split_member(work, walker)
    elif move == SPLIT_JOINT:
        _split_joint(work, walker)
    elif move == ADD_JOINT:
        _add_joint(work, walker)
    drop_bare_joints(work, walker)
    return repair(work, walker, redundant, changed, _REPAIRS) and size[JOINTS] <= most
