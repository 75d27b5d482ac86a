"""A user's catalogue in a CSV file, with the headings that section tables usually have."""

import math
import re
from typing import Any

from pydantic import ValidationError

from .documents import AnyPath, naming
from .errors import ProblemError, suggestion
from .sections import MAX_SECTIONS, Section
from .spreadsheet import Column, read_sheet
from .table import explain

_HEADINGS = {
    "name": "name section sectionname designation profile label size",
    "diameter": "diameter outsidediameter outerdiameter od d",
    "width": "width b",
    "depth": "depth height h",
    "wall": "wall thickness wallthickness t",
    "area": "area a",
    "inertia": "inertia i imin",
    "inertia x": "ix ixx",
    "inertia y": "iy iyy",
    "inertia z": "iz izz",
    "inertia v": "iv ivv",
    "curve": "curve bucklingcurve",
    "standard": "standard",
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings.split()}
_LABELS = ("name", "curve", "standard")
_DIMENSIONS = ("diameter", "width", "depth", "wall")
_TABLE_ROUNDING = 0.01  # published properties have three figures


def _field(heading: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\W_]", "", heading.lower()))


def read_catalogue(path: AnyPath) -> list[Section]:
    with naming(path):
        wanted = "name, and either diameter or width (with depth and wall) or area and inertia"
        sheet = read_sheet(path, lambda heading: bool(_field(heading)), wanted, MAX_SECTIONS)
        places, sections = _places(sheet.columns), []
        for line, cells in sheet.rows.items():
            row = {
                field: cells[i] if field in _LABELS else sheet.value(line, i) for field, i in places.items() if cells[i]
            }
            try:
                sections.append(_section(row))
            except ValidationError as error:
                raise ProblemError(f"line {line}: {explain(error)}") from None
            if "wall" in places and not (sections[-1].wall or sections[-1].area or "wall" in row):
                raise ProblemError(f"line {line}: the wall is blank; write 0 for a solid section")
        return sections


def _places(columns: list[Column]) -> dict[str, int]:
    """Each field's column. Others are ignored only where that cannot turn a hollow section into a solid one."""
    names = [column.name for column in columns]
    places: dict[str, int] = {}
    for i, name in enumerate(names):
        is_gyration = name[:1] == "i" and f"I{name[1:]}" in names
        if (field := _field(name)) and not is_gyration:
            if field in places:
                raise ProblemError(f"the columns {names[places[field]]!r} and {name!r} both give the {field}")
            places[field] = i
    unknown = [name for name in names if name and not _field(name)]
    if unknown and not {"wall", "area"} & set(places):
        raise ProblemError(f"unknown column {unknown[0]!r}; {suggestion(unknown[0], Section.model_fields)}")
    axes = [field for field in places if field.startswith("inertia ")]
    if len(axes) == 1 and "inertia" not in places and "wall" not in places:
        raise ProblemError(f"{names[places[axes[0]]]!r} may be the strong axis; head the weak axis 'inertia'")
    return {field: i for field, i in places.items() if len(axes) > 1 or field not in axes}


def _section(row: dict[str, Any]) -> Section:
    """By its dimensions, unless the row also lists properties and they show it to be another shape."""
    labels = {field: row[field] for field in _LABELS if field in row}
    sizes = {field: row[field] for field in _DIMENSIONS if field in row}
    if str(sizes.get("wall")).split()[0] == "0.0":
        del sizes["wall"]
    if "area" not in row:
        return Section(**labels, **sizes)
    inertias = [row[field] for field in row if field.startswith("inertia")] or [None]
    listed = min(
        (Section(**labels, area=row["area"], inertia=inertia) for inertia in inertias),
        key=lambda section: section.properties.inertia,
    )
    try:
        drawn = Section(**labels, **sizes)
    except ValidationError:
        return listed
    pairs = (drawn.properties.area, listed.properties.area), (drawn.properties.inertia, listed.properties.inertia)
    return drawn if all(math.isclose(*pair, rel_tol=_TABLE_ROUNDING) for pair in pairs) else listed
