"""How the members lie at each joint: which braces meet each side of a chord, and whether it needs a plate."""

import math

from ...compiler.jit import kernel
from ...model.fabrication import COPLANAR, WELDED_ANGLE
from ..elastic.mesh import degree, meeting_at, outward
from ..space import is_on_site
from ..truss import JOINTS
from ..vectors import Vector, cross, dot, norm, plus, put, row, times
from .records import MOST_BRACES, Work

_LEAST = math.radians(WELDED_ANGLE)
_SAME_PLANE, _NEXT_PLANE, OPPOSITE = (math.cos(math.radians(angle)) for angle in (10, 55, 170))


@kernel
def _angle(one: Vector, other: Vector) -> float:
    return math.acos(min(max(dot(one, other), -1.0), 1.0))


@kernel
def _least_angle(w: Work, j: int) -> float:
    meeting, closest = meeting_at(w.mesh, j), -1.0
    for place, one in enumerate(meeting):
        for other in meeting[:place]:
            closest = max(closest, dot(outward(w.mesh, one), outward(w.mesh, other)))
    return math.acos(min(closest, 1.0))


@kernel
def _add_brace(w: Work, j: int, e: int, cosine: float, across: Vector) -> bool:
    """To its side, in order of angle. False if that side is full."""
    welds, side = w.welds, w.welds.starts[j]
    while side < welds.starts[j + 1] and dot(row(welds.across, side), across) < _SAME_PLANE:
        side += 1
    if side == welds.starts[j + 1]:
        welds.starts[j + 1] += 1
        put(welds.across, side, across)
        for k in range(MOST_BRACES):
            welds.braces[side, k], welds.cosines[side, k] = -1, -2.0
    k = w.job.rules.most_braces - 1
    if welds.braces[side, k] >= 0:
        return False
    while k and welds.cosines[side, k - 1] < cosine:
        welds.braces[side, k], welds.cosines[side, k], k = welds.braces[side, k - 1], welds.cosines[side, k - 1], k - 1
    welds.braces[side, k], welds.cosines[side, k] = e, cosine
    return True


@kernel
def is_borne(w: Work, j: int) -> bool:
    station = w.mesh.joints[j].station
    return bool(w.mesh.joints[j].supported or (station >= 0 and w.job.needed[station] > 0))


@kernel
def _relate_sides(w: Work, j: int) -> bool:
    """False if two are too close round the chord for any table."""
    mesh, welds = w.mesh, w.welds
    for side in range(welds.starts[j], welds.starts[j + 1]):
        welds.crossed[side] = is_borne(w, j)
        welds.multiplanar[side] = 0
        for k in range(MOST_BRACES):
            welds.sines[side, k] = math.sqrt(max(1.0 - welds.cosines[side, k] ** 2, 0.0))
        for line in range(len(w.job.loads.lines)):
            welds.crossed[side] |= is_on_site(w.job.loads.lines[line], row(mesh.points, j), w.job.rules.near)
        for other in range(welds.starts[j], welds.starts[j + 1]):
            cosine = dot(row(welds.across, side), row(welds.across, other))
            if other != side and cosine > _NEXT_PLANE:
                return False
            welds.crossed[side] |= cosine < OPPOSITE
            welds.multiplanar[side] |= other != side and cosine >= OPPOSITE
    return True


@kernel
def _detail(w: Work, j: int) -> float:
    """The use of the limits on a welded joint's angles. It is infinite if no table covers the joint."""
    mesh, chord, count = w.mesh, w.welds.chord[j], 0
    meeting, elements = meeting_at(mesh, j), mesh.elements
    chord[0] = chord[1] = -1
    for incidence in meeting:
        if elements[incidence >> 1].chord >= 0:
            if count == 2 or (count and elements[incidence >> 1].chord != elements[chord[0] >> 1].chord):
                return math.inf
            chord[count], count = incidence, count + 1
    if not count:
        return math.inf
    axis, use = outward(w.mesh, chord[0]), _LEAST / _least_angle(w, j)
    if count == 2:
        use = max(use, _angle(axis, times(-1.0, outward(w.mesh, chord[1]))) / _LEAST)
        axis = plus(axis, -1.0, outward(w.mesh, chord[1]))
        axis = times(1.0 / norm(axis), axis)
    for incidence in meeting:
        if elements[incidence >> 1].chord < 0:
            cosine = dot(outward(w.mesh, incidence), axis)
            across = plus(outward(w.mesh, incidence), -cosine, axis)
            use = max(use, _LEAST / math.acos(abs(cosine)) if abs(cosine) > math.cos(_LEAST) else 0.0)
            if not norm(across) > 1e-6 or not _add_brace(
                w, j, incidence >> 1, cosine, times(1.0 / norm(across), across)
            ):
                return math.inf
    return use if _relate_sides(w, j) else math.inf


@kernel
def _is_coplanar(w: Work, j: int) -> bool:
    meeting, normal = meeting_at(w.mesh, j), (0.0, 0.0, 0.0)
    for incidence in meeting:
        other = cross(outward(w.mesh, meeting[0]), outward(w.mesh, incidence))
        if norm(other) > norm(normal):
            normal = other
    out_of_plane = 0.0
    for incidence in meeting:
        out_of_plane = max(out_of_plane, abs(dot(normal, outward(w.mesh, incidence))))
    return out_of_plane <= COPLANAR * norm(normal) + 1e-12


@kernel
def detail_joints(w: Work) -> None:
    mesh, welds = w.mesh, w.welds
    for j in range(mesh.size[JOINTS]):
        welds.starts[j + 1], welds.angle_use[j], welds.chord[j, 0], welds.chord[j, 1] = welds.starts[j], 0.0, -1, -1
        welds.coplanar[j] = w.job.rules.dim == 2 or _is_coplanar(w, j)
        if w.job.rules.welded and j < len(w.trial.points) and degree(mesh, j) > 1:
            welds.angle_use[j] = _detail(w, j)


@kernel
def can_be_welded(w: Work, j: int) -> bool:
    """As its members now lie."""
    return bool(w.welds.angle_use[j] <= 1.0 + 1e-9)


@kernel
def can_be_plated(w: Work, j: int) -> bool:
    """A plate in several planes is not checked, and so is no way round the tables."""
    return bool(w.job.rules.plates and (w.welds.coplanar[j] or not can_be_welded(w, j)))


@kernel
def _is_joined(w: Work, j: int) -> bool:
    """Whether a support or several members meet there, and not just a chord that runs straight on."""
    mesh = w.mesh
    meeting = meeting_at(mesh, j)
    if len(meeting) != 2 or mesh.joints[j].supported:
        return bool(len(meeting) + mesh.joints[j].supported > 1)
    one, other = meeting[0] >> 1, meeting[1] >> 1
    same_section = w.trial.section[w.cuts.member[one]] == w.trial.section[w.cuts.member[other]]
    return not (same_section and mesh.span[one] == mesh.span[other])


@kernel
def is_plated(w: Work, j: int) -> bool:
    if w.job.rules.bolted:
        return _is_joined(w, j)
    angle_use = w.welds.angle_use[j]
    return bool(angle_use and (w.trial.plated[j] or angle_use == math.inf) and can_be_plated(w, j))
