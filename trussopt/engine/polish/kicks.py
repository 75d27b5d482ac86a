"""Forced changes of section, which can take a design out of a local optimum."""

import math

from ...compiler.jit import kernel
from ..randomness import below, normal, uniform
from .agenda import ALL_ALIKE, BACKWARD, LIKE_BRACES, LIKE_CHORDS, ONWARD, RUN, Move
from .choosing import worst_use
from .groups import lock, select, unlock
from .ledger import Polish, judge, keep, keep_if_better
from .model import BY_STATE, KEPT, NO_TRUSS
from .moves import make_move, move_joints
from .repair import REPAIRS, repair
from .sqp import assess
from .stock import is_chord, is_variety_limited

_CHORD_GROUPS = RUN, RUN, ONWARD, BACKWARD, LIKE_CHORDS, ALL_ALIKE
_BRACE_GROUPS = RUN, RUN, RUN, LIKE_BRACES, LIKE_BRACES, ALL_ALIKE
_DRAWS = 12
_BORROWED, _REFITTED = 0.25, 0.7  # the chances of another member's section, and that the braces are refitted
_MOST_EXCESS = 2.0  # that is worth mending
_LEAST_SPREAD, _SPREAD = 2.0, 0.04  # of a draw, in places on the list: always, and for each section on it
_STEPS = 2  # of the joints, to make room


@kernel
def _draw_move(p: Polish) -> Move:
    """A group, and a section near its own in price that it nearly passes in. Chords are drawn more often."""
    sizing, random = p.model.sizing, p.random
    members, choices = len(sizing.section), sizing.stock.choices
    m = below(random, members)
    m = m if is_chord(sizing, m) else below(random, members)
    group = (_CHORD_GROUPS if is_chord(sizing, m) else _BRACE_GROUPS)[below(random, len(_CHORD_GROUPS))]
    was, most = sizing.section[m], 1.0 + p.tuning.kick
    for _ in range(_DRAWS):
        s = min(was, choices) + round(normal(random) * (_LEAST_SPREAD + _SPREAD * choices))
        if uniform(random) < _BORROWED:
            s = sizing.section[below(random, members)]
        if 0 <= s < choices and s != was and worst_use(p.model, select(sizing, group, m), s, most) <= most:
            refits = (is_chord(sizing, m) or is_variety_limited(sizing)) and uniform(random) < _REFITTED
            return Move(group, m, was, s, refits)
    return Move(group, m, was, was, False)


@kernel
def kick(p: Polish) -> bool:
    """Force a change of section on the design in hand, whatever it costs. False if that could not be done.

    The joints then have several steps, and not just one linearisation, in which to make room for it.
    """
    model, score = p.model, NO_TRUSS
    start, move = judge(p, BY_STATE), _draw_move(p)
    if make_move(p, move, start) and model.price() < (1.0 + p.tuning.dearest_kick) * p.ledger[0].cost:
        score = assess(model, p.sqp, _MOST_EXCESS, BY_STATE)
    if score.excess == math.inf:
        model.restore(KEPT)
        return False
    keep(p, score)
    if score.excess:
        lock(model.sizing, move)
        keep_if_better(p, repair(p, move_joints(p, _STEPS), math.inf, REPAIRS))
        unlock(model.sizing)
    return True
