"""A pin-jointed truss's listed sections as the polish takes them: one list, whatever stock each member is of."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model.arrays import Ints
from ...physics.inputs import COLUMN, prices_of
from ..elastic.records import Records
from ..polish.stock import Grouping, Sizing, Stock, cycles, sizing_of
from ..space import NONE
from ..task import Task
from .rules import statement_of
from .stocks import price_order


class Listing(NamedTuple):
    stock: Stock  # its roles are the stocks
    keys: list[str | float]  # each section's name, or else its area
    rows: Ints  # (stocks, sections) of `SizingRules.sections`
    numbers: Ints  # the other way round; 0 for a continuous shape
    existing: Ints  # (stocks,)


def _sizing(stock: Stock, roles: Ints, existing: Ints, leaders: Ints) -> Sizing:
    offered, nothing = stock.offered[roles], np.full((len(roles), 2), NONE)
    fixed = np.where(offered.sum(1) == 1, (offered * np.arange(offered.shape[1])).sum(1), NONE)
    orbits = cycles(len(roles), (pair for pair in enumerate(leaders.tolist()) if fixed[pair[0]] == fixed[pair[1]]))
    grouping = Grouping(roles.copy(), nothing[:, 0].copy(), nothing, fixed, existing[roles], orbits, orbits)
    return sizing_of(stock, grouping, np.zeros(len(roles), np.int64))


_NOTHING, _NO_TABLE = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)
NO_LISTING = Listing(
    Stock(np.zeros((0, len(COLUMN))), 0, _NO_TABLE, 0, 0.0, 0.0, False, False), [], _NO_TABLE, *[_NOTHING] * 2
)
NO_SIZING = _sizing(NO_LISTING.stock, _NOTHING, _NOTHING, _NOTHING)


@lru_cache(maxsize=8)
def listing_of(task: Task) -> Listing:
    stocks, problem = statement_of(task).stocks, task.problem
    keys = [name or area for name, area in zip(stocks.names, stocks.properties[:, COLUMN.area].tolist(), strict=True)]
    shapes, firsts = set(stocks.stocks["shape"].tolist()), dict[str | float, int]()
    for row in price_order(stocks.sections, stocks.properties).tolist():
        if row not in shapes:
            firsts.setdefault(keys[row], row)
    number = {key: s for s, key in enumerate(firsts)}
    numbers = np.array([0 if row in shapes else number[key] for row, key in enumerate(keys)])
    rows = np.tile(list(firsts.values()), (len(stocks.stocks), 1))
    offered = np.zeros_like(rows)
    for role, (first, end) in enumerate(stocks.stocks[["first", "end"]].tolist()):
        rows[role, numbers[first:end]], offered[role, numbers[first:end]] = np.arange(first, end), 1
    most, price = problem.fabrication.max_sections or len(firsts), prices_of(problem).section
    stock = Stock(stocks.properties[list(firsts.values())], len(firsts), offered, most, price, 0.0, price > 0, False)
    return Listing(
        stock, list(firsts), rows, numbers, np.array([number.get(name or "", NONE) for name in stocks.existing])
    )


def sizing_for(listing: Listing, members: Records) -> Sizing:
    return _sizing(listing.stock, members["stock"], listing.existing, members["leader"])
