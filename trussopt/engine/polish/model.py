"""What the polish asks of a truss. A model is a record whose methods are kernels, and it holds one *trial* design."""

import math
from typing import NamedTuple, Protocol

from ...compiler.jit import kernel
from ...model.arrays import Floats, Ints
from ..elastic.records import Criteria
from ..qp import Subproblem
from ..space import NONE
from .agenda import Agenda
from .stock import Sizing

# The depth of a judgement: for a finite difference; on the analyses that are known to govern; or on all of them.
PROBE, BY_STATE, THOROUGH = range(3)
KEPT, BEST, BEFORE_STEP, SLOTS = range(4)  # where a trial may be saved
IGNORE_JOINTS, WELD_ONLY, WELD_OR_PLATE = range(3)  # how a choice of section counts the connections
# The listed sections that a polish starts from: those that it has; new ones; ones rounded from continuous sizes; or one
# for all the chords and one for all the braces.
AS_SIZED, AFRESH, ROUNDED, ALIKE, ALIKE_WITH_PLATES = range(5)
WATCHED = 0.87  # the use from which a limit on the whole truss is measured, and a combination joins the stress state
ANY_EXCESS = 1e6
OTHER_EXCESSES = 0.1  # their weight, beside the worst one
_SMALL = 100  # members
IDLE = -1e9  # the value of a limit that does not apply


class Score(NamedTuple):
    cost: float  # infinite where there is no truss to analyse
    excess: float  # over the limits, which is 0 for a truss that passes
    global_use: float  # the worst use of a limit on the whole truss, or 0 if none is near
    restraint: int  # the place of the one that would help that limit most, or NONE


NO_TRUSS = Score(math.inf, math.inf, 0.0, NONE)


class Trial(Protocol):
    @property
    def stop(self) -> Ints:
        """Raised to make the kernels return what they have."""

    def price(self, /) -> float: ...

    def judge(self, allowed: float, depth: int, /) -> Score:
        """Analyse the trial, and write `values` and `sizing.shares`. An excess past `allowed` may count as infinite."""

    def save(self, slot: int, /) -> None: ...

    def restore(self, slot: int, /) -> None: ...


class ListedModel(Trial, Protocol):
    """Its sections and details, under the forces of the last judgement."""

    @property
    def criteria(self) -> Criteria: ...

    @property
    def sizing(self) -> Sizing: ...

    def price_new(self, m: int, s: int, /) -> float:
        """Of member `m`, bought in section `s`."""

    def member_use(self, m: int, s: int, /) -> float: ...

    def has_failed(self, m: int, /) -> bool:
        """Whether the last judgement failed it, or a joint of it."""

    def joints_penalty(self, selection: Ints, cost: float, joints: int, enough: float, /) -> float:
        """For the plates and failures at the members' ends, up to `enough`. `cost` is about the whole truss's."""

    def joints_pass(self, selection: Ints, most_use: float, /) -> bool: ...

    def plate_failures(self, /) -> None:
        """Give a plate to each joint that needs one, and to no other."""

    def list_details(self, agenda: Agenda, score: Score, long_shots: bool, /) -> None: ...

    def make_detail(self, kind: int, place: int, /) -> bool: ...


class ContinuousModel(Trial, Protocol):
    """Its joints' places and any continuous sizes, about the trial that was last judged."""

    @property
    def values(self) -> Floats:
        """Of its limits, none of which may exceed 0. The last is kept for the total overrun of any `shape_rows`."""

    @property
    def scales(self) -> Floats:
        """What each value is a share of."""

    def count_variables(self, /) -> int: ...

    def linearise(self, gradient: Floats, unit: float, exactly: bool, /) -> int:
        """Write the gradient of price / `unit`, and get ready for `add_slopes`. Returns the analyses that it took.

        `exactly`, it first brings up to date all that a step holds fixed. The trial is saved in BEFORE_STEP.
        """

    def add_slopes(self, r: int, slopes: Floats, /) -> None: ...

    def shape_rows(self, qp: Subproblem, count: int, penalty: float, /) -> int:
        """Append those that are near to the first `count` rows. Returns the new count."""

    def guess_hessian(self, matrix: Floats, unit: float, /) -> None:
        """Add that of price / `unit`."""

    def bound_step(self, room: Floats, trust: float, /) -> None:
        """Write how far each variable may go, down and up. `trust` scales a joint's stride, but no size's."""

    def advance(self, step: Floats, share: float, /) -> bool:
        """False if that leaves no truss."""


class Model(ListedModel, ContinuousModel, Protocol):
    pass


@kernel
def must_stop_now(model: ListedModel) -> bool:
    """Whether even the work of making it pass must stop. A small truss finishes that, so as to leave a design."""
    return bool(model.stop[0] and len(model.sizing.section) > _SMALL)
