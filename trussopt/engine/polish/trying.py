"""One sweep of moves, each paid for by moving the joints or by enlarging something else.

It lists them with the forces frozen, and then tries them in full, the most promising first.
"""

import math

from ...compiler.jit import kernel
from ...physics.inputs import COLUMN
from ..space import NONE
from .agenda import (
    ALIGN_AFTER,
    ALIGN_BEFORE,
    ALL_ALIKE,
    BACKWARD,
    LIKE_BRACES,
    LIKE_CHORDS,
    ONWARD,
    REBALANCE,
    RUN,
    Move,
    listed_move,
    move_at,
    note_failure,
    propose,
    was_in_vain,
)
from .choosing import member_cost, worst_use
from .groups import lock, select, unlock
from .ledger import Polish, is_spent, judge, keep_if_better, spend
from .model import BY_STATE, KEPT, NO_TRUSS, Score
from .moves import make_move, refit
from .repair import REPAIRS, repair
from .sqp import FROM_INSIDE, assess, correct
from .stiffening import expected_use
from .stock import AFTER, BEFORE, Sizing, assign, is_chord, is_offered, is_variety_limited, use_of_variety

_PRICES = 0.6, 1.3  # of the sections that a chord may be refitted in, over its own
_DEAREST = 2.0  # likewise, the most for any move
_BINDING = 0.9  # the use from which a limit on the whole truss may have shaped the sizes
_LISTING = 6.0  # analyses: the work of listing a sweep's moves
_MOST_EXCESS = 1.5  # that is worth mending
_FEW_VARIABLES = 2  # with no more, moving the joints can do little


@kernel
def _list(p: Polish, score: Score, move: Move, cost: float, use: float) -> None:
    """One that has been made, and leaves the trial with that `cost`, and its members with that frozen `use`."""
    tuning, too_flexible = p.tuning, max(expected_use(p.model, score) - 1.0, 0.0)
    gain = 1.0 - cost / score.cost - tuning.overload_price * max(use - 1.0, 0.0) - tuning.excess_price * too_flexible
    if gain >= -tuning.risk and use_of_variety(p.model.sizing) <= 1.0:
        propose(p.agenda, move, gain * score.cost)


@kernel
def _may_splice(sizing: Sizing, was: int, s: int) -> bool:
    widths = sizing.stock.sections[:, COLUMN.width]
    return bool(not sizing.stock.keeps_width or widths[s] == widths[was] or sizing.users[s] > 0)


@kernel
def _may_refit(sizing: Sizing, group: int, m: int) -> bool:
    """Whether that group's section bears on the braces' best ones: through the joints, or the number of sections."""
    if is_chord(sizing, m):
        return group in (RUN, LIKE_CHORDS)
    return group == LIKE_BRACES and not sizing.stock.keeps_width and is_variety_limited(sizing)


@kernel
def _list_sections(p: Polish, score: Score, group: int, m: int, refits: bool) -> None:
    """Each section that is cheaper for a group, or is in use; and dearer ones for a chord with refitted braces."""
    model, sizing, was = p.model, p.model.sizing, p.model.sizing.section[m]
    most = 1.0 + (p.tuning.overload if p.sqp.state[0].width > _FEW_VARIABLES else p.tuning.redistribution)
    own = member_cost(model, m, was)
    refits = refits and _may_refit(sizing, group, m)
    for s in range(len(sizing.users)):
        if s == was or not is_offered(sizing, m, s):
            continue
        ratio = member_cost(model, m, s) / own if own else 1.0
        plain = ratio < 1.0 or (sizing.users[s] > 0 and sizing.stock.rewards_likeness)
        plain = plain and not was_in_vain(p.agenda, Move(group, m, was, s, False))
        if group in (ONWARD, BACKWARD):
            plain &= _may_splice(sizing, was, s)
        refitted = refits and _PRICES[0] < ratio < _PRICES[1]
        refitted = refitted and not was_in_vain(p.agenda, Move(group, m, was, s, True))
        if not (plain or refitted) or ratio > _DEAREST or model.member_use(m, s) > most:
            continue
        selection = select(sizing, group, m)
        use = worst_use(model, selection, s, most)
        if use > most or not len(selection):
            continue
        assign(sizing, selection, s)
        cost = model.price() if plain and model.joints_pass(selection, most) else math.inf
        if cost < score.cost:
            _list(p, score, Move(group, m, was, s, False), cost, use)
        if refitted:
            lock(sizing, Move(group, m, was, s, False))
            refit(p, False)
            unlock(sizing)
            _list(p, score, Move(group, m, was, s, True), model.price(), use)
        model.restore(KEPT)
        model.price()


@kernel
def _size_if_first(sizing: Sizing, group: int, m: int) -> int:
    """That of the group, if `m` is its first member; or else 0."""
    selection = select(sizing, group, m)
    for other in selection:
        if other < m:
            return 0
    return len(selection)


@kernel
def _is_first_twin(sizing: Sizing, m: int) -> bool:
    other = sizing.grouping.orbit[m]
    while other > m:
        other = sizing.grouping.orbit[other]
    return other == m


@kernel
def _list_groups(p: Polish, score: Score, refits: bool) -> None:
    sizing = p.model.sizing
    for m in range(len(sizing.section)):
        smaller = 0
        for group in (RUN, LIKE_CHORDS if is_chord(sizing, m) else LIKE_BRACES, ALL_ALIKE):
            count = _size_if_first(sizing, group, m)
            if count > smaller:
                _list_sections(p, score, group, m, refits)
            smaller = count
        for way, group in ((BEFORE, ONWARD), (AFTER, BACKWARD)):  # a splice, between this member and the next
            other = sizing.grouping.following[m, way]
            if other == NONE or sizing.section[other] != sizing.section[m] or not _is_first_twin(sizing, m):
                continue
            if len(select(sizing, group, m)) < len(select(sizing, RUN, m)):
                _list_sections(p, score, group, m, False)


@kernel
def _attempt(p: Polish, move: Move, start: Score) -> Score:
    model, most = p.model, p.ledger[0].cost
    loss = p.tuning.risk if move.kind in (ALIGN_BEFORE, ALIGN_AFTER) else 0.0
    if not (model.price() < math.inf and make_move(p, move, start) and model.price() < most * (1.0 + loss)):
        return NO_TRUSS
    score = correct(model, p.sqp, FROM_INSIDE, assess(model, p.sqp, _MOST_EXCESS, BY_STATE), most)
    if 0.0 < score.excess < math.inf:
        lock(model.sizing, move)
        score = repair(p, score, most, REPAIRS)
        unlock(model.sizing)
    return score


@kernel
def rebalance(p: Polish, score: Score) -> Score:
    """For as long as that gains. It starts and ends as `try_moves` must start."""
    while score.global_use > _BINDING and not is_spent(p):
        tried = _attempt(p, move_at(REBALANCE, 0), score)
        if not keep_if_better(p, tried):
            return judge(p, BY_STATE)
        score = tried
    return score


@kernel
def try_moves(p: Polish, score: Score, refits: bool) -> None:
    """From the design in hand, which must pass, and have been the last to be judged."""
    spend(p, _LISTING)
    p.agenda.length[0] = 0
    _list_groups(p, score, refits)
    p.model.list_details(p.agenda, score, refits)
    for k in range(p.agenda.length[0]):
        if is_spent(p):
            break
        move = listed_move(p.agenda, k)
        if not keep_if_better(p, _attempt(p, move, score)):
            note_failure(p.agenda, move)
