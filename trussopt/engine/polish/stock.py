"""The listed sections, which members have them, and which members change section together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..space import NONE

AREA, INERTIA_IN, INERTIA_OUT = range(3)  # the columns of `floors` and `shares`
BEFORE, AFTER = range(2)  # along a chord
_EXTRA_SECTION = 0.1  # the excess that stands for each section past `max_sections`


class Stock(NamedTuple):
    sections: Floats  # (sections, COLUMN), in the problem's units
    choices: int  # the first rows, cheapest first; any others only a given truss names
    offered: Ints  # (roles, sections) 1 where a member in that role may have it
    most_sections: int
    section_price: float
    restraint_price: float  # with its mirror images
    rewards_likeness: bool  # whether a dearer section may pay, where other members have it
    keeps_width: bool  # whether a chord must do so through a splice


class Grouping(NamedTuple):
    """By member. A cycle gives each member's successor: it rises, and then returns to the first."""

    role: Ints
    chord: Ints  # NONE for a brace
    following: Ints  # (members, 2): the one before and the one after in its chord, or NONE
    fixed: Ints  # the section that the problem gives it, or NONE
    existing: Ints  # the section that costs it nothing, or NONE
    orbit: Ints  # the cycle of those that always share a section
    family: Ints  # the cycle of those that share one for now


class Sizing(NamedTuple):
    stock: Stock
    grouping: Grouping
    section: Ints  # (members,) the trial's
    selected: Ints  # room for a selection of members
    marks: Ints  # (members,), left clear after use
    locked: Ints  # (members,) 1 while a repair may not change its section
    users: Ints  # (sections,) how many members have each
    floors: Floats  # (members, 3): the least area, and inertia in and out of the plane
    shares: Floats  # (members, 3) of the worst response of the whole truss, that each of those three resists
    stress: Floats  # (members,) area × `stress_ratio`, where that response is sideways buckling
    judged: Ints  # (members,) the sections that those two were found in


def cycles(count: int, pairs: Iterable[Sequence[int]]) -> Ints:
    """Each item's successor in its class, which rises and then returns to the first. `pairs` join the classes."""
    leader = list(range(count))

    def root(item: int) -> int:
        while leader[item] != item:
            leader[item] = item = leader[leader[item]]
        return item

    for one, other in pairs:
        low, high = sorted((root(one), root(other)))
        leader[high] = low
    successor, last = [root(item) for item in range(count)], dict[int, int]()
    for item, first in enumerate(successor[:]):
        if first in last:
            successor[last[first]] = item
        last[first] = item
    return np.array(successor, np.int64)


def sizing_of(stock: Stock, grouping: Grouping, section: Ints) -> Sizing:
    members = len(section)
    selected, marks, locked, judged = np.zeros((4, members), np.int64)
    floors, shares = np.zeros((2, members, 3))
    own = grouping._replace(family=grouping.family.copy())
    users = np.zeros(len(stock.sections), np.int64)
    return Sizing(stock, own, section, selected, marks, locked, users, floors, shares, np.zeros(members), judged)


@kernel
def is_chord(sizing: Sizing, m: int) -> bool:
    return bool(sizing.grouping.chord[m] != NONE)


@kernel
def is_fixed(sizing: Sizing, m: int) -> bool:
    """Whether its section may not change."""
    return bool(sizing.grouping.fixed[m] != NONE or sizing.locked[m])


@kernel
def is_offered(sizing: Sizing, m: int, s: int) -> bool:
    grouping = sizing.grouping
    return bool(s == grouping.existing[m] or s == grouping.fixed[m] or sizing.stock.offered[grouping.role[m], s])


@kernel
def count_sections(sizing: Sizing) -> int:
    """Those that must be bought. It also writes `users`."""
    users, count = sizing.users, 0
    for s in range(len(users)):
        users[s] = 0
    for m, s in enumerate(sizing.section):
        if s != sizing.grouping.existing[m]:
            if not users[s]:
                count += 1
            users[s] += 1
    return count


@kernel
def use_of_variety(sizing: Sizing) -> float:
    """Of `max_sections`."""
    return 1.0 + _EXTRA_SECTION * (count_sections(sizing) - sizing.stock.most_sections)


@kernel
def is_variety_limited(sizing: Sizing) -> bool:
    return sizing.stock.section_price > 0.0 or sizing.stock.most_sections < len(sizing.stock.sections)


@kernel
def assign(sizing: Sizing, selection: Ints, s: int) -> None:
    """Keeps `users` up to date."""
    for m in selection:
        if sizing.section[m] != sizing.grouping.existing[m]:
            sizing.users[sizing.section[m]] -= 1
        if s != sizing.grouping.existing[m]:
            sizing.users[s] += 1
        sizing.section[m] = s
