"""What `optimize` returns: an outcome that can draw, save and restore itself."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, get_args

from ..checks import check
from ..checks.areas import with_areas
from ..model import Design, Problem, ProblemError, as_problem
from ..model.migration import migrated_result
from ..model.outcome import Outcome, Status

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Result(Outcome):
    """The outcome of one problem. Status "ok" means that its design has passed `check`."""

    alternatives: tuple["Result", ...]

    @staticmethod
    def of(problem: Problem, design: Design | Mapping[str, Any]) -> "Result":
        """Any design, checked, so that it can be drawn and saved. Its status is "ok" or "failed"."""
        problem, truss = as_problem(problem), design if isinstance(design, Design) else Design.from_dict(design)
        verdict = check(problem, truss)
        if problem.slip:
            verdict = replace(verdict, faults=(problem.slip, *verdict.faults))
        truss = with_areas(problem, truss)
        if verdict.ok:
            return Result(problem, "ok", truss, verdict)
        return Result(problem, "failed", truss, verdict, reason=verdict.faults[0])

    @staticmethod
    def from_dict(document: Mapping[str, Any]) -> "Result":
        """The inverse of `to_dict`. The design is checked again, and no stored force or weight is believed."""
        if not isinstance(document, Mapping) or not {"format", "status", "problem"} <= set(document):
            raise ProblemError("a result needs the keys format, status and problem")
        document = migrated_result(document)
        if (status := document["status"]) not in get_args(Status):
            raise ProblemError(f"status: should be one of {', '.join(get_args(Status))}, not {status!r:.40}")
        try:
            stored = document["problem"]
            problem = stored if isinstance(stored, Problem) else Problem.as_stored(stored)
        except ProblemError as error:
            raise ProblemError(f"problem: {error}") from None
        notes = tuple(map(str, _field(document, "notes", list, "a list")))
        if status in ("infeasible", "not_found"):
            return Result(problem, status, reason=_field(document, "reason", str, "text"), notes=notes)
        others = tuple(_rechecked(problem, other) for other in _field(document, "alternatives", list, "a list"))
        return replace(_rechecked(problem, document), notes=notes, alternatives=others)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .json, .svg, .png, .csv, .cuts.csv, .shop.svg, .dxf, .xlsx or .html file, whole or not at all."""
        from ..report import save

        save(self, path)

    def plot(self, ax: "Axes | None" = None, *, combination: str | None = None) -> "Axes":
        """Draw with Matplotlib, on `ax` or in a new figure. By default it shows the hardest-working combination."""
        from ..report import draw, plot

        return plot(draw(self, combination), ax)

    def _repr_svg_(self) -> str:
        from ..report import draw, svg

        return svg(draw(self))


def _field(document: Mapping[str, Any], key: str, kind: type, described: str) -> Any:
    value = document.get(key)
    if value is not None and not isinstance(value, kind):
        raise ProblemError(f"{key}: should be {described}")
    return value or kind()


def _rechecked(problem: Problem, document: Mapping[str, Any]) -> Result:
    return replace(Result.of(problem, document), proposer=_field(document, "proposer", str, "text") or None)
