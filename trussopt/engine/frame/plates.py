"""About what the plates at a joint weigh and cost, and the room that they take. `check` sizes them exactly."""

import math

from ...compiler.jit import call, kernel
from ...physics.inputs import COLUMN, End, Plate
from ..elastic.mesh import meeting_at, outward
from ..polish.stock import is_chord
from ..vectors import dot
from .records import DENSITY, ROWS, Job, Work
from .sides import can_be_plated, is_plated

_UNDESIGNED = 4.0  # on the price of a plate in several planes, which nothing checks and a search should avoid
_STRAIGHT = -math.cos(1e-3)
_FLATTEST = 0.02  # the least sine between two members


@kernel
def _runs_through(w: Work, j: int, incidence: int) -> bool:
    """Whether it goes on uncut. A bolted chord does only where it keeps its section and its line."""
    m = w.cuts.member[incidence >> 1]
    if not is_chord(w.sizing, m):
        return False
    for other in meeting_at(w.mesh, j):
        n = w.cuts.member[other >> 1]
        if other != incidence and w.skeleton.grouping.chord[n] == w.skeleton.grouping.chord[m]:
            straight = dot(outward(w.mesh, incidence), outward(w.mesh, other)) < _STRAIGHT
            return bool(not w.job.rules.bolted or (straight and w.trial.section[n] == w.trial.section[m]))
    return False


@kernel
def _mark_through(w: Work, j: int) -> None:
    for incidence in meeting_at(w.mesh, j):
        w.welds.through[incidence] = _runs_through(w, j, incidence)


@kernel
def _lap(w: Work, e: int) -> float:
    force = moment = 0.0
    for r in range(w.cuts.counts[ROWS]):
        force = max(force, abs(w.response.forces[r, e]))
        moment = max(moment, w.response.moments[r, e] * w.mesh.elements[e].rigid)
    section = w.job.sections[w.trial.section[w.cuts.member[e]]]
    return call(w.job.formulas.lap, (End(force, moment), section, w.job.prices))


@kernel
def _setback(w: Work, j: int, incidence: int) -> float:
    """At which the end of a member that stops there clears the chord, and every heavier member."""
    mesh, sections, squared = w.mesh, w.job.sections, 0.0
    own = sections[w.trial.section[w.cuts.member[incidence >> 1]]]
    for other in meeting_at(mesh, j):
        theirs = sections[w.trial.section[w.cuts.member[other >> 1]]]
        if other != incidence and (theirs[COLUMN.area] >= own[COLUMN.area] or w.welds.through[other]):
            cosine = max(dot(outward(w.mesh, incidence), outward(w.mesh, other)), 0.0)
            depths = theirs[COLUMN.depth] + cosine * own[COLUMN.depth]
            squared = max(squared, depths * depths / max(1.0 - cosine * cosine, _FLATTEST**2))
    return math.sqrt(squared) / 2.0


@kernel
def room_use(w: Work, j: int) -> float:
    """The largest share of a member that the gusset takes, of its half if there is one at its other end too."""
    mesh, use = w.mesh, 0.0
    _mark_through(w, j)
    for incidence in meeting_at(mesh, j):
        e, span = incidence >> 1, mesh.span[incidence >> 1]
        if not w.welds.through[incidence]:
            reach = _setback(w, j, incidence) + _lap(w, e)
            far = mesh.span_ends[span, 0] + mesh.span_ends[span, 1] - j
            use = max(use, reach * (1 + is_plated(w, far)) / mesh.span_lengths[span])
    return use


@kernel
def _plate(w: Work, j: int) -> Plate:
    deepest = widest = thickest = density = depths = setbacks = areas = walls = kept = 0.0
    _mark_through(w, j)
    for incidence in meeting_at(w.mesh, j):
        m = w.cuts.member[incidence >> 1]
        section, density = w.job.sections[w.trial.section[m]], w.skeleton.rules[m, DENSITY]
        deepest, widest = max(deepest, section[COLUMN.depth]), max(widest, section[COLUMN.width])
        thickest = max(thickest, section[COLUMN.thickness])
        if not w.welds.through[incidence]:
            depths, setbacks = depths + section[COLUMN.depth], setbacks + _setback(w, j, incidence)
            areas, walls = areas + section[COLUMN.area], walls + section[COLUMN.girth] * section[COLUMN.wall] ** 2
            kept += w.trial.section[m] == w.skeleton.grouping.existing[m]
    return Plate(deepest, widest, thickest, density, depths, setbacks, areas, walls, kept)


@kernel
def _is_all_kept(w: Work, j: int) -> bool:
    for incidence in meeting_at(w.mesh, j):
        m = w.cuts.member[incidence >> 1]
        if w.trial.section[m] != w.skeleton.grouping.existing[m]:
            return False
    return True


@kernel
def price_plate(w: Work, j: int) -> tuple[float, float]:
    """The weight that the analysis allows for it, and its cost. An existing truss keeps its bolted gussets."""
    plate, prices = _plate(w, j), w.job.prices
    weight = call(w.job.formulas.plate_weight, (plate,))
    if not can_be_plated(w, j):
        return weight, math.inf
    if w.job.rules.bolted and _is_all_kept(w, j):
        return weight, 0.0
    if not w.welds.coplanar[j]:
        return weight, _UNDESIGNED * (prices.plate + prices.steel * weight)
    return weight, call(w.job.formulas.plate_cost, (plate, prices))


@kernel
def plate_estimate(job: Job, chord_section: int, density: float) -> float:
    """The price of a typical one on that chord: with two braces at 45°, of 0.6 times its size."""
    chord = job.sections[chord_section]
    depth, wall = chord[COLUMN.depth], chord[COLUMN.wall]
    braces = 1.2 * depth, 2.0 * depth, 0.9 * chord[COLUMN.area], 0.7 * chord[COLUMN.girth] * wall**2
    plate = Plate(depth, depth, chord[COLUMN.thickness], density, *braces, 0.0)
    return call(job.formulas.plate_cost, (plate, job.prices))
