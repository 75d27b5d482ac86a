"""One pass over a lattice. A label is the cheapest strip so far that ends at a rung, by the chain that last advanced.

A step adds one triangle. That gives the force in the rung behind it and in its own edge, and completes one joint.
"""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ...physics.inputs import COLUMN
from .joints import (
    GENTLE,
    Bar,
    Joint,
    Rules,
    bare_joint,
    cosine,
    from_far_end,
    is_weldable,
    joined,
    plate_price,
    store,
    stored,
    welding_cost,
)
from .lattice import NO_EAR, NO_RUNG, SERVICE, VIRTUAL, Lattice, offset
from .members import Demand, Palette, choose_braces, empty_palette, size_brace, size_chord
from .resistances import CHORD, WEB, Resistances

GROUND = 2  # the role of an edge between two pins, which needs no member
START = NO_EDGE = -1
# What each label records of its step. The last step of a strip adds no triangle, only the rung's member.
PARENT, EDGE, EDGE_ROLE, EDGE_SECTION, RUNG_ROLE, RUNG_SECTION, PLATED, RECORDED = range(8)
COST, SCORE, DEFLECTION = range(3)  # the score has the worth of stiffness, and any plate that is sure to come
_BEAM = 0.09  # of the expected cost: a label that trails the best at its point by more is dropped
_CURVATURE = 0.8  # a chord's bending as the truss sags, over its axial stress, when it is as deep as the truss


class Labels(NamedTuple):
    """Two for each rung, and then the best finished strip."""

    values: Floats  # (labels, 3)
    steps: Ints  # (labels, RECORDED)
    joints: Floats  # (labels, chains, 2, 6) still open, as `store` has them
    behind: Floats  # (labels, sets of loads): the last triangle's force, resolved along the rung


class Pass(NamedTuple):
    lattice: Lattice
    tables: Resistances
    rules: Rules
    palette: Palette
    labels: Labels
    in_play: Ints  # (rungs,) 1 for those that the pass may use
    terms: Floats  # indexed by WORTH and so on
    scratch: Floats  # (4, sets of loads)


class Step(NamedTuple):
    """A label as it is being extended: by `chain`, from the joint `here` to which the rung runs from `there`."""

    label: int
    chain: int
    here: int
    there: int
    rung: Bar  # from here; its force and section are not known yet


SLOPE, RUNG_FORCE, EDGE_FORCE, AHEAD = range(4)  # rows of the scratch
# The worth of a unit of deflection; the factors on forces, on the plates of weak joints, and on those of joints that
# no table covers; and the cost that a strip is expected at.
WORTH, FACTOR, PLATES, MISFITS, EXPECTED = range(5)


def pass_over(lattice: Lattice, rungs: int, tables: Resistances, rules: Rules) -> Pass:
    count, sets = 2 * rungs + 1, lattice.airy.shape[1]
    labels = Labels(
        np.empty((count, 3)), np.empty((count, RECORDED), np.int32), np.empty((count, 2, 2, 6)), np.empty((count, sets))
    )
    return Pass(
        lattice,
        tables,
        rules,
        empty_palette(),
        labels,
        np.ones(rungs, np.bool_),
        np.array([0.0, 1.0, 1.0, 1.0, math.inf]),
        np.zeros((4, sets)),
    )


@kernel
def _demand(p: Pass, row: int, factor: float, moment: float) -> Demand:
    pull = push = 0.0
    for loads in range(p.scratch.shape[1] + SERVICE):
        pull, push = max(pull, p.scratch[row, loads]), max(push, -p.scratch[row, loads])
    factor *= p.terms[FACTOR]
    force = math.copysign(factor * max(pull, push), p.scratch[row, 0])
    return Demand(factor * pull, factor * push, p.terms[FACTOR] * moment, force)


@kernel
def _stretch(p: Pass, row: int, bar: Bar) -> float:
    """A member's share of the deflection, by virtual work."""
    rigidity = p.tables.stiffness * p.tables.sections[bar.section, COLUMN.area]
    return p.scratch[row, SERVICE] * p.scratch[row, VIRTUAL] * bar.length / rigidity


@kernel
def _role_of_end(p: Pass, i: int, e: int) -> int:
    """Of an edge that closes an end of the strip."""
    if p.lattice.edges.moments[e]:
        return CHORD
    return GROUND if p.lattice.points.pinned[i] and p.lattice.points.pinned[p.lattice.edges.to[e]] else WEB


@kernel
def _sized(p: Pass, role: int, chain: int, start: Joint, bar: Bar, demand: Demand) -> tuple[Bar, float]:
    if role == GROUND:
        return bar, 0.0
    if role == CHORD:
        section, cost = size_chord(p.tables, p.palette.floors[chain], start, bar, demand)
    else:
        section, cost = size_brace(p.tables, p.palette, bar.length, demand)
        if abs(bar.length - start.brace.length) > p.lattice.bounds.near:
            cost += p.tables.prices.mark
    return Bar(bar.x, bar.y, bar.length, demand.force, section), cost


@kernel
def _with(joint: Joint, bar: Bar, role: int) -> Joint:
    return joint if role == GROUND else joined(joint, bar, role)


@kernel
def _closed(p: Pass, joint: Joint, point: int) -> tuple[float, bool]:
    """(cost, whether it is plated)."""
    if not p.rules.welded:
        return plate_price(p.tables, joint) if p.rules.bolted and joint.braces else 0.0, False
    if not is_weldable(p.tables, p.rules, joint):
        return p.terms[MISFITS] * plate_price(p.tables, joint), True
    cost = welding_cost(p.tables, p.palette.braces, joint, p.lattice.points.loaded[point] > 0)
    plate = p.terms[PLATES] * plate_price(p.tables, joint) if cost else 0.0
    return min(cost, plate), cost > plate


@kernel
def _sure_plate(p: Pass, joint: Joint, rung: Bar) -> float:
    """The price of a plate that an open joint will need, whatever comes after the rung that leaves it."""
    if not p.rules.welded or is_weldable(p.tables, p.rules, joined(joint, rung, WEB)) or not joint.chords:
        return 0.0
    return float(p.terms[MISFITS] * p.tables.plates[joint.chord.section])


@kernel
def _ear_cost(p: Pass, chain: int, i: int, e: int) -> float:
    """Roughly: two braces as large as the chord, and a plate at each of their three ends."""
    lattice, floor = p.lattice, p.palette.floors[chain]
    x, y = lattice.anchors.points[lattice.edges.ears[e], 0], lattice.anchors.points[lattice.edges.ears[e], 1]
    cost = 2.0 * p.rules.welded * p.tables.plates[floor]
    for end in (i, lattice.edges.to[e]):
        length = math.hypot(x - lattice.points.places[end, 0], y - lattice.points.places[end, 1])
        cost += 0.7 * length * p.tables.per_length[floor] + p.tables.per_piece[floor] + p.tables.prices.mark
    return cost


@kernel
def _size_rung(p: Pass, step: Step) -> tuple[Bar, int, float]:
    """(bar, role, cost), under the forces in the scratch. The first rung of all is an edge of a chain."""
    steps, role, chain, moment = p.labels.steps, WEB, step.chain, 0.0
    if steps[step.label, PARENT] == START:
        role, chain = steps[step.label, EDGE_ROLE], step.label & 1
        moment = p.lattice.edges.moments[steps[step.label, EDGE]]
    start = stored(p.labels.joints[step.label, 1 - (step.label & 1)])
    bar, cost = _sized(p, role, chain, start, step.rung, _demand(p, RUNG_FORCE, 1.0, moment))
    return bar, role, cost


@kernel
def _record(p: Pass, label: int, values: tuple[float, float, float], step: tuple[int, ...]) -> None:
    for k in range(3):
        p.labels.values[label, k] = values[k]
    for k in range(RECORDED):
        p.labels.steps[label, k] = step[k]


@kernel
def _resolve_triangle(p: Pass, step: Step, e: int, ahead: Bar) -> None:
    """The forces in the rung and the edge, and the triangle's own along the rung `ahead`, into the scratch."""
    edges, rung, sense = p.lattice.edges, step.rung, 1.0 - 2.0 * step.chain
    ux, uy = edges.directions[e, 0], edges.directions[e, 1]
    inverse, turn = 1.0 / (ux * rung.y - uy * rung.x), ux * rung.x + uy * rung.y
    onto_rung, onto_edge = cosine(rung, ahead), ux * ahead.x + uy * ahead.y
    for loads in range(p.scratch.shape[1]):
        across, slope = edges.across[e, loads] * inverse, p.scratch[SLOPE, loads] * inverse
        p.scratch[RUNG_FORCE, loads] = p.labels.behind[step.label, loads] - sense * (across - slope * turn)
        p.scratch[EDGE_FORCE, loads] = sense * (across * turn - slope - edges.along[e, loads])
        p.scratch[AHEAD, loads] = sense * (across * onto_rung - slope * onto_edge)


@kernel
def _extend(p: Pass, step: Step, e: int, target: int, ahead: Bar) -> None:
    """Add the triangle on edge `e`, and keep the result if it is the best at the `target` label."""
    t, labels, edges, chain = p.tables, p.labels, p.lattice.edges, step.chain
    _resolve_triangle(p, step, e, ahead)
    rung, rung_role, rung_cost = _size_rung(p, step)
    here = _with(stored(labels.joints[step.label, chain]), rung, rung_role)
    there = _with(stored(labels.joints[step.label, 1 - chain]), from_far_end(rung), rung_role)
    edge = Bar(edges.directions[e, 0], edges.directions[e, 1], edges.lengths[e], 0.0, 0)
    usual = _role_of_end(p, step.here, e)
    turns = here.chords > 0 and -cosine(here.chord, edge) < GENTLE
    if usual == WEB and not (turns or edges.ears[e] != NO_EAR or step.here == 0 or step.here == p.lattice.points.split):
        usual = CHORD
    if edges.ears[e] != NO_EAR:
        rung_cost += _ear_cost(p, chain, step.here, e)
    height = rung.length * abs(edge.x * rung.y - edge.y * rung.x)
    for role in range(CHORD if usual == WEB else usual, usual + 1):  # a brace's place may also take a chord
        curvature = _CURVATURE * t.sections[p.palette.floors[chain], COLUMN.depth] / height * (role == CHORD)
        bar, cost = _sized(p, role, chain, here, edge, _demand(p, EDGE_FORCE, 1.0 + curvature, edges.moments[e]))
        deflection = (
            labels.values[step.label, DEFLECTION]
            + _stretch(p, RUNG_FORCE, rung)
            + _stretch(p, EDGE_FORCE, bar) * (role != GROUND)
        )
        cost += labels.values[step.label, COST] + rung_cost
        if cost + p.terms[WORTH] * deflection >= labels.values[target, SCORE]:
            continue
        closing, plated = _closed(p, _with(here, bar, role), step.here)
        arrived = _with(bare_joint(), from_far_end(bar), role)
        next_rung = Bar(ahead.x, ahead.y, ahead.length, 0.0, p.palette.braces[0])
        sure = _sure_plate(p, arrived, next_rung) + _sure_plate(p, there, from_far_end(next_rung))
        score = cost + closing + sure + p.terms[WORTH] * deflection
        if score < labels.values[target, SCORE]:
            made = step.label, e, role, bar.section, rung_role, rung.section, int(plated)
            _record(p, target, (cost + closing, score, deflection), made)
            store(labels.joints[target, chain], arrived)
            store(labels.joints[target, 1 - chain], there)
            for loads in range(p.scratch.shape[1]):
                labels.behind[target, loads] = p.scratch[AHEAD, loads]


@kernel
def _finish(p: Pass, label: int, cost: float, deflection: float, last: tuple[int, int, int, int]) -> None:
    """`last` is the closing edge, the role and the section of the last rung, and which of its ends are plated."""
    done, score = len(p.labels.values) - 1, cost + p.terms[WORTH] * deflection
    if score < p.labels.values[done, SCORE]:
        _record(p, done, (cost, score, deflection), (label, last[0], GROUND, 0, last[1], last[2], last[3]))


@kernel
def _finish_at_end(p: Pass, step: Step, e: int) -> None:
    """The rung is the edge `e` that takes its chain to the strip's last joint."""
    labels, chain = p.labels, step.chain
    for loads in range(p.scratch.shape[1]):
        p.scratch[RUNG_FORCE, loads] = (
            labels.behind[step.label, loads] - (1 - 2 * chain) * p.lattice.edges.along[e, loads]
        )
    here, there, role = (
        stored(labels.joints[step.label, chain]),
        stored(labels.joints[step.label, 1 - chain]),
        _role_of_end(p, step.here, e),
    )
    if p.lattice.bounds.built_in[1] and role != GROUND:
        return
    bar, cost = _sized(p, role, chain, here, step.rung, _demand(p, RUNG_FORCE, 1.0, p.lattice.edges.moments[e]))
    if p.lattice.edges.ears[e] != NO_EAR:
        cost += _ear_cost(p, chain, step.here, e)
    near, near_plated = _closed(p, _with(here, bar, role), step.here)
    far, far_plated = _closed(p, _with(there, from_far_end(bar), role), step.there)
    deflection = labels.values[step.label, DEFLECTION] + _stretch(p, RUNG_FORCE, bar) * (role != GROUND)
    plated = (near_plated << chain) + (far_plated << (1 - chain))
    _finish(
        p, step.label, labels.values[step.label, COST] + cost + near + far, deflection, (e, role, bar.section, plated)
    )


@kernel
def _mirrored(bar: Bar) -> Bar:
    return Bar(-bar.x, bar.y, bar.length, bar.force, bar.section)


@kernel
def _closed_on_mirror(p: Pass, joint: Joint, point: int) -> tuple[float, bool]:
    """As `_closed`, with the images of the members that the joint has so far."""
    if joint.chords:
        joint = joined(joint, _mirrored(joint.chord), CHORD)
    for _ in range(joint.braces):
        joint = joined(joint, _mirrored(joint.brace), WEB)
    return _closed(p, joint, point)


@kernel
def _finish_at_mirror(p: Pass, step: Step) -> None:
    """Either the rung lies in the mirror, or the last edge crossed it to `here` and its triangle is its own image."""
    t, labels, chain, places = p.tables, p.labels, step.chain, p.lattice.points.places
    here, there = stored(labels.joints[step.label, chain]), stored(labels.joints[step.label, 1 - chain])
    cost, deflection = 2.0 * labels.values[step.label, COST], 2.0 * labels.values[step.label, DEFLECTION]
    if there.chords and abs(there.chord.y) < 1e-9:  # one piece runs through
        cost -= t.per_piece[there.chord.section]
    if places[step.here, 0] > p.lattice.bounds.mirror + p.lattice.bounds.near:
        closing, plated = _closed_on_mirror(p, there, step.there)
        cost += (
            closing
            - here.chord.length * t.per_length[here.chord.section]
            - t.per_piece[here.chord.section] * here.chords
        )
        _finish(p, step.label, cost, deflection, (NO_EDGE, GROUND, 0, plated << (1 - chain)))
        return
    if here.chords and abs(here.chord.y) < 1e-9:
        cost -= t.per_piece[here.chord.section]
    for loads in range(p.scratch.shape[1]):
        p.scratch[RUNG_FORCE, loads] = 2.0 * labels.behind[step.label, loads]
    post, post_cost = _sized(p, WEB, chain, here, step.rung, _demand(p, RUNG_FORCE, 1.0, 0.0))
    plates = 0
    for side, joint, bar, point in ((chain, here, post, step.here), (1 - chain, there, from_far_end(post), step.there)):
        whole = joined(joint, _mirrored(joint.chord), CHORD) if joint.chords else joint
        crowded = Joint(whole.chord, whole.earlier_chord, bar, joint.brace, whole.chords, 2 * joint.braces + 1)
        closing, plated = _closed(p, crowded, point)
        cost, plates = cost + closing, plates + (plated << side)
    _finish(
        p,
        step.label,
        cost + post_cost,
        deflection + _stretch(p, RUNG_FORCE, post),
        (NO_EDGE, WEB, post.section, plates),
    )


@kernel
def _rung_between(p: Pass, chain: int, here: int, there: int) -> int:
    a, b = (there, here) if chain else (here, there)
    rung = p.lattice.rungs[a, b - p.lattice.points.split]
    return int(rung) if rung != NO_RUNG and p.in_play[rung] else NO_RUNG


@kernel
def _bar(places: Floats, start: int, end: int) -> Bar:
    x, y = offset(places, start, end)
    length = math.sqrt(x * x + y * y)
    return Bar(x / length, y / length, length, 0.0, 0)


@kernel
def _advance(p: Pass, label: int, chain: int, here: int, there: int) -> None:
    """Try every edge of one chain from a label."""
    t, lattice, edges, values, places = p.tables, p.lattice, p.lattice.edges, p.labels.values, p.lattice.points.places
    step, sense = Step(label, chain, here, there, _bar(places, here, there)), 2.0 * chain - 1.0
    begun, last = p.labels.steps[label, PARENT] != START, (lattice.points.split, len(places))
    if (
        begun
        and chain == label & 1
        and min(places[here, 0], places[there, 0]) >= lattice.bounds.mirror - lattice.bounds.near
    ):
        _finish_at_mirror(p, step)
    for loads in range(p.scratch.shape[1]):
        p.scratch[SLOPE, loads] = (lattice.airy[here, loads] - lattice.airy[there, loads]) / step.rung.length
    brace, floor, thinnest = p.palette.braces[0], p.palette.floors[chain], math.sqrt(1.0 - p.rules.sharpest**2)
    least = values[label, COST] + p.terms[WORTH] * values[label, DEFLECTION]
    least += begun * (step.rung.length * t.per_length[brace] + t.per_piece[brace])
    for e in range(edges.first[here], edges.first[here + 1]):
        to = edges.to[e]
        if begun and to == last[chain] - 1 and there == last[1 - chain] - 1:
            _finish_at_end(p, step, e)
        rung = _rung_between(p, chain, to, there)
        sine = sense * (edges.directions[e, 0] * step.rung.y - edges.directions[e, 1] * step.rung.x)
        if rung == NO_RUNG or sine < thinnest:
            continue
        chord = begun and not lattice.points.pinned[to]
        if least + chord * edges.lengths[e] * t.per_length[floor] >= values[2 * rung + chain, SCORE]:
            continue
        ahead = _bar(places, to, there)
        onward, between = (
            -(ahead.x * edges.directions[e, 0] + ahead.y * edges.directions[e, 1]),
            cosine(ahead, step.rung),
        )
        backward = step.rung.x * edges.directions[e, 0] + step.rung.y * edges.directions[e, 1]
        if max(onward, between, backward) <= p.rules.sharpest:
            _extend(p, step, e, 2 * rung + chain, ahead)


@kernel
def _begin(p: Pass, rungs: Ints) -> None:
    """Any edge from the first joint may be the first rung."""
    edges, labels, starts = p.lattice.edges, p.labels, (0, p.lattice.points.split)
    labels.values[-1, SCORE] = math.inf
    for k in range(len(rungs)):
        rung = p.lattice.rungs[rungs[k, 0], rungs[k, 1]]
        labels.values[2 * rung, SCORE] = labels.values[2 * rung + 1, SCORE] = math.inf
    for chain in range(2):
        for e in range(edges.first[starts[chain]], edges.first[starts[chain] + 1]):
            rung = _rung_between(p, chain, edges.to[e], starts[1 - chain])
            if rung == NO_RUNG or (p.lattice.bounds.built_in[0] and _role_of_end(p, starts[chain], e) != GROUND):
                continue
            label, cost = 2 * rung + chain, _ear_cost(p, chain, starts[chain], e) if edges.ears[e] != NO_EAR else 0.0
            _record(p, label, (cost, cost, 0.0), (START, e, _role_of_end(p, starts[chain], e), 0, GROUND, 0, 0))
            store(labels.joints[label, 0], bare_joint())
            store(labels.joints[label, 1], bare_joint())
            for loads in range(p.scratch.shape[1]):
                labels.behind[label, loads] = (2 * chain - 1) * edges.along[e, loads]


@kernel
def _standing(p: Pass, label: int, a: int, b: int) -> float:
    """A label's score, less the cost that is expected so far along the strip."""
    expected = p.terms[EXPECTED] if p.terms[EXPECTED] < math.inf else 0.0
    return float(
        p.labels.values[label, SCORE] - expected * (p.lattice.points.progress[a] + p.lattice.points.progress[b]) / 2
    )


@kernel
def solve(p: Pass, rungs: Ints) -> tuple[float, float]:
    """(cost, deflection) of the best strip on `rungs` (rungs, 2), which rise. It is left in the last label."""
    choose_braces(p.tables, p.palette, p.rules.welded > 0)
    _begin(p, rungs)
    values, split, numbers, start = p.labels.values, p.lattice.points.split, p.lattice.rungs, 0
    while start < len(rungs):
        a, end, best = rungs[start, 0], start, math.inf
        while end < len(rungs) and rungs[end, 0] == a:
            best = min(best, _standing(p, 2 * numbers[a, rungs[end, 1]], a, rungs[end, 1] + split))
            end += 1
        for k in range(start, end):
            b, first = rungs[k, 1] + split, 2 * numbers[a, rungs[k, 1]]
            for label in (first, first + 1):
                if (
                    values[label, SCORE] < values[-1, SCORE]
                    and _standing(p, label, a, b) <= best + _BEAM * p.terms[EXPECTED]
                ):
                    _advance(p, label, 0, a, b)
                    _advance(p, label, 1, b, a)
        start = end
    return (values[-1, COST], values[-1, DEFLECTION]) if values[-1, SCORE] < math.inf else (math.inf, math.inf)
