"""A trial's cost, and how far it is from passing.

A search judges only the analyses in `trial.governs`, its stress state. A thorough judgement makes them all, and
adds to the state any that fails. A probe, which is only for a finite difference, keeps the last judgement's moments
out of the plane, and passes over any eigenproblem that was too far from its limit to be solved.
"""

import math

from ...compiler.jit import call, kernel
from ...model.fabrication import SAG_FREE_LENGTH
from ...physics.inputs import COLUMN
from ...physics.member_inputs import Member
from ..elastic.records import BUCKLING_MODE, SIDEWAYS_MODE, VIBRATION_MODE
from ..elastic.second_order import deflect
from ..elastic.statics import carry
from ..polish.choosing import ROUNDING
from ..polish.model import OTHER_EXCESSES, PROBE, THOROUGH
from ..polish.stock import is_chord, use_of_variety
from ..skyline import clear
from ..space import NONE
from ..truss import JOINTS
from ..vectors import between, dot
from .cutting import build_mesh, members_clash
from .holding import hold_sideways, unheld_share
from .leaning import bend_sideways
from .member_actions import gather_actions, prepare, record_row
from .records import (
    BUCKLING,
    BUILT,
    CRUSHING,
    DEFLECTION,
    DENSITY,
    FACTOR_IN,
    FACTOR_OUT,
    FIRST_ORDER,
    GOVERNING_ROW,
    ROWS,
    SECOND_ORDER,
    SIDEWAYS,
    STIFFNESS,
    TENSION,
    Work,
)
from .responses import buckling_use, deflection_use, frequency_use, is_limited, sideways_use
from .sides import detail_joints
from .welds import judge_joint

_UNSEEN_SECOND_ORDER = 1.001  # on first-order forces, where the second order is not yet known to matter
_NO_EQUILIBRIUM = 2.0  # the use that stands for a truss that finds none as it deflects
_SETTLED = 1e-5  # of the largest force: what may be left unbalanced on the deflected truss
# The rows of `uses`: each kind of mode, and two more; then from MEMBER_ROWS each member, and then each panel point.
_DEFLECTION_ROW, _OTHER_ROW, MEMBER_ROWS = range(VIBRATION_MODE + 1, VIBRATION_MODE + 4)


@kernel
def build(w: Work) -> bool:
    """All that depends on the trial's points alone."""
    if not w.cuts.counts[BUILT] and build_mesh(w):
        detail_joints(w)
        w.cuts.counts[BUILT] = 1
    return bool(w.cuts.counts[BUILT])


@kernel
def _span_use(w: Work, m: int, s: int) -> tuple[float, int]:
    rules, job, span = w.skeleton.rules[m], w.job, w.mesh.span[w.cuts.first[m]]
    length, compressed = w.mesh.span_lengths[span], float(w.response.compressed[span])
    strengths = rules[TENSION], rules[CRUSHING], rules[STIFFNESS]
    free, own_weight, brace = SAG_FREE_LENGTH * job.prices.metre, 0.0, not is_chord(w.sizing, m)
    if brace:
        line = between(w.trial.points, w.skeleton.ends[m, 0], w.skeleton.ends[m, 1])
        level = math.sqrt(1.0 - line[job.rules.dim - 1] ** 2 / dot(line, line))
        own_weight = job.rules.sag_gravity * rules[DENSITY] * level
    factors = rules[FACTOR_IN], rules[FACTOR_OUT] * unheld_share(w, m)
    member = Member(length, *factors, *strengths, job.rules.phi, compressed, own_weight, free, 1.0 * brace)
    rows, actions = (float(w.cuts.counts[ROWS]),), w.response.actions[span, 0]  # the other rows follow it
    use = call(job.formulas.member, (member, job.sections[s], job.limits, rows, actions, w.found))
    return use, int(w.found[GOVERNING_ROW])


@kernel
def _keep_out_use(w: Work, m: int, s: int) -> float:
    """A tube in a plane truss reaches half its depth; any other section, as far as its farthest point."""
    section = w.job.sections[s]
    reach = section[COLUMN.depth] / 2.0 if section[COLUMN.wall] and w.job.rules.dim == 2 else section[COLUMN.radius]
    return 2.0 * reach / (reach + w.cuts.clearances[m])


@kernel
def judge_member(w: Work, m: int, s: int) -> tuple[float, int]:
    """Its use in section `s` under the last analysis, and the row that governs."""
    use, r = _span_use(w, m, s)
    return max(use, _keep_out_use(w, m, s)), r


@kernel
def member_use(w: Work, m: int, s: int) -> float:
    return judge_member(w, m, s)[0]


@kernel
def _note(w: Work, row: int, use: float) -> float:
    """Into a row of `uses`. Returns the excess so far."""
    tally, w.uses[row] = w.tally[0], max(w.uses[row], use)
    if not use <= 1.0 + ROUNDING:
        excess = use - 1.0 if use > 1.0 else math.inf
        tally.worst, tally.total = max(tally.worst, excess), tally.total + excess
    return float(tally.worst + OTHER_EXCESSES * (tally.total - tally.worst))


@kernel
def _watch(w: Work, use: float, combination: int, analysis: int) -> None:
    """Add an analysis to the stress state if it comes near a limit. The dearer kinds must fail one."""
    cheap = analysis == FIRST_ORDER or analysis == DEFLECTION or analysis == SIDEWAYS
    if not use <= (w.tally[0].floor if cheap else 1.0) + ROUNDING:
        w.trial.governs[combination, analysis] = 1
        w.trial.governs[combination, FIRST_ORDER] |= analysis != DEFLECTION


@kernel
def _note_governed(w: Work, row: int, judged: tuple[float, int]) -> float:
    use, r = judged
    if r < w.cuts.counts[ROWS]:
        _watch(w, use, w.response.rows[r, 0], FIRST_ORDER)
        _watch(w, use, w.response.rows[r, 0], w.response.rows[r, 1])
    return _note(w, row, use)


@kernel
def analyse(w: Work, allowed: float, depth: int) -> bool:
    """Fill in the rows, and note the deflections. False if the truss falls, or they exceed what is `allowed`."""
    loads, rules, governs = w.job.loads, w.job.rules, w.trial.governs
    w.tally[0].worst = w.tally[0].total = w.tally[0].global_use = 0.0
    w.tally[0].leaning = NONE
    clear(w.uses, len(w.uses))
    if not prepare(w):
        return False
    for c in range(len(governs)):
        if w.response.dormant[c]:
            continue
        strength = loads.strength[c] and (depth == THOROUGH or governs[c, FIRST_ORDER])
        stiffness = w.job.criteria.moving[c] and (depth == THOROUGH or governs[c, DEFLECTION])
        if (strength or stiffness) and not carry(w.analysis, c, True):
            return False
        if stiffness:
            use = deflection_use(w, c, depth != PROBE)
            _watch(w, use, c, DEFLECTION)
            if _note(w, _DEFLECTION_ROW, use) > allowed:
                return False
        if strength:
            further = rules.second_order and (depth == THOROUGH or governs[c, SECOND_ORDER])
            factor = w.job.criteria.safety * rules.margin
            record_row(w, c, FIRST_ORDER, factor * (_UNSEEN_SECOND_ORDER if rules.second_order and not further else 1))
            if further and deflect(w.analysis, c, rules.sway_growth, _SETTLED, False):
                record_row(w, c, SECOND_ORDER, factor)
            elif further:
                _watch(w, _NO_EQUILIBRIUM, c, SECOND_ORDER)
                _note(w, _OTHER_ROW, _NO_EQUILIBRIUM)
    if depth != PROBE:
        bend_sideways(w)
    return True


@kernel
def _judge_joints(w: Work, allowed: float) -> float:
    excess, first = 0.0, MEMBER_ROWS + len(w.skeleton.ends)
    for j in range(w.mesh.size[JOINTS]):
        excess = _note_governed(w, first + j if j < len(w.trial.points) else _OTHER_ROW, judge_joint(w, j, True))
        if excess > allowed:
            break
    return excess


@kernel
def _judge_members(w: Work, allowed: float) -> float:
    excess = 0.0
    gather_actions(w)
    for m in range(len(w.skeleton.ends)):
        excess = _note_governed(w, MEMBER_ROWS + m, judge_member(w, m, w.trial.section[m]))
        if excess > allowed:
            break
    return excess


@kernel
def _is_wanted(w: Work, kind: int, depth: int) -> bool:
    return bool(is_limited(w, kind) and (depth != PROBE or w.response.near_limit[kind]))


@kernel
def _judge_stability(w: Work, allowed: float, depth: int) -> float:
    governs, size, excess, explain = w.trial.governs, NONE, 0.0, depth != PROBE
    for r in range(w.cuts.counts[ROWS]):
        c = w.response.rows[r, 0]
        if _is_wanted(w, SIDEWAYS_MODE, depth) and (depth == THOROUGH or governs[c, SIDEWAYS]):
            if size == NONE:
                size = hold_sideways(w)
            use = sideways_use(w, size, r, explain)
            if use >= w.uses[SIDEWAYS_MODE]:
                _watch(w, use, c, w.response.rows[r, 1])
            _watch(w, use, c, SIDEWAYS)
            excess = _note(w, SIDEWAYS_MODE, use)
        if _is_wanted(w, BUCKLING_MODE, depth) and (depth == THOROUGH or governs[c, BUCKLING]):
            use = buckling_use(w, r, explain)
            _watch(w, use, c, BUCKLING)
            excess = _note(w, BUCKLING_MODE, use)
        if excess > allowed:
            return excess
    excess = _note(w, VIBRATION_MODE, frequency_use(w, explain) if _is_wanted(w, VIBRATION_MODE, depth) else 0.0)
    if depth != PROBE:
        for kind in (BUCKLING_MODE, SIDEWAYS_MODE, VIBRATION_MODE):
            w.response.near_limit[kind] = w.uses[kind] > 0.0
    return excess


@kernel
def excess_of(w: Work, allowed: float, depth: int) -> float:
    """0 for a trial that passes. It is infinite once it is known to be more than `allowed`."""
    if not analyse(w, allowed, depth):
        return math.inf
    _note(w, _OTHER_ROW, use_of_variety(w.sizing))
    if _judge_joints(w, allowed) > allowed or _judge_members(w, allowed) > allowed:
        return math.inf
    excess = _judge_stability(w, allowed, depth)
    return math.inf if excess > allowed or (depth == THOROUGH and not excess and members_clash(w)) else excess
