"""Models saved by slientruss3d. They have no units, no self-weight, no stress limit and no section shapes."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ..model.parts import MAX_JOINTS, MAX_MEMBERS
from ..model.table import validated
from .foreign import Foreign, Imported, shared, supports_of

_HELD = {"NO": "", "PIN": "xyz", "ROLLER_X": "x", "ROLLER_Y": "y", "ROLLER_Z": "z"}
_Support = Literal["NO", "PIN", "ROLLER_X", "ROLLER_Y", "ROLLER_Z"]
_MemberType = tuple[float, float, float]  # area, E, density


class _Model(Foreign):
    joint: Annotated[list[tuple[list[float], _Support]], Field(max_length=MAX_JOINTS)]
    force: Annotated[list[tuple[int, list[float]]], Field(max_length=MAX_MEMBERS)]
    member: Annotated[list[tuple[tuple[int, int], _MemberType]], Field(min_length=1, max_length=MAX_MEMBERS)]


def slientruss_model(document: dict[str, Any]) -> Imported:
    model = validated(_Model, document)
    stiffness, density = shared((kind[1:] for _, kind in model.member), "E or density")
    truss = {"joints": [point for point, _ in model.joint], "members": [ends for ends, _ in model.member]}
    problem = {
        "material": {"E": stiffness, "density": density or None},
        "supports": supports_of([axis in _HELD[kind] for axis in "xyz"[: len(point)]] for point, kind in model.joint),
        # As in slientruss3d, a joint's last force replaces any earlier one.
        "loads": [{"joint": joint, "force": force} for joint, force in dict(model.force).items()],
        "self_weight": False,
        "limits": {"buckling": "none"},
        "truss": truss,
    }
    note = "slientruss3d states no units or section shapes: numbers keep their values, and buckling is off unless set"
    return problem, truss | {"areas": [kind[0] for _, kind in model.member]}, [note]
