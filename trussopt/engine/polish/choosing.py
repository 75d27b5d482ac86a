"""The best section for a set of members, with the forces frozen."""

import math
from typing import NamedTuple

from ...compiler.jit import kernel
from ...model.arrays import Ints
from ...physics.member_inputs import COLUMN
from .. import dense
from ..space import NONE
from .groups import ends_family, select_family
from .model import IGNORE_JOINTS, ListedModel
from .stock import AREA, INERTIA_IN, INERTIA_OUT, Sizing, assign, count_sections, is_chord, is_fixed, is_offered

ROUNDING = 1e-9
FAILING = 0.05  # the least excess that a failed limit counts for
_MEMBER_PENALTY = 100.0  # times a joint's, which a plate could cure
_DEARER = 1.1  # the table is in order of cost by length, which welds upset by less than this
_FIRST_PRICE, _MOST_PRICE_RISES = 0.005, 18  # for each section, of the cost, where too many are in use; it then doubles


class Terms(NamedTuple):
    """On which sections are compared."""

    cost: float  # about that of the whole truss, were it all new; penalties are shares of it
    section_price: float
    joints: int


@kernel
def member_cost(model: ListedModel, m: int, s: int) -> float:
    return 0.0 if s == model.sizing.grouping.existing[m] else model.price_new(m, s)


@kernel
def terms_for(model: ListedModel, cost: float, joints: int) -> Terms:
    """For a trial of that `cost`. Where it has all the sections that it may, one more costs as much again."""
    sizing, stock = model.sizing, model.sizing.stock
    for m, s in enumerate(sizing.section):
        if s == sizing.grouping.existing[m]:
            cost += model.price_new(m, s)
    is_full = count_sections(sizing) == stock.most_sections < len(stock.sections)
    return Terms(cost, cost if is_full else stock.section_price, joints)


@kernel
def clear_floors(sizing: Sizing) -> None:
    dense.clear(sizing.floors, len(sizing.floors))


@kernel
def forbid_shrinking(sizing: Sizing, m: int) -> None:
    sizing.floors[m, AREA] = sizing.stock.sections[sizing.section[m], COLUMN.area]


@kernel
def selection_cost(model: ListedModel, selection: Ints, s: int) -> float:
    cost = 0.0
    for m in selection:
        cost += member_cost(model, m, s)
    return cost


@kernel
def worst_use(model: ListedModel, selection: Ints, s: int, enough: float) -> float:
    """In section `s`. Any figure past `enough` will do."""
    worst = 0.0
    for m in selection:
        worst = max(worst, model.member_use(m, s) if is_offered(model.sizing, m, s) else math.inf)
        if worst > enough:
            break
    return worst


@kernel
def _overload(model: ListedModel, selection: Ints, s: int, enough: float) -> float:
    """The worst excess in section `s`, floors included. Any figure from `enough` up will do."""
    section, floors, worst = model.sizing.stock.sections[s], model.sizing.floors, 0.0
    for m in selection:
        if worst >= enough or not is_offered(model.sizing, m, s):
            return math.inf
        use = max(model.member_use(m, s), floors[m, AREA] / section[COLUMN.area])
        use = max(
            use,
            floors[m, INERTIA_IN] / section[COLUMN.inertia_in],
            floors[m, INERTIA_OUT] / section[COLUMN.inertia_out],
        )
        if not use <= 1.0 + ROUNDING:
            worst = max(worst, use - 1.0 + FAILING)
    return worst


@kernel
def _merit(model: ListedModel, selection: Ints, s: int, own: float, terms: Terms, least: float) -> float:
    """The selection's `own` cost in section `s`, with its penalties. Any figure from the `least` so far up will do."""
    penalty = _MEMBER_PENALTY * terms.cost
    merit = own + penalty * _overload(model, selection, s, (least - own) / penalty)
    if not merit < least:
        return math.inf
    assign(model.sizing, selection, s)
    if 0 < model.sizing.users[s] <= len(selection):  # no other member has it
        merit += terms.section_price
    if terms.joints != IGNORE_JOINTS:
        merit += model.joints_penalty(selection, terms.cost, terms.joints, least - merit)
    return merit


@kernel
def choose_section(model: ListedModel, selection: Ints, terms: Terms) -> bool:
    """Give it the best section, given all the others. True if that is a change."""
    sizing, first = model.sizing, selection[0]
    was, kept = sizing.section[first], sizing.grouping.existing[first]
    if is_fixed(sizing, first):
        return False
    best, least = was, _merit(model, selection, was, selection_cost(model, selection, was), terms, math.inf)
    if kept != NONE and kept != was and is_offered(sizing, first, kept):
        merit = _merit(model, selection, kept, selection_cost(model, selection, kept), terms, least)
        if merit < least:
            best, least = kept, merit
    for s in range(sizing.stock.choices):
        if s == was or not is_offered(sizing, first, s):
            continue
        own = selection_cost(model, selection, s)
        if own >= _DEARER * least:
            break
        merit = _merit(model, selection, s, own, terms, least)
        if merit < least:
            best, least = s, merit
    assign(sizing, selection, best)
    return bool(best != was)


@kernel
def sweep(model: ListedModel, terms: Terms, chords: bool) -> bool:
    """Choose for each family of chords, if they are asked for, and then of braces. True if any changed."""
    sizing, changed = model.sizing, False
    for in_chord in (True, False):
        if in_chord and not chords:
            continue
        for m in range(len(sizing.section)):
            if ends_family(sizing, m) and is_chord(sizing, m) == in_chord:
                changed |= choose_section(model, select_family(sizing, m), terms)
    return changed


@kernel
def _gather_users(sizing: Sizing, s: int) -> int:
    count = 0
    for m in range(len(sizing.section)):
        if sizing.section[m] == s and not is_fixed(sizing, m):
            sizing.selected[count], count = m, count + 1
    return count


@kernel
def share_sections(model: ListedModel, terms: Terms) -> tuple[bool, float]:
    """Let all the members in one section change together, and raise its price until few enough are in use.

    Returns whether any changed, and that price.
    """
    sizing, changed, price = model.sizing, False, terms.section_price
    if not (price or count_sections(sizing) > sizing.stock.most_sections):
        return False, price
    for _ in range(_MOST_PRICE_RISES):
        for s in range(len(sizing.users)):
            count = _gather_users(sizing, s) if sizing.users[s] else 0
            if count:
                changed |= choose_section(model, sizing.selected[:count], Terms(terms.cost, price, terms.joints))
        if count_sections(sizing) <= sizing.stock.most_sections:
            break
        price = max(2.0 * price, _FIRST_PRICE * terms.cost)
    return changed, price
