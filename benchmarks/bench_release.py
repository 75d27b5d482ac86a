"""Pin-jointed and welded trusses, side by side with the checkout whose path is in TRUSSOPT_RELEASE.

Without one, this version is compared with itself, which shows the noise.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from .measuring import duration, table
from .problems import ordinary
from .problems.pinned import Document, fresh
from .problems.tower import tower

_HERE = Path(__file__).parents[1]
_RELEASE = Path(os.environ.get("TRUSSOPT_RELEASE", _HERE))
_FRESH = range(500, 520)  # seeds that played no part in tuning
_UNSEEN_WELDED = 70_000
_SEEDS = 3
# Run in each checkout. The first run of each problem is only to compile and load the kernels.
_SOLVER = """
import json, sys, time, trussopt
problems, seeds = json.load(sys.stdin)
for problem in problems:
    trussopt.optimize(problem, effort="quick")
    for seed in range(seeds):
        start, clock = time.process_time(), time.perf_counter()
        result = trussopt.optimize(problem, seed=seed)
        print(time.process_time() - start, result.weight or "nan", time.perf_counter() - clock)
"""


def _like_for_like(problem: Document) -> Document:
    """Releases differ in the slenderness that they allow by default."""
    return problem | {"limits": problem["limits"] | {"slenderness": {"compression": 200}}}


def _solved(checkout: Path, problems: list[Document], seeds: int) -> np.ndarray:
    """(problems, seeds, 3): processor seconds, weight, and seconds by the clock."""
    arguments = {"input": json.dumps([problems, seeds]), "env": os.environ | {"PYTHONPATH": str(checkout)}}
    printed = subprocess.check_output([sys.executable, "-c", _SOLVER], text=True, cwd=checkout, **arguments)
    return np.array(printed.split(), float).reshape(len(problems), seeds, 3)


def _rows(problems: list[Document], seeds: int) -> Iterator[list[str]]:
    problems = list(map(_like_for_like, problems))
    old, new = _solved(_RELEASE, problems, seeds), _solved(_HERE, problems, seeds)
    spreads = [runs[..., 1].max(1) / runs[..., 1].min(1) for runs in (old, new)]
    figures = np.column_stack([old[..., 0].mean(1), (new.mean(1) / old.mean(1))[:, :2], *spreads])
    rows = [(problem["name"], values) for problem, values in zip(problems, figures, strict=True)]
    for name, (seconds, *ratios) in [*rows, ("geometric mean", np.exp(np.nanmean(np.log(figures), 0)))]:
        yield [name, duration(seconds), *(f"{ratio:.3f}" for ratio in ratios)]


def _welded_rows(count: int) -> Iterator[list[str]]:
    for kind in ordinary.KINDS:
        problems = [ordinary.random_ordinary(kind, _UNSEEN_WELDED + seed) for seed in range(count)]
        old, new = (_solved(checkout, problems, 1)[:, 0] for checkout in (_RELEASE, _HERE))
        processor, weight, clock = np.exp(np.nanmean(np.log(new / old), 0))
        times = (duration(np.median(runs[:, 2])) for runs in (old, new))
        yield [kind, *times, f"{1 / clock:.1f}×", f"{1 / processor:.1f}×", f"{weight:.3f}"]


def main(quick: bool) -> None:
    header = ["Problem", "The release's time", "Time over it", "Weight over it", "The release's spread", "Spread"]
    welded = ["Welded", "The release's time", "Time", "Faster by", "In processor time", "Weight over the release's"]
    table(welded, islice(_welded_rows(1), 1) if quick else _welded_rows(8))
    if quick:
        table(header, _rows([tower(1).to_dict()], 1))
    else:
        table(header, _rows(list(map(fresh, _FRESH)), _SEEDS))
        table(header, _rows([tower(storeys).to_dict() for storeys in (12, 28, 56, 112)], 1))
