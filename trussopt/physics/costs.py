"""What a shop charges. Sections, plates and restraints also have a price each."""

from typing import Any

from sympy import Expr, ceiling

from ..model.fabrication import LONGEST_PIECE, PRICED_WALL
from .notation import named, where

_STITCH = 1.1  # its cost, over its bolt's


def piece_cost(piece: Any, section: Any, prices: Any) -> Expr:
    """Of a brace, or a straight run of a chord in one section. It is cut from stock lengths, and welded at each end."""
    count = named("pieces", ceiling(piece.length / (LONGEST_PIECE * prices.metre) - 1e-9))
    wall = where(section.wall > 0, section.thickness, 0)  # only tubes are welded round their ends
    weld = prices.weld * section.girth * (wall / (PRICED_WALL * prices.metre)) ** 2
    per_length = prices.steel * piece.density * section.weight_area + prices.paint * section.girth
    per_length += _STITCH * prices.bolt * section.stitches
    return piece.length * per_length + count * (prices.piece + 2 * weld)
