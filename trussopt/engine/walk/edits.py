"""Changes to a free truss. Each is also made to every mirror image, so a symmetric truss stays symmetric."""

from ...compiler.jit import kernel
from ..edits import remove_joint
from ..pinned.workspace import Workspace
from ..space import NONE, clash, into_hull, onto_site, site_at
from ..truss import JOINTS, LOADED, MEMBERS
from ..vectors import Vector, norm, plus, put, row
from .walker import Walker, copy_state, find_images, reflect


@kernel
def find_member(work: Workspace, a: int, b: int) -> int:
    ends = work.truss.ends
    for m in range(work.truss.size[MEMBERS]):
        if (ends[m, 0] == a and ends[m, 1] == b) or (ends[m, 0] == b and ends[m, 1] == a):
            return m
    return NONE


@kernel
def pair(a: int, b: int) -> int:
    """One number for two joints, in either order."""
    return max(a, b) * max(a, b) + min(a, b)


@kernel
def _members_at(work: Workspace, joint: int) -> int:
    count = 0
    for m in range(work.truss.size[MEMBERS]):
        count += (work.truss.ends[m, 0] == joint) + (work.truss.ends[m, 1] == joint)
    return count


@kernel
def has_room(work: Workspace, walker: Walker, members: int) -> bool:
    """For this many more members, with their images."""
    return bool(work.truss.size[MEMBERS] + members * len(walker.mirrors) <= len(work.members))


@kernel
def connect(work: Workspace, walker: Walker, a: int, b: int, like: int) -> None:
    """The new members start in the state of member `like`."""
    size, ends = work.truss.size, work.truss.ends
    for k in range(len(walker.mirrors)):
        m, apart = size[MEMBERS], walker.images[a, k] != walker.images[b, k]  # joints that coincide share an image
        if apart and find_member(work, walker.images[a, k], walker.images[b, k]) == NONE:
            if m == len(ends):
                raise IndexError("no room for another member")
            ends[m, 0], ends[m, 1], size[MEMBERS] = walker.images[a, k], walker.images[b, k], m + 1
            copy_state(work.members[like], work.members[m])


@kernel
def disconnect(work: Workspace, walker: Walker, a: int, b: int) -> None:
    size, ends = work.truss.size, work.truss.ends
    for k in range(len(walker.mirrors)):
        m = find_member(work, walker.images[a, k], walker.images[b, k])
        if m != NONE:
            last = size[MEMBERS] = size[MEMBERS] - 1
            ends[m, 0], ends[m, 1] = ends[last, 0], ends[last, 1]
            copy_state(work.members[last], work.members[m])


@kernel
def add_joint(work: Workspace, walker: Walker, point: Vector, snap: float) -> int:
    """In the region's hull. A point within `snap` of a mirror goes onto it."""
    size, points, first = work.truss.size, work.truss.points, int(work.truss.size[JOINTS])
    if first + len(walker.mirrors) > len(points):
        raise IndexError("no room for another joint")
    point = into_hull(work.space.box, work.space.planes, point)
    for k in range(1, len(walker.mirrors)):
        offset = plus(reflect(walker, k, point), -1.0, point)
        point = plus(point, 0.5, offset) if norm(offset) < 2.0 * snap else point
    for k in range(len(walker.mirrors)):
        image, new = reflect(walker, k, point), True
        for j in range(first, size[JOINTS]):
            new = new and norm(plus(image, -1.0, row(points, j))) > 1e-9
        if new:
            put(points, size[JOINTS], image)
            size[JOINTS] += 1
    find_images(work, walker)
    return first


@kernel
def allowed_place(work: Workspace, joint: int, point: Vector) -> Vector:
    """The nearest to `point` that a free joint may move to. One on a support or a restraint stays on it."""
    space = work.space
    site = site_at(space.sites, row(work.truss.points, joint), 2.0 * space.near)
    return into_hull(space.box, space.planes, point) if site == NONE else onto_site(space.sites[site], point)


@kernel
def move_joint(work: Workspace, walker: Walker, joint: int, point: Vector) -> None:
    point = allowed_place(work, joint, point)
    for k in range(1, len(walker.mirrors)):
        if walker.images[joint, k] == joint:
            point = plus(point, 0.5, plus(reflect(walker, k, point), -1.0, point))
    for k in range(len(walker.mirrors)):
        put(work.truss.points, walker.images[joint, k], reflect(walker, k, point))


@kernel
def detach(work: Workspace, walker: Walker, joint: int, heir: int) -> None:
    """Hand a joint's members to `heir`, or drop them if that is NONE."""
    ends, m = work.truss.ends, 0
    while m < work.truss.size[MEMBERS]:
        if ends[m, 0] != joint and ends[m, 1] != joint:
            m += 1
            continue
        other = far = ends[m, 0] + ends[m, 1] - joint
        if heir != NONE and has_room(work, walker, 6):
            for k in range(len(walker.mirrors)):
                far = walker.images[heir, k] if walker.images[joint, k] == other else far
            connect(work, walker, heir, far, m)
        disconnect(work, walker, joint, other)
        m = 0


@kernel
def drop_bare_joints(work: Workspace, walker: Walker) -> None:
    truss = work.truss
    for j in range(truss.size[JOINTS] - 1, truss.size[LOADED] - 1, -1):
        if not _members_at(work, j):
            remove_joint(truss.size, truss.points, truss.ends, j, NONE)
    find_images(work, walker)


@kernel
def obstructing(work: Workspace, a: int, b: int) -> int:
    """A member that one between two joints would meet, or NONE."""
    truss, space = work.truss, work.space
    if not space.uncrossed:
        return NONE
    for m in range(truss.size[MEMBERS]):
        if clash(truss.points, space.dim, a, b, truss.ends[m, 0], truss.ends[m, 1], 4.0 * space.near):
            return m
    return NONE


@kernel
def crosses_its_image(work: Workspace, walker: Walker, a: int, b: int) -> bool:
    if not work.space.uncrossed:
        return False
    for k in range(1, len(walker.mirrors)):
        c, d = walker.images[a, k], walker.images[b, k]
        same = (c == a and d == b) or (c == b and d == a)
        if not same and clash(work.truss.points, work.space.dim, a, b, c, d, 4.0 * work.space.near):
            return True
    return False
