"""Rebuilds the shipped rule sets from the families here: `python rules/rebuild.py [NAME]...`.

Finished work is kept in NAME.journal, so the command resumes. Delete that file to solve the samples again.
"""

import sys
from pathlib import Path

from trussopt import load_family, rules
from trussopt.rules.ruleset import SHIPPED

FOLDER = Path(__file__).parent
SAMPLES = {"two-pin": 1800, "roof": 64}


def _report(stage: str, done: int, total: int) -> None:
    print(f"\r{stage}: {done} of {total}", end="\n" if done == total else "", file=sys.stderr)


if __name__ == "__main__":
    for name in sys.argv[1:] or SAMPLES:
        family, journal = load_family(FOLDER / f"{name}.toml"), FOLDER / f"{name}.journal"
        built = rules.build(family, samples=SAMPLES[name], journal=journal, progress=_report)
        built.save(SHIPPED / f"{name}.json")
        print(repr(built))
