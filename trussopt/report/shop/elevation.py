"""A view of the pieces at their true widths, with their marks, the joints' names and the dimensions."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from ...model.arrays import Floats
from ...model.connections import Connection
from ...model.fabrication import PLATE_SIDE
from ..pictures.stage import unit
from ..shapes import text_width
from ..wording import is_over, joint_fails
from .marking import Marks
from .pieces import Piece
from .sheet import LETTERING, SMALL, Circle, Dimension, Items, Labels, Lettering, Outline

_MOST_CHAINED = 80  # dimensions in a row
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_RING = np.stack([np.cos(np.arange(16) * np.pi / 8), np.sin(np.arange(16) * np.pi / 8)], 1)
_ALONG_A_PIECE = 0.5, 0.35, 0.65, 0.22, 0.78


def _across(way: Floats) -> Floats:
    return np.array([-way[1], way[0]])


class View:
    """Some `members` on paper, or all of them. `camera` is (2, dim), with square rows of unit length."""

    def __init__(self, marks: Marks, camera: Floats, scale: float, members: Iterable[int] | None = None) -> None:
        self.marks, self.shop, self.camera, self.scale = marks, marks.shop, camera, scale
        self.members = set(range(len(self.shop.members)) if members is None else members)
        self.joints = sorted({joint for member in self.members for joint in self.shop.members[member]})
        self.pieces = [piece for piece in self.shop.pieces if not self.members.isdisjoint(piece.members)]
        self._towards = np.cross(*camera) if camera.shape[1] == 3 else np.zeros(2)
        self._labels = Labels()

    @cached_property
    def _middle(self) -> Floats:
        return self.seen(self.shop.design.joints[self.joints].mean(0))

    def _nearness(self, piece: Piece) -> float:
        return round(float(self._towards @ (piece.ends[0].point + piece.ends[1].point)) * self.scale, 1)

    def seen(self, points: Floats) -> Floats:
        return np.asarray(self.scale * points @ self.camera.T)

    def outline(self, piece: Piece) -> Outline:
        """Each edge ends where it meets the line of the cut."""
        ends = self.seen(np.array([end.point for end in piece.ends]))
        way, half = unit(ends[1] - ends[0]), self.scale * piece.section.properties.depth / 2
        uses = self.shop.verdict.utilisations
        pen = "failed" if uses and any(is_over(uses[member]) for member in piece.members) else "steel"
        if np.linalg.norm(self.camera @ piece.axis) < 1e-6:
            return Outline(pen, ends[0] + half * (_RING if piece.section.diameter else _SQUARE))
        corners, across = [], _across(way)
        if piece.section.shape in ("angle", "double angle", "tee") and self.shop.problem.dim == 2:
            toe = self.camera @ self.shop.structure.toes[piece.members[0]]
            ends = ends + toe * (half - self.scale * piece.section.properties.centroid_in)
        for point, end, sides in zip(ends, piece.ends, ((1, -1), (-1, 1)), strict=True):
            normal = self.camera @ end.normal
            slant = (normal @ across) / (normal @ way) if abs(normal @ way) > 0.17 else 0.0
            corners += [point + side * half * (across - slant * way) for side in sides]
        return Outline(pen, np.array(corners))

    def on_connection(self, points: Iterable[Iterable[float]], connection: Connection, centre: Floats) -> Floats:
        return self.seen(centre + np.reshape(points, (-1, 2)) @ np.array(connection.axes))  # type: ignore[call-overload]

    def plates(self, connection: Connection, centre: Floats) -> Iterator[Outline]:
        for plate in connection.plates:
            for polygon in plate.in_elevation:
                yield Outline("plates", self.on_connection(polygon, connection, centre))

    def steel(self) -> Items:
        shop = self.shop
        for joint in self.joints:
            if joint in shop.connections:
                yield from self.plates(shop.connections[joint], shop.design.joints[joint])
        yield from map(self.outline, sorted(self.pieces, key=lambda piece: (self._nearness(piece), piece.in_chord)))
        for splice in shop.verdict.splices:
            if splice.member in self.members:
                yield from self.plates(splice.connection, shop.centre_of(splice))
        for joint in sorted(shop.undetailed.intersection(self.joints)):
            side = PLATE_SIDE * max(shop.sections[member].properties.depth for member in shop.meeting[joint])
            yield Outline("hidden", self.seen(shop.design.joints[joint]) + self.scale * side / 2 * _SQUARE)
        for joint in shop.verdict.restraints:
            yield Circle("restraints", self.seen(shop.design.joints[joint]), 2)

    def labels(self, members: Collection[int]) -> Items:
        """Of some members and their joints. One with no clear place is left out, as the tables have it too."""
        shop, joints = self.shop, {joint for member in members for joint in self.shop.members[member]}
        failing = {each.joint for each in shop.verdict.joint_checks if joint_fails(each)}
        failing |= {joint for joint, each in shop.connections.items() if is_over(each.use)}
        for joint in sorted(joints, key=lambda joint: -float(self._towards @ shop.design.joints[joint])):
            yield from self._labels.first_clear(self._by_joint(joint, joint in failing))
        for name, splice in self.marks.splices.items():
            if splice.member in members:
                places = self._beside(shop.centre_of(splice), splice.member, 4.0)
                yield from self._labels.first_clear(Lettering("welds", place, name) for place in places)
        for piece in sorted(self.pieces, key=lambda piece: -self._nearness(piece)):
            if any(member in members for member in piece.members):
                yield from self._labels.first_clear(self._by_piece(piece))

    def _beside(self, point: Floats, member: int, clear: float) -> Floats:
        """(2, 2): on the side of a member that is away from the middle of the view, and then on the other."""
        place, across = self.seen(point), _across(unit(self.camera @ self.shop.along[member]))
        if across @ (place - self._middle) < 0:
            across = -across
        return np.asarray(
            place + np.outer([1, -1], across) * (self.scale * self.shop.sections[member].properties.depth / 2 + clear)
        )

    def _by_piece(self, piece: Piece) -> Iterator[Lettering]:
        ends = np.array([end.point for end in piece.ends])
        span = np.diff(sorted(self.seen(ends).round(3).tolist()), axis=0)[0]
        if np.hypot(*span) < 5:
            return
        text, angle = self.marks.of(piece), math.degrees(math.atan2(span[1], span[0]))
        pen, text = ("failed", f"{text} FAILS") if self.outline(piece).pen == "failed" else ("marks", text)
        middles = self.shop.design.joints[self.shop.design.members[list(piece.members)]].mean(1)
        between = sorted(piece.station(middles) / piece.length, key=lambda share: abs(share - 0.5))
        shares = [*(share for share in between if 0.1 < share < 0.9 and piece.in_chord), *_ALONG_A_PIECE]
        for side, share in product((0, 1), shares):
            yield Lettering(
                pen, self._beside([1 - share, share] @ ends, piece.members[0], 1.9)[side], text, angle=angle
            )

    def _by_joint(self, joint: int, fails: bool) -> Iterator[Lettering]:
        """In the widest opening between its members. Where a plane truss's chord kinks or ends, it has its height."""
        shop, point = self.shop, self.shop.design.joints[joint]
        members = [member for member in shop.meeting[joint] if member in self.members]
        ways = np.array([self.camera @ shop.outward(member, joint) for member in members])
        chords = [way for way, member in zip(ways, members, strict=True) if member in shop.in_chord]
        text = f"J{joint}"
        if shop.problem.dim == 2 and chords and np.linalg.norm(sum(chords)) > 1e-3:
            text += f" y={shop.measures.cut_text(point[1])}"
        text += " FAILS" * fails
        turns = np.sort(np.arctan2(ways[:, 1], ways[:, 0]))
        openings = np.diff(turns, append=turns[0] + 2 * np.pi)
        middle = self.seen(point) - self._middle
        choices = np.column_stack([np.cos(turns + openings / 2), np.sin(turns + openings / 2)])
        away = choices[(openings + 0.1 * choices @ unit(middle)).argmax()]
        half = np.array([text_width(text, SMALL), SMALL]) / 2
        clear = 2.8 + self.scale * max(shop.sections[member].properties.radius for member in members)
        for further in (0, 3, 6):
            place = self.seen(point) + away * (clear + further) + half * (2 * away).clip(-1, 1)
            yield Lettering("failed" if fails else "joints", place, text, size=SMALL)

    def dimensions(self, drawn: Floats) -> Items:
        """Outside the corners of what is `drawn`: chains along each long edge and across, and the overall sizes."""
        shop = self.shop
        joints, members = self.seen(shop.design.joints[self.joints]), self.seen(shop.design.joints[shop.design.members])
        long = int(np.ptp(joints, axis=0).argmax())
        order = [long, 1 - long]
        upper, lower = (_edge(joints[:, order], members[..., order], up)[:, order] for up in (1, -1))
        yield from self._chains(lower, long, drawn[0, 1 - long] - 6, -1)
        if not np.array_equal(upper[:, long].round(3), lower[:, long].round(3)):
            yield from self._chain(upper, long, drawn[1, 1 - long] + 5, 1)
        corners = np.vstack([_kinks(upper), _kinks(lower), joints[joints[:, 1 - long].argsort()[[0, -1]]]])
        yield from self._chains(corners[corners[:, 1 - long].argsort()], 1 - long, drawn[0, long] - 6, -1)

    def _chains(self, points: Floats, axis: int, level: float, away: int) -> Items:
        chain = list(self._chain(points, axis, level, away))
        yield from chain
        if len(chain) > 1:
            yield from self._chain(points[[0, -1]], axis, level + 7 * away, away)

    def _chain(self, points: Floats, axis: int, level: float, away: int) -> Items:
        """A point that leaves no room for the figure is passed over."""

        def text(low: float, high: float) -> str:
            return self.shop.measures.cut_text((high - low) / self.scale)

        def fits(low: float, high: float) -> bool:
            return high - low > text_width(text(low, high), LETTERING)

        first, between, last = float(points[0, axis]), points[1:-1, axis].tolist(), float(points[-1, axis])
        stations = [first]
        for station in between if len(between) <= _MOST_CHAINED else ():
            if fits(stations[-1], station) and fits(station, last):
                stations.append(station)
        for low, high in pairwise([*stations, last]) if last - first > 1e-3 else ():
            ends = np.array([[low, level - 4 * away], [high, level - 4 * away]])
            yield Dimension(ends[:, ::-1] if axis else ends, axis, level, text(low, high))


def _kinks(edge: Floats) -> Floats:
    """The ends of an edge, and the points at which it turns."""
    turns = np.linalg.norm(np.diff(unit(np.diff(edge, axis=0)), axis=0), axis=1) > 1e-3
    return np.vstack([edge[:1], edge[1:-1][turns], edge[-1:]])


def _edge(joints: Floats, members: Floats, up: int) -> Floats:
    """From left to right, the joints with no member above them, or below them when `up` is −1."""
    order = np.lexsort((-up * joints[:, 1], joints[:, 0].round(3)))
    outer = joints[order][np.unique(joints[order, 0].round(3), return_index=True)[1]]
    if len(outer) > 2 * _MOST_CHAINED:
        return outer[[0, -1]]
    starts, spans = members[:, 0], members[:, 1] - members[:, 0]
    shares = (outer[:, :1] - starts[:, 0]) / np.where(abs(spans[:, 0]) > 1e-6, spans[:, 0], np.inf)
    hidden = (shares > 0) & (shares < 1) & (up * (starts[:, 1] + shares * spans[:, 1] - outer[:, 1:]) > 1e-3)
    return np.asarray(outer[~hidden.any(1)])
