"""Enlarging what an analysis has failed."""

import math

from ...compiler.jit import kernel
from ...model.arrays import Ints
from .choosing import Terms, choose_section, clear_floors, forbid_shrinking, share_sections, terms_for
from .groups import ends_family, regroup, select_family
from .ledger import Polish, judge
from .model import BY_STATE, NO_TRUSS, WELD_OR_PLATE, Model, Score
from .stiffening import FAR_TOO_FLEXIBLE, stiffen
from .stock import count_sections, is_chord

REPAIRS = 5


@kernel
def _any_failed(model: Model, selection: Ints) -> bool:
    for m in selection:  # noqa: SIM110
        if model.has_failed(m):
            return True
    return False


@kernel
def _resize_failures(model: Model, terms: Terms, only_larger: bool) -> None:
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
        if not 0.0 < score.excess < math.inf or model.stop[0]:
            break
        regroup(model.sizing)
        terms = terms_for(model, score.cost, WELD_OR_PLATE)
        if score.whole > 1.0:
            stiffen(model, score, terms.cost, turn < 3)
        if score.whole <= FAR_TOO_FLEXIBLE or turn % 4 == 3:
            _resize_failures(model, terms, turn > 1)
        if model.price() >= most:
            return NO_TRUSS
        score = judge(p, BY_STATE)
    return score
