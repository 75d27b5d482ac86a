"""Every reference case at default effort: time, and weight over the reference."""

from .measuring import duration, table
from .problems import case, names
from .solving import warm_optimize

_QUICK = "bisector", "budget_0", "michell_6", "bar10_case1", "bar25_discrete", "roof_pratt"


def _row(name: str) -> list[object]:
    reference = case(name)
    seconds, result = warm_optimize(reference.problem, patience=0.05)
    if result.design is None:
        return [name, duration(seconds), "", result.status, f"{reference.weight:.6g}", ""]
    size = f"{result.design.joint_count}, {len(result.design.members)}"
    weights = f"{result.weight:.6g}", f"{reference.weight:.6g}", f"{result.weight / reference.weight:.4f}"
    return [name, duration(seconds), size, *weights]


def main(quick: bool) -> None:
    table(["Case", "Time", "Joints, members", "Weight", "Reference", "Ratio"], map(_row, _QUICK if quick else names()))
