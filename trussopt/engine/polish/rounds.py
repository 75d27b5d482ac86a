"""The polish of a truss in listed sections: its sections and its joints' places in turn, until neither gains."""

import math

from ...compiler.jit import kernel
from ..space import NONE
from .agenda import forget_failures
from .kicks import kick
from .ledger import Polish, allow, is_spent, judge, keep, keep_if_better
from .model import BEST, THOROUGH, Score, must_stop_now
from .moves import move_joints
from .repair import repair
from .trying import rebalance, try_moves

_MOST_MENDINGS = 4
_FIRST_REPAIRS = 14
_STEPS, _MENDING_STEPS = 2, 3  # of the joints, in a round
_MENDING_ANALYSES = 4.0  # for each variable
_STALLED = 0.7  # a round of mending that leaves this share of the excess is the last
_NEW_SHAPE = 0.997  # times the cost: from a step that ends cheaper, the moves that failed are worth another try


@kernel
def _mend_by_shape(p: Polish) -> None:
    """Even on a spent budget. The loan ends here, or else rounds that all need mending would never end."""
    budget = p.ledger[0].budget
    allow(p, _MENDING_ANALYSES * p.model.count_variables())
    move_joints(p, _MENDING_STEPS)
    p.ledger[0].budget = budget


@kernel
def make_feasible(p: Polish) -> None:
    """Take the trial in hand, and mend whatever a thorough judgement finds: by sections first, and then by shape."""
    before = math.inf
    for turn in range(_MOST_MENDINGS + 1):
        score = judge(p, THOROUGH)
        keep(p, score)
        if turn == _MOST_MENDINGS or must_stop_now(p.model):
            return
        if not 0.0 < score.excess < math.inf or _STALLED * before < score.excess <= before:
            return
        before = score.excess
        keep_if_better(p, repair(p, score, math.inf, _FIRST_REPAIRS))
        if p.ledger[0].excess:
            _mend_by_shape(p)


@kernel
def _return_to_best(p: Polish, cost: float) -> None:
    p.model.restore(BEST)
    keep(p, Score(cost, 0.0, 0.0, NONE))


@kernel
def _improve(p: Polish, refits: bool, guarded: bool) -> None:
    """From the design in hand, if it passes. It tries `refits` of the braces to other chords, once nothing else gains.

    A round may break a limit that is not in the stress state yet, and cost more to mend than it saved. A `guarded`
    polish then takes the round back, and tries again now that it knows of that limit.
    """
    ledger, refitting = p.ledger[0], False
    while not (is_spent(p) or ledger.excess):
        cost = ledger.cost
        if guarded:
            p.model.save(BEST)
        score = move_joints(p, _STEPS)
        if ledger.cost < _NEW_SHAPE * cost:
            forget_failures(p.agenda)
        if not score.excess:
            try_moves(p, rebalance(p, score), refitting)
        make_feasible(p)
        if guarded and (ledger.excess or ledger.cost > (1.0 + p.tuning.setback) * cost):
            _return_to_best(p, cost)
        elif ledger.cost > (1.0 - p.tuning.progress) * cost:
            if refitting or not refits:
                break
            refitting = True


@kernel
def _explore(p: Polish) -> None:
    """Kick the design out of its hollow and improve it again, for as long as the budget lasts. The best stays."""
    ledger = p.ledger[0]
    while not (is_spent(p) or ledger.excess):
        least = ledger.cost
        p.model.save(BEST)
        if kick(p) and ledger.cost < (1.0 + p.tuning.hopeful_kick) * least:
            make_feasible(p)
            _improve(p, False, False)
        if ledger.excess or ledger.cost >= least:
            _return_to_best(p, least)


@kernel
def polish_sections(p: Polish, budget: float, refits: bool, kicks: bool) -> None:
    """From the trial, with a `budget` of analyses. The best design is left in hand."""
    allow(p, budget)
    make_feasible(p)
    _improve(p, refits, True)
    if kicks:
        _explore(p)
