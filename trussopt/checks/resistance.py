"""Members' sections and resistances, as the design codes print them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model import Design, Problem, ProblemError
from ..model.arrays import Flags, Floats
from ..model.fabrication import SAG_FREE_LENGTH, SAG_FREE_SLENDERNESS
from ..model.imperfections import EQUIVALENT_MOMENT, wind_pressure
from ..model.members import MemberRules
from ..model.sections import IMPERFECTIONS, Section
from ..model.sections.effective import STEM_COMPRESSED, bending_share, lost_share

STRENGTHS = "tension", "compression", "buckling"
_YOUNG_OVER_SHEAR = 2.6
_LEAST_TORSION = 1e-6  # of the inertia, for an outline whose own is unknown
_LEAST_LEFT = 0.05  # of a yielding tie's stiffness
_OPEN_SHEAR = 1 / 3  # of the area of a section with no wall or web: about two thirds of an angle's leg
_BIAXIAL = 1.0, 1.1, 2**0.5  # on the resultant moment in 3D: round, hollow rectangle, any other


class Sizes(NamedTuple):
    """Each is (members,). See `Properties`."""

    area: Floats
    inertia: Floats
    weight_area: Floats
    radius: Floats
    inertia_in: Floats
    inertia_out: Floats
    elastic_in: Floats
    elastic_out: Floats
    plastic_in: Floats
    plastic_out: Floats
    torsion: Floats
    girth: Floats
    width: Floats
    depth: Floats
    wall: Floats
    thickness: Floats
    shear_offset: Floats
    strong_inertia: Floats
    warping: Floats
    web: Floats
    cross_offset: Floats
    imperfection: Floats
    round: Floats


_AREA_POWERS = np.array(Sizes(2, 4, 2, 1, 4, 4, 3, 3, 3, 3, 4, 1, 1, 1, 1, 1, 1, 4, 6, 1, 1, 0, 0))[:, None] / 2  # type: ignore[arg-type]


def _row(problem: Problem, section: Section | None) -> list[float]:
    sections = problem.sections
    own = vars(section.properties if section else sections.unit_shape)
    round_ = section.diameter if section else sections.shape != "square" and not sections.inertia_ratio
    return [*map(own.__getitem__, Sizes._fields[:-2]), IMPERFECTIONS[problem.curve_of(section)], float(bool(round_))]


def section_names(problem: Problem, design: Design) -> tuple[str | None, ...]:
    """Each member's section, or None where it is the problem's shape at the member's area. Empty if all are."""
    if problem.sections.catalogue:
        if not design.sections:
            raise ProblemError("sections: the problem has a catalogue, so each member needs a section's name")
        return design.sections
    if not problem.known_sections:
        return ()
    fixed = problem.member_rules(len(design.members)).fixed_sections
    stated = design.sections or fixed
    return tuple(name if name in problem.known_sections else own for name, own in zip(stated, fixed, strict=True))


def sizes_of(problem: Problem, design: Design) -> Sizes:
    names = section_names(problem, design)
    rows = {name: _row(problem, problem.section_named(name)) for name in dict.fromkeys(names) if name is not None}
    if names and None not in names:
        return Sizes(*np.array([rows[name] for name in names if name is not None]).T)
    if not design.areas.size:
        raise ProblemError("areas: the problem has no catalogue, so each member needs an area")
    table = np.array(_row(problem, None))[:, None] * design.areas**_AREA_POWERS
    for member, name in enumerate(names):
        if name is not None:
            table[:, member] = rows[name]
    return Sizes(*table)


def column_curve(code: str, slenderness: Floats, imperfection: Floats) -> Floats:
    """χ of EN 1993-1-1 6.3.1.2, Fcr/Fy of AISC 360 E3, or Euler's hyperbola."""
    squared = slenderness**2
    if code == "en1993":
        phi = (1 + imperfection * (slenderness - 0.2) + squared) / 2
        return np.minimum(1 / (phi + np.sqrt(phi**2 - squared)), 1)
    if code == "aisc360":
        return np.where(squared <= 2.25, 0.658**squared, 0.877 / squared)
    return np.minimum(1 / squared, 1)


def stiffness_left(code: str, stress_ratio: Floats, imperfection: Floats) -> Floats:
    """τ = n λ², where λ is the slenderness at which the column curve gives χ = n."""
    n = stress_ratio.clip(1e-9, 1 - 1e-9)
    if code == "aisc360":
        return np.where(n > 0.39, np.minimum(n * np.log(n) / np.log(0.658), 0.877), 0.877)
    a, b, c = n * (1 - n), imperfection * n, 1 - n + 0.2 * imperfection * n
    return np.minimum(n * (2 * c / (b + np.sqrt(b * b + 4 * a * c))) ** 2, 1)


def _coupled(one: Floats, other: Floats, coupling: Floats) -> Floats:
    """The lower root of (N − one) (N − other) = coupling N²."""
    both = one + other
    return np.asarray(2 * one * other / (both + np.sqrt((both**2 - 4 * (1 - coupling) * one * other).clip(0))))


class Members:
    """What each member resists. Resistances include the code's factor, and no safety factor."""

    def __init__(
        self,
        problem: Problem,
        design: Design,
        sizes: Sizes,
        rules: MemberRules,
        lengths: tuple[Floats, Floats],
        in_chord: Flags,
    ) -> None:
        """`lengths` are those of the members' spans, and the longest in each between restraints."""
        self._problem, self._design, self.sizes, self.rules = problem, design, sizes, rules
        (self._lengths, self._unheld), self._in_chord = lengths, in_chord
        self.code, self.phi = problem.buckling, problem.code_factor
        share = self._strength_share() if problem.is_real else 1.0
        self.tension_strength, self.crushing_strength = rules.tension * share, rules.compression * share
        self.yield_stress = np.minimum(self.tension_strength, self.crushing_strength)
        self._compact, self._effective, self._effective_in_bending = self._classes()
        self.squash = self._effective * sizes.area * self.crushing_strength
        self.tension, self.crushing = self.phi * sizes.area * self.tension_strength, self.phi * self.squash
        self.compression = self.crushing
        if self.code != "none":
            slenderness = np.maximum(np.sqrt(self.squash / self.critical_load()), self._through_one_leg())
            chi = column_curve(self.code, slenderness, sizes.imperfection)
            self.compression = chi * self.crushing / (1 + 1.5 * self._sag_stress() if problem.sag_gravity else 1)
        self.wind: Floats | float = 0.0  # across a unit of length
        if pressure := wind_pressure(problem):  # n + (1 + 0.8 n) m = 1
            self.wind = pressure * np.maximum(sizes.width, sizes.depth)
            bent = self.wind * self._lengths**2 / (8 * self._beam_resistance)
            self.compression = self.compression * np.maximum(1 - bent, 0.01) / (1 + 0.8 * bent)
        if problem.needs_stiff_struts:  # its bow leaves a strut a tenth of its axial stiffness
            critical = self.critical_load()
            bow = 0.7 * sizes.imperfection * (np.sqrt(self.squash / critical) - 0.2).clip(0.01)
            self.compression = np.minimum(self.compression, critical * (1 - np.cbrt(bow**2 / 18)).clip(0.05))

    def _classes(self) -> tuple[Flags | bool, Floats | float, Floats | float]:
        """Whether each is compact, and the shares of its area and its modulus that thin flat parts leave effective."""
        problem = self._problem
        if not (names := section_names(problem, self._design)):
            return False, 1.0, 1.0
        kinds = list(zip(names, (self.rules.stiffness / self.rules.compression).tolist(), strict=True))
        known = dict.fromkeys(kinds, (False, 0.0, 1.0))
        for name, ratio in known:
            if name is not None:
                judged = problem.section_named(name), self.code, ratio
                known[name, ratio] = Section.is_compact(*judged), lost_share(*judged), bending_share(*judged)
        compact, lost, bending = np.array([known[kind] for kind in kinds], float).T
        return compact > 0, 1 - lost, bending

    def _through_one_leg(self) -> Floats | float:
        """λ of a single angle that is no chord, and so is held by one leg: AISC 360 E5(a), EN 1993-1-1 BB.1.2."""
        sizes, parallel = self.sizes, np.minimum(self.sizes.inertia_in, self.sizes.inertia_out)
        angles = (sizes.inertia < parallel) & ~self._in_chord & self._problem.is_real
        if not angles.any():
            return 0.0
        length, unit = self.buckling_lengths.max(0), np.sqrt(self.squash / sizes.area / self.rules.stiffness) / np.pi
        about_leg, weakest = (length * np.sqrt(sizes.area / inertia) for inertia in (parallel, sizes.inertia))
        if self.code == "aisc360":
            return np.asarray(angles * unit * np.maximum(72 + 0.75 * about_leg, 32 + 1.25 * about_leg))
        return np.asarray(angles * np.maximum(0.35 + 0.7 * unit * weakest, 0.5 + 0.7 * unit * about_leg))

    @cached_property
    def own_weights(self) -> Floats:
        """Across each brace, factored, for a unit of volume. A chord's check has room for its own weight."""
        rises = np.diff(self._design.joints[self._design.members, -1])[:, 0] / self._design.lengths
        return np.asarray(self._problem.sag_gravity * self.rules.density * np.sqrt(abs(1 - rises**2)) * ~self._in_chord)

    def _sag_stress(self) -> Floats:
        """The share of its yield stress that a long strut spends on bending under its own weight."""
        sizes, free = self.sizes, SAG_FREE_LENGTH / self._problem.units.si(length=1)
        stiff = np.minimum(free, SAG_FREE_SLENDERNESS * np.sqrt(sizes.inertia / sizes.area))
        moments = self.own_weights * sizes.weight_area * (self._lengths**2 - stiff**2).clip(0) / 8
        modulus = sizes.elastic_in if self._problem.dim == 2 else np.minimum(sizes.elastic_in, sizes.elastic_out)
        return np.asarray(moments / (modulus * self.crushing_strength))

    @cached_property
    def buckling_lengths(self) -> Floats:
        """(2, members): in the truss's plane, and out of it."""
        general, stated = self._problem.fabrication.length_factors, self.rules.length_factor.T
        by_role = np.where(self._in_chord, general.chord, general.brace)
        factors = np.where(np.isnan(stated), by_role.clip(1 if self._problem.joints == "pinned" else 0), stated)
        return np.asarray(factors * (self._lengths, self._unheld))

    def _strength_share(self) -> Floats:
        problem, thickness = self._problem, self.sizes.thickness
        share = problem.strength_share(thickness)
        for group in problem.truss.groups if problem.truss and len(problem.truss.members) == len(thickness) else ():
            if group.material:
                share[list(group.members)] = problem.strength_share(thickness[list(group.members)], group.material)
        return np.asarray(share)

    @cached_property
    def _inertia_over_length_squared(self) -> tuple[Floats, Floats]:
        """In the plane of bending, and the least about any axis."""
        sizes, (length_in, length_out) = self.sizes, self.buckling_lengths
        weakest = sizes.inertia / np.maximum(length_in, length_out) ** 2
        if self._problem.dim == 3:
            return weakest, weakest
        skew = sizes.inertia < np.minimum(sizes.inertia_in, sizes.inertia_out)
        inside = np.where(skew, weakest, sizes.inertia_in / length_in**2)
        return inside, np.minimum(inside, sizes.inertia_out / length_out**2)

    @property
    def slenderness(self) -> Floats:
        """KL/r."""
        return np.sqrt(self.sizes.area / self._inertia_over_length_squared[1])

    def critical_load(self) -> Floats:
        flexural = np.pi**2 * self.rules.stiffness * self._inertia_over_length_squared[1]
        if not (self._problem.is_real and self.sizes.shear_offset.any()):
            return np.asarray(flexural)
        return np.where(self.sizes.shear_offset > 0, np.minimum(flexural, self.torsional_flexural_load()), flexural)

    def torsional_flexural_load(self) -> Floats:
        sizes, scale = self.sizes, np.pi**2 * self.rules.stiffness
        # With no warping stiffness: EN 1993-1-3 6.2.3, AISC 360 E4. An unequal angle also twists as it bends about its
        # weak axis, and coupling the two axes in turn gives a little less than the cubic's root.
        polar = (sizes.inertia + sizes.strong_inertia) / sizes.area + sizes.shear_offset**2
        strong, weak = scale * np.array([sizes.strong_inertia, sizes.inertia]) / self.buckling_lengths.max(0) ** 2
        twisting = self.torsional_rigidity / polar
        coupled = _coupled(strong, twisting, (sizes.shear_offset**2 - sizes.cross_offset**2) / polar)
        both = _coupled(weak, coupled, sizes.cross_offset**2 / polar * coupled / twisting)
        return np.where(sizes.cross_offset != 0, both, coupled)

    @cached_property
    def rigidity(self) -> Floats:
        """EI, for bending under load. In 3D a section may face any way."""
        return self.rules.stiffness * (self.sizes.inertia_in if self._problem.dim == 2 else self.sizes.inertia)

    @cached_property
    def torsional_rigidity(self) -> Floats:
        torsion = np.maximum(self.sizes.torsion, _LEAST_TORSION * self.sizes.inertia)
        return np.asarray(self.rules.stiffness / _YOUNG_OVER_SHEAR * torsion)

    @cached_property
    def bending(self) -> Floats:
        """(2, members): the resistances to moments in the plane and out of it; plastic if compact, or else elastic."""
        sizes = self.sizes
        moduli = np.where(self._compact, (sizes.plastic_in, sizes.plastic_out), (sizes.elastic_in, sizes.elastic_out))
        if self._problem.dim == 3:
            moduli[:] = moduli.min(0) / np.select([sizes.round > 0, sizes.wall > 0], _BIAXIAL[:2], _BIAXIAL[2])
        return np.asarray(self.phi * self._effective_in_bending * moduli * self.yield_stress)

    @cached_property
    def _beam_resistance(self) -> Floats:
        """To a moment in the plane, which may tip an open section over."""
        sizes = self.sizes
        tips = (sizes.wall == 0) & (sizes.inertia_in > sizes.inertia_out)
        if not (self._problem.is_real and self._problem.dim == 2 and tips.any()):
            return np.asarray(self.bending[0])
        tipped = self._lateral_torsional(self.bending[0] / self.phi, sizes.elastic_in * self.yield_stress)
        return np.where(tips, self.phi * tipped, self.bending[0])

    def _lateral_torsional(self, resistance: Floats, first_yield: Floats) -> Floats:
        """Under an even moment: EN 1993-1-1 6.3.2.2, or AISC 360 F2 and F9."""
        sizes, modulus, length = self.sizes, self.rules.stiffness, self.buckling_lengths[1]
        lateral = np.pi**2 * modulus * sizes.inertia_out
        twisting, warping = lateral * self.torsional_rigidity, lateral * np.pi**2 * modulus * sizes.warping
        lopsided = STEM_COMPRESSED * (sizes.shear_offset > 0) * sizes.depth * lateral / length**2
        critical = np.sqrt(twisting / length**2 + warping / length**4 + lopsided**2) - lopsided
        if self.code == "en1993":  # Table 6.4: rolled I sections, and others
            curve = np.select(
                [sizes.shear_offset + (sizes.web == 0) > 0, sizes.depth > 2 * sizes.width], [0.76, 0.34], 0.21
            )
            return resistance * column_curve("en1993", np.sqrt(resistance / critical), curve)
        residual = np.minimum(0.7 * first_yield, resistance)
        plastic = 1.76 * np.sqrt(sizes.inertia_out / sizes.area * modulus / self.crushing_strength)
        elastic = np.sqrt((twisting + np.sqrt(twisting**2 + 4 * warping * residual**2)) / (2 * residual**2))
        between = ((length - plastic) / np.maximum(elastic - plastic, 1e-9 * elastic)).clip(0)
        return np.where(
            length < elastic, np.minimum(resistance - (resistance - residual) * between, critical), critical
        )

    @cached_property
    def _shear_area(self) -> Floats:
        """EN 1993-1-1 6.2.6(3), or AISC 360 G4 and G5. In 3D a section may face any way."""
        sizes, aisc = self.sizes, self.code == "aisc360"
        depth = sizes.depth if self._problem.dim == 2 else np.minimum(sizes.depth, sizes.width)
        box = 2 * (depth - 3 * sizes.wall) * sizes.wall if aisc else sizes.area * depth / (sizes.depth + sizes.width)
        tube = np.where(sizes.round > 0, sizes.area * (0.5 if aisc else 2 / np.pi), box)
        others = np.where(sizes.web > 0, sizes.web * depth, _OPEN_SHEAR * sizes.area)
        return np.asarray(self._effective * np.where(sizes.wall > 0, tube, others))

    def uses(
        self,
        tension: Floats,
        compression: Floats,
        moments: Floats | None,
        leaning: Floats | None,
        shears: Floats | None,
    ) -> tuple[Floats, Floats, Floats]:
        """The shares used in tension, in compression and in shear. `leaning` is an end moment out of the plane."""
        pulled, crushed, pushed = tension / self.tension, compression / self.crushing, compression / self.compression
        if moments is None or shears is None:
            return pulled, pushed, 0 * pulled
        stress = (0.6 if self.code == "aisc360" else 3**-0.5) * self.yield_stress
        sheared, bent = shears / (self.phi * self._shear_area * stress), moments / self._beam_resistance
        in_section, in_strut = bent, bent * self._growth(compression)
        if leaning is not None:  # a length factor under 1 counts on the very fixity that this moment uses
            fixity = np.minimum(self.buckling_lengths[1] / self._lengths, 1) ** 2
            in_section = in_section + leaning / self.bending[1]
            in_strut = in_strut + EQUIVALENT_MOMENT * leaning * ~self._in_chord / (fixity * self.bending[1])
        if self.code == "en1993":  # 6.2.10: shear past half its resistance takes yield stress from the shear area
            in_section = in_section + (2 * sheared - 1).clip(0, 1) ** 2 * self._shear_area / self.sizes.area
        pushed = np.maximum(self._together(crushed, in_section), self._together(pushed, in_strut))
        return self._together(pulled, in_section), pushed, sheared

    def _growth(self, compression: Floats) -> Floats | float:
        """Of a moment as the member bows, with Cm = 1: EN 1993-1-1 Annex B, or B1 of AISC 360 Appendix 8."""
        euler = np.pi**2 * self.rules.stiffness * self._inertia_over_length_squared[0]
        if self.code == "en1993":
            return np.asarray(1 + (np.sqrt(self.squash / euler) - 0.2).clip(0, 0.8) * compression / self.compression)
        return 1.0 if self.code == "none" else 1 / np.maximum(1 - compression / euler, 1e-3)

    def _together(self, axial: Floats, bent: Floats) -> Floats:
        if self.code == "aisc360":  # the two lines of H1, which cross at an axial share of 0.2
            return np.maximum(axial + 8 / 9 * bent, axial / 2 + bent)
        return np.asarray(axial + bent)

    def stiffness_left(self, forces: Floats, moments: Floats | None) -> Floats:
        """The share of its stiffness with which a perfect strut buckles at this one's resistance.

        A tie near yield restrains little: past half its yield load it has τb of AISC 360 C2.3.
        """
        room = self.crushing if moments is None else self.crushing * np.maximum(1 - moments / self.bending[0], 1e-9)
        pushed = stiffness_left(self.code, -forces / room, self.sizes.imperfection)
        n = np.maximum(forces / self.tension, 0.5)
        pulled = np.maximum(4 * n * (1 - n), _LEAST_LEFT)
        return self.phi * np.where(-forces > 1e-9 * room, pushed, pulled)
