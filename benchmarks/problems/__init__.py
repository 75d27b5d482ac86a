"""Reference problems, and seeded generators of fresh ones. Tests use them too.

Each reference weight belongs to a valid design, so it can be reached; most are not proven optimal.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trussopt import Problem

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    document: dict[str, Any]
    weight: float  # the reference
    source: str  # of the reference

    @property
    def problem(self) -> Problem:
        return Problem.from_dict(self.document)


def names(pattern: str = "*") -> list[str]:
    """The cases that match a glob such as "budget_*", in natural order."""
    found = [path.stem for path in _FOLDER.glob(f"{pattern}.json")]
    return sorted(found, key=lambda name: (name.split("_")[0].rstrip("0123456789"), len(name), name))


def case(name: str) -> Case:
    stored = json.loads((_FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    return Case(stored["problem"], **stored["reference"])
