"""Enlarging what an analysis has failed."""

import math

from ...compiler.jit import kernel
from ...model.arrays import Ints
from .choosing import Terms, choose_section, clear_floors, forbid_shrinking, share_sections, terms_for
from .groups import ends_family, regroup, select_family
from .ledger import Polish, judge
from .model import BY_STATE, NO_TRUSS, WELD_OR_PLATE, ListedModel, Score, must_stop_now
from .stiffening import needs_stiffness_first, stiffen
from .stock import count_sections, is_chord

REPAIRS = 5  # rounds
_FREE_ROUNDS = 2  # after these, what has failed may only grow
_CLOSE_ROUNDS = 3  # in which stiffness is bought with hardly any to spare


@kernel
def _any_failed(model: ListedModel, selection: Ints) -> bool:
    for m in selection:  # noqa: SIM110
        if model.has_failed(m):
            return True
    return False


@kernel
def _resize_failures(model: ListedModel, terms: Terms, only_larger: bool) -> None:
    """Braces go first: a wider one is the cheapest cure for a weak joint."""
    sizing = model.sizing
    for in_chord in (False, True):
        for m in range(len(sizing.section)):
            if not ends_family(sizing, m) or is_chord(sizing, m) != in_chord:
                continue
            family = select_family(sizing, m)
            if not _any_failed(model, family):
                continue
            if only_larger:
                for other in family:
                    forbid_shrinking(sizing, other)
            choose_section(model, family, terms)
    if count_sections(sizing) > sizing.stock.most_sections:
        share_sections(model, terms)
    model.plate_failures()


@kernel
def repair(p: Polish, score: Score, most: float, rounds: int) -> Score:
    """Until the trial, which has that `score`, passes or costs the `most`."""
    model = p.model
    clear_floors(model.sizing)
    for turn in range(rounds):
        if not 0.0 < score.excess < math.inf or must_stop_now(model):
            break
        regroup(model.sizing)
        terms = terms_for(model, score.cost, WELD_OR_PLATE)
        if score.global_use > 1.0:
            stiffen(model, score, terms.cost, turn < _CLOSE_ROUNDS)
        if not needs_stiffness_first(score, turn):
            _resize_failures(model, terms, turn >= _FREE_ROUNDS)
        if model.price() >= most:
            return NO_TRUSS
        score = judge(p, BY_STATE)
    return score
