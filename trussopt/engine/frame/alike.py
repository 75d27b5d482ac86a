"""The cheapest sizes with one section for all the chords and one for all the braces, found by trying every pair.

To weld a plated joint, its chord and its braces must often all change, which no one move of the polish does.
"""

import math

from ...compiler.jit import kernel
from ..polish.ledger import Polish, judge, keep
from ..polish.model import BY_STATE, KEPT, THOROUGH
from ..polish.stock import is_chord, is_fixed, is_offered
from .joint_choices import plate_failures
from .judging import member_use
from .model import ChordModel
from .records import Work
from .welds import joint_use

_HOPELESS = 1.15  # a use under the last analysis's forces, past which a pair is not analysed


@kernel
def _give_all(w: Work, in_chord: bool, s: int) -> bool:
    """False if the section does not suit the role, or is clearly too weak."""
    for m in range(len(w.skeleton.ends)):
        if is_chord(w.sizing, m) == in_chord and not is_fixed(w.sizing, m):
            if not is_offered(w.sizing, m, s) or member_use(w, m, s) > _HOPELESS:
                return False
            w.trial.section[m] = s
    return True


@kernel
def _may_weld(w: Work) -> bool:
    for j in range(len(w.trial.plated)):
        w.trial.plated[j] = 0
        if joint_use(w, j) > _HOPELESS:
            return False
    return True


@kernel
def size_alike(p: Polish, w: ChordModel, most: float, plates: bool) -> bool:
    """Into the trial, with `plates` where they help or only where they must be. False if all cost the `most`."""
    found = False
    if judge(p, THOROUGH).excess == math.inf:
        return False
    for chord in range(w.job.stock.choices):
        if w.stop[0] or not _give_all(w, True, chord):
            continue
        for brace in range(w.job.stock.choices):
            if not _give_all(w, False, brace):
                continue
            if plates:
                plate_failures(w)
            elif not _may_weld(w):
                continue
            cost = w.price()
            if cost >= most and not plates:  # the table is in order of cost
                break
            if not cost < most or judge(p, BY_STATE).excess:
                continue
            score = judge(p, THOROUGH)
            if not score.excess:
                most, found = cost, True
                keep(p, score)
    if found:
        w.restore(KEPT)
    return found
