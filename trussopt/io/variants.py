"""The problems of a sweep: a family's members, or one problem changed by each row of a table."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from ..model import Problem, ProblemError
from ..model.documents import AnyPath, naming
from ..model.errors import suggestion
from ..model.spreadsheet import Sheet, read_sheet
from .edits import edited, steps_of
from .loading import Source, locate_catalogues

if TYPE_CHECKING:
    from ..rules.family import Family

MAX_VARIANTS = 100_000
_REMARKS = ("note", "remark", "comment")  # columns that are ignored
_WORDS = ("name", "case")  # kept as typed, even when they look like numbers


@dataclass(frozen=True)
class Variant:
    values: Mapping[str, Any]  # what sets it apart, by column
    problem: Callable[[], Problem]  # raises a ProblemError if these values make none


def family_variants(source: Source, steps: int, samples: int | None, seed: int) -> list[Variant]:
    """A grid with `steps` values of each range or, if given, that many `samples` spread through them."""
    family = _family(source)
    count = samples or math.prod(len(one.values or range(steps)) for one in family.parameters.values())
    if count > MAX_VARIANTS:
        raise ProblemError(
            f"a sweep takes at most {MAX_VARIANTS:,} problems, not {count:,}; use fewer steps or samples"
        )
    points = family.sample(samples, seed) if samples else family.grid(steps)
    return [Variant({name: float(x) for name, x in point.items()}, partial(family.problem, point)) for point in points]


def table_variants(source: Source, table: AnyPath) -> list[Variant]:
    """Headings are paths into the problem, or a family's parameters. A blank cell keeps the problem's own value."""
    family = _family(source) if "parameters" in source.document else None
    known = [*family.parameters, "name"] if family else list(Problem.model_fields)
    with naming(table):
        wanted = f"values to change, among {', '.join(known)}"
        sheet = read_sheet(table, lambda heading: bool(_path(heading, known)), wanted, MAX_VARIANTS)
        paths = _paths(sheet, known)
        rows = [{path: _cell(sheet, line, i, path) for i, path in paths.items()} for line in sheet.rows]
    make = partial(_member, family) if family else partial(_changed, source)
    return [Variant(row, partial(make, {path: cell for path, cell in row.items() if cell != ""})) for row in rows]


def _family(source: Source) -> "Family":
    from ..rules.family import Family

    with naming(source.path):
        return Family.from_dict(source.document)


def _path(heading: str, known: list[str]) -> str | None:
    """The heading in the document's own letter case, if it starts with a known key."""
    first, *rest = steps_of(heading) or [""]
    spelled = first if first in known else {key.lower(): key for key in known}.get(first.lower().replace(" ", "_"))
    tail = heading[len(first) :]
    if spelled and "factors" not in rest:  # the keys of `factors` are the user's own
        tail = tail.lower() if tail.lower() != ".e" else ".E"
    return spelled and spelled + tail


def _paths(sheet: Sheet, known: list[str]) -> dict[int, str]:
    paths: dict[int, str] = {}
    for i, column in enumerate(sheet.columns):
        if column.name.lower().removesuffix("s") in _REMARKS:
            continue
        if column.name or any(cells[i] for cells in sheet.rows.values()):
            path = _path(column.name, known)
            if not path:
                raise ProblemError(f"unknown column {column.name!r}; {suggestion(column.name.split('.')[0], known)}")
            if path in paths.values():
                raise ProblemError(f"the column {column.name!r} is given twice")
            paths[i] = path
    return paths


def _cell(sheet: Sheet, line: int, index: int, path: str) -> Any:
    text = sheet.rows[line][index]
    if steps_of(path)[-1] in _WORDS:
        return text
    return {"true": True, "false": False}.get(text.lower(), sheet.value(line, index))


def _changed(source: Source, changes: dict[str, Any]) -> Problem:
    return Problem.from_dict(locate_catalogues(edited(source.document, changes), source.path.parent))


def _member(family: "Family", row: dict[str, Any]) -> Problem:
    values = {name: value for name, value in row.items() if name in family.parameters}
    for name, value in values.items():
        if not isinstance(value, float):
            raise ProblemError(f"parameters.{name}: should be a number with no unit, not {value!r}")
    problem = family.problem(values)
    return problem.replace(name=row["name"]) if "name" in row.keys() - values.keys() else problem
