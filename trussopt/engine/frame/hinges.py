"""How stiffly each brace's end is held against bending."""

from ...compiler.jit import call, kernel
from ...physics.inputs import COLUMN, Foot
from ..elastic.mesh import meeting_at, outward
from ..space import NONE
from ..vectors import Vector, cross, norm, plus, put, times
from .records import STIFFNESS, Work
from .sides import is_plated


@kernel
def is_brace(w: Work, e: int) -> bool:
    return bool(w.mesh.elements[e].chord < 0)


@kernel
def _property(w: Work, e: int, column: int) -> float:
    return float(w.job.sections[w.trial.section[w.cuts.member[e]], column])


@kernel
def _wall_flexibility(w: Work, chord: int, brace: int, sine: float, in_plane: bool) -> float:
    sections, section, member = w.job.sections, w.trial.section, w.cuts.member
    foot = Foot(sine, w.skeleton.rules[member[chord], STIFFNESS], 1.0 * in_plane)
    tubes = sections[section[member[chord]]], sections[section[member[brace]]]
    return call(w.job.formulas.wall_flexibility, (foot, *tubes))


@kernel
def _bare_tube(w: Work, j: int) -> tuple[int, int]:
    """The two ends of the chord that braces are welded to there, which may be one; or NONE."""
    first = last = NONE
    if w.job.rules.welded and not is_plated(w, j):
        for end in meeting_at(w.mesh, j):
            if not is_brace(w, end >> 1) and _property(w, end >> 1, COLUMN.wall):
                first, last = end if first == NONE else first, end
    return first, last


@kernel
def _on_tube(w: Work, first: int, last: int, end: int, in_plane: bool) -> tuple[Vector, float]:
    """The chord's axis, and the flexibility of its softer member under that end of a brace."""
    along = plus(outward(w.mesh, first), 0.0 if first == last else -1.0, outward(w.mesh, last))
    axis, e = times(1.0 / norm(along), along), end >> 1
    sine = max(norm(cross(axis, outward(w.mesh, end))), 0.1)
    one = _wall_flexibility(w, first >> 1, e, sine, in_plane)
    return axis, max(one, _wall_flexibility(w, last >> 1, e, sine, in_plane))


@kernel
def joint_flexibility(w: Work, e: int) -> float:
    """Under a rigid brace: that of its softer end and, in space, of the softer way."""
    softest = 0.0
    for end in (2 * e, 2 * e + 1):
        first, last = _bare_tube(w, w.mesh.ends[e, end & 1])
        for way in range(0 if first == NONE else w.mesh.dim - 1):
            softest = max(softest, _on_tube(w, first, last, end, way == 0)[1])
    return softest


@kernel
def set_hinges(w: Work, j: int) -> None:
    """Out of the plane. A joint on a tube is as flexible as its wall. Any other is as the brace, unless rigid."""
    mesh, hinges, phi, (first, last) = w.mesh, w.analysis.grillage.hinges, w.job.rules.phi, _bare_tube(w, j)
    for end in meeting_at(mesh, j):
        e, (x, y, _) = end >> 1, outward(w.mesh, end)
        if w.job.rules.pinned or not is_brace(w, e) or (first == NONE and mesh.elements[e].rigid):
            put(hinges, end, (0.0, 0.0, 0.0))
        elif first == NONE:
            rigidity = w.skeleton.rules[w.cuts.member[e], STIFFNESS] * _property(w, e, COLUMN.inertia_out)
            put(hinges, end, (y, -x, phi * 3.0 * rigidity / mesh.lengths[e]))
        else:
            axis, flexibility = _on_tube(w, first, last, end, False)
            put(hinges, end, (axis[0], axis[1], phi / flexibility))
