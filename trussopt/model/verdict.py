"""What `check` finds."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Generic, TypeVar, cast

from .arrays import Floats
from .connections import Connection, Splice, Stitches
from .text import Rows, aligned, counted, figure, named, plain, some

T = TypeVar("T")


class Deferred(Generic[T]):
    """A field that may be given as a function, which is called when the field is first read."""

    def __init__(self, default: T | Callable[[], T]) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, verdict: object, value: T | Callable[[], T]) -> None:
        vars(verdict)[self._name] = value

    def __get__(self, verdict: object, owner: type) -> T:
        if verdict is None:
            return cast(T, self._default)
        if callable(value := vars(verdict).get(self._name, self._default)):
            value = vars(verdict)[self._name] = value()
        return value


@dataclass(frozen=True)
class MemberDemand:
    """What a member's strength was checked for, in its governing combination."""

    combination: str
    tension: float  # the largest in its span, with the reserve and the safety factor; not negative
    compression: float  # likewise
    moment: float  # likewise, with its share of any eccentricity
    reserve: float
    length_in: float  # buckling lengths: in the truss's plane, and out of it
    length_out: float
    own_weight: float = 0.0  # across a brace, factored, for a unit of volume
    shear: float = 0.0  # the largest in its span
    sideways_moment: float = 0.0  # a brace's larger end moment out of the plane, from holding a chord


@dataclass(frozen=True)
class JointCheck:
    """A joint's detail, and its governing brace, mode and combination."""

    joint: int
    # "T", "Y", "X", "K", "N" or "KT", with " overlap" where braces do; "plated" or "bolted", for which
    # `Verdict.connections` has the rest; "uncovered" if it lacks its plate.
    type: str
    gap: float | None = None  # negative for an overlap
    eccentricity: float = 0.0
    mode: str = ""  # the limit that governs; for a plated joint, why it has a plate
    use: float = 0.0
    combination: str = ""
    brace: int = -1
    chord: int = -1  # the member whose wall was checked
    neighbour: int = -1  # the brace that balances this one
    inputs: dict[str, float] = field(default_factory=dict)  # of the joint's formulas, by their names


@dataclass(frozen=True)
class RestraintDemand:
    """What the bracing at a joint must provide: AISC 360 Appendix 6."""

    joint: int
    force: float
    stiffness: float
    optional: bool  # taken by the design, at a price
    moment: float = 0.0  # on a fork or a cross girder, about the line of the supports or the restraints
    twist: float = 0.0  # the stiffness against that turning, for each radian


@dataclass(frozen=True)
class BucklingMode:
    """How the whole truss first buckles."""

    limit: str  # "sideways buckling" or "global buckling"
    combination: str
    factor: float  # critical, on that combination
    required: float
    joints: tuple[int, ...]  # those that move most, farthest first


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Verdict:
    """A design's analysis against its problem, in the problem's units. True when the design passed.

    The tables by combination are first-order. They are empty when the truss cannot carry its loads.
    """

    weight: float
    faults: tuple[str, ...]  # one sentence for each broken limit
    uses: dict[str, float]  # the worst share of each limit; above 1 is a fault
    not_checked: Deferred[tuple[str, ...]] = Deferred(())
    forces: Deferred[dict[str, Floats]] = Deferred(dict)  # (members,), tension positive
    reactions: Deferred[dict[str, Floats]] = Deferred(dict)  # (joints, dim), zero where unsupported
    reaction_moments: Deferred[dict[str, Floats]] = Deferred(dict)  # (joints, 1 or 3) at clamps, anticlockwise
    displacements: Deferred[dict[str, Floats]] = Deferred(dict)  # (joints, dim); empty without E
    utilisations: Deferred[tuple[float, ...]] = Deferred(())  # each member's worst share of its own limits
    governing: Deferred[tuple[str, ...]] = Deferred(())  # the limit that gives that share; empty where none is used
    # On the strength combinations, at first failure, with no safety factor.
    load_factor: Deferred[float | None] = Deferred(None)
    restraints: Deferred[tuple[int, ...]] = Deferred(())  # joints of a plane truss that must be held out of its plane
    moving_joints: tuple[int, ...] = ()  # of a mechanism
    cost: float | None = None
    costs: Deferred[dict[str, float]] = Deferred(dict)  # by the keys of `prices`
    chords: tuple[tuple[int, ...], ...] = ()
    plated: tuple[int, ...] = ()
    moments: Deferred[dict[str, Floats]] = Deferred(dict)  # (members,), the largest in each; empty with no chords
    demands: Deferred[tuple[MemberDemand, ...]] = Deferred(())  # of a real problem's members
    joint_checks: Deferred[tuple[JointCheck, ...]] = Deferred(())
    connections: Deferred[tuple[Connection, ...]] = Deferred(())  # of welded and bolted joints, as they are made
    stitches: tuple[Stitches, ...] = ()
    splices: tuple[Splice, ...] = ()  # on site, where `fabrication.transport` calls for them
    unchecked_joints: Deferred[tuple[int, ...]] = Deferred(())  # of a real truss: those that are left to the engineer
    restraint_demands: Deferred[tuple[RestraintDemand, ...]] = Deferred(())
    buckling_modes: Deferred[tuple[BucklingMode, ...]] = Deferred(())
    frequencies: tuple[float, ...] = ()  # Hz, up to the highest mode that is limited
    assumptions: tuple[str, ...] = ()  # about the material, and what holds the truss

    def __init__(self, weight: float, faults: tuple[str, ...], uses: dict[str, float], **found: Any) -> None:
        """The other fields are given by name. A dataclass would set each of them, given or not."""
        vars(self).update(found, weight=weight, faults=faults, uses=uses)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        tables = {
            key: {name: rows.tolist() for name, rows in getattr(self, key).items()}
            for key in ("forces", "reactions", "reaction_moments", "displacements", "moments")
        }
        flat = "demands", "joint_checks", "restraint_demands", "buckling_modes"
        records = {key: [vars(row) for row in getattr(self, key)] for key in flat}
        nested = "connections", "stitches", "splices"
        records |= {key: [asdict(row) for row in getattr(self, key)] for key in nested}
        lists = {key: list(value) if isinstance(value, tuple) else value for key, value in self.__getstate__().items()}
        return lists | tables | records | {"chords": [list(chord) for chord in self.chords]}

    def findings(self) -> Rows:
        """What broke, what came closest, and what is left for the engineer."""
        rows = [("fault", plain(fault)) for fault in self.faults]
        if overused := [member for member, use in enumerate(self.utilisations) if round(use, 6) > 1 and self.faults]:
            rows.append(("over a limit", named("member", overused)))
        if used := [f"{limit} {use:.0%}" for limit, use in self.uses.items() if not use < 0.005]:
            rows.append(("limits used", ", ".join(used)))
        if self.load_factor:
            rows.append(("first failure", f"at {figure(self.load_factor, 3)} × the factored loads"))
        if self.restraints:
            every = all(len(self.restraints) == len(table) for table in self.reactions.values())
            rows.append(("hold sideways", "every joint" if every else f"joints {some(self.restraints)}"))
        if self.frequencies:
            rows.append(("frequencies", ", ".join(f"{figure(hertz)} Hz" for hertz in self.frequencies[:6])))
        rows += [("assumed", assumption) for assumption in self.assumptions]
        return [*rows, ("not checked", ", ".join(self.not_checked))]

    @property
    def caveat(self) -> str:
        """What a headline must add to "ok" or "passed"."""
        count = len(self.unchecked_joints)
        return f", with {counted(count, 'joint')} not checked" if count and self.ok else ""

    def summary(self) -> Rows:
        """Rows of (label, text) for a person to read."""
        return [
            ("check", "passed" + self.caveat if self.ok else "failed"),
            ("weight", figure(self.weight, 6)),
            *self.findings(),
        ]

    def __repr__(self) -> str:
        return aligned(self.summary())
