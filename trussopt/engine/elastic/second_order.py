"""Equilibrium on the deflected truss, and the reserve for imperfection.

Each span is taken as a straight bar between its displaced ends. Its own bowing is in its member's check.
"""

import math

from ...compiler.jit import kernel
from ...model.arrays import Floats
from .. import skyline
from ..dense import fill
from ..truss import FREEDOMS, JOINTS, MEMBERS, SPENT
from ..vectors import add_at, between, cross, dot, norm, plus, put, row, times
from .beams import resist
from .matrices import add_element, add_link, hold_mechanisms, onto_freedoms, onto_nodes, spring_force, start_stiffness
from .mesh import is_beam, meeting_at, node_count
from .records import Analysis, Mesh, Records
from .statics import lay_out, take_loads

_MOST_STEPS = 25
_SLOW = 0.3  # a step that leaves more of the unbalanced load calls for the tangent stiffness
_BOW_STEPS = 11


@kernel
def bowed_force(element: Records, straight: float) -> tuple[float, float]:
    """From the force that it would have if straight. Also returns the share of its axial stiffness that it keeps.

    Compression N enlarges a bow e and a sag s by 1 / u, with u = 1 − N/Ncr. That shortens it by as much as a further
    compression of Ncr × (loaded_bow / u² − unloaded_bow) would, where those are ((e + s) / 2i)² and (e / 2i)².
    """
    if not element.critical:
        return straight, 1.0
    target = 1.0 - element.unloaded_bow + straight / element.critical  # of u − loaded_bow / u²
    u, kept = target, 1.0
    for _ in range(_BOW_STEPS):
        start = max(u, element.softest)
        bowed = element.loaded_bow / (start * start)
        kept = start / (start + 2.0 * bowed)
        before, u = u, start + kept * (target - start + bowed)
        if abs(u - before) < 1e-7 * start:
            break
    return element.critical * (u - 1.0), kept


@kernel
def _find_span_springs(mesh: Mesh) -> None:
    elements, count = mesh.elements, mesh.size[MEMBERS]
    for e in range(count):
        elements[e].span_spring = 0.0
    for e in range(count):
        elements[mesh.span[e]].span_spring += 1.0 / elements[e].spring
    for e in range(count):
        elements[e].span_spring = 1.0 / elements[e].span_spring


@kernel
def _sway_span(analysis: Analysis, e: int, growth: float, tangent: bool) -> float:
    """Add `growth` times what the linear stiffness misses of a span: to the loads, or else to the `tangent` stiffness.

    Returns the force that this adds to it.
    """
    mesh, moved, spring = analysis.mesh, analysis.displacements[-1], analysis.mesh.elements[e].span_spring
    a, b = mesh.span_ends[e, 0], mesh.span_ends[e, 1]
    span, change = between(mesh.points, a, b), between(moved, a, b)
    turned, length = plus(span, 1.0, change), norm(span)
    stretch = dot(change, plus(turned, 1.0, span)) / (norm(turned) + length)
    (force, kept), linear = bowed_force(mesh.elements[e], spring * stretch), spring * dot(change, span) / length
    old, new = times(1.0 / length, span), times(1.0 / norm(turned), turned)
    if tangent:
        density = force / norm(turned)
        add_link(mesh, analysis.pencil.factors, a, b, new, growth * (kept * spring - density), growth * density)
        if is_beam(mesh, e) or growth != 1.0:  # a bar's own spring was left out, so this takes only the rest away
            left_out = 0.0 if is_beam(mesh, e) else 1.0
            add_link(mesh, analysis.pencil.factors, a, b, old, (left_out - growth) * spring, 0.0)
    else:
        missed = plus(times(force, new), -linear, old)
        add_at(analysis.loads, a, growth, missed)
        add_at(analysis.loads, b, -growth, missed)
    return growth * (force - linear)


@kernel
def _unbalance(analysis: Analysis, c: int, growth: float) -> float:
    """Find the forces under the virtual displacements, and take them off the loads. Returns the largest."""
    mesh, loads, forces, moved = analysis.mesh, analysis.loads, analysis.forces[-1], analysis.displacements[-1]
    extras, largest = analysis.scratch[0], 1e-30
    take_loads(analysis, c)
    if mesh.sprung:
        for j in range(mesh.size[JOINTS]):
            add_at(loads, j, -1.0, spring_force(mesh, j, row(moved, j)))
    for e in range(mesh.size[MEMBERS]):
        if mesh.span[e] == e:
            extras[e] = _sway_span(analysis, e, growth, False)
    for e in range(mesh.size[MEMBERS]):
        a, b, direction = mesh.ends[e, 0], mesh.ends[e, 1], row(mesh.directions, e)
        linear = mesh.elements[e].spring * dot(between(moved, a, b), direction)
        add_at(loads, a, linear, direction)
        add_at(loads, b, -linear, direction)
        if is_beam(mesh, e):
            resist(mesh, e, moved, loads)
        forces[e] = linear + extras[mesh.span[e]]
        largest = max(largest, abs(forces[e]))
    return largest


@kernel
def _factorise_tangent(analysis: Analysis, growth: float) -> bool:
    mesh, values = analysis.mesh, analysis.pencil.factors
    mesh.size[SPENT] += 2 * mesh.size[MEMBERS]
    start_stiffness(mesh, values)
    for e in range(mesh.size[MEMBERS]):
        if is_beam(mesh, e):
            add_element(mesh, values, e, mesh.elements[e].spring)
        if mesh.span[e] == e:
            _sway_span(analysis, e, growth, True)
    hold_mechanisms(mesh, values)
    return not skyline.factorise(mesh.diagonal, values, mesh.size[FREEDOMS], 0)


@kernel
def _balance(analysis: Analysis, c: int, growth: float, tolerance: float, newton: bool) -> bool:
    """By `newton`'s method, or else with the factors of the linear stiffness for as long as they serve."""
    mesh, moved, step, last = analysis.mesh, analysis.displacements[-1], analysis.scratch[0], math.inf
    for node in range(node_count(mesh)):
        put(moved, node, row(analysis.displacements[c], node))
    for _ in range(_MOST_STEPS):
        largest = _unbalance(analysis, c, growth)
        onto_freedoms(mesh, analysis.loads, step)
        unbalanced = math.sqrt(skyline.dot(step, step, mesh.size[FREEDOMS]))
        if unbalanced <= tolerance * largest:
            return True
        if not (_factorise_tangent(analysis, growth) if newton else unbalanced < _SLOW * last):
            break
        skyline.solve(mesh.diagonal, analysis.pencil.factors if newton else analysis.factors, mesh.size[FREEDOMS], step)
        onto_nodes(mesh, step, moved, True)
        last = unbalanced
    return False


@kernel
def deflect(analysis: Analysis, c: int, growth: float, tolerance: float, stable: bool) -> bool:
    """From the linear displacements of combination `c` to those in equilibrium, if there are any.

    It leaves them and their forces in the virtual row. Showing that they are `stable` takes the tangent stiffness.
    """
    lay_out(analysis)
    _find_span_springs(analysis.mesh)
    return (not stable and _balance(analysis, c, growth, tolerance, False)) or _balance(
        analysis, c, growth, tolerance, True
    )


@kernel
def find_reserves(mesh: Mesh, share: float, forces: Floats, reserves: Floats) -> None:
    """(rows, elements): that `share` of the largest force across each element, from any other that meets it."""
    for r in range(len(forces)):
        fill(reserves[r], 0.0, mesh.size[MEMBERS])
    if not share:
        return
    for joint in range(mesh.size[JOINTS]):
        meeting = meeting_at(mesh, joint)
        for place, end in enumerate(meeting):
            for earlier in meeting[:place]:
                one, other = end >> 1, earlier >> 1
                part = share * norm(cross(row(mesh.directions, one), row(mesh.directions, other)))
                for r in range(len(forces)):
                    reserves[r, one] = max(reserves[r, one], part * abs(forces[r, other]))
                    reserves[r, other] = max(reserves[r, other], part * abs(forces[r, one]))
