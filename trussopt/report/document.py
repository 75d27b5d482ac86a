"""The result document: JSON text out, and a freshly checked result back."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from ..mechanics import check
from ..mechanics.resistance import sizes_of
from ..model import Design, Problem, ProblemError, Result, as_problem
from ..model.result import Status, require_known_format


def as_json(result: Result) -> str:
    """One line for each key, which keeps a large truss readable and its differences small."""
    entries = (f'  "{key}": {json.dumps(value)}' for key, value in result.to_dict().items())
    return "{\n" + ",\n".join(entries) + "\n}\n"


def checked(problem: Problem, design: Design | Mapping[str, Any]) -> Result:
    truss = design if isinstance(design, Design) else Design.from_dict(design)
    verdict = check(problem, truss)
    if not truss.areas.size:
        truss = Design(truss.joints, truss.members, sizes_of(problem, truss).area, truss.sections)
    if verdict.ok:
        return Result(problem, "ok", truss, verdict)
    return Result(problem, "failed", truss, verdict, reason=verdict.faults[0])


def _field(document: Mapping[str, Any], key: str, kind: type, described: str) -> Any:
    value = document.get(key)
    if value is not None and not isinstance(value, kind):
        raise ProblemError(f"{key}: should be {described}")
    return value or kind()


def _rechecked(problem: Problem, document: Mapping[str, Any]) -> Result:
    return replace(checked(problem, document), proposer=_field(document, "proposer", str, "text") or None)


def restored(document: Mapping[str, Any]) -> Result:
    if not isinstance(document, Mapping) or not {"format", "status", "problem"} <= set(document):
        raise ProblemError("a result needs the keys format, status and problem")
    require_known_format(document)
    if (status := document["status"]) not in get_args(Status):
        raise ProblemError(f"status: should be one of {', '.join(get_args(Status))}, not {status!r:.40}")
    try:
        problem = as_problem(document["problem"])
    except ProblemError as error:
        raise ProblemError(f"problem: {error}") from None
    notes = tuple(map(str, _field(document, "notes", list, "a list")))
    if status in ("infeasible", "not_found"):
        return Result(problem, status, reason=_field(document, "reason", str, "text"), notes=notes)
    others = [_rechecked(problem, other) for other in _field(document, "alternatives", list, "a list")]
    passing = tuple(other for other in others if other.status == "ok")
    if len(passing) < len(others):
        notes += (f"{len(others) - len(passing)} of the stored alternatives fail the check and were left out",)
    return replace(_rechecked(problem, document), notes=notes, alternatives=passing)
