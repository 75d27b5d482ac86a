"""Steps of SQP, taken until they reach a local optimum or only circle it."""

import math

from ...compiler.jit import entry, kernel
from .model import ANY_EXCESS, BEST, BY_STATE, NO_TRUSS, ContinuousModel
from .sqp import NOISE, Approach, Sqp, assess, begin, linearise, merit_of, plan_step, take_step, violation

FEASIBLE = 5e-8
_MOST_FAILURES = 3
# Where modes coincide, the steps circle the optimum. A step is stale unless it lowers the mended price by the share
# _PROGRESS, or the plain one by _HEADWAY.
_MOST_STALE, _PROGRESS, _HEADWAY = 25, 1e-4, 1e-3
_MENDING, _MISSHAPEN = 0.3, 100.0  # the share of the price that mends a unit of a value, and a unit of overrun
_TRUST, _DISTRUST = 1.3, 0.5  # on the joints' stride: after a step that gained, and after one that lost


@kernel
def _mended_price(model: ContinuousModel, sqp: Sqp, price: float) -> float:
    """About what the trial would cost once it passed. No size mends its shape."""
    added = _MISSHAPEN * price * model.values[-1]
    for r, value in enumerate(model.values):
        added += max(sqp.state[0].unit * sqp.penalties[r], _MENDING * price) * max(value, 0.0)
    return float(price + added)


@kernel
def _has_converged(model: ContinuousModel, sqp: Sqp, price: float, promise: float, tolerance: float) -> bool:
    """True also once the steps only circle the optimum. It saves the best trial on the way."""
    state, mended, (penalty, worst) = sqp.state[0], _mended_price(model, sqp, price), violation(model, sqp)
    if mended < (1.0 - _PROGRESS) * state.best or price < (1.0 - _HEADWAY) * state.lowest:
        state.stale, state.lowest = 0, price
    state.stale += 1
    if mended < state.best:
        state.best = mended
        model.save(BEST)
    share = tolerance if worst < max(FEASIBLE, tolerance) else 0.1 * NOISE
    return bool(abs(promise) < share * (price / state.unit + penalty) or state.stale == _MOST_STALE)


@entry
def optimise(model: ContinuousModel, sqp: Sqp, approach: Approach, steps: int, tolerance: float) -> tuple[float, float]:
    """From the trial to a local optimum. Returns the price and the worst overload left."""
    state, failures, score = sqp.state[0], 0, assess(model, sqp, ANY_EXCESS, BY_STATE)
    begin(model, sqp, approach)
    state.has_hessian, state.stale, state.best, state.lowest = 0, 0, math.inf, math.inf
    merit = math.inf
    for _ in range(steps):
        if not state.width or failures == _MOST_FAILURES or not (score.cost > 0.0 and score.excess < math.inf):
            break
        share, count = state.share, linearise(model, sqp, approach, score.cost)
        if share and merit_of(model, sqp, approach, score) > merit:  # now that what the step held fixed is up to date
            state.trust *= _DISTRUST * share**0.5
        else:
            state.trust = min(_TRUST * state.trust, 1.0)
        promise, merit = plan_step(model, sqp, approach, count), merit_of(model, sqp, approach, score)
        if model.stop[0] or _has_converged(model, sqp, score.cost, promise, tolerance):
            break
        score = take_step(model, sqp, approach, score, promise) if promise > 0.0 else NO_TRUSS
        if score.cost == math.inf:
            failures, state.has_hessian, score = failures + 1, 0, assess(model, sqp, ANY_EXCESS, BY_STATE)
    ended = _mended_price(model, sqp, score.cost) if score.excess < math.inf else math.inf
    passes = ended < (1.0 + _PROGRESS) * score.cost
    if not passes and ended > (1.0 + _PROGRESS) * state.best:
        model.restore(BEST)
        score = assess(model, sqp, ANY_EXCESS, BY_STATE)
    return (score.cost, violation(model, sqp)[1]) if score.excess < math.inf else (math.inf, math.inf)
