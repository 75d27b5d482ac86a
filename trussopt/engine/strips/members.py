"""The section that each member of a strip takes, given the least that its chords and its braces may have."""

import math
from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Ints
from ...physics.inputs import COLUMN
from .joints import Bar, Joint, cosine
from .resistances import BALANCED, CHORD, WEB, Resistances, joint_resistance, member_use

_MOST_BRACES = 8
_PALETTE_STEP = 1.12  # in price, from one brace to the next
_STRAIGHT = math.cos(math.radians(1.0))
_RUN = 2.5  # members: how long a chord's section is expected to last
_OVERLOADED = 20.0  # times the price of the largest section, where even that fails


class Palette(NamedTuple):
    floors: Ints  # the least section of each chain's chords, and then of the braces
    braces: Ints  # (_MOST_BRACES,), cheapest first, and padded with the dearest


class Demand(NamedTuple):
    """On a member, over all the loads for strength."""

    pull: float
    push: float
    moment: float
    force: float  # as a `Bar` has it


def empty_palette() -> Palette:
    return Palette(np.zeros(3, np.int64), np.zeros(_MOST_BRACES, np.int64))


@kernel
def _fits_chords(t: Resistances, floors: Ints, s: int) -> int:
    """How many of the two chords a brace may be welded to."""
    return (joint_resistance(t, floors[0], s, BALANCED, 0.0) > 0.0) + (
        joint_resistance(t, floors[1], s, BALANCED, 0.0) > 0.0
    )


@kernel
def choose_braces(t: Resistances, palette: Palette, welded: bool) -> None:
    """A few that suit as many of the chords as any does. Each is the widest for about its price."""
    floors, braces, count = palette.floors, palette.braces, 0
    for needed in range(2 * welded, -1, -1):
        ceiling = 0.0
        for s in range(floors[2], len(t.rows)):
            wider = count > 0 and t.sections[s, COLUMN.width] > t.sections[braces[count - 1], COLUMN.width]
            replaces = count > 1 and t.per_length[s] <= ceiling and wider
            adds = t.per_length[s] > ceiling and count < _MOST_BRACES
            if t.per_length[s] > ceiling and not adds:
                break
            if (replaces or adds) and t.longest[WEB, s, 0] and (not needed or _fits_chords(t, floors, s) >= needed):
                if adds:
                    count, ceiling = count + 1, t.per_length[s] * (_PALETTE_STEP if count < 5 else _PALETTE_STEP**3)
                braces[count - 1] = s
        if count:
            break
    for k in range(count, _MOST_BRACES):
        braces[k] = braces[count - 1] if count else len(t.rows) - 1


@kernel
def _first_passing(t: Resistances, role: int, first: int, length: float, demand: Demand) -> tuple[int, float]:
    """(section, price for each unit of length), from the `first` section on."""
    for s in range(first, len(t.rows)):
        if member_use(t, role, s, length, demand.pull, demand.push, demand.moment) <= 1.0:
            return s, t.per_length[s]
    return len(t.rows) - 1, _OVERLOADED * t.per_length[-1]


@kernel
def size_brace(t: Resistances, palette: Palette, length: float, demand: Demand) -> tuple[int, float]:
    """(section, cost)."""
    for s in palette.braces:
        if member_use(t, WEB, s, length, demand.pull, demand.push, 0.0) <= 1.0:
            return s, length * t.per_length[s] + t.per_piece[s]
    s, price = _first_passing(t, WEB, palette.braces[-1], length, demand)
    return s, length * price + t.per_piece[s]


@kernel
def _thickened(t: Resistances, floor: int, length: float, demand: Demand) -> tuple[int, float]:
    """As `_first_passing`, but in the floor's own width unless a plate would be cheaper."""
    if member_use(t, CHORD, floor, length, demand.pull, demand.push, demand.moment) <= 1.0:
        return floor, t.per_length[floor]
    cheapest, price = _first_passing(t, CHORD, floor + 1, length, demand)
    for s in range(cheapest, len(t.rows)):
        if _RUN * length * (t.per_length[s] - price) > t.plates[floor]:
            break
        alike = t.sections[s, COLUMN.width] == t.sections[floor, COLUMN.width]
        if alike and member_use(t, CHORD, s, length, demand.pull, demand.push, demand.moment) <= 1.0:
            return s, t.per_length[s]
    return cheapest, price


@kernel
def size_chord(t: Resistances, floor: int, start: Joint, bar: Bar, demand: Demand) -> tuple[int, float]:
    """(section, cost) of the member that goes on from a joint. A kink or a change of section starts a new piece."""
    s, price = _thickened(t, floor, bar.length, demand)
    piece = t.per_piece[s] + t.prices.mark
    if not start.chords:
        return s, bar.length * price + piece
    was, straight = start.chord.section, -cosine(start.chord, bar) > _STRAIGHT
    if was != s:
        alike = t.sections[s, COLUMN.width] == t.sections[was, COLUMN.width]
        changing = piece * straight + (0.0 if alike else t.plates[floor])
        passes = member_use(t, CHORD, was, bar.length, demand.pull, demand.push, demand.moment) <= 1.0
        if passes and _RUN * bar.length * (t.per_length[was] - price) <= changing:
            s, price = was, t.per_length[was]
    return s, bar.length * price + (0.0 if straight and s == was else piece)
