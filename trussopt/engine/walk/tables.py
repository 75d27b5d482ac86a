"""Sizing by table, for the search. The tables come from the generated kernels, once for each problem.

One holds each listed section's resistance by length. The other holds the area that a force and a length need, with
a catalogue's steps smoothed out so that it has a gradient.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...compiler.jit import entry, kernel
from ...model.arrays import Floats
from ..pinned.building import free_workspace
from ..pinned.members import least_continuous_area, use_of
from ..pinned.workspace import PUSHED, Workspace
from ..task import Task

TIE, STRUT = range(2)
_OWN, _BEST = range(2)  # of a section, and of all up to it
_PULL = 2  # after the longest tie and the longest strut
# Each octave of a table's axis has 2 ** bits equal cells, so a number's cell is among its own bits.
_SHORTEST, _LENGTH_OCTAVES, _FINE_BITS, _LENGTH_BITS = -8, 10, 5, 3
_LEAST_FORCE, _FORCE_OCTAVES, _FORCE_BITS = -13, 27, 2
_OVERLOAD_PRICE = 4.0  # the area that a member pays for an overload, as a share of the largest


class Tables(NamedTuple):
    areas: Floats  # (tie or strut, lengths, forces)
    pushes: Floats  # (own or best, lengths, sections): the resistance to compression
    limits: Floats  # (own or best, 3, sections): the longest tie, the longest strut, and the resistance to tension


@kernel
def _cell(value: float, lowest: int, octaves: int, bits: int) -> tuple[int, float, float]:
    """Its number, how far into it the value is, and how fast that changes. Outside the table it does not change."""
    word = np.float64(value).view(np.int64)
    number = (word >> (52 - bits)) - ((1023 + lowest) << bits)
    if not 0 <= number < octaves << bits:
        return (0, 0.0, 0.0) if number < 0 else ((octaves << bits) - 1, 1.0, 0.0)
    share = (word & ((1 << (52 - bits)) - 1)) / (1 << (52 - bits))
    return int(number), float(share), float((1 << bits) + (number & ((1 << bits) - 1)) + share) / value


@kernel
def _edge(number: int, lowest: int, bits: int) -> float:
    return math.ldexp(1.0 + (number & ((1 << bits) - 1)) / (1 << bits), lowest + (number >> bits))


@kernel
def smooth_area(tables: Tables, sense: int, force: float, length: float) -> tuple[float, float, float]:
    """The area needed, and its derivatives by the force and by the length."""
    i, along, by_length = _cell(length, _SHORTEST, _LENGTH_OCTAVES, _LENGTH_BITS)
    k, up, by_force = _cell(force, _LEAST_FORCE, _FORCE_OCTAVES, _FORCE_BITS)
    areas = tables.areas[sense]
    short_rise, long_rise = areas[i, k + 1] - areas[i, k], areas[i + 1, k + 1] - areas[i + 1, k]
    short, long = areas[i, k] + up * short_rise, areas[i + 1, k] + up * long_rise
    return (
        short + along * (long - short),
        by_force * (short_rise + along * (long_rise - short_rise)),
        by_length * (long - short),
    )


@kernel
def listed_section(tables: Tables, last: int, sense: int, pull: float, push: float, length: float) -> tuple[int, float]:
    """The cheapest that suffices, searched for from the `last` one; and by how much it is overloaded if none does."""
    i, along, _ = _cell(length, _SHORTEST, _LENGTH_OCTAVES, _FINE_BITS)
    pushes, limits, count, k = tables.pushes, tables.limits, tables.limits.shape[2], last
    while k and pull <= limits[_BEST, _PULL, k - 1] and length <= limits[_BEST, sense, k - 1]:
        if push > pushes[_BEST, i, k - 1] + along * (pushes[_BEST, i + 1, k - 1] - pushes[_BEST, i, k - 1]):
            break
        k -= 1
    while k < count:
        resisted = pushes[_OWN, i, k] + along * (pushes[_OWN, i + 1, k] - pushes[_OWN, i, k])
        if push <= resisted and pull <= limits[_OWN, _PULL, k] and length <= limits[_OWN, sense, k]:
            return k, 0.0
        k += 1
    use = max(
        push / pushes[_BEST, i + 1, k - 1], pull / limits[_BEST, _PULL, k - 1], length / limits[_BEST, sense, k - 1]
    )
    return k - 1, max(use - 1.0, 1e-3)


@kernel
def _load_member(work: Workspace, sense: int, force: float, length: float) -> None:
    member, work.mesh.lengths[0] = work.members[0], length
    member.tension, member.compression = (force, 0.0) if sense == TIE else (0.0, max(force, 2.0 * PUSHED))


@entry
def _tabulate(work: Workspace, tables: Tables) -> None:
    """Every limit is taken to go in proportion to the force or, if it has none, to the length."""
    stock, huge, count = work.rules.stocks[0], 1e9, tables.limits.shape[2]
    for k in range(count):
        for kind in range(3):
            _load_member(work, kind % 2, huge if kind == _PULL else 0.0, 1.0)
            tables.limits[_OWN, kind, k] = (huge if kind == _PULL else 1.0) / max(use_of(work, 0, k), 1e-30)
            tables.limits[_BEST, kind, k] = max(tables.limits[_OWN, kind, k], tables.limits[_BEST, kind, max(k - 1, 0)])
        for i in range(tables.pushes.shape[1]):
            _load_member(work, STRUT, huge, _edge(i, _SHORTEST, _FINE_BITS))
            tables.pushes[_OWN, i, k] = huge / use_of(work, 0, k)
            tables.pushes[_BEST, i, k] = max(tables.pushes[_OWN, i, k], tables.pushes[_BEST, i, max(k - 1, 0)])
    for line in range(2 * tables.areas.shape[1]):
        sense, length, section = line & 1, _edge(line >> 1, _SHORTEST, _LENGTH_BITS), 0
        for k in range(tables.areas.shape[2]):
            force = _edge(k, _LEAST_FORCE, _FORCE_BITS)
            if count:
                section, excess = listed_section(tables, section, sense, force * (1 - sense), force * sense, length)
                area = work.rules.sections[section].area
            else:
                _load_member(work, sense, force, length)
                area = work.members[0].area = max(least_continuous_area(work, 0, 0), stock.least_area)
                area, excess = min(area, stock.most_area), area / stock.most_area - 1.0
            tables.areas[sense, line >> 1, k] = area * (1.0 + _OVERLOAD_PRICE * excess) if excess > 0.0 else area


def _blur(count: int, width: float, lag: float = 0.0) -> Floats:
    weights = np.exp(-0.5 * ((np.arange(count)[:, None] - lag - np.arange(count)) / width) ** 2)
    return np.asarray(weights / weights.sum(1, keepdims=True))


@lru_cache(maxsize=8)
def tables_of(task: Task, smoothing: float, offset: float) -> Tables:
    """`smoothing` is the spread, in octaves of force, over which a catalogue's steps are averaged.

    They are taken `offset` octaves lower, as a truss that is fitted to them uses its members nearly fully.
    """
    work = free_workspace(task, 1)
    stock, lengths, forces = (
        work.rules.stocks[0],
        (_LENGTH_OCTAVES << _LENGTH_BITS) + 1,
        (_FORCE_OCTAVES << _FORCE_BITS) + 1,
    )
    work.members[0]["section"], work.members[0]["area"], count = stock["shape"], 1.0, stock["end"]
    pushes = np.zeros((2, (_LENGTH_OCTAVES << _FINE_BITS) + 1, count))
    tables = Tables(np.zeros((2, lengths, forces)), pushes, np.zeros((2, 3, count)))
    _tabulate(work, tables)
    if count:
        across, along = (
            _blur(lengths, smoothing * 2**_LENGTH_BITS / 3),
            _blur(forces, smoothing * 2**_FORCE_BITS, offset * 2**_FORCE_BITS),
        )
        tables.areas[:] = np.exp(across @ np.log(tables.areas) @ along.T)
    return tables
