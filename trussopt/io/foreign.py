"""What the readers of other tools' models share."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from ..model import ProblemError

Imported = tuple[dict[str, Any], dict[str, Any], list[str]]  # a problem document, a design, and notes
Value = TypeVar("Value")


class Foreign(BaseModel):
    """Part of another tool's file. Keys that do not bear on the structure are ignored."""

    model_config = ConfigDict(allow_inf_nan=False)


def supports_of(held: Iterable[Sequence[bool]]) -> list[dict[str, Any]]:
    axes = ("".join(axis for axis, flag in zip("xyz", flags, strict=False) if flag) for flags in held)
    return [{"joint": joint, "fix": fix} for joint, fix in enumerate(axes) if fix]


def shared(values: Iterable[Value], what: str) -> Value:
    first, *others = dict.fromkeys(values)
    if others:
        raise ProblemError(f"its members differ in {what}, but a trussopt problem has one material")
    return first
