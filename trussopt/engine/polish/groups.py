"""The sets of members that change section together. Each is gathered at the start of `sizing.selected`."""

from ...compiler.jit import kernel, view
from ...model.arrays import Ints
from ..space import NONE
from .agenda import ALL_ALIKE, BACKWARD, GROUPS, LIKE_CHORDS, ONWARD, RUN, Move
from .stock import AFTER, BEFORE, Sizing, is_chord, is_fixed

_PARTS_OF_A_RUN = RUN, ONWARD, BACKWARD


@kernel
def _add_with_twins(sizing: Sizing, m: int, count: int) -> int:
    while not sizing.marks[m]:
        sizing.selected[count], sizing.marks[m], count = m, 1, count + 1
        m = sizing.grouping.orbit[m]
    return count


@kernel
def _add_rest_of_run(sizing: Sizing, m: int, way: int, count: int) -> int:
    other = sizing.grouping.following[m, way]
    while other != NONE and other != m and sizing.section[other] == sizing.section[m]:
        count, other = _add_with_twins(sizing, other, count), sizing.grouping.following[other, way]
    return count


@kernel
def _gather(sizing: Sizing, group: int, m: int) -> int:
    section, count = sizing.section, 0
    if group in _PARTS_OF_A_RUN:
        count = _add_with_twins(sizing, m, count)
        if group != ONWARD:
            count = _add_rest_of_run(sizing, m, BEFORE, count)
        if group != BACKWARD:
            count = _add_rest_of_run(sizing, m, AFTER, count)
    else:
        for other in range(len(section)):
            in_role = group == ALL_ALIKE or is_chord(sizing, other) == (group == LIKE_CHORDS)
            if in_role and section[other] == section[m] and not is_fixed(sizing, other):
                count = _add_with_twins(sizing, other, count)
    free = True
    for other in sizing.selected[:count]:
        sizing.marks[other] = 0
        free &= not is_fixed(sizing, other)
    return count if free else 0


@view
def select(sizing: Sizing, group: int, m: int) -> Ints:
    """The members of that group of `m`'s; or none, if the section of any is fixed."""
    return sizing.selected[: _gather(sizing, group, m)]


@kernel
def _gather_family(sizing: Sizing, start: int) -> int:
    count, m = 0, start
    while not count or m != start:
        sizing.selected[count], count, m = m, count + 1, sizing.grouping.family[m]
    return count


@view
def select_family(sizing: Sizing, m: int) -> Ints:
    return sizing.selected[: _gather_family(sizing, m)]


@kernel
def ends_family(sizing: Sizing, m: int) -> bool:
    """True of one member of each."""
    return bool(sizing.grouping.family[m] <= m)


@kernel
def _leader(leaders: Ints, m: int) -> int:
    while leaders[m] != m:
        m = leaders[m]
    return m


@kernel
def regroup(sizing: Sizing) -> None:
    """Make each run a family."""
    grouping, family, leaders, section = sizing.grouping, sizing.grouping.family, sizing.selected, sizing.section
    for m in range(len(family)):
        leaders[m] = family[m] = m
    for m in range(len(family)):
        for other in (grouping.orbit[m], grouping.following[m, AFTER]):
            if other != NONE and section[other] == section[m] and is_fixed(sizing, other) == is_fixed(sizing, m):
                one, two = _leader(leaders, m), _leader(leaders, other)
                leaders[max(one, two)] = min(one, two)
    for m in range(len(family) - 1, -1, -1):  # each goes in just after its leader, so that the cycles rise
        leader = _leader(leaders, m)
        if leader != m:
            family[m], family[leader] = family[leader], m


@kernel
def lock(sizing: Sizing, move: Move) -> None:
    """So that a repair does not simply take the move back."""
    if move.kind in GROUPS:
        for m in select(sizing, RUN if move.kind in _PARTS_OF_A_RUN else move.kind, move.place):
            sizing.locked[m] = 1


@kernel
def unlock(sizing: Sizing) -> None:
    for m in range(len(sizing.locked)):
        sizing.locked[m] = 0
