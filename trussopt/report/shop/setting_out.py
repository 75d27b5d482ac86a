"""Where each joint and splice is, and what is done at it, in the shop's words and units."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...checks.details import Side
from ...model.connections import Connection, Weld
from .marking import Marks
from .pieces import Workshop


def overlaps(side: Side) -> Iterator[tuple[int, int]]:
    """Each two braces that overlap: the one on top, and the one beneath."""
    if side.gap < 0:
        for top, (one, other) in zip(side.on_top, pairwise(side.braces), strict=True):
            yield top, one.member + other.member - top


def fitting(marks: Marks, side: Side) -> Iterator[str]:
    """How the braces on one side of a chord sit beside one another."""
    if len(side.braces) < 2:
        return
    shop = marks.shop
    gaps = " and ".join(shop.measures.cut_text(abs(gap)) for gap in side.gaps)
    yield f"{'gap' if side.gap >= 0 else 'overlap'} {gaps}, e {shop.measures.cut_text(side.eccentricity)}"
    if _is_too_narrow_for_fillets(shop, side):
        yield "bevel and butt-weld the toes"
    for pair in overlaps(side):
        top, under = (marks.at_joint(member, side.joint) for member in pair)
        yield f"weld the hidden toe of {under}, then fit {top} over it"


def _is_too_narrow_for_fillets(shop: Workshop, side: Side) -> bool:
    """The codes' least gap is the two walls, and a fillet as strong as a wall has a longer leg than that."""
    connection = shop.connections.get(side.joint)
    fillets = (weld for weld in (connection.welds if connection else ()) if weld.kind == "fillet")
    legs = {weld.member: math.sqrt(2) * weld.throat for weld in fillets}
    needed = (legs.get(one.member, 0) + legs.get(other.member, 0) for one, other in pairwise(side.braces))
    return any(0 <= gap < room for gap, room in zip(side.gaps, needed, strict=True))


def weld_size(shop: Workshop, weld: Weld) -> str:
    """A fillet goes by its throat in Europe, and by its leg in sixteenths of an inch in America."""
    if weld.kind != "fillet":
        return "full-penetration butt"
    if shop.measures.imperial:
        return f"{shop.measures.fraction(math.sqrt(2) * weld.throat)} fillet"
    return f"a{shop.measures.gauge(weld.throat):g} fillet"


def making(marks: Marks, connection: Connection, at_joint: bool = True) -> Iterator[str]:
    """A line for each kind of plate and weld, and one for the bolts."""
    shop, alike = marks.shop, defaultdict(list)
    for plate in connection.plates:
        count, thickness = f"{plate.count} × " * (plate.count > 1), shop.measures.gauge_text(plate.thickness)
        yield f"{count}{marks.of_plate(plate, connection)} {plate.role}, {thickness} thick"
    if connection.bolts:
        yield f"{connection.bolts} bolts {connection.bolt}"
    for weld in connection.welds:
        named = at_joint and weld.member in shop.meeting[connection.joint]
        alike[weld.joins, weld_size(shop, weld)].append(marks.at_joint(weld.member, connection.joint) if named else "")
    for (joins, size), members in alike.items():
        pieces = " ".join(sorted(set(members))).strip()
        yield f"{joins}{f' ({pieces})' * bool(pieces)}: {size}"


def setbacks(marks: Marks, connection: Connection) -> Iterator[str]:
    """How far short of the joint's centre each slotted tube stops. Holes place a bolted member."""
    ends = [end for end in connection.ends if end.fixing == "slotted"]
    found = (
        f"{marks.at_joint(end.member, connection.joint)} {marks.shop.measures.cut_text(end.setback)}" for end in ends
    )
    if ends:
        yield f"ends from the centre: {', '.join(sorted(found))}"


def _weld_sizes(marks: Marks, joint: int) -> str:
    """A joint with a gusset or a stiffener has too many for a table."""
    connection, alike = marks.shop.connections.get(joint), defaultdict(set)
    if connection and connection.type != "welded":
        return "see its detail" * bool(connection.welds)
    for weld in connection.welds if connection else ():
        what = weld.joins.split()[0]
        alike[weld_size(marks.shop, weld)].add(marks.at_joint(weld.member, joint) if what == "brace" else what)
    if len(alike) == 1:
        return str(next(iter(alike)))
    return "; ".join(f"{', '.join(sorted(parts))}: {size}" for size, parts in alike.items())


def setting_out(marks: Marks) -> tuple[list[str], list[list[Any]]]:
    """The headings, and a row for each joint and each splice. The coordinates are those to build, with any camber."""
    shop, rows, fits = marks.shop, [], defaultdict[int, list[str]](list)
    built, cut, several = shop.design.joints + shop.camber, shop.measures.cut, shop.problem.dim == 3
    for side in shop.sides:
        names = " ".join(marks.at_joint(brace.member, side.joint) for brace in side.braces)
        fits[side.joint] += [
            f"{names}: " * (several and not row) + text for row, text in enumerate(fitting(marks, side))
        ]
    order = {mark: place for place, mark in enumerate(marks.pieces)}
    for joint, members in sorted(shop.meeting.items()):
        pieces = sorted({marks.at_joint(member, joint) for member in members}, key=order.__getitem__)
        if connection := shop.connections.get(joint):
            pieces += [marks.of_plate(plate, connection) for plate in connection.plates]
        place = [*map(cut, built[joint].tolist()), cut(shop.camber[joint, -1])]
        rows.append([f"J{joint}", *place, " ".join(pieces), "; ".join(fits[joint]), _weld_sizes(marks, joint)])
    for name, splice in marks.splices.items():
        ends, share = shop.members[splice.member], splice.distance / shop.design.lengths[splice.member]
        point, camber = ([1 - share, share] @ values[ends] for values in (built, shop.camber))
        pieces = [
            marks.of(marks.piece_at(splice.member, shop.centre_of(splice) + step))
            for step in 0.1 * shop.sections[splice.member].properties.depth * shop.along[splice.member] * [[-1], [1]]
        ]
        pieces += [marks.of_plate(plate, splice.connection) for plate in splice.connection.plates]
        where = f"{shop.measures.cut_text(splice.distance)} from J{ends[0]} towards J{ends[1]}"
        rows.append([name, *map(cut, point.tolist()), cut(camber[-1]), " ".join(pieces), where, ""])
    length = shop.measures.shop.length
    headings = ["place", *(f"{axis} ({length})" for axis in "xyz"[: shop.problem.dim]), f"camber ({length})"]
    headings += ["pieces", "fit", "welds"]
    used = [column for column in range(len(headings)) if column <= shop.problem.dim or any(row[column] for row in rows)]
    return [headings[column] for column in used], [[row[column] for column in used] for row in rows]
