"""Angles bolted to a gusset. `check` works each end out exactly, with its own bolts."""

from typing import Any

from sympy import Expr, sqrt

from ...model.fabrication import GUSSET_SIDE, GUSSET_WALL
from ..notation import larger, limit, named, where

_END_DISTANCE = 0.07  # m
_SINGLE, _PAIRED = 0.6, 1.2  # MN that each metre of bolts takes, in one angle and in a pair
_GRIPPED = 0.7  # of that: what bolts take that must not slip


@limit("member", "net section", when=lambda kind: kind.bolted)
def net_section(m: Any) -> Expr:
    yielding = m.section.area * m.tension_strength * m.section.strength_share
    return m.tension / named("N_u,Rd", m.section.net_share * yielding, "force")


def plate_weight(plate: Any) -> Expr:
    """What the analysis allows for it."""
    return plate.density * (GUSSET_SIDE * plate.deepest) ** 2 * GUSSET_WALL * plate.thickest


def plate_cost(plate: Any, prices: Any) -> Expr:
    """Fitted to the gussets that `check` sizes for Warren trusses, whose costs it gives to about 7%."""
    metre = prices.metre
    area = (1.8 * plate.deepest + 0.52 * metre) * plate.setbacks + 0.053 * metre * plate.depths
    thickness = larger(0.0087 * metre, 0.7 * plate.thickest)
    bolts = 2.4 + 170 * plate.areas / metre**2 + 21 * plate.setbacks / metre
    return prices.plate + area * (prices.steel * plate.density * thickness + 2 * prices.paint) + prices.bolt * bolts


def lap(end: Any, section: Any, prices: Any) -> Expr:
    """The length of a member that lies on the plate."""
    per_length = named("q", where(section.stitches > 0, _PAIRED, _SINGLE) * prices.megapascal * prices.metre)
    line = sqrt((end.force / per_length) ** 2 + 6 * end.moment / (_GRIPPED * per_length))
    return _END_DISTANCE * prices.metre + larger(line, _END_DISTANCE * prices.metre)
