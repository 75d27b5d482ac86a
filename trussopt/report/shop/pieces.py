"""A design as the pieces that a shop cuts: braces that end on the chords' faces, and straight lengths of chord."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...checks.details import Side
from ...checks.layout import STRAIGHT
from ...checks.structure import Structure
from ...model import Design, Problem, Verdict
from ...model.arrays import Floats
from ...model.connections import Connection, MemberEnd, Splice
from ...model.fabrication import LONGEST_PIECE
from ...model.sections import Section
from ..measures import Measures
from ..pictures.stage import unit
from ..profiles import profiles_of
from .camber import camber_of

_FLATTEST = math.sin(math.radians(10))  # of a brace that can still be cut to a chord's face
_AROUND = np.linspace(0, math.pi, 37)


class End(NamedTuple):
    point: Floats  # where the cut crosses the piece's axis
    normal: Floats  # of the cut, pointing into the piece
    # On a chord, "saddle" or "flat"; in one, "mitre", "butt" or "open"; at a plate, "slotted", "bolted" or "butted";
    # at a site splice, "flanged" or "covered"; and "plate" or "centre" where the joint is still to be detailed.
    kind: str
    reach: float = 0.0  # of the longest point beyond `point`
    slot: tuple[float, float] | None = None  # its width and length


class Piece(NamedTuple):
    members: tuple[int, ...]
    section: Section
    ends: tuple[End, End]
    in_chord: bool
    camber: float = 0.0  # what it is cut longer by

    @property
    def axis(self) -> Floats:
        return unit(self.ends[1].point - self.ends[0].point)

    @property
    def length(self) -> float:
        """Along the axis, from cut to cut, before camber."""
        return math.dist(self.ends[0].point, self.ends[1].point)

    def station(self, points: Floats) -> Floats:
        """How far along it some points are."""
        return np.asarray((points - self.ends[0].point) @ self.axis)


class Workshop:
    """The pieces of one design. They stand where the design has them, and camber changes only their lengths."""

    def __init__(self, problem: Problem, design: Design, verdict: Verdict) -> None:
        self.problem, self.design, self.verdict, self.measures = problem, design, verdict, Measures(problem)
        self.structure, self.sections = Structure(problem, design), profiles_of(problem, design)
        self.members: list[list[int]] = design.members.tolist()
        self.along = unit(design.joints[design.members[:, 1]] - design.joints[design.members[:, 0]])
        self.in_chord = {member for chord in verdict.chords for member in chord}
        self.kept = set(np.flatnonzero(self.structure.kept).tolist())
        self.meeting: dict[int, list[int]] = defaultdict(list)
        for member, ends in enumerate(self.members):
            for joint in ends:
                self.meeting[joint].append(member)
        self.connections = {each.joint: each for each in self._to_make()}
        self._fixings = {(end.member, each.joint): end for each in verdict.connections for end in each.ends}
        self.undetailed = set(verdict.plated) - {each.joint for each in verdict.connections if each.ends}
        details = self.structure.details if verdict.forces else None
        self.sides = [
            side
            for side in (details.sides if details else ())
            if all(self._is_profiled(brace.member, side.joint) for brace in side.braces)
        ]
        self.sides_at: dict[int, list[Side]] = defaultdict(list)
        for side in self.sides:
            self.sides_at[side.joint].append(side)
        self._eccentricities = {
            (brace.member, side.joint): side.eccentricity for side in self.sides for brace in side.braces
        }
        self.camber = camber_of(problem, design) if verdict.forces else np.zeros(design.joints.shape)
        self.braces = {
            member: self._brace(member) for member in range(len(self.members)) if member not in self.in_chord
        }
        whole = [*(piece for chord in verdict.chords for piece in self._chord(chord)), *self.braces.values()]
        shipped = (part for piece in whole for part in self._between_splices(piece))
        straight = [length for part in shipped for length in self._in_stock_lengths(part)]
        self.pieces = list(map(self._cambered, straight)) if self.camber.any() else straight

    def _to_make(self) -> Iterator[Connection]:
        """An existing truss has its seats and caps already, and its joints stay as they are unless they need work."""
        for connection in self.verdict.connections:
            if not self.kept:
                yield connection
            elif connection.cost or not self.kept.issuperset(self.meeting[connection.joint]):
                plates = tuple(plate for plate in connection.plates if plate.priced)
                roles = {plate.role for plate in connection.plates} - {plate.role for plate in plates}
                welds = tuple(weld for weld in connection.welds if roles.isdisjoint(weld.joins.split()))
                yield replace(connection, plates=plates, welds=welds)

    def is_new(self, piece: Piece) -> bool:
        return not self.kept.intersection(piece.members)

    def outward(self, member: int, joint: int) -> Floats:
        return np.asarray(self.along[member] if self.members[member][0] == joint else -self.along[member])

    def centre_of(self, splice: Splice) -> Floats:
        return np.asarray(
            self.design.joints[self.members[splice.member][0]] + splice.distance * self.along[splice.member]
        )

    def _fixing(self, member: int, joint: int) -> MemberEnd:
        return self._fixings.get((member, joint)) or MemberEnd(
            member, "through" if member in self.in_chord else "profiled"
        )

    def _is_profiled(self, member: int, joint: int) -> bool:
        """Onto the chord itself. On a face plate, the braces' axes meet at the joint's centre."""
        fixing = self._fixing(member, joint)
        return joint not in self.undetailed and fixing.fixing == "profiled" and not fixing.setback

    def _brace(self, member: int) -> Piece:
        start, end = (self._brace_end(member, joint) for joint in self.members[member])
        way = unit(end.point - start.point)
        start, end = (
            one if one.reach or one.kind in ("saddle", "flat") else one._replace(normal=sense * way)
            for one, sense in ((start, 1), (end, -1))
        )
        return Piece((member,), self.sections[member], (start, end), False)

    def _square_end(self, member: int, joint: int, kind: str) -> End:
        return End(
            self.design.joints[joint], self.outward(member, joint), "plate" if joint in self.undetailed else kind
        )

    def _fixed_end(self, member: int, joint: int) -> End:
        """At a plate. Two members that butt on one are mitred, and any other cut is square."""
        fixing, way = self._fixing(member, joint), self.outward(member, joint)
        point, slot = (
            self.design.joints[joint] + fixing.setback * way,
            (fixing.slot, fixing.lap) if fixing.slot else None,
        )
        butted = [other for other in self.meeting[joint] if self._fixing(other, joint).fixing == "butted"]
        if member in butted and len(butted) == 2:
            return self._mitre(member, point, way, -self.outward(sum(butted) - member, joint))._replace(
                kind="butted", slot=slot
            )
        return End(point, way, fixing.fixing, slot=slot)

    def _mitre(self, member: int, point: Floats, way: Floats, arriving: Floats) -> End:
        normal, depth = unit(way + arriving), self.sections[member].properties.depth
        return End(point, normal, "mitre", depth / 2 * math.tan(math.acos(min(float(normal @ way), 1))))

    def _brace_end(self, member: int, joint: int) -> End:
        """An eccentricity slides the foot along the chord's face, which opens the gap that was checked."""
        way, hosts = self.outward(member, joint), [other for other in self.meeting[joint] if other in self.in_chord]
        if self._fixing(member, joint).fixing != "profiled":
            return self._fixed_end(member, joint)
        if joint in self.undetailed or not hosts:
            return self._square_end(member, joint, "centre")
        host = max(hosts, key=lambda other: float(self.outward(other, joint) @ way))
        axis = self.outward(host, joint)
        cosine = float(axis @ way)
        sine, normal = math.sqrt(max(1 - cosine**2, 0)), unit(way - cosine * axis)
        if sine < _FLATTEST or not (_is_closed(self.sections[member]) and _is_closed(self.sections[host])):
            return self._square_end(member, joint, "centre")
        eccentricity = self._eccentricities.get((member, joint), 0.0)
        chord, own = self.sections[host], self.sections[member].properties
        radius = chord.properties.depth / 2
        point = self.design.joints[joint] + radius * normal + (radius + eccentricity) * cosine / sine * axis
        point = point + self._fixing(member, joint).setback * way
        if not chord.diameter:
            return End(point, normal, "flat", own.depth / 2 * abs(cosine) / sine)
        aside, up = (np.sin(_AROUND), np.cos(_AROUND)) if self.sections[member].diameter else (np.ones(1), np.ones(1))
        drop = radius - np.sqrt((radius**2 - (own.width / 2 * aside) ** 2).clip(min=0))
        return End(point, normal, "saddle", float((drop + own.depth / 2 * up * abs(cosine)).max()) / sine)

    def _joints_along(self, chord: Sequence[int]) -> list[int]:
        first, second = self.members[chord[0]]
        joints = [second if len(chord) > 1 and first in self.members[chord[1]] else first]
        for member in chord:
            joints.append(sum(self.members[member]) - joints[-1])
        return joints

    def _chord(self, chord: Sequence[int]) -> Iterator[Piece]:
        joints = self._joints_along(chord)
        ways = [self.outward(member, joint) for member, joint in zip(chord, joints, strict=False)]
        breaks = [
            place
            for place in range(1, len(chord))
            if math.dist(ways[place - 1], ways[place]) > STRAIGHT
            or self.sections[chord[place - 1]] is not self.sections[chord[place]]
            or (chord[place - 1] in self.kept) != (chord[place] in self.kept)
            or self._fixing(chord[place], joints[place]).fixing != "through"
        ]
        for low, high in pairwise([0, *breaks, len(chord)]):
            start = self._chord_end(chord[low], joints[low], ways[low - 1] if low else None)
            end = self._chord_end(chord[high - 1], joints[high], -ways[high] if high < len(chord) else None)
            yield Piece(tuple(chord[low:high]), self.sections[chord[low]], (start, end), True)

    def _chord_end(self, member: int, joint: int, arriving: Floats | None) -> End:
        """`arriving` is the direction in which the chord's last piece comes in. An open end runs on past its braces."""
        if self._fixing(member, joint).fixing != "through":
            return self._fixed_end(member, joint)
        way, point = self.outward(member, joint), self.design.joints[joint]
        if arriving is not None and math.dist(way, arriving) > STRAIGHT:
            return self._mitre(member, point, way, arriving)
        braces = [self.braces[other] for other in self.meeting[joint] if other not in self.in_chord]
        if arriving is not None:
            return End(point, way, "butt")
        if joint in self.undetailed:
            return self._square_end(member, joint, "plate")
        depth, beyond = self.sections[member].properties.depth, self._plates_beyond(joint, way)
        for brace in braces:
            foot = brace.ends[self.members[brace.members[0]].index(joint)]
            half = brace.section.properties.depth / 2 / max(abs(float(foot.normal @ brace.axis)), _FLATTEST)
            beyond = max(beyond, float((point - foot.point) @ way) + half + depth / 2)
        return End(point - beyond * way, way, "open")

    def _plates_beyond(self, joint: int, way: Floats) -> float:
        """How far a shoe or a face plate reaches back from a joint, where a chord leaves it this `way`."""
        connection = self.connections.get(joint)
        if connection is None or len(self.meeting[joint]) == 1:
            return 0.0
        backwards = -np.array(connection.axes) @ way
        polygons = [polygon for plate in connection.plates for polygon in plate.in_elevation]
        return max([0.0, *(float(backwards @ corner) for polygon in polygons for corner in polygon)])

    def _stations(self, piece: Piece) -> Floats:
        """(its members, 2): where each starts and stops."""
        return np.sort(piece.station(self.design.joints[self.design.members[list(piece.members)]]))

    def _cut_up(self, piece: Piece, cuts: Sequence[tuple[float, float, str]]) -> Iterator[Piece]:
        """Each cut has its station, the length that it takes off each side, and its kind."""
        origin, axis, stations = piece.ends[0].point, piece.axis, self._stations(piece)
        starts = [piece.ends[0], *(End(origin + (at + gap) * axis, axis, kind) for at, gap, kind in cuts)]
        ends = [*(End(origin + (at - gap) * axis, -axis, kind) for at, gap, kind in cuts), piece.ends[1]]
        limits = pairwise([-math.inf, *(at for at, _, _ in cuts), math.inf])
        for start, end, (low, high) in zip(starts, ends, limits, strict=True):
            within = (stations[:, 1] > low + self.problem.tolerance) & (stations[:, 0] < high - self.problem.tolerance)
            yield piece._replace(members=tuple(np.array(piece.members)[within].tolist()), ends=(start, end))

    def _between_splices(self, piece: Piece) -> Iterable[Piece]:
        cuts = [
            (float(piece.station(self.centre_of(splice))), end.setback, end.fixing)
            for splice in self.verdict.splices
            for end in splice.connection.ends
            if splice.member in piece.members
        ]
        return self._cut_up(piece, sorted(cuts)) if cuts else [piece]

    def _in_stock_lengths(self, piece: Piece) -> Iterable[Piece]:
        """A butt weld goes half way between two joints, if the stock allows."""
        stock = LONGEST_PIECE / self.problem.units.si(length=1) - sum(end.reach for end in piece.ends)
        if (count := math.ceil(piece.length / stock - 1e-9)) <= 1:
            return [piece]
        middles, cuts = self._stations(piece).mean(1), [0.0]
        for left in range(count, 1, -1):
            low, high = max(cuts[-1] + self.problem.tolerance, piece.length - (left - 1) * stock), cuts[-1] + stock
            even, possible = piece.length * (1 - (left - 1) / count), middles[(middles >= low) & (middles <= high)]
            cuts.append(float(possible[abs(possible - even).argmin()]) if possible.size else min(max(even, low), high))
        return self._cut_up(piece, [(at, 0.0, "butt") for at in cuts[1:]])

    def _cambered(self, piece: Piece) -> Piece:
        """It takes the change in length of each of its members, in the share that it has of that member."""
        members, stations = list(piece.members), self._stations(piece)
        built = self.design.joints[self.design.members[members]] + self.camber[self.design.members[members]]
        changes = np.linalg.norm(built[:, 1] - built[:, 0], axis=1) - self.design.lengths[members]
        # An end that stops short of its joint still takes all of the change up to that joint.
        low, high = (
            station if end.kind in ("butt", "flanged", "covered") else beyond
            for end, station, beyond in zip(piece.ends, (0.0, piece.length), (-math.inf, math.inf), strict=True)
        )
        shares = np.ptp(stations.clip(low, high), axis=1) / np.ptp(stations, axis=1)
        return piece._replace(camber=float(shares @ changes))


def _is_closed(section: Section) -> bool:
    """A tube or a solid bar, which can be cut to fit another. Open sections lap on one another, or on a plate."""
    return section.shape in ("round", "rectangle")
