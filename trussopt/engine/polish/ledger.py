"""What the polish works on, and how it weighs a trial against the design in hand."""

from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Ints
from ..elastic.records import Records, record
from .agenda import Agenda, empty_agenda
from .model import ANY_EXCESS, KEPT, Model, Score
from .sqp import FROM_INSIDE, Sqp, assess
from .tuning import PolishTuning

_LEDGER = record("cost excess budget")  # of the design in hand, and the analyses that the polish may make


class Polish(NamedTuple):
    """The design in hand is saved in KEPT. The model's trial differs from it only while a move is being tried."""

    model: Model
    sqp: Sqp
    tuning: PolishTuning
    ledger: Records
    agenda: Agenda
    random: Ints  # draws the kicks


def polish_of(model: Model, sqp: Sqp, tuning: PolishTuning, random: Ints) -> Polish:
    return Polish(model, sqp, tuning, np.zeros(1, _LEDGER), empty_agenda(), random)


@kernel
def judge(p: Polish, depth: int) -> Score:
    return assess(p.model, p.sqp, ANY_EXCESS, depth)


@kernel
def spend(p: Polish, analyses: float) -> None:
    p.sqp.state[0].analyses += analyses


@kernel
def allow(p: Polish, analyses: float) -> None:
    """Leave at least so many in the budget."""
    p.ledger[0].budget = max(p.ledger[0].budget, p.sqp.state[0].analyses + analyses)


@kernel
def is_spent(p: Polish) -> bool:
    return bool(p.sqp.state[0].analyses >= p.ledger[0].budget or p.model.stop[0])


@kernel
def keep(p: Polish, score: Score) -> None:
    p.model.save(KEPT)
    p.ledger[0].cost, p.ledger[0].excess = score.cost, score.excess


@kernel
def _is_better(score: Score, cost: float, excess: float) -> bool:
    """A trial that passes beats any that does not."""
    if bool(score.excess) != bool(excess):
        return not score.excess
    penalty = FROM_INSIDE.least_penalty
    return score.cost * (1.0 + penalty * score.excess) < cost * (1.0 + penalty * excess) * (1.0 - 1e-7)


@kernel
def keep_if_better(p: Polish, score: Score) -> bool:
    """Or else go back to the design in hand."""
    better = _is_better(score, p.ledger[0].cost, p.ledger[0].excess)
    if better:
        keep(p, score)
    else:
        p.model.restore(KEPT)
    return better
