"""From a skeleton and its points to the mesh: stations, supports, spans and pieces."""

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ...physics.inputs import COLUMN
from ..clearance import clearance
from ..elastic.holding import free_joints, hold_joints
from ..elastic.mesh import degree, measure, meeting_at, outward
from ..elastic.statics import take_topology
from ..space import NONE, clash, fits, into_hull, is_on_site
from ..truss import JOINTS, MEMBERS
from ..vectors import Vector, between, dot, norm, plus, put, row, times
from .records import STRAIGHTS, TENSION_ONLY, Work

STRAIGHT = 1e-3  # radians; a smaller kink is none


@kernel
def normalised(w: Work, point: Vector) -> Vector:
    return times(1.0 / w.job.scale, plus(point, -1.0, w.job.origin))


@kernel
def _is_inside(w: Work) -> bool:
    space, points, ends, scaled = w.job.space, w.trial.points, w.skeleton.ends, w.mesh.points
    for j in range(len(points)):
        point = normalised(w, row(points, j))
        put(scaled, j, point)
        if norm(plus(into_hull(space.box, space.planes, point), -1.0, point)) > 0.5 * space.near:
            return False
    for m in range(len(ends)):  # noqa: SIM110
        if len(space.obstacles) and not fits(space, scaled, ends[m, 0], ends[m, 1]):
            return False
    return True


@kernel
def _land(w: Work, station: int) -> bool:
    """Put a station on its joint, or note the member that it cuts. False if it is on neither."""
    points, ends, mesh, near = w.trial.points, w.skeleton.ends, w.mesh, w.job.rules.near
    point, chord = row(w.job.holds.stations.corners[station], 0), w.skeleton.grouping.chord
    w.cuts.landings[station, 0] = -1.0
    if w.job.holds.stations.joints[station] >= 0:
        mesh.joints[w.job.holds.stations.joints[station]].station = station
        return True
    for j in range(len(points)):
        offset = plus(row(points, j), -1.0, point)
        if dot(offset, offset) <= near * near:
            mesh.joints[j].station = station
            return True
    for m in range(len(ends)):
        if chord[m] >= 0:
            span, offset = between(points, ends[m, 0], ends[m, 1]), plus(point, -1.0, row(points, ends[m, 0]))
            along, square = dot(span, offset), dot(span, span)
            if 0.0 < along < square and norm(plus(offset, -along / square, span)) <= near:
                w.cuts.landings[station, 0], w.cuts.landings[station, 1] = m, along / square
                w.cuts.first[m + 1] += 1
                return True
    return False


@kernel
def _cut(w: Work) -> bool:
    """Cut the members into elements. False if a load has nothing to carry it."""
    mesh, ends, joints = w.mesh, w.skeleton.ends, len(w.trial.points)
    first, shares = w.cuts.first, mesh.lengths
    for j in range(joints):
        put(mesh.points, j, row(w.trial.points, j))
        mesh.joints[j].station = -1
    for m in range(len(ends) + 1):
        first[m] = m > 0
    for station in range(len(w.job.holds.stations.joints)):
        if not _land(w, station) and w.job.needed[station]:
            return False
    for m in range(len(ends)):
        first[m + 1] += first[m]
        for e in range(first[m], first[m + 1]):
            w.cuts.member[e], mesh.ends[e, 1], shares[e] = m, ends[m, 1], 1.0
    for station in range(len(w.job.holds.stations.joints)):
        m, share = int(w.cuts.landings[station, 0]), w.cuts.landings[station, 1]
        if m >= 0:
            put(mesh.points, joints, row(w.job.holds.stations.corners[station], 0))
            mesh.joints[joints].station, e = station, first[m + 1] - 1
            while e > first[m] and shares[e - 1] > share:
                shares[e], mesh.ends[e, 1], e = shares[e - 1], mesh.ends[e - 1, 1], e - 1
            shares[e], mesh.ends[e, 1], joints = share, joints, joints + 1
    mesh.size[JOINTS], mesh.size[MEMBERS] = joints, first[len(ends)]
    return bool(joints <= w.job.rules.most_joints)


@kernel
def _make_elements(w: Work) -> bool:
    """False if any is too short or too long."""
    mesh, rules = w.mesh, w.job.rules
    for e in range(mesh.size[MEMBERS]):
        m, element = w.cuts.member[e], mesh.elements[e]
        mesh.ends[e, 0] = w.skeleton.ends[m, 0] if e == w.cuts.first[m] else mesh.ends[e - 1, 1]
        element.chord, element.sense = w.skeleton.grouping.chord[m], w.skeleton.rules[m, TENSION_ONLY]
        element.rigid = element.loaded = w.job.rigid[m] if len(w.job.rigid) else 0
    measure(mesh)
    take_topology(w.analysis)
    for length in mesh.lengths[: mesh.size[MEMBERS]]:  # noqa: SIM110
        if not rules.shortest <= length <= rules.longest:
            return False
    return True


@kernel
def _carries_lines(w: Work) -> bool:
    mesh, lines, near = w.mesh, w.job.loads.lines, w.job.rules.near
    for line in range(len(lines)):
        left = norm(between(lines[line], 0, 1))
        for e in range(mesh.size[MEMBERS]):
            under = is_on_site(lines[line], row(mesh.points, mesh.ends[e, 0]), near)
            mesh.lines[e, line] = under and is_on_site(lines[line], row(mesh.points, mesh.ends[e, 1]), near)
            mesh.elements[e].loaded |= mesh.lines[e, line]
            left -= mesh.lengths[e] * mesh.lines[e, line]
        if left > 4.0 * near:
            return False
    return True


@kernel
def _find_straights(w: Work) -> None:
    mesh, straight, count = w.mesh, w.cuts.straight, 0
    for j in range(mesh.size[JOINTS]):
        meeting = meeting_at(mesh, j)
        for place, one in enumerate(meeting):
            for other in meeting[:place]:
                same = mesh.elements[one >> 1].chord == mesh.elements[other >> 1].chord != NONE
                if same and norm(plus(outward(mesh, one), 1.0, outward(mesh, other))) < STRAIGHT:
                    straight[count, 0], straight[count, 1], straight[count, 2] = one >> 1, other >> 1, j
                    count += 1
    w.cuts.counts[STRAIGHTS] = count


@kernel
def _root(labels: Ints, e: int) -> int:
    while labels[e] != e:
        labels[e] = labels[labels[e]]
        e = labels[e]
    return e


@kernel
def find_runs(w: Work, labels: Ints, lengths: Floats, pieces: bool) -> None:
    """Gather elements into spans, which end at panel points, or into `pieces`, which end where the section changes."""
    mesh, section = w.mesh, w.trial.section
    for e in range(mesh.size[MEMBERS]):
        labels[e], lengths[e] = e, 0.0
    for pair in range(w.cuts.counts[STRAIGHTS]):
        one, other, j = w.cuts.straight[pair, 0], w.cuts.straight[pair, 1], w.cuts.straight[pair, 2]
        bare = degree(mesh, j) == 2 and not mesh.joints[j].supported
        if section[w.cuts.member[one]] == section[w.cuts.member[other]] if pieces else bare:
            labels[_root(labels, one)] = _root(labels, other)
    for e in range(mesh.size[MEMBERS]):
        labels[e] = _root(labels, e)
        lengths[labels[e]] += mesh.lengths[e]


@kernel
def _find_span_ends(w: Work) -> None:
    mesh = w.mesh
    for e in range(mesh.size[MEMBERS]):
        mesh.span_ends[e, 0] = -1
    for incidence in range(2 * mesh.size[MEMBERS]):
        j, span = mesh.ends[incidence >> 1, incidence & 1], mesh.span[incidence >> 1]
        first, last = mesh.meeting[mesh.first_meeting[j]], mesh.meeting[mesh.first_meeting[j + 1] - 1]
        if first == last or mesh.span[first >> 1] != mesh.span[last >> 1]:
            mesh.span_ends[span, int(mesh.span_ends[span, 0] >= 0)] = j


@kernel
def build_mesh(w: Work) -> bool:
    """False if the trial's points give no truss that the problem allows."""
    if not (_is_inside(w) and _cut(w) and _make_elements(w) and _carries_lines(w)):
        return False
    for m in range(len(w.skeleton.ends)):
        start, end = row(w.trial.points, w.skeleton.ends[m, 0]), row(w.trial.points, w.skeleton.ends[m, 1])
        w.cuts.clearances[m] = clearance(w.job.keep_outs, w.job.rules.dim, start, end)
    # A given truss is cut where a line load ends, but its design will have no joint there to hold.
    hold_joints(w.mesh, w.analysis.holds, len(w.trial.points) if w.job.rules.given else w.mesh.size[JOINTS])
    free_joints(w.mesh)
    _find_straights(w)
    find_runs(w, w.mesh.span, w.mesh.span_lengths, False)
    _find_span_ends(w)
    return True


@kernel
def members_clash(w: Work) -> bool:
    mesh, ends, section, sections, rules = w.mesh, w.mesh.ends, w.trial.section, w.job.sections, w.job.rules
    if not w.job.space.uncrossed:
        return False
    for e in range(mesh.size[MEMBERS]):
        for other in range(e):
            radii = (
                sections[section[w.cuts.member[e]], COLUMN.radius]
                + sections[section[w.cuts.member[other]], COLUMN.radius]
            )
            room = radii if rules.dim == 3 else 2.0 * rules.near
            if clash(mesh.points, rules.dim, ends[e, 0], ends[e, 1], ends[other, 0], ends[other, 1], room):
                return True
    return False
