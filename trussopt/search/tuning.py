"""The numbers that tune the searches. `python -m benchmarks tuning` fits them."""

from dataclasses import dataclass, replace

from ..engine.pinned.tuning import PINNED_TUNING, PinnedTuning
from ..engine.polish.tuning import POLISH_TUNING, PolishTuning
from ..engine.walk.tuning import WALK_TUNING, WalkTuning


@dataclass(frozen=True)
class Tuning:
    # The strip solver: the depths that it tries, as shares of the room; and its passes over each kind of lattice.
    depths: tuple[float, ...] = (1.0, 0.8, 0.62, 0.46)
    plate_aversion: tuple[float, float] = (1.1, 3.0)  # on a plate's price: usually, and in a pass for other floors
    levels: int = 5  # of a free chord
    parallel_passes: int = 8
    equal_passes: int = 3
    free_passes: int = 3
    guided_passes: int = 5
    # How many strips are sized, and the least that are regular: first, and after each look at the leader's sections.
    first_strips: tuple[int, int] = (7, 2)
    later_strips: tuple[tuple[int, int], ...] = ((3, 1),)
    sameness: float = 0.05  # on a strip's cost, for each cheaper one with as many braces
    # The polish. A budget is in analyses, for each variable and six more.
    first_budget: float = 1.5
    rounds: tuple[tuple[int, float], ...] = ((3, 7.0), (1, 10.0))  # how many entrants go on, and the budget of each
    outlines: int = 6  # that the network draws
    awkward: float = 6.0  # times the effort, on a site that is not plain
    cutoff: float = 1.12  # a skeleton whose members alone cost this times the best is not sized further
    polish: PolishTuning = POLISH_TUNING
    pinned: PinnedTuning = PINNED_TUNING
    walk: WalkTuning = WALK_TUNING


TUNING = Tuning()


def tuning_for(effort: float, tuning: Tuning = TUNING) -> Tuning:
    """With `effort` times the work, shared between more entrants and longer for each."""

    def scaled(count: int) -> int:
        return max(round(count * effort**0.5), 1)

    return replace(
        tuning,
        parallel_passes=scaled(tuning.parallel_passes),
        free_passes=scaled(tuning.free_passes),
        guided_passes=scaled(tuning.guided_passes),
        first_strips=(scaled(tuning.first_strips[0]), scaled(tuning.first_strips[1])),
        later_strips=tuning.later_strips * round(effort**0.5),
        rounds=tuple((scaled(count), budget * effort**0.5) for count, budget in tuning.rounds),
    )
