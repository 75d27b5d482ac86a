"""The limits on a truss's shape: the region, lengths, clearances, and the angles between members."""

from ...compiler.jit import entry, kernel
from ..elastic.mesh import far_joint, meeting_at, outward
from ..elastic.pairs import BY_APART, BY_SHORTER, is_sharp, judge_pair
from ..qp import Subproblem
from ..references import by_value
from ..shape import NO_ROWS, obstacle_limits, open_row, shape_limits
from ..truss import JOINTS, MEMBERS, VARIABLES, add_slope
from ..vectors import Vector, dot, norm, plus, times
from .analysis import enlargement, is_continuous
from .workspace import Workspace

_ANGLE_LENGTH = 0.1  # turns a shortfall of angle into one of length
_ROOM_TO_GROW = 1.002  # on radii, where joints move: the last sizing may still enlarge a member


@kernel
def _enlargement(work: Workspace, m: int, margin: float) -> float:
    """Only a continuous size takes the `margin`."""
    return enlargement(work, m) * (margin if is_continuous(work, m) else 1.0)


@kernel
def _turn_member(work: Workspace, qp: Subproblem, at: int, end: int, way: Vector, stretch: float) -> None:
    """Add the derivatives of way · (its direction from that end), and of `stretch` × log(length)."""
    truss, mesh, direction = work.truss, work.mesh, outward(work.mesh, end)
    slope, factor = plus(way, stretch - dot(way, direction), direction), _ANGLE_LENGTH / mesh.lengths[end >> 1]
    add_slope(qp.jacobian[at], truss.variables, truss.slopes, far_joint(mesh, end), factor, slope)
    add_slope(qp.jacobian[at], truss.variables, truss.slopes, mesh.ends[end >> 1, end & 1], -factor, slope)


@kernel
def _pair_limits(work: Workspace, qp: Subproblem, count: int, penalty: float, margin: float) -> tuple[float, int]:
    """Each pair's overrun is how far apart their directions are, times the excess of its use."""
    analysis, mesh, radii, total = work.analysis, work.mesh, work.analysis.scratch[1], 0.0
    for m in range(mesh.size[MEMBERS]):
        radii[m] = work.rules.sections[work.members[m].section].radius * _enlargement(work, m, margin)
    for joint in range(mesh.size[JOINTS]):
        meeting = meeting_at(mesh, joint)
        for place, one in enumerate(meeting):
            for other in meeting[:place]:
                if not is_sharp(analysis, one, other):
                    continue
                excess = judge_pair(analysis, one, other, radii[one >> 1] + radii[other >> 1]) - 1.0
                apart = plus(outward(mesh, one), -1.0, outward(mesh, other))
                size = max(norm(apart), 1e-12)
                total += _ANGLE_LENGTH * size * max(excess, 0.0)
                if open_row(by_value(qp), count, _ANGLE_LENGTH * size * excess, penalty):
                    way = times(excess / size + analysis.found[0, BY_APART], apart)
                    shorter = one if mesh.lengths[one >> 1] < mesh.lengths[other >> 1] else other
                    length = analysis.criteria.length_unit * mesh.lengths[shorter >> 1]
                    eased = size * analysis.found[0, BY_SHORTER] * length
                    _turn_member(work, qp, count, one, way, eased if shorter == one else 0.0)
                    _turn_member(work, qp, count, other, times(-1.0, way), eased if shorter == other else 0.0)
                    count += 1
    return total, count


@kernel
def _limits(
    work: Workspace, qp: Subproblem, count: int, penalty: float, crossings: bool, margin: float
) -> tuple[float, int]:
    space, truss, rules, radii = work.space, by_value(work.truss), work.rules, work.analysis.scratch[0]
    in_angles = on_faces = 0.0
    if rules.paired:
        in_angles, count = _pair_limits(work, qp, count, penalty, margin)
    if len(rules.keep_outs):
        for m in range(truss.size[MEMBERS]):
            radii[m] = rules.sections[work.members[m].section].reach * _enlargement(work, m, margin)
        on_faces, count = obstacle_limits(rules.keep_outs, space.dim, truss, radii, True, by_value(qp), count, penalty)
    for m in range(truss.size[MEMBERS]):
        radii[m] = 0.0
        if crossings and space.uncrossed:
            radius = (
                rules.sections[work.members[m].section].radius * _enlargement(work, m, margin) if rules.solid else 0.0
            )
            radii[m] = radius + 2.0 * space.near
    others, count = shape_limits(by_value(space), truss, radii, by_value(qp), count, penalty)
    return in_angles + on_faces + others, count


@kernel
def shape_rows(work: Workspace, qp: Subproblem, count: int, penalty: float, crossings: bool) -> tuple[float, int]:
    """After an analysis: the total overrun, and the new number of rows. See `engine.shape`."""
    return _limits(work, qp, count, penalty, crossings, _ROOM_TO_GROW if work.truss.size[VARIABLES] else 1.0)


@kernel
def total_overrun(work: Workspace, crossings: bool) -> float:
    return shape_rows(work, work.contacts, NO_ROWS, 0.0, crossings)[0]


@entry
def list_overruns(work: Workspace) -> int:
    """Put the limits that are overrun, crossings aside, in `contacts`. Returns how many there are."""
    return shape_rows(work, work.contacts, 0, 0.0, False)[1]


@kernel
def final_overrun(work: Workspace) -> float:
    """In the sizes as they are. It is 0 if it is within rounding."""
    overrun = _limits(work, work.contacts, NO_ROWS, 0.0, True, 1.0)[0]
    return overrun if overrun > (0.05 if work.rules.paired else 0.3) * work.space.near else 0.0
