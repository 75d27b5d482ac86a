"""The moves that change a plate, a restraint, a kink or a panel point: where each applies, and how it is made."""

import math

from ...compiler.jit import kernel
from ..elastic.records import OPTIONAL
from ..polish.agenda import ALIGN_AFTER, ALIGN_BEFORE, RELEASE, RESTRAIN, STRAIGHTEN, WELD, Agenda, move_at, propose
from ..polish.model import Score
from ..space import NONE
from ..truss import JOINTS
from ..vectors import dot, norm, plus, row
from .holding import owner
from .joint_choices import mirror_flag
from .records import FREE, Work
from .shifting import shift, straighten
from .sides import can_be_welded, is_plated

_LIKELY = 0.3  # the share of a part's price that a move to do without it promises
_ALIGNING = -0.003  # of the cost: what a slide under a load promises, so that it is tried last
_NEARLY_WELDABLE = 1.5  # the use of the limits on angles that moving the joints may still cure
_FARTHEST_SLIDE = 0.45  # of a variable's scale


@kernel
def _is_first_image(w: Work, place: int) -> bool:
    for twins in w.skeleton.twins:  # noqa: SIM110
        if twins[place] < place:
            return False
    return True


@kernel
def _list_savings(w: Work, agenda: Agenda) -> None:
    prices, trial, variables = w.job.prices, w.trial, len(w.variables.kinks)
    for j in range(w.mesh.size[JOINTS]):
        place = owner(w, j)
        if not _is_first_image(w, place):
            continue
        if w.mesh.joints[j].restraint == OPTIONAL and trial.taken[place]:
            propose(agenda, move_at(RELEASE, place), _LIKELY * prices.restraint)
        if j >= len(trial.points):
            continue
        if is_plated(w, j) and (can_be_welded(w, j) or (variables > 2 and w.welds.angle_use[j] < _NEARLY_WELDABLE)):
            propose(agenda, move_at(WELD, j), _LIKELY * prices.plate)
        inner = NONE not in (w.skeleton.neighbours[j, 0], w.skeleton.neighbours[j, 1])
        if trial.corner[j] and inner and w.skeleton.freedom[j] == FREE and variables and prices.piece:
            propose(agenda, move_at(STRAIGHTEN, j), _LIKELY * prices.piece)


@kernel
def list_details(w: Work, agenda: Agenda, score: Score, long_shots: bool) -> None:
    """The long shots are a restraint against buckling or leaning, and each panel point slid under a load."""
    _list_savings(w, agenda)
    if not long_shots:
        return
    for place in (score.restraint, w.tally[0].leaning):
        if place != NONE:
            propose(agenda, move_at(RESTRAIN, place), 0.0)
    if not w.job.rules.given:
        for v in range(len(w.variables.kinks)):
            for kind in (ALIGN_BEFORE, ALIGN_AFTER):
                propose(agenda, move_at(kind, v), _ALIGNING * score.cost)


@kernel
def _align(w: Work, v: int, sense: float) -> bool:
    """Slide a joint under the next load that way, or off the one that it is under."""
    rules, first = w.job.rules, w.variables.starts[v]
    j, way, nearest = w.variables.joints[first], row(w.variables.ways, first), math.inf
    for station in range(len(w.job.holds.stations.joints)):
        offset = plus(row(w.job.holds.stations.corners[station], 0), -1.0, row(w.trial.points, j))
        distance = sense * dot(offset, way) / dot(way, way)
        if norm(plus(offset, -sense * distance, way)) <= rules.near and distance >= -rules.near:
            clear = math.ceil(1.5 * rules.shortest / rules.grid) * rules.grid
            nearest = min(nearest, distance if distance > rules.near else clear)
    if nearest > _FARTHEST_SLIDE * w.variables.scales[v]:
        return False
    shift(w, v, sense * nearest)
    return straighten(w)


@kernel
def make_detail(w: Work, kind: int, place: int) -> bool:
    if kind == WELD:
        mirror_flag(w, w.trial.plated, place, 0)
    elif kind in (RELEASE, RESTRAIN):
        mirror_flag(w, w.trial.taken, place, kind == RESTRAIN)
    elif kind == STRAIGHTEN:
        mirror_flag(w, w.trial.corner, place, 0)
        return straighten(w)
    else:
        return _align(w, place, 1.0 if kind == ALIGN_AFTER else -1.0)
    return True
