"""The marks that every picture is made of, and how each one looks."""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats

INK = "#1f2933"
FAINT_INK = "#616e7c"
FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
FAILURE = "#c4001a"
CASING = 2.6  # pixels that a chord's dark edges add to its width
HALO = 3  # pixels of white round text, which may lie over members
# An arrow's outline: the share of the way from tail to tip, then line widths further along and to the side.
ARROW = [(0, 0, 0.5), (1, -5.5, 0.5), (1, -5.5, 2.4), (1, 0, 0), (1, -5.5, -2.4), (1, -5.5, -0.5), (0, 0, -0.5)]


class Style(NamedTuple):
    stroke: str = "none"
    fill: str = "none"  # also the colour of text
    legend: str = ""
    dashes: tuple[float, ...] = ()  # pixels on and off
    opacity: float = 1.0  # of the fill
    arrow: bool = False


# The hues are from Okabe and Ito's palette, which stays distinct under every common colour blindness.
STYLES = {
    "tension": Style("#d55e00", legend="tension"),
    "compression": Style("#0072b2", legend="compression"),
    "slack": Style("#7b8794", legend="slack under these loads", dashes=(5, 3)),
    "slack chord": Style("#b8c1ca"),
    "member": Style("#7b8794", legend="not analysed"),
    "chord": Style(INK, legend="continuous chord"),
    "failed": Style("#ffb3bd", legend="× fails"),
    "cross": Style(fill=FAILURE),
    "failed joint": Style(FAILURE, FAILURE, legend="joint fails", opacity=0.3),
    "plate": Style(INK, "#cbd2d9", legend="plate", opacity=0.9),
    "splice": Style(INK, "#f6dfb4", legend="site splice"),
    "load": Style(INK, arrow=True),
    "reaction": Style("#007a59", arrow=True),
    "restraint": Style("#009e73", legend="hold sideways"),
    "moving": Style("#cc79a7", "#cc79a7", legend="free to move", opacity=0.5),
    "region": Style("#cbd2d9", "#8da2b5", legend="region", opacity=0.1),
    "keep-out": Style("#b98900", "#f0c942", legend="keep out", dashes=(4, 3), opacity=0.25),
    "ground": Style("#7b8794", "#7b8794", opacity=0.2),
    "sliding ground": Style("#7b8794", "#7b8794", dashes=(7, 4), opacity=0.1),
    "support": Style("#3e4c59", "#9aa5b1", opacity=0.45),
    "unused support": Style("#b8c1ca", "#f5f7fa"),
    "joint": Style(INK, "#ffffff"),
    "scale": Style(FAINT_INK, FAINT_INK),
    "label": Style(fill=INK),
    "member number": Style(fill="#3e4c59"),
    "member number tag": Style("#9aa5b1", "#ffffff"),
    "joint number": Style(fill="#7b3294"),
    "joint number tag": Style("#7b3294", "#ffffff"),
}


class Shape(NamedTuple):
    """One point is a disc, or `text` centred there; two are a line; more are a polygon."""

    style: str
    points: Floats  # (points, dim), in the problem's coordinates
    size: float = 1.0  # pixels: a line's width, a disc's diameter, or the height of text
    text: str = ""

    @property
    def kind(self) -> str:
        if self.text:
            return "text"
        return "arrow" if STYLES[self.style].arrow else {1: "disc", 2: "line"}.get(len(self.points), "polygon")

    @property
    def outline(self) -> float:
        """Pixels: the width of the line round a disc."""
        return min(0.15 * self.size, 1.6)

    @property
    def half_extent(self) -> tuple[float, float]:
        """Pixels across and up that the mark reaches beyond its points."""
        return (text_width(self.text, self.size) if self.text else self.size) / 2, self.size / 2


def text_width(text: str, size: float) -> float:
    """A generous estimate in pixels, since the viewer chooses the font."""
    wide = 0 if text.isascii() else sum(letter >= "\u2e80" for letter in text)
    return size * (wide + 0.58 * (len(text) - wide))


def arrow_outline(ends: Floats, width: float) -> Floats:
    """The polygon of an arrow on paper, from its tail and tip."""
    span = ends[1] - ends[0]
    step = width * span / (np.hypot(*span) or 1)
    return np.asarray(ends[0] + np.array(ARROW) @ np.array([span, step, [-step[1], step[0]]]))
