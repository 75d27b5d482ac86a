"""What `optimize` returns."""

from dataclasses import dataclass
from typing import Any, Literal

from .design import Design
from .problem import Problem
from .verdict import Verdict

FORMAT = 1
Status = Literal["ok", "infeasible", "not_found"]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The outcome of one problem. Only status "ok" carries a design, and it has passed `check`."""

    problem: Problem
    status: Status
    design: Design | None = None
    verdict: Verdict | None = None
    proposer: str | None = None  # where the design's candidate came from
    reason: str = ""  # why there is no design
    notes: tuple[str, ...] = ()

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
            "problem": self.problem.to_dict(),
        }

    def summary(self) -> list[tuple[str, str]]:
        """Rows of (label, text) for a person to read."""
        rows = [("problem", self.problem.name)] if self.problem.name else []
        rows.append(("status", self.status))
        if self.design is None or self.verdict is None:
            return rows + [("reason", self.reason)] + [("note", note) for note in self.notes]
        verdict = self.verdict
        rows.append(
            (
                "weight" if self.problem.material.density else "volume",
                f"{verdict.weight:.6g} {self.problem.weight_unit}",
            )
        )
        rows.append(("truss", f"{self.design.joint_count} joints, {len(self.design.members)} members"))
        rows.append(("limits used", ", ".join(f"{limit} {use:.0%}" for limit, use in verdict.uses.items())))
        if verdict.load_factor:
            rows.append(("first failure", f"at {verdict.load_factor:.3g} × the loads"))
        if verdict.restraints:
            rows.append(("hold sideways", f"joints {', '.join(map(str, verdict.restraints))}"))
        return [*rows, ("not checked", ", ".join(verdict.not_checked)), *(("note", note) for note in self.notes)]

    def __repr__(self) -> str:
        return "\n".join(f"{label:<14}{text}" for label, text in self.summary())
