"""A problem whose tables agree with one another."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from ..errors import ProblemError
from .arrays import Floats, Ints
from .consistency import require_consistent
from .fields import DRAWN_KEYS, names_drawing
from .loading import Loading, spread
from .members import MemberRules
from .moving import needs_track
from .positions import require_placed
from .shipping import require_shippable
from .slips import first_slip
from .statement import Statement
from .table import explain, validated
from .units import Units, current_units


class Problem(Statement):
    """What to design for. Frozen; quantities are converted to `units` on the way in."""

    def __init__(self, /, **document: Any) -> None:
        if any(names_drawing(document.get(key)) for key in DRAWN_KEYS):
            # Drawings are read in the terms that the report writes them in, so their reader is a layer above this.
            document = import_module("..io.loading", __package__).with_drawings(document)
        self._read(document)
        if self.slip:
            raise ProblemError(self.slip)

    def _read(self, document: dict[str, Any]) -> None:
        stated = {key: value for key, value in document.items() if value is not None or key not in Problem.model_fields}
        token = current_units.set(validated(Units, stated.get("units", {}), "units"))
        try:
            super().__init__(**stated)
        except ValidationError as error:
            raise explain(error) from None
        finally:
            current_units.reset(token)
        self._fill_in_limits()
        require_consistent(self)
        require_shippable(self)
        require_placed(self, self.loading)
        if (
            self.truss
            and self.truss.named_sections()
            and any(name != row.name for name, row in self.known_sections.items())
        ):
            names = {name: row.name for name, row in vars(self).pop("known_sections").items()}
            vars(self)["truss"] = self.truss.with_sections_renamed(names)

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Problem":
        return cls(**_keys(document))

    @classmethod
    def as_stored(cls, document: Mapping[str, Any]) -> "Problem":
        """The problem of a stored result or rule set, which opens even with a `slip`."""
        problem = cls.__new__(cls)
        problem._read(_keys(document))
        return problem

    def to_dict(self) -> dict[str, Any]:
        """The document in bare numbers, with presets, catalogues and a code's combinations written out."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    def replace(self, **changes: Any) -> "Problem":
        """A checked copy with some top-level keys changed. None puts a key back to its default."""
        if "units" in changes and validated(Units, changes["units"] or {}, "units") != self.units:
            raise ProblemError("units: cannot be replaced, as every number is already in them; state the problem anew")
        return Problem(**{key: getattr(self, key) for key in self.model_fields_set} | changes)

    def fixed_design(self) -> dict[str, Any]:
        """The given truss in the sizes that its groups fix, or else that it already has."""
        if self.truss:
            rules = self.member_rules(len(self.truss.members))
            existing = self.truss.existing or rules.fixed_sections
            names = [fixed or old for fixed, old in zip(rules.fixed_sections, existing, strict=True)]
            areas = [
                self.section_named(name).properties.area if name else area
                for name, area in zip(names, rules.fixed_areas.tolist(), strict=True)
            ]
            if not any(map(math.isnan, areas)):
                return {"joints": self.truss.joints, "members": self.truss.members, "areas": areas, "sections": names}
        raise ProblemError("is a valid problem, but has no sizes to check; name a design after it")

    def __hash__(self) -> int:
        return hash((self.material, self.supports, self.loads))

    def __getstate__(self) -> dict[Any, Any]:
        keys = *Problem.model_fields, "track", "every_combination", "rigid_members"
        kept = {key: value for key, value in vars(self).items() if key in keys}
        return super().__getstate__() | {"__dict__": kept}

    def __eq__(self, other: object) -> bool:
        keys = (*Problem.model_fields, "mass_cases")
        return isinstance(other, Problem) and all(getattr(self, key) == getattr(other, key) for key in keys)

    @cached_property
    def loading(self) -> Loading:
        return spread(self, vars(self).get("track"))

    def laid_on(self, joints: Floats, members: Ints, rigid: Sequence[int] = ()) -> "Problem":
        """The same problem as a design is judged by it."""
        return self._loaded_on(joints, members).with_rigid(rigid)

    def with_rigid(self, members: Sequence[int]) -> "Problem":
        """The same problem, for a design in which these members carry moment at their ends."""
        if tuple(members) == self._rigid_members:
            return self
        if not self.has_chords:
            raise ProblemError("rigid: members bend only in a real problem with a catalogue, whose joints are not pins")
        framed = self.model_copy()
        vars(framed)["rigid_members"] = tuple(members)
        vars(framed).pop("_in_full", None)
        return framed

    @property
    def _rigid_members(self) -> tuple[int, ...]:
        return tuple(vars(self).get("rigid_members", ()))

    @property
    def is_frame(self) -> bool:
        return bool(self._rigid_members) or super().is_frame

    def member_rules(self, count: int) -> MemberRules:
        rules = super().member_rules(count)
        if not self._rigid_members:
            return rules
        rigid = rules.rigid.copy()
        rigid[list(self._rigid_members)] = True
        if (rigid & (rules.tension_only | rules.compression_only)).any():
            raise ProblemError("rigid: a member that goes slack carries no moment, so it cannot be rigid")
        return dataclasses.replace(rules, rigid=rigid)

    def _loaded_on(self, joints: Floats, members: Ints) -> "Problem":
        """Axles on a free truss's chord stop at the design's joints. With no axles, no combination is left out."""
        if not self.has_moving_loads:
            return self._in_full if self.load_code and "every_combination" not in vars(self) else self
        if joints.shape[1] != self.dim or not any(needs_track(self, load) for load in self.loads):
            return self
        if (track := vars(self).get("track")) and track[0] is joints and track[1] is members:
            return self
        laid = self.model_copy()
        vars(laid)["track"] = joints, members
        vars(laid).pop("loading", None)
        return laid

    @cached_property
    def _in_full(self) -> "Problem":
        whole = self.model_copy()
        vars(whole)["every_combination"] = True
        vars(whole).pop("loading", None)
        return whole

    @cached_property
    def sag_gravity(self) -> float:
        """The largest factored force on a unit of a strut's own weight, where its sag is checked."""
        gravity = abs(self.loading.gravity[self.loading.strength]).max(initial=0.0)
        return float(gravity * self.limits.safety_factor) if self.is_real and self.second_order else 0.0

    @cached_property
    def slip(self) -> str | None:
        """What is well formed but cannot be meant. Only a stored problem has one."""
        return first_slip(self, self.loading)


def _keys(document: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(document, Mapping):
        raise ProblemError(f"a problem is a table of keys and values, not {type(document).__name__}")
    return {str(key): value for key, value in document.items()}


def as_problem(problem: Problem | Mapping[str, Any]) -> Problem:
    """Public functions take a problem or its document. A result's problem leaves its design's rigid members behind."""
    return problem.with_rigid(()) if isinstance(problem, Problem) else Problem.from_dict(problem)
