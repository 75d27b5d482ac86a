"""The part of `search.tuning.Tuning` that is for the polish of a pin-jointed truss."""

from typing import NamedTuple


class PinnedTuning(NamedTuple):
    # In listed sections. The budgets are in analyses for each group of members.
    free_budget: float = 6.0
    rounding_budget: float = 3.0
    given_budget: float = 25.0
    # For a given truss.
    starts: int = 3  # that must reach the same optimum
    same_optimum: float = 2e-4  # the share by which their prices may differ
    attempts: int = 5  # of so many starts each, where they do not


PINNED_TUNING = PinnedTuning()
