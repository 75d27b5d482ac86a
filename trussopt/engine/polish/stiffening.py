"""Meeting a limit on the whole truss with the listed sections in which stiffness is cheapest."""

import math

from ...compiler.jit import kernel
from ...model.arrays import Ints
from ...physics.member_inputs import COLUMN
from ..elastic.sideways import stiffness_left
from ..space import NONE
from .agenda import RESTRAIN
from .choosing import member_cost, selection_cost, worst_use
from .groups import ends_family, select_family
from .model import ListedModel, Score
from .stock import AREA, INERTIA_IN, INERTIA_OUT, Sizing, assign, is_fixed, is_offered

_FAR_TOO_FLEXIBLE = 1.25  # a use past which the other actions say little of those in the stiffened truss
_AIMS = 0.998, 0.99  # of a limit on the whole truss: at first, and where that has not done
_NEGLIGIBLE = 0.01  # of a member's share: so little is not worth correcting for its stress
_LEAST_LEFT = 0.25  # of a response, after one step
_WORTHS = 0.02, 50.0  # of the cost: the range in which that of a unit of the response is sought
_BISECTIONS = 7
_MATTERS = 0.2  # a property gets a floor if it bears this much of the member's share in a response
_PATIENCE = 4  # one round in so many sees to strength, however flexible the truss is


@kernel
def needs_stiffness_first(score: Score, turn: int) -> bool:
    return score.global_use > _FAR_TOO_FLEXIBLE and (turn + 1) % _PATIENCE != 0


@kernel
def _stiffness_left(model: ListedModel, stress: float, s: int) -> float:
    section = model.sizing.stock.sections[s]
    return stiffness_left(model.criteria, stress / section[COLUMN.area], section[COLUMN.imperfection])


@kernel
def _flexibility(model: ListedModel, m: int, s: int) -> float:
    """The member's share of the worst response, were it in section `s`."""
    sizing, shares, was = model.sizing, model.sizing.shares, model.sizing.judged[m]
    now, then = sizing.stock.sections[was], sizing.stock.sections[s]
    sideways = shares[m, INERTIA_OUT] * now[COLUMN.inertia_out] / then[COLUMN.inertia_out]
    if sideways > _NEGLIGIBLE * shares[m, INERTIA_OUT] and sizing.stress[m]:
        sideways *= _stiffness_left(model, sizing.stress[m], was) / _stiffness_left(model, sizing.stress[m], s)
    stretch = shares[m, AREA] * now[COLUMN.area] / then[COLUMN.area]
    return stretch + shares[m, INERTIA_IN] * now[COLUMN.inertia_in] / then[COLUMN.inertia_in] + sideways


@kernel
def expected_use(model: ListedModel, score: Score) -> float:
    """Of the tightest limit on the whole truss, once the trial that had that `score` has changed its sections."""
    sizing, left = model.sizing, 1.0
    if not score.global_use:
        return 0.0
    for m, s in enumerate(sizing.section):
        if s != sizing.judged[m]:
            left += _flexibility(model, m, s) - _flexibility(model, m, sizing.judged[m])
    return score.global_use * left


@kernel
def _family_flexibility(model: ListedModel, family: Ints, s: int) -> float:
    total = 0.0
    for m in family:
        total += _flexibility(model, m, s)
    return total


@kernel
def _best_buy(model: ListedModel, family: Ints, worth: float) -> tuple[int, float, float]:
    """The section in which stiffness at that `worth` pays best; what it takes off the response; and what it adds."""
    sizing, leader = model.sizing, family[0]
    was = sizing.section[leader]
    share, price = _family_flexibility(model, family, was), selection_cost(model, family, was)
    times = price / max(member_cost(model, leader, was), 1e-300) if price else len(family)
    best, gain, dearer = was, 0.0, 0.0
    first = was + 1 if was < sizing.stock.choices else 0  # one that is not in the catalogue has no place in its order
    for s in range(first, sizing.stock.choices):
        if not is_offered(sizing, leader, s):
            continue
        extra = member_cost(model, leader, s) * times - price
        if extra - worth * share >= dearer - worth * gain:
            break
        saved = share - _family_flexibility(model, family, s)
        if extra - worth * saved < dearer - worth * gain and worst_use(model, family, s, 1.0) <= 1.0:
            best, gain, dearer = s, saved, extra
    return best, gain, dearer


@kernel
def _raise_floors(sizing: Sizing, m: int, s: int) -> None:
    """To those properties of section `s` that matter to the response."""
    shares = sizing.shares[m]
    for k, column in enumerate((COLUMN.area, COLUMN.inertia_in, COLUMN.inertia_out)):
        if shares[k] > _MATTERS * (shares[AREA] + shares[INERTIA_IN] + shares[INERTIA_OUT]) > 0.0:
            sizing.floors[m, k] = max(sizing.floors[m, k], sizing.stock.sections[s, column])


@kernel
def _is_open(sizing: Sizing, m: int) -> bool:
    return ends_family(sizing, m) and not is_fixed(sizing, m)


@kernel
def _bought_at(model: ListedModel, worth: float) -> tuple[float, float]:
    """What comes off the response, and the added cost, if each family buys the stiffness that is `worth` it."""
    sizing, gained, added = model.sizing, 0.0, 0.0
    for m in range(len(sizing.section)):
        if _is_open(sizing, m):
            _, gain, dearer = _best_buy(model, select_family(sizing, m), worth)
            gained, added = gained + gain, added + dearer
    return gained, added


@kernel
def _buy(model: ListedModel, low: float, high: float, shortfall: float) -> None:
    """At the `low` worth; or at the `high` one, until that has made up the `shortfall`."""
    sizing = model.sizing
    for leader in range(len(sizing.section)):
        if not _is_open(sizing, leader):
            continue
        family = select_family(sizing, leader)
        best, gain, _ = _best_buy(model, family, low)
        if shortfall > 0.0:
            best, more, _ = _best_buy(model, family, high)
            shortfall -= more - gain
        for m in family:
            _raise_floors(sizing, m, best)
        assign(sizing, family, best)


@kernel
def stiffen(model: ListedModel, score: Score, cost: float, early: bool) -> None:
    """Meet the worst limit on the whole truss, by a restraint if that is cheaper. `cost` is as in `Terms`."""
    left = expected_use(model, score) / score.global_use
    needed = left - max(_AIMS[0 if early else 1] / score.global_use, _LEAST_LEFT)
    low, high, at_low = _WORTHS[0] * cost, _WORTHS[1] * cost, 0.0
    if needed <= 0.0:
        return
    for _ in range(_BISECTIONS):
        middle = math.sqrt(low * high)
        gained = _bought_at(model, middle)[0]
        low, high, at_low = (low, middle, at_low) if gained >= needed else (middle, high, gained)
    price = model.sizing.stock.restraint_price / max(0.5 * score.global_use, 1.0)
    if score.restraint != NONE and price < _bought_at(model, high)[1]:
        model.make_detail(RESTRAIN, score.restraint)
    else:
        _buy(model, low, high, needed - at_low)
