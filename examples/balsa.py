"""The failure load and cut list of a contest bridge made of two of the trusses in balsa.toml."""

from collections import Counter
from pathlib import Path

import trussopt

SIDES = 2
GRAVITY = 9.80665


def failure_load(result: trussopt.Result) -> float:
    """In kilograms on the whole bridge, when the first member fails. Glued joints are not checked."""
    return SIDES * result.verdict.load_factor * -result.problem.loads[0].force[1] / GRAVITY


def cut_list(result: trussopt.Result) -> Counter[tuple[str, int]]:
    """How many pieces of each stick and length, in millimetres between joint centres."""
    pieces = zip(result.design.sections, map(round, result.design.lengths), strict=True)
    return Counter(sorted(pieces) * SIDES)


if __name__ == "__main__":
    result = trussopt.optimize(trussopt.load(Path(__file__).with_name("balsa.toml")))
    print(f"Both sides weigh {SIDES * result.weight:.1f} g and fail at {failure_load(result):.1f} kg.")
    for (stick, length), count in cut_list(result).items():
        print(f"{count} of {stick}, {length} mm")
