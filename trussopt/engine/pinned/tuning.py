"""The part of `search.tuning.Tuning` that is for the polish of a pin-jointed truss."""

from typing import NamedTuple

from ..polish.tuning import POLISH_TUNING, PolishTuning


class PinnedTuning(NamedTuple):
    # In listed sections. The budgets are in analyses for each group of members.
    free_budget: float = 6.0
    rounding_budget: float = 3.0
    given_budget: float = 25.0
    narrowing_budget: float = 3.0  # to shortlist sections for a walk
    least_budget: float = 200.0  # in all, where the number of sections counts
    polish: PolishTuning = POLISH_TUNING
    # For a given truss.
    starts: int = 3  # that must reach the same optimum
    same_optimum: float = 5e-4  # the share by which their prices may differ
    attempts: int = 5  # of so many starts each, where they do not
    scatters: int = 12  # of movable joints, in listed sections
    nodes: int = 1000  # of a branch and bound
    shape_nodes: int = 80  # the same, where joints move


PINNED_TUNING = PinnedTuning()
