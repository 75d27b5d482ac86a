"""The use of the limits on a joint."""

import math
from typing import NamedTuple

from ...compiler.jit import call, kernel, view
from ...model.arrays import Floats, Ints
from ...physics.inputs import BRACE, COLUMN, Detail, Joint
from ..elastic.mesh import meeting_at
from ..elastic.pairs import is_sharp, judge_pair
from ..space import NONE
from ..vectors import dot, row
from .plates import room_use
from .records import GOVERNING_ROW, ROWS, STIFFNESS, TENSION, Work
from .sides import OPPOSITE, is_borne, is_plated

_MISMATCH = 1.5  # the use that stands for tubes that cannot be welded to each other


@kernel
def _section(w: Work, e: int) -> int:
    return int(w.trial.section[w.cuts.member[e]])


@view
def _chord_ends(w: Work, j: int) -> Ints:
    """The one or two at a joint."""
    return w.welds.chord[j, : 1 if w.welds.chord[j, 1] == NONE else 2]


@kernel
def _chord_stresses(w: Work, j: int, chord: int) -> None:
    """Into each row of the braces' actions. A chord that ends has nothing beyond the joint."""
    response, section, ends = w.response, w.job.sections[_section(w, chord)], _chord_ends(w, j)
    strength = w.skeleton.rules[w.cuts.member[chord], TENSION] * section[COLUMN.strength_share]
    for r in range(w.cuts.counts[ROWS]):
        low, high, largest = math.inf if len(ends) == 2 else 0.0, 0.0, 0.0
        for incidence in ends:
            force, moment = response.forces[r, incidence >> 1], response.end_moments[incidence >> 1, r, incidence & 1]
            ratio = max(moment / section[COLUMN.elastic_modulus] - force / section[COLUMN.area], 0.0) / strength
            low, high, largest = min(low, ratio), max(high, ratio), max(largest, abs(force))
        actions = w.welds.actions[r]
        actions[BRACE.low], actions[BRACE.high], actions[BRACE.chord_force] = low, high, largest


@kernel
def _across(w: Work, side: int, k: int, r: int) -> float:
    """The pull of brace `k` across the chord, in row `r`."""
    return float(w.response.forces[r, w.welds.braces[side, k]]) * w.welds.sines[side, k]


@kernel
def _count(w: Work, side: int) -> int:
    return int(1 + (w.welds.braces[side, 1] >= 0) + (w.welds.braces[side, 2] >= 0))


@kernel
def _net_pull(w: Work, side: int, r: int) -> float:
    total = 0.0
    for k in range(_count(w, side)):
        total += _across(w, side, k, r)
    return total


@kernel
def _opposition(w: Work, j: int, side: int, r: int) -> float:
    """As `BraceActions.opposed`."""
    own, most = _net_pull(w, side, r), 0.0
    for other in range(w.welds.starts[j], w.welds.starts[j + 1]):
        theirs = _net_pull(w, other, r)
        if own * theirs < 0.0 and dot(row(w.welds.across, side), row(w.welds.across, other)) >= OPPOSITE:
            most = max(most, min(abs(own), abs(theirs)) / max(abs(own), abs(theirs)))
    return most


@kernel
def _load_brace(w: Work, j: int, side: int, k: int, joint: Joint, across_middle: bool) -> None:
    """Each row's actions on brace `k`. The outer two of three balance each other only `across_middle`."""
    braces, count = w.welds.braces[side], _count(w, side)
    width, end = w.job.sections[_section(w, braces[k]), COLUMN.width], int(w.mesh.ends[braces[k], 1] == j)
    for r in range(w.cuts.counts[ROWS]):
        own, actions = _across(w, side, k, r), w.welds.actions[r]
        alike = leaning = against = share = strut = widest = 0.0
        for i in range(count):
            across, other = _across(w, side, i, r), w.job.sections[_section(w, braces[i]), COLUMN.width]
            near = abs(across) if across_middle or i == 1 or across * _across(w, side, 1, r) < 0.0 else 0.0
            if (across > 0.0) == (own > 0.0):
                alike, leaning, widest = alike + abs(across), leaning + near, max(widest, other)
            else:
                against += near
            if across < 0.0:
                strut = max(strut, other)
            if i == k:
                share = near
        shear = joint.paired * min(leaning, against)
        actions[BRACE.force], actions[BRACE.shear] = w.response.forces[r, braces[k]], shear
        actions[BRACE.balanced] = shear * share / leaning if shear else 0.0
        actions[BRACE.together] = alike - shear if width == widest and alike > abs(own) else 0.0
        actions[BRACE.strut_width] = strut if count < 3 else joint.mean_size
        actions[BRACE.opposed] = _opposition(w, j, side, r) if joint.multiplanar else 0.0
        moment, sideways = (
            w.response.end_moments[braces[k], r, end],
            w.response.sideways_moments[braces[k], w.response.rows[r, 0], end],
        )
        if w.job.rules.dim == 3:  # only the moment's size is known, so it is taken to act the weaker way
            moment, sideways = 0.0, sideways + moment
        actions[BRACE.in_plane], actions[BRACE.sideways] = moment, sideways


@kernel
def _stiffness(w: Work, e: int) -> float:
    return float(w.job.sections[_section(w, e), COLUMN.inertia_in] / w.mesh.span_lengths[w.mesh.span[e]])


@kernel
def _add_eccentricity(w: Work, j: int, side: int, count: int, eccentricity: float) -> None:
    """Its moment goes to the compressed chord members, by I/L."""
    forces, ends, total = w.response.forces, _chord_ends(w, j), 0.0
    for incidence in ends:
        total += _stiffness(w, incidence >> 1)
    for r in range(w.cuts.counts[ROWS]):
        along = 0.0
        for k in range(count):
            along += forces[r, w.welds.braces[side, k]] * w.welds.cosines[side, k]
        for incidence in ends:
            if forces[r, incidence >> 1] < 0.0:
                share = _stiffness(w, incidence >> 1) / total
                w.response.eccentric[incidence >> 1, r, incidence & 1] += abs(eccentricity * along) * share


class Spacing(NamedTuple):
    """Of the braces on a side; see `Joint`."""

    gap: float
    eccentricity: float
    overlap: float
    paired: float
    footprint: float
    across_middle: bool


@kernel
def _space_pair(w: Work, side: int, one: int, other: int, tube: Floats, size: float, eccentricity: float) -> Spacing:
    """With no less than that eccentricity."""
    sections, braces, found = w.job.sections, w.welds.braces[side], w.found
    first, second = w.welds.sines[side, one], w.welds.sines[side, other]
    spread = w.welds.cosines[side, one] / first - w.welds.cosines[side, other] / second
    detail = Detail(first, second, spread, size, eccentricity, float(w.job.rules.overlaps and braces[2] < 0))
    pair = sections[_section(w, braces[one])], sections[_section(w, braces[other])]
    call(w.job.formulas.detail[int(tube[COLUMN.round])], (detail, tube, pair[0], pair[1], found))
    feet = pair[0][COLUMN.depth] / first + pair[1][COLUMN.depth] / second
    return Spacing(found[0], found[1], found[2], found[3], found[0] + feet, True)


@kernel
def _space_braces(w: Work, side: int, tube: Floats, size: float) -> Spacing:
    """Three braces share the larger of their two pairs' eccentricities."""
    if _count(w, side) == 1:
        return Spacing(0.0, 0.0, 0.0, 0.0, 0.0, True)
    first = _space_pair(w, side, 0, 1, tube, size, 0.0)
    if _count(w, side) == 2:
        return first
    second = _space_pair(w, side, 1, 2, tube, size, first.eccentricity)
    first = _space_pair(w, side, 0, 1, tube, size, second.eccentricity)
    outer = _space_pair(w, side, 0, 2, tube, size, second.eccentricity)
    gap, footprint = outer.gap if outer.paired else max(first.gap, second.gap), min(first.footprint, second.footprint)
    return Spacing(gap, second.eccentricity, 0.0, min(first.paired, second.paired), footprint, outer.paired > 0.0)


@kernel
def _is_crossed(w: Work, j: int, side: int, tube: Floats) -> bool:
    """A load within a chord's depth of the joint bears on it too."""
    crossed = w.welds.crossed[side] > 0
    for incidence in _chord_ends(w, j):
        e = incidence >> 1
        crossed |= w.mesh.lengths[e] <= tube[COLUMN.depth] and is_borne(w, w.mesh.ends[e, 1 - (incidence & 1)])
    return bool(crossed)


@kernel
def _side_use(w: Work, j: int, side: int, chord: int, bends: bool) -> tuple[float, int]:
    """Its use, and the row that governs."""
    welds, job, rules, member = w.welds, w.job, w.skeleton.rules, w.cuts.member
    tube, braces, count = job.sections[_section(w, chord)], welds.braces[side], _count(w, side)
    if welds.multiplanar[side] and tube[COLUMN.width] != tube[COLUMN.depth]:
        return _MISMATCH, 0
    width = depth = widest = 0.0
    for k in range(count):
        brace = job.sections[_section(w, braces[k])]
        if brace[COLUMN.round] != tube[COLUMN.round]:
            return _MISMATCH, 0
        width, depth = width + brace[COLUMN.width] / count, depth + brace[COLUMN.depth] / count
        widest = max(widest, brace[COLUMN.width])
    spacing, crossed = _space_braces(w, side, tube, (width + depth) / 2.0), _is_crossed(w, j, side, tube)
    formula, rows = job.formulas.joint[int(tube[COLUMN.round])], (float(w.cuts.counts[ROWS]),)
    worst, governing = 0.0, 0
    for k in range(count):
        joint = Joint(
            sine=w.welds.sines[side, k],
            gap=spacing.gap,
            eccentricity=spacing.eccentricity,
            overlap=spacing.overlap,
            paired=spacing.paired,
            crossed=1.0 * crossed,
            braces=1.0 * count,
            mean_size=(width + depth) / 2.0,
            mean_width=width,
            widest=widest,
            footprint=spacing.footprint,
            multiplanar=1.0 * welds.multiplanar[side],
            length=w.mesh.span_lengths[w.mesh.span[braces[k]]],
            strength=rules[member[chord], TENSION],
            brace_strength=rules[member[braces[k]], TENSION],
            stiffness=rules[member[chord], STIFFNESS],
            metre=job.prices.metre,
            megapascal=job.prices.megapascal,
        )
        _load_brace(w, j, side, k, joint, spacing.across_middle)
        pair = job.sections[_section(w, braces[k])], job.sections[_section(w, braces[(k + 1) % count])]
        use = call(formula, (joint, tube, pair[0], pair[1], job.limits, rows, welds.actions, w.found))
        if not use <= worst:
            worst, governing = use, int(w.found[GOVERNING_ROW])
    if bends and spacing.eccentricity:
        _add_eccentricity(w, j, side, count, spacing.eccentricity)
    return worst, governing


@kernel
def _pairs_use(w: Work, j: int) -> float:
    meeting, radii, use = meeting_at(w.mesh, j), w.job.sections[:, COLUMN.radius], 0.0
    for place, one in enumerate(meeting):
        for other in meeting[:place]:
            if is_sharp(w.analysis, one, other):
                both = radii[_section(w, one >> 1)] + radii[_section(w, other >> 1)]
                use = max(use, judge_pair(w.analysis, one, other, both))
    return use


@kernel
def judge_joint(w: Work, j: int, bends: bool) -> tuple[float, int]:
    """Its use, and the row that governs. If it `bends`, its eccentricity adds to the chord's moments."""
    welds, sections, use = w.welds, w.job.sections, _pairs_use(w, j)
    if is_plated(w, j):
        return max(use, room_use(w, j)), 0
    if not welds.angle_use[j]:
        return use, 0
    if welds.angle_use[j] == math.inf:
        return max(use, _MISMATCH), 0
    chord, use = welds.chord[j, 0] >> 1, max(use, welds.angle_use[j])
    if welds.chord[j, 1] >= 0:
        one, other = sections[_section(w, chord)], sections[_section(w, welds.chord[j, 1] >> 1)]
        for column in (COLUMN.round, COLUMN.width, COLUMN.depth):
            if one[column] != other[column]:
                use = max(use, _MISMATCH)
        if other[COLUMN.wall] < one[COLUMN.wall]:
            chord = welds.chord[j, 1] >> 1
    _chord_stresses(w, j, chord)
    governing = 0
    for side in range(welds.starts[j], welds.starts[j + 1]):
        own, r = _side_use(w, j, side, chord, bends)
        if not own <= use:
            use, governing = own, r
    return use, governing


@kernel
def joint_use(w: Work, j: int) -> float:
    return judge_joint(w, j, False)[0]
