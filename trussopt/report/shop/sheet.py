"""A technical drawing as outlines, lettering and dimensions, and as SVG. Sizes are millimetres on paper."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

import numpy as np

from ...model.arrays import Floats
from ..shapes import FAILURE, FONTS, INK, text_width

LETTERING, SMALL, HEADING = 2.4, 2.1, 3.2
LINE = 3.3  # between lines of a caption


class Pen(NamedTuple):
    colour: str
    number: int  # AutoCAD's, for the same colour
    width: float
    fill: str = "none"
    dashes: str = ""


PENS = {
    "steel": Pen(INK, 7, 0.2, "#e4e8ec"),
    "failed": Pen(FAILURE, 1, 0.5, "#ffb3bd"),
    "plates": Pen(INK, 30, 0.2, "#f6dfb4"),
    "hidden": Pen(INK, 8, 0.2, dashes="1 0.6"),
    "holes": Pen(INK, 7, 0.15, "#ffffff"),
    "welds": Pen("#a33e00", 20, 0.25),
    "axes": Pen("#7b8794", 8, 0.1, dashes="4 0.8 0.6 0.8"),
    "restraints": Pen("#007a59", 3, 0.3),
    "joints": Pen("#7b3294", 200, 0.1),
    "marks": Pen("#005a8c", 150, 0.1),
    "dimensions": Pen(INK, 7, 0.1),
    "notes": Pen(INK, 7, 0.25),
}


class Outline(NamedTuple):
    pen: str
    points: Floats  # (points, 2); more than two are closed


class Circle(NamedTuple):
    pen: str
    at: Floats
    radius: float


class Lettering(NamedTuple):
    pen: str
    at: Floats  # half way up the letters
    text: str
    centred: bool = True
    size: float = LETTERING
    angle: float = 0.0  # degrees


class Dimension(NamedTuple):
    """Between two points, measured along x (`axis` 0) or y, on a line at `level` on the other axis."""

    points: Floats
    axis: int
    level: float
    text: str


Item = Outline | Circle | Lettering | Dimension
Items = Iterator[Item]


@dataclass
class Sheet:
    """The paper's origin is the model's, and y is up."""

    title: str
    scale: float  # paper over model, in the elevation
    items: list[Item] = field(default_factory=list)


def bounds(items: Iterable[Item]) -> Floats:
    """(2, 2): the low and high corners."""
    points = np.fromiter((value for item in items for corner in _corners(item) for value in corner), float).reshape(
        -1, 2
    )
    return np.array([points.min(0), points.max(0)])


def moved(item: Item, by: Floats) -> Item:
    if isinstance(item, Dimension):
        return item._replace(points=item.points + by, level=item.level + float(by[1 - item.axis]))
    return item._replace(points=item.points + by) if isinstance(item, Outline) else item._replace(at=item.at + by)


def captioned(items: Iterable[Item], title: str, lines: Iterable[str] = (), pen: str = "joints") -> list[Item]:
    """With a title and some lines of small print below, from the left."""
    items = list(items)
    corner = bounds(items)[0] - [0, 3]
    below = (Lettering("notes", corner - [0, 4 + LINE * row], line, False, SMALL) for row, line in enumerate(lines))
    return [*items, Lettering(pen, corner, title, centred=False, size=2.8), *below]


class Labels:
    """Keeps lettering from printing over other lettering, by the square millimetres that each covers."""

    def __init__(self) -> None:
        self._taken: set[tuple[int, int]] = set()

    def first_clear(self, choices: Iterable[Lettering]) -> Iterator[Lettering]:
        """The first that has room, if any has."""
        for label in choices:
            half, turn = text_width(label.text, label.size) / 2 + 0.3, np.radians(label.angle)
            along = np.linspace(-half, half, int(3 * half) + 2)[:, None, None] * [np.cos(turn), np.sin(turn)]
            across = np.linspace(-0.42, 0.42, 4)[:, None] * label.size * [-np.sin(turn), np.cos(turn)]
            cells = set(map(tuple, np.floor(label.at + along + across).astype(int).reshape(-1, 2).tolist()))
            if self._taken.isdisjoint(cells):
                self._taken |= cells
                yield label
                return


def _corners(item: Item) -> list[list[float]]:
    if isinstance(item, Outline):
        return list(item.points.tolist())
    if isinstance(item, Dimension):
        return [corner for part in _drawn(item) for corner in _corners(part)]
    x, y = item.at.tolist()
    if isinstance(item, Circle):
        return [[x - item.radius, y - item.radius], [x + item.radius, y + item.radius]]
    width, turn = text_width(item.text, item.size), math.radians(item.angle)
    ends = (-width / 2, -item.size), (width / 2, item.size)
    start = 0 if item.centred else width / 2
    return [[x + (start + end) * math.cos(turn), y + (start + end) * math.sin(turn) + up] for end, up in ends]


def _drawn(dimension: Dimension) -> Iterator[Outline | Lettering]:
    across, feet = np.eye(2)[1 - dimension.axis], dimension.points.copy()
    feet[:, 1 - dimension.axis] = dimension.level
    yield Outline("dimensions", feet)
    for point, foot in zip(dimension.points, feet, strict=True):
        away = across * np.sign((foot - point) @ across)
        yield Outline("dimensions", np.array([point + away, foot + 1.2 * away]))
        yield Outline("notes", foot + np.array([[-0.7, -0.7], [0.7, 0.7]]))
    place = feet.mean(0) + 1.7 * across * (-1 if dimension.axis else 1)
    yield Lettering("dimensions", place, dimension.text, angle=90 * dimension.axis)


def _elements(item: Item) -> Iterator[str]:
    if isinstance(item, Dimension):
        yield from (element for part in _drawn(item) for element in _elements(part))
    elif isinstance(item, Lettering):
        (x, y), anchor = item.at, ' text-anchor="middle"' * item.centred
        turned = f' transform="rotate({-item.angle:.1f} {x:.2f} {-y:.2f})"' * bool(item.angle)
        look = f'font-size="{item.size:g}" fill="{PENS[item.pen].colour}"{anchor}{turned}'
        yield f'<text x="{x:.2f}" y="{0.35 * item.size - y:.2f}" {look}>{escape(item.text)}</text>'
    elif isinstance(item, Circle):
        pen, (x, y) = PENS[item.pen], item.at
        look = f'stroke="{pen.colour}" stroke-width="{pen.width}" fill="{pen.fill}"'
        yield f'<circle cx="{x:.2f}" cy="{-y:.2f}" r="{item.radius:.2f}" {look}/>'
    else:
        pen, tag = PENS[item.pen], "polygon" if len(item.points) > 2 else "polyline"
        points = " ".join(f"{x:.2f},{-y:.2f}" for x, y in item.points.tolist())
        dashes = f' stroke-dasharray="{pen.dashes}"' * bool(pen.dashes)
        yield f'<{tag} points="{points}" stroke="{pen.colour}" stroke-width="{pen.width}" fill="{pen.fill}"{dashes}/>'


def inline_svg(items: list[Item]) -> str:
    """For a page, which sets its size."""
    (left, bottom), (right, top) = bounds(items) + np.array([[-1], [1]])
    box = f"{left:.1f} {-top:.1f} {right - left:.1f} {top - bottom:.1f}"
    drawn = "".join(element for item in items for element in _elements(item))
    size = f'viewBox="{box}" width="{4 * (right - left):.0f}"'
    return f'<svg class="close-up" {size} role="img" aria-label="The joint">{drawn}</svg>'


def sheet_svg(sheet: Sheet) -> str:
    (left, bottom), (right, top) = bounds(sheet.items) + np.array([[-3], [3]])
    width, height = right - left, top - bottom
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}mm" height="{height:.0f}mm" role="img"'
        f' viewBox="{left:.1f} {-top:.1f} {width:.1f} {height:.1f}" font-family="{FONTS}" stroke-linejoin="round">',
        f"<title>{escape(sheet.title)}</title>",
        f'<rect x="{left:.1f}" y="{-top:.1f}" width="{width:.1f}" height="{height:.1f}" fill="#ffffff"/>',
        *(element for item in sheet.items for element in _elements(item)),
        "</svg>\n",
    ]
    return "\n".join(lines)
