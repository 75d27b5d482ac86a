"""The table of moves, and the list of those that one sweep is to try."""

from typing import NamedTuple

import numpy as np

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints

# A group of members takes a section. A run is a brace, or as much of a chord as is in one section, and may be taken
# from one member onward, or backward. Each group comes with all that share a section with it by rule.
GROUPS = RUN, ONWARD, BACKWARD, LIKE_BRACES, LIKE_CHORDS, ALL_ALIKE = tuple(range(6))
REBALANCE = len(GROUPS)  # every member takes what it needs, and then stiffness is bought afresh
# The details, which only some models have: a plate goes; a restraint goes or comes; a kink goes; or a panel point
# slides under the load before or after it.
WELD, RELEASE, RESTRAIN, STRAIGHTEN, ALIGN_BEFORE, ALIGN_AFTER, KINDS = range(REBALANCE + 1, REBALANCE + 8)
_MOST_MOVES = 400
_REMEMBERED = 1021  # failures


class Move(NamedTuple):
    kind: int
    place: int  # a member, a joint or a variable
    was: int  # in a change of section: the member's, and the one that it takes
    takes: int
    refits: bool  # whether the braces are then chosen afresh


class Agenda(NamedTuple):
    length: Ints  # (1,)
    moves: Ints  # (moves, the fields of `Move`), the most promising first
    gains: Floats  # (moves,) that they promise
    failed: Ints  # hashes of the moves that have been tried in vain


def empty_agenda() -> Agenda:
    length, moves, failed = (np.zeros(shape, np.int64) for shape in (1, (_MOST_MOVES, len(Move._fields)), _REMEMBERED))
    return Agenda(length, moves, np.zeros(_MOST_MOVES), failed)


@kernel
def move_at(kind: int, place: int) -> Move:
    """A move that does not change a section."""
    return Move(kind, place, 0, 0, False)


@kernel
def _hash(move: Move) -> int:
    return (((move.was * 8191 + move.takes) * 65_537 + move.place) * KINDS + move.kind) * 2 + move.refits + 1


@kernel
def was_in_vain(agenda: Agenda, move: Move) -> bool:
    return bool(agenda.failed[_hash(move) % _REMEMBERED] == _hash(move))


@kernel
def note_failure(agenda: Agenda, move: Move) -> None:
    agenda.failed[_hash(move) % _REMEMBERED] = _hash(move)


@kernel
def forget_failures(agenda: Agenda) -> None:
    for k in range(_REMEMBERED):
        agenda.failed[k] = 0


@kernel
def listed_move(agenda: Agenda, k: int) -> Move:
    fields = agenda.moves[k]
    return Move(fields[0], fields[1], fields[2], fields[3], fields[4] != 0)


@kernel
def _put(agenda: Agenda, k: int, move: Move, gain: float) -> None:
    agenda.gains[k] = gain
    for field, value in enumerate((move.kind, move.place, move.was, move.takes, int(move.refits))):
        agenda.moves[k, field] = value


@kernel
def propose(agenda: Agenda, move: Move, gain: float) -> None:
    """Put it in its place on the list, unless it has failed before."""
    length = agenda.length[0]
    if was_in_vain(agenda, move) or (length == _MOST_MOVES and gain <= agenda.gains[-1]):
        return
    k = min(length, _MOST_MOVES - 1)
    while k and agenda.gains[k - 1] < gain:
        _put(agenda, k, listed_move(agenda, k - 1), agenda.gains[k - 1])
        k -= 1
    _put(agenda, k, move, gain)
    agenda.length[0] = min(length + 1, _MOST_MOVES)
