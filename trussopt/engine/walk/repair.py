"""Making a changed truss sound: bracing what moves, and dropping what is idle or redundant."""

from ...compiler.jit import kernel
from .. import skyline
from ..elastic.matrices import add_link, onto_nodes, start_stiffness
from ..elastic.mesh import change_along, degree, meeting_at
from ..elastic.records import BY_PLAN
from ..elastic.statics import lay_out
from ..pinned.analysis import analyse, prepare
from ..pinned.workspace import Workspace
from ..randomness import uniform
from ..references import by_value
from ..space import NONE, fits
from ..truss import FREEDOMS, JOINTS, LOADED, MEMBERS, SPENT
from ..vectors import between, dot, norm, times
from .edits import (
    connect,
    crosses_its_image,
    detach,
    disconnect,
    drop_bare_joints,
    find_member,
    has_room,
    obstructing,
    pair,
)
from .walker import Walker, arrange

_FEEBLE = 1e-9
_OUTSIDE = 1e-3  # the merit left to a brace that leaves the region


@kernel
def _find_mechanism(work: Workspace, walker: Walker) -> None:
    """Leave a random motion that stretches no member in the virtual displacements, with a largest part of 1."""
    analysis, mesh, largest = work.analysis, work.mesh, 1e-300
    lay_out(analysis)
    size, values, motion = mesh.size[FREEDOMS], analysis.factors, analysis.scratch[0]
    mesh.size[SPENT] += 3 * mesh.size[MEMBERS]
    start_stiffness(mesh, values)
    for m in range(mesh.size[MEMBERS]):
        span = change_along(mesh, m, mesh.points)
        add_link(mesh, values, mesh.ends[m, 0], mesh.ends[m, 1], times(1.0 / (norm(span) + 1e-30), span), 1.0, 0.0)
    for i in range(size):
        values[mesh.diagonal[i + 1]] += _FEEBLE
        motion[i] = uniform(walker.rng) - 0.5
    skyline.factorise(mesh.diagonal, values, size, size)
    skyline.solve(mesh.diagonal, values, size, motion)
    for i in range(size):
        largest = max(largest, abs(motion[i]))
    for i in range(size):
        motion[i] /= largest
    onto_nodes(mesh, motion, analysis.displacements[-1], False)


@kernel
def _brace(work: Workspace, walker: Walker, barred: int) -> bool:
    """Add a short member that the mechanism would stretch much, but not the `barred` pair. False if there is none."""
    _find_mechanism(work, walker)
    points, moved = work.truss.points, work.analysis.displacements[-1]
    first, second, best = NONE, NONE, 0.0
    for a in range(work.truss.size[JOINTS]):
        for b in range(a):
            span = between(points, a, b)
            stretch, squared = abs(dot(between(moved, a, b), span)), dot(span, span)
            if stretch * stretch < 1e-6 * squared or stretch <= best * squared * squared or pair(a, b) == barred:
                continue
            merit = stretch / (squared * squared) * uniform(walker.rng) ** 2
            if merit > best and not fits(by_value(work.space), points, a, b):
                merit *= _OUTSIDE if squared > work.space.shortest**2 else 0.0
            if merit > best and obstructing(work, a, b) == NONE and not crosses_its_image(work, walker, a, b):
                first, second, best = a, b, merit
    if first == NONE or find_member(work, first, second) != NONE:
        return False
    like = 0
    for end in meeting_at(work.mesh, first):
        if work.members[end >> 1].area < work.members[like].area:
            like = end >> 1
    connect(work, walker, first, second, like)
    return True


@kernel
def _unbrace(work: Workspace, walker: Walker, kept: int) -> int:
    """Drop a light member of a self-stress, other than the `kept` pair. Returns its pair, or NONE."""
    ends, state, chosen, best = work.truss.ends, work.analysis.state[0], NONE, 0.0
    for m in range(work.truss.size[MEMBERS]):
        stress = 1.0
        if state.solver == BY_PLAN:
            stress = 0.0
            for k in range(state.props, state.tears):
                stress += abs(work.analysis.plan.states[k, m])
        merit = stress * work.mesh.lengths[m] / work.members[m].area * uniform(walker.rng) ** 2
        if merit > best and pair(ends[m, 0], ends[m, 1]) != kept:
            chosen, best = m, merit
    if chosen == NONE:
        return NONE
    a, b = ends[chosen, 0], ends[chosen, 1]
    disconnect(work, walker, a, b)
    return pair(a, b)


@kernel
def _idle_joint(work: Workspace, walker: Walker) -> int:
    """A free joint that, like all its images, has only the members that hold it in place; or NONE."""
    mesh = work.mesh
    for j in range(mesh.size[LOADED], mesh.size[JOINTS]):
        idle = True
        for image in walker.images[j]:
            sprung = (
                mesh.sprung and mesh.springs[image, 0, 0] + mesh.springs[image, 1, 1] + mesh.springs[image, 2, 2] > 0.0
            )
            idle = idle and degree(mesh, image) <= (0 if sprung else mesh.freedoms[image, 1])
        if idle:
            return j
    return NONE


@kernel
def repair(work: Workspace, walker: Walker, redundant: int, changed: int, rounds: int) -> bool:
    """Leave the truss rigid, with up to `redundant` spare members if that is possible, and ready for analysis.

    The `changed` pair of joints is neither joined again nor parted. False if `rounds` did not do.
    """
    size, dropped = work.truss.size, False
    for _ in range(rounds):
        size[SPENT] += size[MEMBERS] + 1
        if not arrange(work, walker):
            return False
        rigid = size[MEMBERS] > 0 and (prepare(work) if work.mesh.stable else analyse(work, False))
        idle = _idle_joint(work, walker) if rigid else NONE
        if not rigid:
            if not (has_room(work, walker, 1) and _brace(work, walker, changed)):
                return False
            if dropped:  # its images may leave no choice
                redundant += 1
        elif idle != NONE:
            detach(work, walker, idle, NONE)
            drop_bare_joints(work, walker)
        elif size[MEMBERS] > size[FREEDOMS] + redundant:
            changed, dropped = _unbrace(work, walker, changed), True
            if changed == NONE:
                redundant += 1
        else:
            return True
    return False
