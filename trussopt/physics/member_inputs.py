"""What the limits on a member are functions of, in the problem's units."""

import math
from typing import Any, NamedTuple

from ..model import Problem
from ..model import sections as catalogue
from ..model.imperfections import wind_pressure
from ..model.sections.effective import bending_share, lost_share
from .connections.columns import connection_columns


class Member(NamedTuple):
    length: float  # between panel points
    factor_in: float  # buckling length over that, in the truss's plane
    factor_out: float
    tension_strength: float  # before `Section.strength_share`
    crushing_strength: float
    stiffness: float  # Young's modulus
    phi: float  # the code's resistance factor
    compressed: float  # 1 if any combination compresses it, the reserve aside
    own_weight: float = 0.0  # across a brace, factored, for a unit of volume
    sag_free_length: float = 0.0  # up to which that is ignored
    brace: float = 1.0  # 0 in a chord


class Actions(NamedTuple):
    """On a member in one combination, with the reserve and the safety factor. None is negative."""

    tension: float
    compression: float
    moment: float
    shear: float = 0.0
    sideways_moment: float = 0.0  # at an end, out of the plane, where braces hold a compressed chord


class Section(NamedTuple):
    """A row of a section table; see `model.sections.Properties`."""

    area: float
    weight_area: float
    inertia: float
    inertia_in: float
    inertia_out: float
    strong_inertia: float
    torsion: float
    modulus: float  # plastic where the section is compact, and otherwise elastic
    elastic_modulus: float
    girth: float
    radius: float
    width: float
    depth: float
    wall: float
    thickness: float
    shear_offset: float
    imperfection: float
    strength_share: float  # what its thickness leaves of the yield stress
    round: float
    modulus_out: float
    shear_area: float
    leg_inertia: float  # of a single angle, about the axis along the leg that it is held by; 0 for any other
    lost_share: float  # in compression, as its thin flat parts buckle
    yield_ratio: float  # fy/fu
    net_share: float  # of A fy, that a bolted end can take
    stitches: float  # the cost of a double angle's, for a unit of length
    wind: float  # the largest factored load across a unit of its length
    warping: float
    cross_offset: float
    tipping: float  # α of its lateral-torsional buckling curve; 0 unless it is open and bends about its strong axis


# The power of length in each of a section's properties.
SECTION_POWERS = Section(2, 2, 4, 4, 4, 4, 4, 3, 3, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 3, 2, 4, 0, 0, 0, -1, 1, 6, 1, 0)
COLUMN: Any = Section(*range(len(Section._fields)))


def _shear_area(problem: Problem, section: catalogue.Section) -> float:
    """EN 1993-1-1 6.2.6(3), or AISC 360 G4 and G5."""
    own, aisc = section.properties, problem.buckling == "aisc360"
    depth = own.depth if problem.dim == 2 else min(own.depth, own.width)
    if not own.wall:
        return own.web * depth or own.area / 3
    if section.diameter:
        return own.area * (0.5 if aisc else 2 / math.pi)
    return 2 * (depth - 3 * own.wall) * own.wall if aisc else own.area * depth / (own.depth + own.width)


def _tipping(problem: Problem, own: catalogue.Properties) -> float:
    """EN 1993-1-1 Table 6.4: rolled I sections, and others."""
    if own.wall or own.inertia_in <= own.inertia_out or problem.dim == 3:
        return 0.0
    if own.shear_offset or not own.web:
        return catalogue.IMPERFECTIONS["d"]
    return catalogue.IMPERFECTIONS["b" if own.depth > 2 * own.width else "a"]


def section_row(problem: Problem, section: catalogue.Section) -> Section:
    """In 3D, where a section may face any way, it bends about its weak axis in every direction."""
    own, material = section.properties, problem.material
    ratio, parallel = (material.E or 0.0) / material.crushing, min(own.inertia_in, own.inertia_out)
    compact, lost = section.is_compact(problem.buckling, ratio), lost_share(section, problem.buckling, ratio)
    moduli = (own.plastic_in, own.plastic_out) if compact else (own.elastic_in, own.elastic_out)
    left = bending_share(section, problem.buckling, ratio)
    biaxial = 1.0 if section.diameter else 1.1 if own.wall else math.sqrt(2)  # on a moment about a diagonal
    row = {key: value for key, value in vars(own).items() if key in Section._fields}
    if problem.dim == 3:
        row |= {"inertia_in": own.inertia, "inertia_out": own.inertia}
    return Section(
        **row,
        modulus=left * (moduli[0] if problem.dim == 2 else min(moduli) / biaxial),
        elastic_modulus=own.elastic_in if problem.dim == 2 else min(own.elastic_in, own.elastic_out),
        imperfection=catalogue.IMPERFECTIONS[problem.curve_of(section)],
        strength_share=float(problem.strength_share(own.thickness)),
        round=float(bool(section.diameter)),
        modulus_out=left * moduli[1],
        shear_area=(1 - lost) * _shear_area(problem, section),
        leg_inertia=parallel if own.inertia < parallel else 0.0,
        lost_share=lost,
        tipping=_tipping(problem, own),
        wind=wind_pressure(problem) * max(own.width, own.depth),
        **connection_columns(problem, section),
    )
