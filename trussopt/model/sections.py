"""Cross-sections: what a problem allows, and each shape's properties from its dimensions."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from os import PathLike
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from .catalogues import built_in
from .table import Table
from .units import Area, Inertia, Length, Number, Positive, Units, current_units

Curve = Literal["a0", "a", "b", "c", "d"]
IMPERFECTIONS = {"a0": 0.13, "a": 0.21, "b": 0.34, "c": 0.49, "d": 0.76}  # EN 1993-1-1 Table 6.1
MAX_SECTIONS = 2000
MIN_AREA_SHARE = 1e-4  # of the largest area, where a stable design has no stated least area
_HSS_DESIGN_WALL = 0.93  # AISC 360 B4.2
_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


@dataclass(frozen=True)
class Properties:
    """What the analysis needs of a section. `inertia` is about the weak axis."""

    area: float
    inertia: float
    weight_area: float
    radius: float  # of the smallest circle around the section


def _rounded_rectangle(narrow: float, wide: float, radius: float) -> tuple[float, float]:
    """Area and weak-axis inertia of a solid rectangle with rounded corners."""
    spandrel = (1 - math.pi / 4) * radius**2
    offset = (10 - 3 * math.pi) / (12 - 3 * math.pi) * radius  # of a spandrel's centroid from the face
    own = (1 - 5 * math.pi / 16) * radius**4 - spandrel * offset**2
    return narrow * wide - 4 * spandrel, wide * narrow**3 / 12 - 4 * (own + spandrel * (narrow / 2 - offset) ** 2)


class Section(Table):
    """One row of a catalogue.

    Round by `diameter`, or rectangular by `width` and `depth` (square without it); hollow with a `wall`.
    Any other shape is given by `area` and `inertia`.
    """

    name: str
    diameter: Length | None = None
    width: Length | None = None
    depth: Length | None = None
    wall: Length | None = None
    area: Area | None = None
    inertia: Inertia | None = None
    curve: Annotated[Curve, _ANY_CASE] | None = None
    standard: Annotated[Literal["en10210", "a500"], _ANY_CASE] | None = None

    @model_validator(mode="after")
    def _one_shape(self) -> "Section":
        self.one_of("diameter", "width", "area")
        if (self.area is None) != (self.inertia is None):
            raise ValueError("area and inertia go together")
        if (self.depth and not self.width) or (self.wall and self.area):
            raise ValueError("depth needs a width, and wall needs a diameter or a width")
        if self.wall and self.wall * (2 if self.diameter else 4) > self._sides[0]:
            raise ValueError(f"a wall of {self.wall:g} is too thick for a section {self._sides[0]:g} across")
        return self

    @property
    def _sides(self) -> list[float]:
        across = self.diameter or self.width or 0.0
        return sorted([across, self.depth or across])

    @property
    def _design_wall(self) -> float:
        return (self.wall or 0.0) * (_HSS_DESIGN_WALL if self.standard == "a500" else 1)

    def _area_and_inertia(self, wall: float) -> tuple[float, float]:
        narrow, wide = self._sides
        if self.diameter:
            bore = narrow - 2 * wall if wall else 0.0
            return math.pi / 4 * (narrow**2 - bore**2), math.pi / 64 * (narrow**4 - bore**4)
        outer = _rounded_rectangle(narrow, wide, (2 if self.standard == "a500" else 1.5) * wall)
        inner = _rounded_rectangle(narrow - 2 * wall, wide - 2 * wall, wall) if wall else (0.0, 0.0)
        return outer[0] - inner[0], outer[1] - inner[1]

    @cached_property
    def properties(self) -> Properties:
        if self.area and self.inertia:
            # A thin tube with this radius of gyration stands in for the unknown outline.
            radius = max(math.sqrt(2 * self.inertia / self.area), math.sqrt(self.area / math.pi))
            return Properties(self.area, self.inertia, self.area, radius)
        area, inertia = self._area_and_inertia(self._design_wall)
        return Properties(
            area, inertia, self._area_and_inertia(self.wall or 0.0)[0], (self.diameter or math.hypot(*self._sides)) / 2
        )

    def is_slender(self, code: str, stiffness_over_yield: float) -> bool:
        """Whether the wall buckles before it yields, which the code's column formula does not cover."""
        if not self.wall:
            return False
        ratio = self._sides[1] / self._design_wall
        return wall_is_slender(ratio if self.diameter else ratio - 3, bool(self.diameter), code, stiffness_over_yield)


def wall_is_slender(width_over_wall: float, round_: bool, code: str, stiffness_over_yield: float) -> bool:
    """Class 4 of EN 1993-1-1 Table 5.2, or slender by AISC 360 Table B4.1a."""
    epsilon_squared = stiffness_over_yield * 235 / 210_000
    if code == "en1993":
        return width_over_wall > (90 * epsilon_squared if round_ else 42 * math.sqrt(epsilon_squared))
    if code == "aisc360":
        return width_over_wall > (0.11 * stiffness_over_yield if round_ else 1.40 * math.sqrt(stiffness_over_yield))
    return False


@lru_cache(maxsize=64)
def _built_in(name: str, units: Units) -> tuple[Section, ...]:
    """Shared by every problem that names them."""
    return tuple(Section(**row) for row in built_in(name, units.si(length=1)))


def _rows(catalogue: Any) -> Any:
    """Writes out each built-in name and CSV file, whether it stands alone or in a list of sections."""
    entries = [catalogue] if isinstance(catalogue, str | PathLike) else catalogue
    if not isinstance(entries, list | tuple) or len(entries) > MAX_SECTIONS:
        return entries
    rows: list[Any] = []
    for entry in entries:
        if is_catalogue_file(entry):
            from .catalogue_file import read_catalogue  # it builds on Section

            rows += read_catalogue(entry)
        else:
            rows += _built_in(entry, current_units.get(Units())) if isinstance(entry, str) else [entry]
        if len(rows) > MAX_SECTIONS:
            raise ValueError(f"takes at most {MAX_SECTIONS} sections")
    return rows


def is_catalogue_file(entry: Any) -> bool:
    return isinstance(entry, str | PathLike) and str(entry).lower().endswith((".csv", ".tsv"))


class Sections(Table):
    """The sections that members may take: one shape in any size, listed areas, or a catalogue."""

    shape: Annotated[Literal["round", "square", "tube"], _ANY_CASE] | None = None
    diameter_over_wall: Annotated[Number, Field(ge=2)] | None = None
    inertia_ratio: Positive | None = None
    min_area: Area | None = None
    max_area: Area | None = None
    areas: Annotated[tuple[Area, ...], Field(min_length=1, max_length=MAX_SECTIONS)] | None = None
    catalogue: (
        Annotated[tuple[Section, ...], Field(min_length=1, max_length=MAX_SECTIONS), BeforeValidator(_rows)] | None
    ) = None

    @model_validator(mode="after")
    def _consistent(self) -> "Sections":
        self.one_of("shape", "inertia_ratio", "catalogue", required=False)
        self.one_of("areas", "catalogue", required=False)
        if (self.shape == "tube") != (self.diameter_over_wall is not None):
            raise ValueError('shape "tube" and diameter_over_wall go together')
        if self.min_area and self.max_area and self.min_area > self.max_area:
            raise ValueError("min_area is above max_area")
        names = [section.name for section in self.catalogue or ()]
        if len(set(names)) < len(names):
            raise ValueError(f"the catalogue lists {next(name for name in names if names.count(name) > 1)!r} twice")
        return self

    @property
    def discrete(self) -> bool:
        return bool(self.areas or self.catalogue)

    @property
    def unit_shape(self) -> Properties:
        """The continuous shape at unit area. Inertia grows as area², and radius as √area."""
        if self.diameter_over_wall:
            bore = 1 - 2 / self.diameter_over_wall
            radius = 1 / math.sqrt(math.pi * (1 - bore**2))
            return Properties(1, math.pi / 4 * radius**4 * (1 - bore**4), 1, radius)
        if self.shape == "square":
            return Properties(1, 1 / 12, 1, math.sqrt(0.5))
        return Properties(1, self.inertia_ratio or 1 / (4 * math.pi), 1, 1 / math.sqrt(math.pi))
