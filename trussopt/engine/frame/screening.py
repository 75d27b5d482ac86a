"""Of many combinations, such as a moving load's positions, the few that are nearly the worst for some member.

The rest lie dormant while a truss is polished, and are woken for its last pass.
"""

from ...compiler.jit import kernel
from ..elastic.deflection import worst_movement
from ..elastic.statics import carry
from .member_actions import prepare, record_row
from .records import FIRST_ORDER, ROWS, Work

_MANY = 16  # combinations
_NEARLY = 0.03  # of a member's largest action
_LEVER = 0.02  # of a member's length: a moment over this weighs as much as a force
_TENSION, _COMPRESSION, _MOMENT, _ACTIONS = range(4)


@kernel
def _action(w: Work, first: int, r: int, kind: int) -> float:
    """The largest in a member or, in a free truss, in any of its mirror images too."""
    mesh, response, largest, m = w.mesh, w.response, 0.0, first
    while True:
        for e in range(w.cuts.first[m], w.cuts.first[m + 1]):
            if kind == _MOMENT:
                largest = max(largest, response.moments[r, e] / (_LEVER * mesh.span_lengths[mesh.span[e]]))
            else:
                largest = max(largest, response.forces[r, e] if kind == _TENSION else -response.forces[r, e])
        m = first if w.job.rules.given else w.skeleton.grouping.orbit[m]
        if m == first:
            return largest


@kernel
def _wake_for(w: Work, m: int) -> None:
    response, scale = w.response, 0.0
    for r in range(w.cuts.counts[ROWS]):
        for kind in range(_ACTIONS):
            scale = max(scale, _action(w, m, r, kind))
    for kind in range(_ACTIONS):
        most, awake, worst = 0.0, 0.0, 0
        for r in range(w.cuts.counts[ROWS]):
            action = _action(w, m, r, kind)
            if not response.dormant[response.rows[r, 0]]:
                awake = max(awake, action)
            if action > most:
                most, worst = action, response.rows[r, 0]
        if most > awake + _NEARLY * scale:
            response.dormant[worst] = 0


@kernel
def wake_all(w: Work) -> bool:
    """Whether any was dormant."""
    dormant, woken = w.response.dormant, False
    for c in range(len(dormant)):
        woken, dormant[c] = woken or dormant[c] > 0, 0
    return woken


@kernel
def screen(w: Work) -> None:
    """By a first-order analysis of the trial, which must be built."""
    loads, dormant = w.job.loads, w.response.dormant
    if len(dormant) <= _MANY or not prepare(w):
        return
    farthest, softest = 0.0, 0
    for c in range(len(dormant)):
        carry(w.analysis, c, True)
        dormant[c] = 1
        if loads.strength[c]:
            record_row(w, c, FIRST_ORDER, 1.0)
        if w.job.criteria.moving[c]:
            use, _, _ = worst_movement(w.analysis, c)
            if use > farthest:
                farthest, softest = use, c
    dormant[softest] = 0
    for m in range(len(w.skeleton.ends)):
        _wake_for(w, m)
