"""How braces lie on the tube that they are welded to, and how stiffly its wall holds them."""

from typing import Any

from sympy import Expr, exp

from ..inputs import Kind
from ..notation import larger, named, smaller, where
from .welded import lies_on_top


def gap_detail(d: Any, chord: Any, one: Any, two: Any, kind: Kind) -> dict[str, Expr]:
    """Of two braces on a side: the least eccentricity that opens the least gap, or else one that makes them overlap."""
    feet = named("feet", one.depth / (2 * d.first_sine) + two.depth / (2 * d.second_sine))
    free = named("free", chord.width - d.mean_size)
    least = larger(one.wall + two.wall, 0 if kind.round else free / 2)
    opened = named("opened", larger((least + feet) / d.spread - chord.depth / 2, d.least_eccentricity))
    on_top = lies_on_top(one, two, d.first_sine - d.second_sine)
    shorter = named("foot", where(on_top, one.depth / d.first_sine, two.depth / d.second_sine))
    lapped = named("lapped", smaller((feet - shorter / 4) / d.spread - chord.depth / 2, 0))
    too_eccentric = opened > (0.25 + 5e-10) * chord.depth  # round sizes often land on the limit itself
    overlaps = (d.may_overlap > 0) & too_eccentric & (lapped >= -0.55 * chord.depth)
    eccentricity = named("e", where(overlaps, lapped, opened))
    gap = named("g", (chord.depth / 2 + eccentricity) * d.spread - feet)
    paired = 1 if kind.round else where(gap > 1.5 * free, 0, 1)
    return {"gap": gap, "eccentricity": eccentricity, "overlap": larger(-gap / shorter, 0), "paired": paired}


def wall_flexibility(foot: Any, chord: Any, brace: Any) -> Expr:
    """The angle by which a brace turns under a unit moment: in their plane, or else about the chord's axis.

    It is by Fessler's formulas on a round tube, and by fits to shell models on a box.
    """
    width, wall, in_plane = chord.width, chord.wall, foot.in_plane > 0
    beta, gamma = named("β", smaller(brace.width / width, 1)), named("γ", width / (2 * wall))
    on_round = where(
        in_plane,
        134 * gamma**1.73 * exp(-4.52 * beta) * foot.sine**1.22,
        85.5 * gamma**2.2 * exp(-3.85 * beta) * foot.sine**2.16,
    )
    on_box = where(
        in_plane,
        (2 + ((1 - beta) * width / wall) ** 2 / 3) / (wall * brace.depth**2),
        ((1 - beta) ** 3 + wall / (2 * width)) / wall**3,
    )
    return where(chord.round > 0, on_round / width**3, on_box) / foot.stiffness
