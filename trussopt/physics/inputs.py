"""What the formulas are functions of, in the problem's units. Kernels pass these records; `notation` makes symbols."""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any, NamedTuple, get_args

import numpy as np

from ..model import Problem
from ..model import sections as catalogue
from ..model.arrays import Floats
from ..model.parts import Limits
from ..model.table import Table
from .member_inputs import COLUMN as COLUMN
from .member_inputs import SECTION_POWERS as SECTION_POWERS
from .member_inputs import Actions as Actions
from .member_inputs import Member as Member
from .member_inputs import Section as Section
from .member_inputs import section_row as section_row


class Kind(NamedTuple):
    """All that the formulas are specialised on. Problems of one kind share their kernels."""

    code: str  # the buckling rule
    bending: bool = False
    two_axes: bool = False  # some member differs between the truss's plane and the one across it
    angles: bool = False  # some section's shear centre is off its centroid
    stiff_struts: bool = False  # see `Problem.needs_stiff_struts`
    round: bool = False  # of the chord at a joint
    bolted: bool = False


class Joint(NamedTuple):
    """One brace's place on a welded joint. A flag is 1 or 0."""

    sine: float  # of its angle to the chord
    gap: float  # between the farthest two braces that may balance; negative for an overlap
    eccentricity: float
    overlap: float  # as a share of the overlapping brace's foot
    paired: float  # whether its neighbour is near enough to balance it
    crossed: float  # whether a load, a support or a brace is opposite
    braces: float  # on its side
    mean_size: float  # of their widths and depths
    mean_width: float
    widest: float
    footprint: float  # the least length of chord under two neighbours; 0 for a lone brace
    multiplanar: float  # whether there are braces in another plane
    length: float  # of the brace
    strength: float  # the chord's yield stress
    brace_strength: float
    stiffness: float
    metre: float
    megapascal: float


class BraceActions(NamedTuple):
    """At a joint in one combination."""

    force: float  # tension positive
    balanced: float  # the part of it across the chord that a neighbour takes back
    strut_width: float  # of the compressed one of the two
    low: float  # the chord's compressive stress over its yield, on each side of the joint
    high: float
    chord_force: float  # the larger of the two, in size
    shear: float  # `balanced`, summed over the braces of its sign
    together: float = 0.0  # the rest of that sum, given to the widest of them where there are several
    opposed: float = 0.0  # the smaller over the larger of two planes' forces on the chord, if one pushes and one pulls
    sideways: float = 0.0  # the moment on its foot, out of the plane
    in_plane: float = 0.0  # and in it, if the brace is rigid


BRACE: Any = BraceActions(*range(len(BraceActions._fields)))


class Detail(NamedTuple):
    """Two braces side by side."""

    first_sine: float
    second_sine: float
    spread: float  # the difference of the cotangents of their angles
    mean_size: float
    least_eccentricity: float  # which a third brace may ask for
    may_overlap: float


class Foot(NamedTuple):
    """Of a brace on a tube's wall."""

    sine: float  # of its angle to the chord
    stiffness: float
    in_plane: float  # 1 for bending in the plane of the two, and 0 across it


class Pair(NamedTuple):
    """Two members that meet."""

    apart: float  # the distance between their unit directions: twice the sine of half their angle
    shorter: float  # the length of one, between panel points
    radii: float  # summed, of the circles round their sections
    least_apart: float  # from `fabrication.min_angle`, or 0
    bulky: float  # 1 if they may not lie inside one another


class Movement(NamedTuple):
    """Of a joint, or of the middle of a loaded member, in one combination. What is not limited is allowed infinity."""

    x: float
    y: float
    z: float
    allowed_x: float
    allowed_y: float
    allowed_z: float
    allowed: float  # in any direction
    strength: float  # 1 if the combination is checked for strength


class Mode(NamedTuple):
    """What the problem states for one mode of buckling or vibration."""

    number: float  # from 1
    least_buckling_factor: float
    least_frequency: float  # Hz
    most_frequency: float


class Responses(NamedTuple):
    """In one mode. The factors are on the loads of each combination that is checked for strength."""

    buckling_factor: float  # in the truss's plane, or in space
    sideways_factor: float
    frequency: float


class Prices(NamedTuple):
    """Least weight is least cost with steel at 1 and all else free."""

    steel: float
    paint: float
    piece: float
    weld: float
    plate: float
    section: float
    restraint: float
    mark: float
    bolt: float
    metre: float  # in the problem's units
    megapascal: float


_TIE_BREAK = 1e-9  # on steel that is free, so that a search still prefers less of it
BY_WEIGHT = Prices(1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0)


def by_weight(prices: Prices) -> Prices:
    """In the same units."""
    return BY_WEIGHT._replace(metre=prices.metre, megapascal=prices.megapascal)


class Piece(NamedTuple):
    length: float
    density: float


class Plate(NamedTuple):
    """At one joint. The sums are over the members that end on it."""

    deepest: float
    widest: float
    thickest: float
    density: float
    depths: float
    setbacks: float  # from the joint's centre to where each clears the others
    areas: float
    walls: float  # girth × wall²
    kept: float  # how many of them an existing truss already has


class End(NamedTuple):
    """Of a member on a plate, at its largest in any combination."""

    force: float
    moment: float


def kind_of(problem: Problem, sections: Iterable[catalogue.Section] = ()) -> Kind:
    rows = [section.properties for section in sections]
    groups = problem.truss.groups if problem.truss else ()
    two_axes = any(row.inertia != row.strong_inertia for row in rows)
    two_axes |= any(isinstance(group.length_factor, tuple) for group in groups)
    return Kind(
        problem.buckling,
        problem.has_chords,
        two_axes,
        any(row.shear_offset for row in rows),
        problem.needs_stiff_struts,
        bolted=problem.joints == "bolted",
    )


def prices_of(problem: Problem) -> Prices:
    units = {"metre": 1 / problem.units.si(length=1), "megapascal": 1e6 / problem.units.si(force=1, length=-2)}
    if problem.goal == "weight":
        return BY_WEIGHT._replace(**units)
    prices = problem.prices.in_force(problem.units)
    return Prices(**prices | {"steel": prices["steel"] or _TIE_BREAK}, **units)


def _keys(table: type[Table]) -> Iterator[tuple[str, ...]]:
    for key, field in table.model_fields.items():
        inner = [kind for kind in get_args(field.annotation) if isinstance(kind, type) and issubclass(kind, Table)]
        yield from ((key, name) for name in inner[0].model_fields) if inner else [(key,)]


# Every key of `limits` reaches the formulas by name, as in `m.limits.slenderness_tension`.
LIMIT_KEYS = {"_".join(path): path for path in _keys(Limits)}


def limit_values(limits: Limits) -> Floats:
    """In the order of `LIMIT_KEYS`. One that is not stated, or is no number, is infinite."""
    values = []
    for path in LIMIT_KEYS.values():
        value: Any = limits
        for key in path:
            value = getattr(value, key, None)
        values.append(value if isinstance(value, Real) else math.inf)
    return np.array(values, float)
