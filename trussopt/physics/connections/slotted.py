"""Tubes slotted onto a gusset, where they cannot be welded to each other. `check` sizes the plate exactly."""

from typing import Any

from sympy import Expr

from ...model.fabrication import PLATE_SIDE, PLATE_WALL, PRICED_WALL
from ..notation import larger, named

_SLOT = 1.7  # its length, over the tube's depth


def _across(plate: Any) -> Expr:
    return named("across", larger(plate.deepest, plate.widest))


def plate_weight(plate: Any) -> Expr:
    """What the analysis allows for it."""
    return plate.density * (PLATE_SIDE * _across(plate)) ** 2 * PLATE_WALL * plate.thickest


def plate_cost(plate: Any, prices: Any) -> Expr:
    """Fitted to the gussets that `check` sizes for Warren trusses, whose costs it gives to about 7%."""
    area = larger((1.8 * _across(plate) + 0.23 * prices.metre) * plate.setbacks, 2 * _across(plate) ** 2)
    material = area * (prices.steel * plate.density * 1.26 * plate.thickest + 2 * prices.paint)
    welding = prices.weld * (plate.walls / (PRICED_WALL * prices.metre) ** 2 + 4 * plate.setbacks)
    return prices.plate + material + welding + prices.piece * plate.kept


def lap(end: Any, section: Any, prices: Any) -> Expr:
    """The length of a member that lies on the plate."""
    return _SLOT * section.depth
