"""The part of `search.tuning.Tuning` that is for the polish."""

from typing import NamedTuple


class PolishTuning(NamedTuple):
    """Each is a share: of a limit, or of the cost."""

    overload: float = 0.16  # under frozen forces, from which moving the joints may still bring a member or a joint back
    redistribution: float = 0.03  # the same, where the joints hardly move
    overload_price: float = 0.04  # for each unit of a member's overload
    excess_price: float = 0.25  # for each unit by which the whole truss is expected to be too flexible
    risk: float = 0.006  # a move that promises to lose more is not tried
    progress: float = 0.002  # a round that gains less is the last
    setback: float = 0.03  # a round that loses more is taken back
    kick: float = 0.25  # the overload up to which a section may be forced on a group
    dearest_kick: float = 0.07
    hopeful_kick: float = 0.05  # one that leaves the truss dearer than this is not followed up


POLISH_TUNING = PolishTuning()
