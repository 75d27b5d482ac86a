"""The keys of a problem, and the defaults that follow from them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, ValidationError

from ..errors import ProblemError, suggestion
from .arrays import Floats, Ints
from .bolts import BOLTED_SHAPES, bolt_for_search, bolts_for, takes
from .chords import in_order
from .combinations import written_out
from .fabrication import MISPLACEMENT, RESERVE, Fabrication, Prices
from .fields import ANY_CASE, Index
from .materials import Material
from .members import MemberRules, member_rules
from .parts import (
    DEFAULT_CASE,
    MAX_COMBINATIONS,
    MAX_FREE_JOINTS,
    MAX_JOINTS,
    MAX_MEMBERS,
    AddedMass,
    Combination,
    Deflection,
    Limits,
    Load,
    Region,
    Restraint,
    SelfWeight,
    Slenderness,
    Support,
    Truss,
)
from .sections import Section, Sections, is_catalogue_file
from .symmetry import StatedSymmetry, Symmetry, next_members
from .table import Table
from .units import Units, current_units, measured_in

_AISC_RESISTANCE_FACTOR = 0.9  # LRFD, D2 and E1
_DEFAULT_GLOBAL_BUCKLING = 10.0  # EN 1993-1-1 5.2.1: above this, a first-order analysis may be trusted
_FRAME_GLOBAL_BUCKLING = 5.0  # a frame is analysed to second order, and out of plumb


def _self_weight(value: Any) -> Any:
    if not isinstance(value, bool | dict | SelfWeight):
        raise ValueError(f'should be true, false or a table such as {{case = "dead"}}, not {value!r:.60}')
    return {} if value is True else value


@lru_cache(maxsize=64)
def _built_in(name: str, units: Units) -> Sections | None:
    """A built-in range or section, shared by every problem that names it."""
    with measured_in(units), suppress(ValidationError):
        return None if is_catalogue_file(name) else Sections.model_validate({"catalogue": name})
    return None


def _shared(sections: Any) -> Any:
    by_name = isinstance(sections, dict) and len(sections) == 1 and isinstance(sections.get("catalogue"), str)
    return (by_name and _built_in(sections["catalogue"], current_units.get(Units()))) or sections


class Statement(Table):
    """A problem as it is stated, each table checked on its own. `Problem` checks them together."""

    name: str = ""
    units: Units = Field(default_factory=Units)
    material: Material
    supports: Annotated[tuple[Support, ...], Field(min_length=1, max_length=MAX_JOINTS)]
    loads: Annotated[tuple[Load, ...], Field(max_length=MAX_MEMBERS)] = ()
    combinations: Annotated[
        tuple[Combination, ...], Field(max_length=MAX_COMBINATIONS), BeforeValidator(written_out)
    ] = ()
    self_weight: Annotated[SelfWeight | Annotated[bool, Field(strict=True)], BeforeValidator(_self_weight)] | None = (
        None
    )
    region: Region = Field(default_factory=Region)
    max_joints: Annotated[Index, Field(le=MAX_JOINTS)] | None = None
    symmetry: StatedSymmetry = Field(default_factory=Symmetry)
    sections: Annotated[Sections, BeforeValidator(_shared)] = Field(default_factory=Sections)
    limits: Limits = Field(default_factory=Limits)
    truss: Truss | None = None
    objective: Annotated[Literal["cost", "weight"], ANY_CASE] | None = None
    prices: Prices = Field(default_factory=Prices)
    fabrication: Fabrication = Field(default_factory=Fabrication)
    masses: Annotated[tuple[AddedMass, ...], Field(max_length=MAX_MEMBERS)] = ()

    def point_of(self, item: Load | Support | AddedMass) -> tuple[float, ...]:
        """Where a load, support or mass given by `at` or `joint` acts."""
        return self.truss.joints[item.joint] if self.truss and item.joint is not None else item.at or ()

    @cached_property
    def dim(self) -> int:
        first = self.supports[0]
        return len(self.truss.joints[0] if self.truss else first.at or (first.along or first.within or ((),))[0])

    @cached_property
    def given_points(self) -> Floats:
        """(points, dim): every point that the supports, loads, masses and given truss name."""
        items: list[Support | Load] = [*self.supports, *self.loads]
        points = [item.at for item in (*items, *self.masses) if item.at]
        points += [load.through for load in self.loads if load.through]
        points += [end for item in items for end in item.along or getattr(item, "within", None) or ()]
        return np.array(points + list(self.truss.joints if self.truss else ()))

    @cached_property
    def given_truss(self) -> tuple[Floats, Ints]:
        """The given truss's joints and members as arrays."""
        assert self.truss
        return np.array(self.truss.joints), np.array(self.truss.members)

    @cached_property
    def centre(self) -> Floats:
        """Of the supports: what `symmetry.turns` is about."""
        places = (np.mean(each.along or each.within or [self.point_of(each)], 0) for each in self.supports)
        return np.asarray(np.unique(np.array(list(places)), axis=0).mean(0))

    def turned_members(self, joints: Floats, members: Ints) -> list[int] | None:
        """The member that each one becomes in one of `symmetry.turns`, or None if the truss does not repeat so."""
        turns = self.symmetry.turns
        return next_members(joints, members, self.centre, turns) if turns > 1 else list(range(len(members)))

    @cached_property
    def size(self) -> float:
        """The diagonal of the box round the given points."""
        return math.hypot(*(max(axis) - min(axis) for axis in self.given_points.T.tolist()))

    @cached_property
    def tolerance(self) -> float:
        """Points closer than this are the same point."""
        return 1e-6 * self.size

    @property
    def own_weight(self) -> SelfWeight | None:
        """How self-weight is applied, or None when it is not."""
        if isinstance(self.self_weight, SelfWeight):
            return self.self_weight
        return SelfWeight() if self.self_weight is None and self.material.density else None

    @property
    def own_weight_case(self) -> str | None:
        if not self.own_weight:
            return None
        return self.own_weight.case or (self.loads[0].case if self.loads else DEFAULT_CASE)

    @cached_property
    def has_moving_loads(self) -> bool:
        return any(load.axles for load in self.loads)

    @property
    def load_code(self) -> str | None:
        """The code that wrote the combinations out, if one did."""
        return next((each.written_by for each in self.combinations if each.written_by), None)

    @cached_property
    def permanent_cases(self) -> list[str]:
        """Those in every strength combination. Where that is all of them, those with the own weight's factors."""
        cases = list(dict.fromkeys(load.case for load in self.loads))
        for_strength = [each.factors for each in self.combinations if each.check != "deflection"]
        always = [case for case in cases if all(factors.get(case) for factors in for_strength)]
        own = self.own_weight.case if self.own_weight else None
        if always != cases or own is None:
            return always
        return [
            case for case in cases if all(one.factors.get(case) == one.factors.get(own) for one in self.combinations)
        ]

    @cached_property
    def mass_cases(self) -> dict[str, float]:
        """The share of each load case that vibrates with the truss. A weightless, idealised truss's loads do not."""
        if "masses" in self.model_fields_set:
            return {mass.case: mass.factor for mass in self.masses if mass.case is not None}
        has_weights = self.is_real or self.own_weight
        return dict.fromkeys(self.permanent_cases, 1.0) if self.limits.frequency and has_weights else {}

    @cached_property
    def buckling(self) -> str:
        """The member buckling rule in force."""
        return self.limits.buckling or (self.material.code or "en1993" if self.material.E else "none")

    @cached_property
    def is_real(self) -> bool:
        """Under a design code. Any other problem is idealised: first-order, pin-jointed and held in its plane."""
        return self.buckling in ("en1993", "aisc360")

    @cached_property
    def in_steel_tubes(self) -> bool:
        rows = self.sections.catalogue
        if not (self.is_real and self.material.is_steel(self.units) and rows and all(row.wall for row in rows)):
            return False
        # A steel of one's own in walls that no joint table covers is a bicycle's or a machine's, and not a building's.
        ratio, metres = (self.material.E or 0.0) / self.material.crushing, self.units.si(length=1)
        weldable = (row.is_weldable(self.buckling, ratio, metres) for row in self._as_made(rows))
        return self.material.is_steel_preset or any(weldable)

    @cached_property
    def in_steel_angles(self) -> bool:
        """A plane truss of angles, pairs of angles or tees, of which some have room for a bolt."""
        rows = self.sections.catalogue or ()
        if not (self.is_real and self.dim == 2 and self.material.is_steel(self.units)):
            return False
        smallest = bolts_for(self.fabrication.bolt, self.buckling, self.units)[-1]
        return all(row.shape in BOLTED_SHAPES for row in rows) and any(takes(row, smallest) for row in rows)

    @cached_property
    def joints(self) -> str:
        """How members are joined: "welded", "bolted", "rigid" or "pinned"."""
        shop = self.fabrication
        if shop.joints:
            return shop.joints
        if shop.chords is not False and self.in_steel_tubes:  # a joint is checked on its chord
            return "welded"
        if shop.chords is not False and shop.plates and self.in_steel_angles:
            return "bolted"
        return "rigid" if self.is_real else "pinned"

    @cached_property
    def has_chords(self) -> bool:
        """Whether members may be continuous, and bend."""
        if self.fabrication.chords is None:
            return bool(self.is_real and self.sections.catalogue and self.joints != "pinned")
        return self.fabrication.chords

    @property
    def goal(self) -> str:
        """The objective in force: "cost" or "weight"."""
        priced = self.in_steel_tubes or self.joints == "bolted"
        return self.objective or ("cost" if priced and self.material.density else "weight")

    @property
    def second_order(self) -> bool:
        """Whether members are sized on the deflected truss, and with the reserve for imperfection."""
        return self.is_real if self.limits.second_order is None else self.limits.second_order

    @property
    def needs_stiff_struts(self) -> bool:
        """Whether only struts hold the joints in space, so that one that bows softly could let a joint snap through."""
        return self.dim == 3 and self.is_real and self.second_order and not self.has_chords

    @property
    def reserve(self) -> float:
        """The share of a neighbour's force that each member also carries, for imperfection."""
        return RESERVE if self.second_order else 0.0

    @property
    def misplacement(self) -> float:
        """How far each joint may be out of place. An almost flat joint in space magnifies that beyond the reserve."""
        few = self.truss is None or len(self.truss.joints) <= MAX_FREE_JOINTS  # the work grows as their square
        return MISPLACEMENT if self.needs_stiff_struts and few else 0.0

    def _default_slenderness(self) -> Slenderness | None:
        """What AISC 360 advises in E2 and D1, and European practice too, for a truss with chords or a tower.

        It spares rods, and what already stands.
        """
        if not (self.has_chords or self.needs_stiff_struts) or (self.truss and self.truss.existing):
            return None
        rods = any(row.shape in ("round", "rectangle") and not row.wall for row in self.sections.catalogue or ())
        rods = rods or any(group.tension_only for group in (self.truss.groups if self.truss else ()))
        return Slenderness(compression=200, tension=300 if self.has_chords and not rods else None)

    def _fill_in_limits(self) -> None:
        """Readers find a default where they find a stated limit, but the document does not gain it."""
        if "slenderness" not in self.limits.model_fields_set or self.limits.slenderness is None:
            default = self._default_slenderness()
            if default != self.limits.slenderness or "slenderness" in self.limits.model_fields_set:
                vars(self)["limits"] = limits = self.limits.model_copy(update={"slenderness": default})
                limits.model_fields_set.discard("slenderness")

    @property
    def braced(self) -> str | tuple[Restraint, ...]:
        """Where a plane truss is held sideways."""
        return ("supports" if self.is_real else "all") if self.limits.braced is None else self.limits.braced

    @property
    def named_deflections(self) -> list[tuple[str, Deflection]]:
        """Each limit on deflection, after its field."""
        listed = isinstance(self.limits.deflection, tuple)
        return [("limits.deflection" + f"[{i}]" * listed, limit) for i, limit in enumerate(self.limits.deflections)]

    @cached_property
    def given_chords(self) -> list[list[int]] | None:
        """Those that the given truss names, each with its members in order along it."""
        if not self.truss or self.truss.chords is None:
            return None
        return [in_order(self.truss, chord) for chord in self.truss.chords]

    @property
    def restraints(self) -> tuple[Restraint, ...]:
        """Those that are listed one by one."""
        return () if isinstance(self.braced, str) else self.braced

    def member_rules(self, count: int) -> MemberRules:
        """The last are kept, and shared by all who ask for so many."""
        rules: MemberRules | None = vars(self).get("last_rules")
        if not rules or len(rules.groups) != count:
            rules = vars(self)["last_rules"] = member_rules(self.material, self.truss, count, self.is_real)
        return rules

    def strength_share(self, thickness: Any, material: Material | None = None) -> Any:
        """The share of a material's strength that is left at each thickness."""
        steps = (material or self.material).thickness_steps
        limits = np.array([above for above, _ in steps]) / self.units.si(length=1)
        return np.array([1.0, *(share for _, share in steps)])[limits.searchsorted(thickness * (1 - 1e-9))]

    @property
    def is_frame(self) -> bool:
        """Whether any member is rigid or any support clamped, so that bending alone may hold it up."""
        groups = self.truss.groups if self.truss else ()
        return any(group.rigid for group in groups) or any(support.clamped for support in self.supports)

    @property
    def global_buckling(self) -> float:
        """The least buckling factor of the whole truss, or 0 when it is not checked."""
        if self.limits.global_buckling is not None:
            return float(self.limits.global_buckling)
        if self.buckling == "none":
            return 0.0
        return _FRAME_GLOBAL_BUCKLING if self.is_frame and self.second_order else _DEFAULT_GLOBAL_BUCKLING

    @property
    def code_factor(self) -> float:
        """The design code's φ on a member's resistance. A preset keeps its own under a buckling rule of no code."""
        code = self.buckling if self.is_real else self.material.code
        return _AISC_RESISTANCE_FACTOR if code == "aisc360" else 1.0

    @property
    def resistance_factor(self) -> float:
        """The share of a member's nominal resistance that may be used."""
        return self.code_factor / self.limits.safety_factor

    @property
    def keeps_clearance(self) -> bool:
        """Whether members must keep their outer radii apart, and not just their centre lines."""
        return self.dim == 3 and (self.material.E is not None or "sections" in self.model_fields_set)

    @cached_property
    def known_sections(self) -> dict[str, Section]:
        """Every section that a design may name: the catalogue's, and built-in ones that the given truss names."""
        rows = {row.name: row for row in self.sections.catalogue or ()}
        for field, name in self.truss.named_sections() if self.truss else ():
            if name not in rows:
                rows[name] = self._named_by_truss(field, name)
        return dict(zip(rows, self._as_made(rows.values()), strict=True)) if rows else {}

    def _as_made(self, rows: Iterable[Section]) -> Iterator[Section]:
        american, metres = "aisc360" in (self.buckling, self.material.code), self.units.si(length=1)
        if (self.material.name or "").startswith("A500"):
            rows = (row.in_a500() for row in rows)
        return (row.as_made(american, metres) for row in rows)

    def _named_by_truss(self, field: str, name: str) -> Section:
        rows = (_built_in(name, self.units) or Sections()).catalogue or ()
        if len(rows) != 1:
            listed = [row.name for row in self.sections.catalogue or ()]
            hint = suggestion(name, listed) if listed else 'a built-in name is such as "CHS 48.3x3.2"'
            raise ProblemError(f"{field}: {name[:60]!r} is neither in the catalogue nor built in; {hint:.200}")
        return rows[0]

    def section_named(self, name: str) -> Section:
        """One of `known_sections`."""
        if name not in self.known_sections:
            raise ProblemError(f"sections: {name!r} is not in the catalogue; {suggestion(name, self.known_sections)}")
        return self.known_sections[name]

    @cached_property
    def catalogue(self) -> dict[str, Section]:
        """What the search may choose: the catalogue's sections, less those that cannot be checked or joined."""
        return self.catalogue_for((self.material.E or 0.0) / self.material.crushing)

    def catalogue_for(self, stiffness_over_yield: float) -> dict[str, Section]:
        """As `catalogue`, for members of another strength."""
        rows = (self.known_sections[row.name] for row in self.sections.catalogue or ())
        return {row.name: row for row in self._screened(rows, stiffness_over_yield)}

    def usable_sections(self) -> Iterator[Section]:
        """Those of `catalogue` one by one, for a question that the first few may settle."""
        ratio = (self.material.E or 0.0) / self.material.crushing
        return self._screened(self._as_made(self.sections.catalogue or ()), ratio)

    def _screened(self, rows: Iterable[Section], stiffness_over_yield: float) -> Iterator[Section]:
        code, metres = self.buckling, self.units.si(length=1)
        if self.joints == "welded":
            rows = (row for row in rows if row.is_weldable(code, stiffness_over_yield, metres))
        if self.joints == "bolted":
            bolt = bolt_for_search(self.fabrication.bolt, code, self.units, self.sections.catalogue or ())
            rows = (row for row in rows if takes(row, bolt))
        # Flat parts that are too thin have effective widths. A round wall has none.
        return (row for row in rows if not ("round" in row.parts and row.is_slender(code, stiffness_over_yield)))

    def curve_of(self, section: Section | None) -> str:
        """The EN 1993 buckling curve of a catalogue section, or of continuous ones."""
        return self.limits.curve or (section.curve if section else None) or "c"

    @property
    def measure(self) -> str:
        """What a design's `weight` is."""
        return "weight" if self.material.density else "volume"

    @property
    def weight_unit(self) -> str:
        return self.units.mass if self.material.density else f"{self.units.length}³"
