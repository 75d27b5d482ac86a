"""The sections that members may take, as tables for the kernels. Members that differ in any rule differ in stock."""

import ctypes
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...compiler.limits import compiled
from ...model import Problem
from ...model.arrays import Floats, Ints
from ...model.imperfections import wind_pressure
from ...model.materials import Material
from ...model.sections import IMPERFECTIONS
from ...physics.inputs import COLUMN, SECTION_POWERS, Kind, Section, prices_of, section_row
from ..elastic.records import Records
from ..space import NONE
from ..task import Task
from .workspace import SECTION, STOCK

_HALF_POWERS = np.array(SECTION_POWERS) / 2
_TYPICAL_LENGTH = 0.15  # normalised; sections are ordered by their price at this length


class Supply(NamedTuple):
    """What sets a member's stock."""

    material: Material
    tension: float
    crushing: float
    factor_in: float
    factor_out: float
    sense: int = 0  # see STOCK
    section: str | None = None  # that is fixed
    area: float | None = None
    existing: str | None = None


class Stocks(NamedTuple):
    stocks: Records
    sections: Records
    properties: Floats
    names: list[str | None]  # of the sections
    thick_areas: Floats
    strength_shares: Floats
    existing: list[str | None]  # of each stock
    of_members: Ints  # of a given truss


def _generated(name: str, kind: Kind, *arrays: Any) -> float:
    pointers = (np.asarray(array, float).ctypes.data_as(ctypes.POINTER(ctypes.c_double)) for array in arrays)
    return float(compiled(name, kind).ctypes(*pointers))


def area_unit(task: Task) -> float:
    return task.force / task.problem.material.tension


def _supplies(problem: Problem) -> list[Supply]:
    """One for each member of a given truss, or one for all."""
    material, truss, brace = problem.material, problem.truss, problem.fabrication.length_factors.brace
    plain = Supply(material, material.tension, material.crushing, brace, brace)
    if not truss:
        return [plain]
    supplies, rules = [plain] * len(truss.members), None
    for group in truss.groups:
        if group.model_fields_set - {"members", "name"}:
            rules, first = rules or problem.member_rules(len(supplies)), group.members[0]
            strengths = float(rules.tension[first]), float(rules.compression[first])
            factor = group.length_factor or brace
            factors = factor if isinstance(factor, tuple) else (factor, factor)
            sense = group.tension_only - group.compression_only
            own = Supply(rules.materials[first], *strengths, *factors, sense, group.section, group.area)
            for member in group.members:
                supplies[member] = own
    if truss.existing:
        supplies = [supply._replace(existing=name) for supply, name in zip(supplies, truss.existing, strict=True)]
    return supplies


def _unit_shape(problem: Problem) -> Floats:
    """A continuous shape bends elastically. What serves only connections is left at 0."""
    own = problem.sections.unit_shape
    is_round = problem.sections.shape != "square" and not problem.sections.inertia_ratio
    biaxial = 1.0 if problem.dim == 2 or is_round else 1.1 if own.wall else math.sqrt(2)
    row = vars(own) | {
        "modulus": own.elastic_in / biaxial,
        "modulus_out": own.elastic_out / biaxial,
        "shear_area": own.area / 3,
        "elastic_modulus": own.elastic_in,
        "imperfection": IMPERFECTIONS[problem.curve_of(None)],
        "strength_share": 1.0,
        "wind": wind_pressure(problem) * max(own.width, own.depth),
    }
    return np.array([row.get(key, 0.0) for key in Section._fields])


def _allowed(task: Task, sizes: Iterable[Any]) -> list[Any]:
    return [size for size in sizes if size and (task.shortlist is None or size in task.shortlist)]


def _listed(task: Task, supply: Supply, shape: Floats) -> tuple[list[str | None], Floats]:
    """The sections to choose from, in the problem's units. There are none where any area will do."""
    problem, sections, names = task.problem, task.problem.sections, list[str | None]()
    least, most = sections.min_area or 0.0, sections.max_area or np.inf
    if supply.section or sections.catalogue:
        offered = problem.catalogue_for((supply.material.E or 0.0) / supply.crushing)
        usable = [name for name, row in offered.items() if least <= row.properties.area <= most] or [*problem.catalogue]
        names += dict.fromkeys([supply.section] if supply.section else _allowed(task, [supply.existing, *usable]))
        rows = np.array([section_row(problem, problem.section_named(name or "")) for name in names])
    else:
        areas = (
            [supply.area]
            if supply.area
            else _allowed(task, {area for area in sections.areas or () if least <= area <= most})
        )
        names, rows = [None] * len(areas), shape * np.array(areas)[:, None] ** _HALF_POWERS
    if len(rows):
        thick = rows[:, COLUMN.thickness]
        rows[:, COLUMN.strength_share] = problem.strength_share(thick, supply.material) if problem.is_real else 1.0
    return names, rows


def _typical_shape(rows: Floats) -> Floats:
    """A continuous stand-in for a catalogue, from the sections that are the stiffest for their weight."""
    rows = rows[rows[:, COLUMN.weight_area].argsort(kind="stable")]
    best = rows[rows[:, COLUMN.inertia] >= np.maximum.accumulate(rows[:, COLUMN.inertia])]
    return np.asarray(np.median(best / best[:, :1] ** _HALF_POWERS, axis=0))


def _prices(task: Task, density: float, rows: Floats) -> Floats:
    """(2, rows): for each normalised length, and for each piece."""
    problem = task.problem
    if problem.goal == "weight":
        return np.outer([density * task.length, 0.0], rows[:, COLUMN.weight_area])
    prices, kind = prices_of(problem), Kind(problem.buckling)
    pieces = (prices.metre, density), (2 * prices.metre, density)
    one, two = np.array([[_generated("piece_cost", kind, piece, row, prices) for row in rows] for piece in pieces])
    return np.array([(two - one) * task.length / prices.metre, 2 * one - two])


def _section_records(task: Task, density: float, rows: Floats) -> Records:
    """The last row is the shape, at an area of 1 in the problem's units."""
    unit, sized, records = area_unit(task), rows.copy(), np.zeros(len(rows), SECTION)
    sized[-1] *= unit**_HALF_POWERS
    records["area"], records["radius"] = sized[:, COLUMN.area] / unit, sized[:, COLUMN.radius] / task.length
    flat = (sized[:, COLUMN.wall] > 0) & (task.problem.dim == 2)
    records["reach"] = np.where(flat, sized[:, COLUMN.depth] / (2 * task.length), records["radius"])
    widths = sized[:, [COLUMN.width] if task.problem.dim == 2 else [COLUMN.width, COLUMN.depth]]
    records["width"] = widths.max(1) / task.length
    records["weight"] = sized[:, COLUMN.weight_area] * (density * task.length)
    records["inertia"] = sized[:, COLUMN.inertia_out] / (unit * task.length**2)
    records["torsion"] = np.maximum(sized[:, COLUMN.torsion] / (unit * task.length**2), 1e-6 * records["inertia"])
    records["rate"], records["each"] = _prices(task, density, sized)
    if task.problem.goal == "cost":  # the shape's prices are a line through those of a light and a heavy member
        light, heavy = np.clip(
            [0.5, 4.0], *(np.percentile(records["area"][:-1], [0, 40]) if len(rows) > 3 else (0, None))
        )
        heavy = max(heavy, 2 * light)
        low, high = _prices(task, density, sized[-1] * np.array([[light], [heavy]]) ** _HALF_POWERS).T
        shape, slopes = records[-1], (high - low) / (heavy - light)
        (shape["rate"], shape["each"]), (shape["fixed_rate"], shape["fixed_each"]) = (
            slopes,
            (low - light * slopes).clip(0),
        )
    return records


def price_order(records: Records, rows: Floats) -> Ints:
    """Prices are divided by their material's density, so that sections of different materials are in one order."""
    prices = (records["rate"] + records["each"] / _TYPICAL_LENGTH) * rows[:, COLUMN.weight_area] / records["weight"]
    return np.lexsort((-rows[:, COLUMN.inertia], prices.astype(np.float32)))  # rounded, so that equals stay equal


def _stiffer(rows: Floats) -> Ints:
    """For each section, the first later one with more area that is as good a strut, or NONE."""
    area, inertia = rows[:, COLUMN.area], rows[:, COLUMN.inertia]
    better = np.triu((area > area[:, None]) & (inertia >= inertia[:, None]))
    return np.where(better.any(1), better.argmax(1), NONE)


class _Range(NamedTuple):
    """The sections that one or more stocks choose from, the cheapest first, and then their continuous shape."""

    records: Records
    rows: Floats
    names: list[str | None]
    bounds: tuple[float, float]  # on the area
    first: int  # among all sections


def _range(task: Task, supply: Supply, first: int) -> _Range:
    problem, unit, shape = task.problem, area_unit(task), _unit_shape(task.problem)
    names, rows = _listed(task, supply, shape)
    rows = np.concatenate([rows, [_typical_shape(rows) if names and names[0] else shape]])
    records = _section_records(task, supply.material.density or 1.0, rows)
    records["stiffer"] = NONE
    least, most = (problem.sections.min_area or 0.0) / unit, (problem.sections.max_area or np.inf) / unit
    if names:
        order = price_order(records[:-1], rows[:-1])
        records[:-1], rows[:-1], names = records[order], rows[order], [names[row] for row in order]
        stiffer = _stiffer(rows[:-1])
        records["stiffer"][:-1] = np.where(stiffer == NONE, NONE, first + stiffer)
        least, most = records["area"][:-1].min(), records["area"][:-1].max()
    return _Range(records, rows, [*names, None], (max(least, 1e-30), most), first)


def _stock(task: Task, supply: Supply, sections: _Range) -> tuple[float, ...]:
    """In the order of STOCK."""
    young, shape = supply.material.E or task.problem.material.tension, sections.first + len(sections.names) - 1
    strengths = supply.factor_in, supply.factor_out, supply.tension, supply.crushing
    material = young, supply.material.density or 1.0, young * area_unit(task) / task.force
    return *strengths, *material, *sections.bounds, sections.first, shape, shape, supply.sense


def _thickness_steps(task: Task, supplies: list[Supply]) -> tuple[Floats, Floats]:
    """The areas up to which the continuous shape keeps each share of its strength, and each stock's shares."""
    problem, thickness = task.problem, task.problem.sections.unit_shape.thickness
    steps = sorted({above for supply in supplies for above, _ in supply.material.thickness_steps})
    if not (steps and thickness and problem.is_real) or problem.sections.catalogue:
        return np.array([np.inf]), np.ones((len(supplies), 1))
    limits = np.array([*steps, np.inf]) / problem.units.si(length=1)
    shares = [problem.strength_share(limits, supply.material) for supply in supplies]
    return (limits / thickness) ** 2 / area_unit(task), np.array(shares)


def stocks_of(task: Task) -> Stocks:
    numbers: dict[Supply, int] = {}
    supplies = _supplies(task.problem)
    by_identity = {id(supply): supply for supply in supplies}  # spares hashing each member's material
    places = {key: numbers.setdefault(supply, len(numbers)) for key, supply in by_identity.items()}
    stocks, ranges, names = [], dict[Any, _Range](), list[str | None]()
    for supply in numbers:
        screened = supply.crushing if task.problem.sections.catalogue else None  # strength decides what is too thin
        key = id(supply.material), screened, supply.section, supply.area, supply.existing
        if key not in ranges:
            ranges[key] = _range(task, supply, len(names))
            names += ranges[key].names
        stocks.append(_stock(task, supply, ranges[key]))
    records, rows = [each.records for each in ranges.values()], [each.rows for each in ranges.values()]
    sections = records[0] if len(records) == 1 else np.concatenate(records)
    of_members = np.array([places[id(supply)] for supply in supplies])
    steps = _thickness_steps(task, list(numbers))
    return Stocks(
        np.array(stocks, STOCK),
        sections,
        np.concatenate(rows),
        names,
        *steps,
        [each.existing for each in numbers],
        of_members,
    )
