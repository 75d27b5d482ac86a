"""The part of `search.tuning.Tuning` that is for walks."""

from typing import NamedTuple


class Round(NamedTuple):
    walks: int
    budget: float  # of each, on a truss of 18 joints
    temperature: float  # at its start; see `walk.Pace` for this and the like


class Style(NamedTuple):
    rounds: tuple[Round, ...]
    last_temperature: float
    stride: float
    decay: float
    odds: tuple[float, ...]  # of each of `moves.MOVES`


class WalkTuning(NamedTuple):
    opening: Round = Round(16, 6e4, 0.26)
    smooth: Style = Style(
        (Round(9, 1.3e5, 0.2), Round(4, 2e5, 0.1)), 0.02, 0.8, 0.5, (1.5, 2.5, 3.0, 2.5, 2.5, 0.5, 1.7, 0.66, 2.0)
    )
    listed: Style = Style(
        (Round(6, 2e5, 0.16), Round(2, 3e5, 0.072)), 0.0043, 0.2, 0.11, (70.0, 2.1, 4.4, 0.94, 1.0, 0.1, 1.0, 0.3, 0.5)
    )
    growth: float = 1.5  # the power of the joints that a budget grows with
    space_budget: float = 1.9  # times that in a plane: more moves fail, and modes govern more often
    progress: float = 0.0033  # the gain that earns a style's last round another turn
    repeats: int = 8  # the most of those
    spread: float = 0.7  # the share of a round's walks that start from different trusses
    polished: int = 2  # of the last round's trusses
    quick_budget: float = 3e4  # among listed sections, for a design that is not the best
    short_budget: float = 5e3  # for each joint of another proposer's candidate
    steps: int = 12
    lookahead: float = 5.3
    mode_surplus: float = 0.1
    smoothing: float = 0.3  # see `tables_of`
    offset: float = 0.14


WALK_TUNING = WalkTuning()
