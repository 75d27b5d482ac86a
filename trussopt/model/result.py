"""What `optimize` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from .design import Design
from .errors import ProblemError
from .problem import Problem
from .summary import summary_of
from .text import Rows, aligned
from .verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMAT = 1
Status = Literal["ok", "infeasible", "not_found", "failed"]


def require_known_format(document: Mapping[str, Any]) -> None:
    if document.get("format", FORMAT) != FORMAT:
        raise ProblemError(f"format: this version of trussopt reads format {FORMAT}, not {document['format']!r:.20}")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of one problem. Status "ok" means that its design has passed `check`.

    `optimize` gives a design with no other status. "failed" is for a design of the user's own, from `Result.of`.
    """

    problem: Problem
    status: Status
    design: Design | None = None
    verdict: Verdict | None = None
    proposer: str | None = None  # where the design's candidate came from
    reason: str = ""  # why the status is not "ok"
    notes: tuple[str, ...] = ()
    alternatives: tuple["Result", ...] = ()  # the other points of the trade-off between weight and joints

    @staticmethod
    def of(problem: Problem, design: Design | Mapping[str, Any]) -> "Result":
        """Any design, checked, so that it can be drawn and saved. Its status is "ok" or "failed"."""
        from ..report.document import checked

        return checked(problem, design)

    @staticmethod
    def from_dict(document: Mapping[str, Any]) -> "Result":
        """The inverse of `to_dict`. The design is checked again, and no stored force or weight is believed."""
        from ..report.document import restored

        return restored(document)

    @property
    def weight(self) -> float | None:
        return None if self.verdict is None else self.verdict.weight

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = {"format": FORMAT, "status": self.status, "weight": self.weight}
        if self.design is not None and self.verdict is not None:
            document |= self.design.to_dict() | self.verdict.to_dict()
        else:
            document |= {"joints": [], "members": [], "areas": [], "sections": None, "forces": {}}
        return document | {
            "proposer": self.proposer,
            "reason": self.reason,
            "notes": list(self.notes),
            "alternatives": [
                {"weight": other.weight, "proposer": other.proposer, **other.design.to_dict()}
                for other in self.alternatives
                if other.design
            ],
            "problem": self.problem.to_dict(),
        }

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .json, .svg, .png, .csv, .dxf or .html file, whole or not at all."""
        from ..report import save

        save(self, path)

    def plot(self, ax: "Axes | None" = None, *, combination: str | None = None) -> "Axes":
        """Draw with Matplotlib, on `ax` or in a new figure. By default it shows the hardest-working combination."""
        from ..report import draw, plot

        return plot(draw(self, combination), ax)

    def summary(self) -> Rows:
        """Rows of (label, text) for a person to read."""
        return summary_of(self)

    def __repr__(self) -> str:
        return aligned(self.summary())

    def _repr_svg_(self) -> str:
        from ..report import draw, svg

        return svg(draw(self))
