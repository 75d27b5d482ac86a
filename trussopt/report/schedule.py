"""The member schedule, as CSV."""

import csv
import io

from ..mechanics.resistance import sizes_of
from ..model import Design, Problem, Verdict
from ..model.arrays import Floats
from ..model.text import plain


def inert(name: str) -> str:
    """Text that no spreadsheet takes for a formula, even where it splits cells at semicolons."""
    return ";".join("'" * part.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) + part for part in plain(name).split(";"))


def _without_noise(forces: Floats) -> Floats:
    return forces * (abs(forces) > 1e-12 * abs(forces).max())


def schedule(problem: Problem, design: Design, verdict: Verdict) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel misreads other alphabets."""
    units, sizes, lengths = problem.units, sizes_of(problem, design), design.lengths
    weights = (problem.material.density or 1.0) * sizes.weight_area * lengths
    blank = [""] * len(lengths)
    columns = [
        ("member", range(len(lengths))),
        ("start", design.members[:, 0].tolist()),
        ("end", design.members[:, 1].tolist()),
        ("section", map(inert, design.sections or blank)),
        (f"area ({units.length}²)", sizes.area.tolist()),
        (f"length ({units.length})", lengths.tolist()),
        (f"{'weight' if problem.material.density else 'volume'} ({problem.weight_unit})", weights.tolist()),
        *(
            (f"force {name} ({units.force})", _without_noise(forces).tolist())
            for name, forces in verdict.forces.items()
        ),
        ("governing limit", verdict.governing or blank),
        ("utilisation", [round(use, 6) for use in verdict.utilisations] or blank),
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(inert(heading) for heading, _ in columns)
    for row in zip(*(cells for _, cells in columns), strict=True):
        writer.writerow(f"{cell + 0.0:.10g}" if isinstance(cell, float) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")
