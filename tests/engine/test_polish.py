"""The polish's bookkeeping: its list of moves, and the groups of members that change section together."""

import numpy as np
import pytest

from trussopt.engine.polish import agenda as moves
from trussopt.engine.polish.agenda import Move, empty_agenda, listed_move, move_at, note_failure, propose
from trussopt.engine.polish.groups import lock, regroup, unlock
from trussopt.engine.polish.stock import Grouping, Stock, assign, count_sections, cycles, sizing_of
from trussopt.engine.references import reference_to
from trussopt.engine.space import NONE


def listed(agenda):
    return [listed_move(agenda, k) for k in range(agenda.length[0])]


def test_moves_are_listed_by_their_gain_and_not_again_once_they_have_failed():
    agenda = reference_to(empty_agenda())
    plain, refitted, weld = Move(moves.RUN, 3, 5, 4, False), Move(moves.RUN, 3, 5, 4, True), move_at(moves.WELD, 3)
    note_failure(agenda, plain)
    for move, gain in ((weld, 1.0), (plain, 3.0), (refitted, 2.0)):
        propose(agenda, move, gain)
    assert listed(agenda) == [refitted, weld]


def test_a_full_list_keeps_the_most_promising():
    agenda = reference_to(empty_agenda())
    room = len(agenda.gains)
    for place in np.random.default_rng(0).permutation(2 * room).tolist():
        propose(agenda, move_at(moves.WELD, place), float(place))
    assert [move.place for move in listed(agenda)] == list(range(2 * room - 1, room - 1, -1))


def test_cycles_rise_and_return_to_the_first():
    assert cycles(6, [(4, 1), (3, 5), (2, 4)]).tolist() == [0, 2, 4, 5, 1, 3]


@pytest.fixture
def sizing():
    """A chord of members 0 to 3, whose last is heavier; mirrored braces 4 and 5; and brace 6, which stands already."""
    following = np.array([[NONE, 1], [0, 2], [1, 3], [2, NONE]] + [[NONE, NONE]] * 3)
    chord, existing, orbit = np.array([0] * 4 + [NONE] * 3), np.array([NONE] * 6 + [0]), cycles(7, [(4, 5)])
    grouping = Grouping(np.zeros(7, int), chord, following, np.full(7, NONE), existing, orbit, orbit)
    stock = Stock(np.zeros((3, 1)), 3, np.ones((1, 3), int), 3, 0.0, 0.0, False, False)
    return reference_to(sizing_of(stock, grouping, np.array([1, 1, 1, 2, 1, 1, 0])))


@pytest.mark.parametrize(
    ("group", "member", "members"),
    [
        (moves.RUN, 1, [0, 1, 2]),
        (moves.RUN, 5, [4, 5]),
        (moves.LIKE_CHORDS, 3, [3]),
        (moves.LIKE_BRACES, 4, [4, 5]),
        (moves.ALL_ALIKE, 0, [0, 1, 2, 4, 5]),
        (moves.WELD, 0, []),
    ],
)
def test_a_move_locks_the_members_that_it_changed(sizing, group, member, members):
    lock(sizing, move_at(group, member))
    assert sizing.locked.nonzero()[0].tolist() == members
    unlock(sizing)
    assert not sizing.locked.any()
    assert not sizing.marks.any()


def test_each_run_becomes_a_family(sizing):
    regroup(sizing)
    assert sizing.grouping.family.tolist() == cycles(7, [(0, 1), (1, 2), (4, 5)]).tolist()


def test_a_member_that_keeps_its_existing_section_is_no_user_of_it(sizing):
    assert count_sections(sizing) == 2
    assign(sizing, np.array([3, 6]), 0)
    assert sizing.users.tolist() == [1, 5, 0]
    assign(sizing, np.array([6]), 2)
    assert sizing.users.tolist() == [1, 5, 1]
    assert count_sections(sizing) == 3
