"""Making a move from the table, and moving the joints."""

import math

from ...compiler.jit import kernel
from .agenda import GROUPS, REBALANCE, RESTRAIN, Move
from .choosing import clear_floors, sweep, terms_for
from .groups import lock, regroup, select, unlock
from .ledger import Polish, is_spent, judge, keep_if_better, spend
from .model import BY_STATE, WELD_OR_PLATE, Score
from .sqp import FROM_INSIDE, begin, linearise, plan_step, take_step
from .stiffening import stiffen
from .stock import assign

_LEAST_GAIN = 2e-4  # of the cost, that a step must promise


@kernel
def refit(p: Polish, chords: bool) -> None:
    """Choose the braces afresh, and perhaps the chords, for the frozen forces."""
    model = p.model
    clear_floors(model.sizing)
    regroup(model.sizing)
    sweep(model, terms_for(model, p.ledger[0].cost, WELD_OR_PLATE), chords)
    model.plate_failures()
    spend(p, 1.0)


@kernel
def make_move(p: Polish, move: Move, score: Score) -> bool:
    """To the design in hand, whose last `score` that is. False if it does not apply."""
    model, sizing = p.model, p.model.sizing
    if move.kind == REBALANCE:
        refit(p, True)
        stiffen(model, score, terms_for(model, score.cost, WELD_OR_PLATE).cost, True)
        return True
    if move.kind not in GROUPS:
        made = model.make_detail(move.kind, move.place)
        if move.kind == RESTRAIN:
            refit(p, True)
        return made
    selection = select(sizing, move.kind, move.place)
    if not len(selection) or sizing.section[move.place] == move.takes:
        return False
    assign(sizing, selection, move.takes)
    if move.refits:
        lock(sizing, move)
        refit(p, False)
        unlock(sizing)
    return True


@kernel
def move_joints(p: Polish, steps: int) -> Score:
    """Take up to so many steps from the design in hand. It is left linearised, and is the last to be judged."""
    model, sqp, score = p.model, p.sqp, judge(p, BY_STATE)
    begin(model, sqp, FROM_INSIDE)
    if not (sqp.state[0].width and score.excess < math.inf) or is_spent(p):
        return score
    for turn in range(steps + 1):
        count = linearise(model, sqp, FROM_INSIDE, score.cost)
        if turn == steps or is_spent(p):
            break
        promise = plan_step(model, sqp, FROM_INSIDE, count)
        if promise < (0.0 if score.excess else _LEAST_GAIN):
            break
        score = take_step(model, sqp, FROM_INSIDE, score, promise)
        if not keep_if_better(p, score):
            break
        if is_spent(p):
            return score
    return judge(p, BY_STATE)
