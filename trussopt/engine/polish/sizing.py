"""Listed sections for a truss as it stands, by analysing it and choosing them in turn."""

import math

from ...compiler.jit import kernel
from .choosing import Terms, forbid_shrinking, share_sections, sweep, terms_for
from .model import ANY_EXCESS, BY_STATE, NO_TRUSS, THOROUGH, WELD_ONLY, WELD_OR_PLATE, ListedModel, Score, must_stop_now
from .stiffening import needs_stiffness_first, stiffen

_HOPELESS = 1.25  # times the cutoff, for a truss that is partly sized
_MOST_ROUNDS = 18
_WELDED_ROUNDS = 2  # before any joint may have a plate
_LEAST_ROUNDS = 3  # before sizes that pass are taken
_FREE_ROUNDS = 6  # after these no section may shrink, so that sizing ends


@kernel
def size(model: ListedModel, cutoff: float) -> Score:
    """Above the floors that it has. It gives up well past the cost `cutoff`."""
    sizing, price, score = model.sizing, model.sizing.stock.section_price, NO_TRUSS
    for turn in range(_MOST_ROUNDS):
        score = model.judge(ANY_EXCESS, BY_STATE if turn else THOROUGH)
        if turn >= _LEAST_ROUNDS and not score.excess:
            score = model.judge(ANY_EXCESS, THOROUGH)
        if score.cost > _HOPELESS * cutoff or score.cost == math.inf:
            return NO_TRUSS
        if (turn >= _LEAST_ROUNDS and not score.excess) or turn == _MOST_ROUNDS - 1 or must_stop_now(model):
            break
        joints = WELD_ONLY if turn < _WELDED_ROUNDS else WELD_OR_PLATE
        terms = Terms(terms_for(model, score.cost, joints).cost, price, joints)
        if turn >= _FREE_ROUNDS:
            for m in range(len(sizing.section)):
                forbid_shrinking(sizing, m)
        if score.global_use > 1.0:
            stiffen(model, score, terms.cost, turn < _FREE_ROUNDS)
        if needs_stiffness_first(score, turn):
            continue
        changed = sweep(model, terms, turn > 0)  # braces go first: a wider one is the cheapest cure for a weak joint
        if turn:
            shared, price = share_sections(model, terms)
            changed |= shared
        if joints == WELD_OR_PLATE:
            model.plate_failures()
        if turn >= _LEAST_ROUNDS and not changed and model.price() == score.cost:
            break
    return score
