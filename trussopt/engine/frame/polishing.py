"""The polish of a skeleton: the sections that it starts from, and the round coordinates that it ends with."""

import math

from ...compiler.jit import entry, kernel
from ..polish.choosing import clear_floors, sweep, terms_for
from ..polish.ledger import Polish, keep, polish_of
from ..polish.model import AFRESH, ALIKE_WITH_PLATES, AS_SIZED, BY_STATE, IGNORE_JOINTS, KEPT, THOROUGH, WATCHED
from ..polish.rounds import make_feasible, polish_sections
from ..polish.sizing import size
from ..polish.sqp import assess, empty_sqp
from ..polish.tuning import PolishTuning
from ..randomness import generator
from ..references import reference_to
from ..space import NONE
from ..vectors import between, dot, norm, row
from .alike import size_alike
from .judging import analyse, build, judge_member
from .member_actions import gather_actions
from .model import ChordModel
from .pricing import cost_of
from .records import FIRST_ORDER
from .screening import screen, wake_all
from .shifting import corner_from, is_active, place_of, shift, straighten

_STRICTER = 1.001  # a margin past this is a second try, after `check` has disagreed
_TIDY = 1.0005  # the rise in cost that round coordinates are worth
_NEARLY_LEVEL, _LEVEL = 0.01, 1.004  # a slope that is better taken out, and the rise in cost that this is worth


def polish_for(model: ChordModel, tuning: PolishTuning) -> Polish:
    sqp = empty_sqp(max(len(model.variables.kinks), 1), len(model.values), 0, 0.0)
    return reference_to(polish_of(model, sqp, tuning, generator(0)))


@kernel
def _try_shift(p: Polish, w: ChordModel, v: int, distance: float, dearest: float) -> bool:
    """Keep it if it passes, and raises the cost by a factor under the `dearest`."""
    shift(w, v, distance)
    if straighten(w):
        score = assess(w, p.sqp, 0.0, THOROUGH)
        if not score.excess and score.cost < dearest * p.ledger[0].cost:
            keep(p, score)
            return True
    w.restore(KEPT)
    return False


@kernel
def _level(p: Polish, w: ChordModel) -> None:
    """A chord that barely slopes would give each of its braces a length of its own."""
    for v, j in enumerate(w.variables.kinks):
        if j == NONE or not is_active(w, v):
            continue
        across = row(w.variables.ways, w.variables.starts[v])
        for way in range(2):
            if w.skeleton.neighbours[j, way] == NONE:
                continue
            offset = between(w.trial.points, j, corner_from(w, j, way))
            rise = dot(offset, across)
            if w.job.rules.near < abs(rise) < _NEARLY_LEVEL * norm(offset) and _try_shift(p, w, v, rise, _LEVEL):
                break


@kernel
def _tidy(p: Polish, w: ChordModel) -> None:
    """Put each variable on the grid, if that passes."""
    grid, bounds = w.job.rules.grid, w.variables.bounds
    for v in range(len(bounds)):
        place = place_of(w, v) / grid
        if not is_active(w, v) or abs(place - round(place)) < 1e-6:
            continue
        for target in (round(place), math.floor(place) + math.ceil(place) - round(place)):
            if bounds[v, 0] <= target * grid <= bounds[v, 1] and _try_shift(p, w, v, (target - place) * grid, _TIDY):
                break


@kernel
def _size_members_alone(w: ChordModel) -> float:
    """To first order. Returns the cost, and starts the stress state with the combinations that govern a member."""
    governs, terms = w.trial.governs, terms_for(w, cost_of(w), IGNORE_JOINTS)
    clear_floors(w.sizing)
    for c in range(len(governs)):
        governs[c, FIRST_ORDER] = 1
    if not analyse(w, math.inf, BY_STATE):
        return math.inf
    gather_actions(w)
    sweep(w, terms, True)
    for c in range(len(governs)):
        governs[c, FIRST_ORDER] = 0
    for m, s in enumerate(w.trial.section):
        governs[w.response.rows[judge_member(w, m, s)[1], 0], FIRST_ORDER] = 1
    return cost_of(w)


@kernel
def _start(p: Polish, w: ChordModel, start: int, cutoff: float) -> bool:
    if not (straighten(w) and build(w)):
        return False
    if w.job.rules.margin < _STRICTER:
        screen(w)
    if start == AFRESH:
        return _size_members_alone(w) < cutoff and size(w, cutoff).excess < math.inf
    return start == AS_SIZED or size_alike(p, w, cutoff, start == ALIKE_WITH_PLATES)


@entry
def polish(p: Polish, start: int, cutoff: float, budget: float, refits: bool, last: bool) -> tuple[float, float]:
    """The cost and excess of the best design, which is left in the trial with its mesh.

    A `start` that sizes it gives up past the cost `cutoff`. The `budget` is in analyses. It tries `refits` of the
    braces to other chords, and the `last` polish spends what is left on kicks.
    """
    w: ChordModel = p.model  # type: ignore[assignment]
    ledger = p.ledger[0]
    if not _start(p, w, start, cutoff):
        return math.inf, math.inf
    w.tally[0].floor = WATCHED
    polish_sections(p, budget, refits, last)
    if last and not ledger.excess:
        _tidy(p, w)
        _level(p, w)
    if last and wake_all(w):
        make_feasible(p)
    w.restore(KEPT)
    return cost_of(w) if build(w) and ledger.excess < math.inf else math.inf, ledger.excess
