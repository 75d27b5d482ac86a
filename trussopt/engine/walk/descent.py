"""Gradient steps on a free truss's joints: limited-memory BFGS, kept to the region, the supports and the mirrors."""

import math

from ...compiler.jit import kernel
from ..dense import combine, inner
from ..elastic.mesh import meeting_at
from ..elastic.statics import is_determinate
from ..pinned.members import price_at
from ..pinned.workspace import Workspace
from ..truss import JOINTS, LOADED
from ..vectors import norm, plus, put, row, times
from .edits import allowed_place, move_joint
from .estimate import estimate
from .walker import MEMORY, Walker, reflect

_POINT, _SLOPE, _STEP, _CHANGE, _SCALE, _REACH = range(6)  # rows of `vectors`
_FIRST_STEP = 0.25  # of what the scales suggest
_STRIDE = 0.3  # of its shortest member, is the farthest that a joint moves at once
_GROWTH, _SHORTENING, _DISTRUST = 1.5, 0.7, 0.5  # factors on the next step: after a good one, and after a bad one
_FADING = 0.6  # of a step's gain, that the next is still credited with
_PROBE = 1e-6
_SETTLED = 1e-4  # the share of the price that a step must promise


@kernel
def _scale_joints(work: Workspace, walker: Walker) -> None:
    """Each joint is about as stiff as its members' prices over their squared lengths."""
    scales, reaches = walker.vectors[_SCALE], walker.vectors[_REACH]
    for j in range(work.truss.size[JOINTS]):
        stiffness, shortest = 1e-30, math.inf
        for end in meeting_at(work.mesh, j):
            member, length = work.members[end >> 1], work.mesh.lengths[end >> 1]
            stiffness += price_at(work, member.section, member.area, length) / (length * length)
            shortest = min(shortest, length)
        for i in range(3 * j, 3 * j + 3):
            scales[i], reaches[i] = 1.0 / stiffness, _STRIDE * shortest


@kernel
def _project_gradient(work: Workspace, walker: Walker) -> None:
    """Average it over the mirror images, and keep the part that each joint is free to follow."""
    gradient, points, count = walker.gradients[0], work.truss.points, len(walker.mirrors)
    for j in range(work.truss.size[JOINTS]):
        total = 0.0, 0.0, 0.0
        if j < work.truss.size[LOADED]:
            put(walker.gradients[1], j, total)
            continue
        for k in range(count):
            turned = plus(reflect(walker, k, row(gradient, walker.images[j, k])), -1.0, row(walker.mirrors[k], 1))
            total = plus(total, 1.0 / count, turned)
        if norm(total):
            reached = allowed_place(work, j, plus(row(points, j), -_PROBE / norm(total), total))
            total = times(norm(total) / _PROBE, plus(row(points, j), -1.0, reached))
        put(walker.gradients[1], j, total)
    for j in range(work.truss.size[JOINTS]):
        put(gradient, j, row(walker.gradients[1], j))


@kernel
def _choose_step(walker: Walker, width: int, learned: int, length: float) -> None:
    """The two loops of limited-memory BFGS."""
    step, steps, changes, weights = walker.vectors[_STEP], walker.history[0], walker.history[1], walker.weights
    combine(step, (-1.0,), (walker.vectors[_SLOPE],), width)
    for age in range(min(learned, MEMORY)):
        k = (learned - 1 - age) % MEMORY
        weights[1, k] = weights[0, k] * inner((steps[k], step), width)
        combine(step, (1.0, -weights[1, k]), (step, changes[k]), width)
    for i in range(width):
        step[i] *= length * walker.vectors[_SCALE, i]
    for age in range(min(learned, MEMORY) - 1, -1, -1):
        k = (learned - 1 - age) % MEMORY
        combine(step, (1.0, weights[1, k] - weights[0, k] * inner((changes[k], step), width)), (step, steps[k]), width)


@kernel
def _take_step(work: Workspace, walker: Walker, trust: float) -> None:
    """From the descent's point. The step becomes the one that the limits allowed."""
    start, step, truss = walker.vectors[_POINT], walker.vectors[_STEP], work.truss
    combine(walker.places, (1.0,), (start,), 3 * truss.size[JOINTS])
    for j in range(truss.size[LOADED], truss.size[JOINTS]):
        first = True
        for k in range(len(walker.mirrors)):
            first = first and walker.images[j, k] >= j
        if first:
            move = step[3 * j], step[3 * j + 1], step[3 * j + 2]
            share = min(1.0, trust * walker.vectors[_REACH, 3 * j] / (norm(move) + 1e-30))
            move_joint(work, walker, j, plus(row(truss.points, j), share, move))
    combine(step, (1.0, -1.0), (walker.places, start), 3 * truss.size[JOINTS])


@kernel
def _learn(walker: Walker, width: int, learned: int, length: float) -> tuple[int, float]:
    """From the step just tried, even if it is not kept. Returns the number learned, and the next step's length."""
    step, change, k = walker.vectors[_STEP], walker.vectors[_CHANGE], learned % MEMORY
    combine(change, (1.0, -1.0), (walker.gradient, walker.vectors[_SLOPE]), width)
    curvature = inner((step, change), width)
    if not curvature > 0.0:
        return learned, _GROWTH * length
    combine(walker.history[0, k], (1.0,), (step,), width)
    combine(walker.history[1, k], (1.0,), (change,), width)
    walker.weights[0, k] = 1.0 / curvature
    return learned + 1, curvature / inner((change, change, walker.vectors[_SCALE]), width)


@kernel
def descend(work: Workspace, walker: Walker, steps: int, ceiling: float, lookahead: float, follow_mode: bool) -> float:
    """Returns the estimated price where it ends.

    It gives up once `lookahead` steps like the last or the next would not bring it under `ceiling`.
    """
    width, point, slope = 3 * work.truss.size[JOINTS], walker.vectors[_POINT], walker.vectors[_SLOPE]
    price = estimate(work, walker, follow_mode)
    if price < math.inf and (not is_determinate(work.analysis) or work.analysis.state[0].movements):
        price = estimate(work, walker, follow_mode)  # the first sizes were only inherited
    if not price < math.inf:
        return price
    _scale_joints(work, walker)
    _project_gradient(work, walker)
    combine(point, (1.0,), (walker.places,), width)
    combine(slope, (1.0,), (walker.gradient,), width)
    learned, length, trust, gain = 0, _FIRST_STEP, 1.0, 0.0
    for _ in range(steps):
        _choose_step(walker, width, learned, length)
        _take_step(work, walker, trust)
        promise = -inner((slope, walker.vectors[_STEP]), width)
        if max(promise, gain) < _SETTLED * price or price - lookahead * max(promise, gain) > ceiling:
            break
        tried = estimate(work, walker, follow_mode)
        if tried < math.inf:
            _project_gradient(work, walker)
            learned, length = _learn(walker, width, learned, length)
        gain = max(price - tried, _FADING * gain)
        if tried < price:
            price, trust = tried, min(_GROWTH * trust, 1.0)
            combine(point, (1.0,), (walker.places,), width)
            combine(slope, (1.0,), (walker.gradient,), width)
        else:
            trust, length = _DISTRUST * trust, _SHORTENING * length
    combine(walker.places, (1.0,), (point,), width)
    return price
