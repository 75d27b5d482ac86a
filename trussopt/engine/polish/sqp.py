"""One step of sequential quadratic programming, with a BFGS Hessian, on a model's joints and any continuous sizes.

Only the limits that a step could reach enter it. One linearisation also serves many changes of listed section: it says
where the joints must go for a smaller section to pass.
"""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..dense import add_outer, add_to, clear, combine, fill, inner, invert_as_definite, row_dot
from ..elastic.records import Records, record
from ..qp import HIGH, LOW, MULTIPLIER, VALUE, Subproblem, solve, subproblem
from ..references import by_value
from .model import ANY_EXCESS, BEFORE_STEP, BY_STATE, IDLE, NO_TRUSS, ContinuousModel, Score

_ALWAYS_NEAR = 0.05  # the share of a limit within which it is followed, however little it moves
_SHAPE_SCALE = 0.05  # what a limit on shape is a share of, in normalised lengths
_LEAST_SHARE = 0.1  # of a step that leaves no truss
_PRICE_WEIGHT = 1 / 30  # in a step that only has to reach the limits
_DAMPING = 0.2  # Powell's: the least share of the expected curvature that an update may find
_FARTHEST, _LIKELY_STEP = 0.5, 3.0  # from a limit that is followed: a share of it, and times its last change
_PENALTY_MARGIN, _SHAPE_PENALTY_MARGIN = 1.2, 1.5  # on a multiplier
_SUFFICIENT, NOISE = 1e-3, 1e-13  # falls in merit: Armijo's share of the promised one, and one that is only rounding
# Prices are shares of the `unit`. The `share` is that of the last step, until the Hessian has learned from it. The
# `best` mended price and the `lowest` plain one have stood for so many `stale` steps.
_STATE = record("unit share analyses trust best lowest", "width has_hessian stale")


class Approach(NamedTuple):
    aim: float  # the share by which a step stays short of each limit
    least_penalty: float  # on a limit's value
    most_multiplier: float  # so that limits that cannot all be met still give a step
    must_pass: bool  # whether any excess at all counts for as much as the whole price
    least_shortening: float  # the share of a failed step that the next trial keeps
    corrections: int  # that may follow a step that breaks a limit
    trials: int  # of one step, each shorter than the last
    exactly: bool  # see `ContinuousModel.linearise`


# Continuous sizes can be made to pass afterwards. In listed sections, each step must pass as it is.
FROM_OUTSIDE = Approach(0.0, 0.1, 1e4, False, 0.15, corrections=0, trials=8, exactly=True)
FROM_INSIDE = Approach(0.0012, 3.0, 3.0, True, 0.3, corrections=3, trials=3, exactly=False)


class Sqp(NamedTuple):
    qp: Subproblem
    slack: float  # the part of a value that a step could change, however small its scale
    state: Records
    chosen: Ints  # (subproblem rows,): the limit behind each
    multipliers: Floats  # (limits,)
    before: Floats  # (limits,): their values at the last linearisation
    penalties: Floats  # (limits,)
    gradient: Floats  # (variables,) of the price
    step: Floats  # the last one planned
    change: Floats  # in the Lagrangian's gradient over that step
    expected: Floats  # that change, by the Hessian so far
    scratch: Floats


def empty_sqp(variables: int, limits: int, shape_rows: int, slack: float) -> Sqp:
    rows = min(limits, 5 * variables + 60)
    qp, chosen = subproblem(variables, rows + shape_rows), np.zeros(rows, np.int64)
    return Sqp(qp, slack, np.zeros(1, _STATE), chosen, *np.zeros((3, limits)), *np.zeros((5, variables)))


@kernel
def assess(model: ContinuousModel, sqp: Sqp, allowed: float, depth: int) -> Score:
    """Judge the trial, and count the work."""
    sqp.state[0].analyses += 1.0
    return model.judge(allowed, depth)


@kernel
def begin(model: ContinuousModel, sqp: Sqp, approach: Approach) -> None:
    """For a series of steps. The Hessian is kept from any earlier one."""
    state, limits = sqp.state[0], len(sqp.multipliers)
    state.width, state.share, state.trust = model.count_variables(), 0.0, 1.0
    if state.width > len(sqp.step):
        raise IndexError("no room for the variables")
    fill(sqp.multipliers, 0.0, limits)
    fill(sqp.penalties, approach.least_penalty, limits)
    sqp.penalties[-1] = 1.0


@kernel
def _reset_hessian(model: ContinuousModel, sqp: Sqp, width: int) -> None:
    clear(sqp.qp.inverse, width)
    model.guess_hessian(sqp.qp.inverse, sqp.state[0].unit)
    fill(sqp.qp.column, 0.0, width)
    invert_as_definite(sqp.qp.inverse, sqp.qp.column, sqp.scratch, 0.0, width)


@kernel
def _update_hessian(sqp: Sqp, width: int, share: float) -> None:
    """BFGS on the inverse, with Powell's damping."""
    inverse, step, change, scratch = sqp.qp.inverse, sqp.step, sqp.change, sqp.scratch
    combine(step, (share,), (step,), width)
    seen, expected = inner((change, step), width), share * inner((sqp.expected, step), width)
    if not expected > 1e-30:
        return
    blend = 1.0 if seen >= _DAMPING * expected else (1.0 - _DAMPING) * expected / (expected - seen)
    combine(change, (blend, share * (1.0 - blend)), (change, sqp.expected), width)
    seen = blend * seen + (1.0 - blend) * expected
    for v in range(width):
        scratch[v] = row_dot(inverse, v, change, width)
    total = seen + inner((scratch, change), width)
    add_outer(inverse, -1.0 / total, scratch, width)
    combine(scratch, (1.0, -seen / total), (step, scratch), width)
    add_outer(inverse, total / (seen * seen), scratch, width)


@kernel
def _choose_limits(model: ContinuousModel, sqp: Sqp) -> int:
    """Those that a step like the last could reach: the nearest, as many as there is room for."""
    values, scales, room, count, reach = model.values, model.scales, len(sqp.chosen), 0, _FARTHEST
    for _ in range(60):
        count = 0
        for r in range(len(values) - 1):
            moving = _ALWAYS_NEAR * scales[r] + _LIKELY_STEP * abs(values[r] - sqp.before[r])
            is_near = values[r] > -min(reach * (scales[r] + sqp.slack), moving)
            if is_near or (sqp.multipliers[r] > 0.0 and values[r] != IDLE):
                sqp.chosen[min(count, room - 1)], count = r, count + 1
        if count <= room:
            break
        reach = 0.6 * reach if reach > 0.01 else min(1.3 * reach, reach - 0.004)  # in the end, below 0
    return min(count, room)


@kernel
def _take_rows(model: ContinuousModel, sqp: Sqp, approach: Approach) -> int:
    """Put the near limits into the subproblem. Returns how many they are."""
    qp, count = sqp.qp, _choose_limits(model, sqp)
    for k, r in enumerate(sqp.chosen[:count]):
        fill(qp.jacobian[k], 0.0, sqp.state[0].width)
        model.add_slopes(r, qp.jacobian[k])
        qp.rows[k, VALUE] = model.values[r] + approach.aim * model.scales[r]
        qp.rows[k, LOW], qp.rows[k, HIGH] = 0.0, approach.most_multiplier
    return count


@kernel
def linearise(model: ContinuousModel, sqp: Sqp, approach: Approach, price: float) -> int:
    """About the trial that was last judged, which has that `price`. Returns the number of near limits."""
    state, width = sqp.state[0], sqp.state[0].width
    if not state.has_hessian:
        state.unit, state.has_hessian = price, 1
        _reset_hessian(model, sqp, width)
    model.save(BEFORE_STEP)
    fill(sqp.gradient, 0.0, width)
    state.analyses += model.linearise(sqp.gradient, state.unit, approach.exactly)
    if not state.share:
        fill(sqp.before, math.inf, len(sqp.before))
    count = _take_rows(model, sqp, approach)
    combine(sqp.before, (1.0,), (model.values,), len(sqp.before))
    if state.share:
        combine(sqp.change, (1.0, 1.0), (sqp.change, sqp.gradient), width)
        for k in range(count):
            add_to(sqp.change, sqp.multipliers[sqp.chosen[k]], sqp.qp.jacobian, k, width)
        _update_hessian(sqp, width, state.share)
    state.share = 0.0
    return count


@kernel
def _solve_subproblem(model: ContinuousModel, sqp: Sqp, approach: Approach, count: int, weight: float) -> int:
    """With the first `count` rows in place, and that `weight` on the price. Returns the number of rows in all."""
    qp, width = sqp.qp, sqp.state[0].width
    rows = model.shape_rows(qp, count, approach.most_multiplier)
    for k in range(count, rows):
        qp.rows[k, VALUE] += approach.aim * _SHAPE_SCALE
    combine(qp.gradient, (weight,), (sqp.gradient,), width)
    model.bound_step(qp.room, sqp.state[0].trust)
    solve(by_value(qp), width, rows)
    return rows


@kernel
def _predicted(sqp: Sqp, k: int) -> float:
    """A row's value after the subproblem's step."""
    return float(sqp.qp.rows[k, VALUE]) + row_dot(sqp.qp.jacobian, k, sqp.qp.step, sqp.state[0].width)


@kernel
def _note_lagrangian(sqp: Sqp, count: int, rows: int) -> None:
    """Begin `change` with its gradient before the step, and write the change that the Hessian expects."""
    qp, width = sqp.qp, sqp.state[0].width
    combine(sqp.change, (-1.0,), (qp.gradient,), width)
    for v in range(width):
        sqp.expected[v] = qp.rows[rows + 2 * v, MULTIPLIER] - qp.rows[rows + 2 * v + 1, MULTIPLIER] - qp.gradient[v]
    for k in range(rows):
        add_to(sqp.expected, -qp.rows[k, MULTIPLIER], qp.jacobian, k, width)
        if k < count:
            add_to(sqp.change, -qp.rows[k, MULTIPLIER], qp.jacobian, k, width)


@kernel
def _take_multipliers(sqp: Sqp, approach: Approach, count: int, rows: int) -> None:
    """Keep each penalty above its multiplier. The rows on shape share the last."""
    fill(sqp.multipliers, 0.0, len(sqp.multipliers))
    for k, r in enumerate(sqp.chosen[:count]):
        sqp.multipliers[r] = sqp.qp.rows[k, MULTIPLIER]
        enough = _PENALTY_MARGIN * sqp.multipliers[r]
        sqp.penalties[r] = max(enough, 0.5 * (sqp.penalties[r] + enough), approach.least_penalty)
    for k in range(count, rows):
        sqp.penalties[-1] = max(sqp.penalties[-1], _SHAPE_PENALTY_MARGIN * sqp.qp.rows[k, MULTIPLIER])


@kernel
def plan_step(model: ContinuousModel, sqp: Sqp, approach: Approach, count: int) -> float:
    """After `linearise`. Returns the fall in merit that the step promises."""
    qp, width, rows = sqp.qp, sqp.state[0].width, _solve_subproblem(model, sqp, approach, count, 1.0)
    combine(sqp.step, (1.0,), (qp.step,), width)
    _note_lagrangian(sqp, count, rows)
    _take_multipliers(sqp, approach, count, rows)
    promise = -inner((qp.gradient, qp.step), width)
    for k in range(rows):
        penalty, spare = sqp.penalties[-1], approach.aim * _SHAPE_SCALE
        if k < count:
            penalty, spare = sqp.penalties[sqp.chosen[k]], approach.aim * model.scales[sqp.chosen[k]]
        promise += penalty * (max(qp.rows[k, VALUE], spare) - max(_predicted(sqp, k), spare))
    return float(promise)


@kernel
def violation(model: ContinuousModel, sqp: Sqp) -> tuple[float, float]:
    """The penalty on the values above zero, and the largest as a share of its scale."""
    penalty = worst = 0.0
    for r, value in enumerate(model.values):
        if value > 0.0:
            penalty, worst = penalty + sqp.penalties[r] * value, max(worst, value / model.scales[r])
    return penalty, worst


@kernel
def merit_of(model: ContinuousModel, sqp: Sqp, approach: Approach, score: Score) -> float:
    if not score.excess < math.inf:
        return math.inf
    merit = float(score.cost / sqp.state[0].unit + violation(model, sqp)[0])
    return merit + 1.0 if approach.must_pass and score.excess else merit


@kernel
def _is_within_reach(model: ContinuousModel, sqp: Sqp, approach: Approach, count: int) -> bool:
    """Whether the subproblem's step would mend what is broken."""
    broken = model.values[-1] > 0.0
    for k, r in enumerate(sqp.chosen[:count]):
        broken |= sqp.qp.rows[k, VALUE] > 0.0
        if _predicted(sqp, k) > 3.0 * approach.aim * model.scales[r]:
            return False
    return bool(broken)


@kernel
def correct(model: ContinuousModel, sqp: Sqp, approach: Approach, score: Score, most: float) -> Score:
    """Move the joints until the trial, which has that `score`, passes; unless it would then cost the `most`."""
    state = sqp.state[0]
    for _ in range(approach.corrections):
        if not (state.has_hessian and 0.0 < score.excess < math.inf):
            break
        count = _take_rows(model, sqp, approach)
        _solve_subproblem(model, sqp, approach, count, _PRICE_WEIGHT)
        cost = score.cost + state.unit * inner((sqp.gradient, sqp.qp.step), state.width)
        if cost >= most or not _is_within_reach(model, sqp, approach, count):
            break
        score = assess(model, sqp, 1.0, BY_STATE) if model.advance(sqp.qp.step, 1.0) else NO_TRUSS
    return score


@kernel
def take_step(model: ContinuousModel, sqp: Sqp, approach: Approach, start: Score, promise: float) -> Score:
    """Take as much of the planned step as lowers the merit. If none does, the trial is put back, and not judged."""
    merit, share = merit_of(model, sqp, approach, start), 1.0
    most, allowed = (start.cost, 1.0) if approach.must_pass and not start.excess else (math.inf, ANY_EXCESS)
    for _ in range(approach.trials):
        while not model.advance(sqp.step, share):
            model.restore(BEFORE_STEP)
            share *= 0.5
            if share < _LEAST_SHARE:
                return NO_TRUSS
        score = correct(model, sqp, approach, assess(model, sqp, allowed, BY_STATE), most)
        rise = merit_of(model, sqp, approach, score) - merit
        if rise < NOISE * merit - _SUFFICIENT * share * promise:
            sqp.state[0].share = share
            return score
        model.restore(BEFORE_STEP)
        shortening = 0.5 * share * promise / (rise + share * promise) if rise < math.inf else 0.0
        share *= max(shortening, approach.least_shortening)
    return NO_TRUSS
