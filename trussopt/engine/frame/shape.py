"""A skeleton's limits as functions of its variables.

It has few variables and many limits that are near, so finite differences take fewer solutions than the adjoint would.
"""

import math

from ...compiler.jit import kernel
from ...model.arrays import Floats
from ..dense import fill
from ..polish.model import ANY_EXCESS, BEFORE_STEP, PROBE
from ..qp import Subproblem
from ..space import obstacle_gap
from ..vectors import dot, norm, plus, row, times
from .cutting import normalised
from .judging import build, excess_of
from .pricing import cost_without_marks
from .records import PLANES, SLIDES, Work
from .shifting import is_active, place_of, shift, straighten
from .slots import restore

_NUDGE = 2e-4  # of a variable's scale: the step of a finite difference
_JUMP = 40.0  # a steeper slope is a limit that switches, and no derivative
_LONGEST_STEP = 0.3  # of a variable's scale
_ROOM = 0.1  # of the problem's size: the distance outside the region that counts as a unit of a value
_CURVATURE = 0.02  # of the cost, for steps of the variables' scales
_ON_THE_EDGE = 1e-4  # of that unit, so that a joint on a face is inside
_USES = 0.1, 1e3  # the range in which a use is followed


@kernel
def count_variables(w: Work) -> int:
    return len(w.variables.kinks)


@kernel
def read_values(w: Work) -> None:
    """From the last judgement."""
    values, space, first = w.values, w.job.space, len(w.uses)
    fill(values, -1.0, len(values))
    for r, use in enumerate(w.uses):
        values[r] = math.log(min(use, _USES[1])) if use > _USES[0] else math.log(_USES[0])
    points, ends = w.trial.points, w.skeleton.ends
    for j in range(len(points)):
        for plane in range(len(space.planes)):
            outside = dot(row(space.planes, plane), normalised(w, row(points, j))) - space.planes[plane, 3]
            r = first + PLANES * j + plane % PLANES  # neighbouring faces have different values
            values[r] = max(values[r], outside / _ROOM - _ON_THE_EDGE)
    first += PLANES * len(points)
    for obstacle in space.obstacles:
        for m in range(len(ends)):
            start, end = normalised(w, row(points, ends[m, 0])), normalised(w, row(points, ends[m, 1]))
            inside = -obstacle_gap(obstacle, space.dim, start, end)[1]
            values[first + m] = max(values[first + m], inside / _ROOM - _ON_THE_EDGE)


@kernel
def _differentiate(w: Work, v: int, nudge: float) -> float:
    """Write a variable's column of the Jacobian. Returns the cost there, which is infinite if there is no truss."""
    cost = math.inf
    shift(w, v, nudge * w.variables.scales[v])
    if straighten(w) and build(w):
        cost = cost_without_marks(w)
    if cost < math.inf and excess_of(w, ANY_EXCESS, PROBE) < math.inf:
        read_values(w)
        for r, value in enumerate(w.values):
            slope = (value - w.jacobian[r, -1]) / nudge
            w.jacobian[r, v] = slope if abs(slope) < _JUMP else 0.0
    else:
        cost = math.inf
    restore(w, BEFORE_STEP)
    return cost


@kernel
def linearise(w: Work, gradient: Floats, unit: float, exactly: bool) -> int:
    cost, analyses = cost_without_marks(w), 0
    for r, value in enumerate(w.values):
        fill(w.jacobian[r], 0.0, count_variables(w))
        w.jacobian[r, -1] = value
    for v in range(count_variables(w)):
        if not is_active(w, v) or w.stop[0]:
            continue
        for nudge in (_NUDGE, -_NUDGE):
            slope = (_differentiate(w, v, nudge) - cost) / (unit * nudge)
            if abs(slope) < math.inf:
                gradient[v], analyses = slope if abs(slope) < 1.0 else 0.0, analyses + 1
                break
    for r in range(len(w.values)):
        w.values[r] = w.jacobian[r, -1]
    return analyses


@kernel
def add_slopes(w: Work, r: int, slopes: Floats) -> None:
    for v in range(count_variables(w)):
        slopes[v] += w.jacobian[r, v]


@kernel
def shape_rows(w: Work, qp: Subproblem, count: int, penalty: float) -> int:
    """None, as the region is among the values."""
    return count


@kernel
def guess_hessian(w: Work, matrix: Floats, unit: float) -> None:
    for v in range(count_variables(w)):
        matrix[v, v] += _CURVATURE


@kernel
def _room(w: Work, v: int) -> tuple[float, float]:
    """How far the region's box and any stated bounds let a variable go, down and up."""
    variables, place = w.variables, place_of(w, v)
    low, high = variables.bounds[v, 0] - place, variables.bounds[v, 1] - place
    for k in range(variables.starts[v], variables.starts[v + 1]):
        point = normalised(w, row(w.trial.points, variables.joints[k]))
        for axis in range(w.job.rules.dim):
            if variables.ways[k, axis]:
                one = (w.job.space.box[0, axis] - point[axis]) * w.job.scale / variables.ways[k, axis]
                other = (w.job.space.box[1, axis] - point[axis]) * w.job.scale / variables.ways[k, axis]
                low, high = max(low, min(one, other)), min(high, max(one, other))
    return min(low, 0.0), max(high, 0.0)


@kernel
def bound_step(w: Work, room: Floats, trust: float) -> None:
    for v, scale in enumerate(w.variables.scales):
        low, high = _room(w, v)
        room[v, 0], room[v, 1] = max(low / scale, -trust * _LONGEST_STEP), min(high / scale, trust * _LONGEST_STEP)


@kernel
def _onto_station(w: Work, v: int) -> None:
    """A panel point is under a load or clear of it, so one that comes too near goes under it."""
    first = w.variables.starts[v]
    j, way = w.variables.joints[first], row(w.variables.ways, first)
    if w.skeleton.freedom[j] < SLIDES or w.job.rules.given:
        return
    for station in range(len(w.job.holds.stations.joints)):
        offset = plus(row(w.job.holds.stations.corners[station], 0), -1.0, row(w.trial.points, j))
        if w.job.rules.near < norm(offset) < w.job.rules.shortest:
            distance = dot(offset, way) / dot(way, way)
            if norm(plus(offset, -1.0, times(distance, way))) <= w.job.rules.near:
                shift(w, v, distance)


@kernel
def advance(w: Work, step: Floats, share: float) -> bool:
    """By whole multiples of the fine grid, or else right up to a bound."""
    grid = w.job.rules.fine_grid
    for v, scale in enumerate(w.variables.scales):
        (low, high), distance = _room(w, v), share * step[v] * scale
        if low + grid / 2.0 < distance < high - grid / 2.0:
            shift(w, v, round(distance / grid) * grid)
        elif distance:
            shift(w, v, low if distance < 0.0 else high)
        _onto_station(w, v)
    return straighten(w) and build(w)
