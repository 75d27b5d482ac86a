"""Each member's and joint's inputs, put through the limits of `physics`."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np

from ...checks.resistance import STRENGTHS
from ...checks.structure import Structure
from ...model import Design, Problem, Verdict
from ...model.fabrication import SAG_FREE_LENGTH
from ...model.verdict import JointCheck, MemberDemand
from ...physics.connections.welded import symbolic_joint
from ...physics.inputs import LIMIT_KEYS, Actions, Kind, Member, kind_of, limit_values, section_row
from ...physics.members import symbolic_member
from ...physics.notation import limits_for
from ...physics.working import Working, working
from ..profiles import profiles_of

MOST_WORKED = 2000  # members or joints in a report
_RESISTANCES = "N_t,Rd", "N_c,Rd", "N_b,Rd"


class Calculations:
    """Of one design that could be analysed."""

    def __init__(self, problem: Problem, design: Design, verdict: Verdict) -> None:
        self.problem, self.design, self.verdict = problem, design, verdict
        self.sections, self.rules = profiles_of(problem, design), problem.member_rules(len(design.members))
        self.kind = kind_of(problem, {id(section): section for section in self.sections}.values())
        self.kind = self.kind._replace(bolted=False)  # a net section is worked with its connection
        self.names = [name for name, used in zip(problem.loading.names, problem.loading.strength, strict=True) if used]
        self.forces = np.reshape([verdict.forces[name] for name in self.names], (-1, len(design.members)))
        self.compressed = (self.forces < -1e-9 * abs(self.forces).max(1, keepdims=True)).any(0)
        self.limits = dict(
            zip((f"limits_{key}" for key in LIMIT_KEYS), limit_values(problem.limits).tolist(), strict=True)
        )
        self.joint_checks = {joint.joint: joint for joint in verdict.joint_checks if joint.inputs}
        spans = Structure(problem, design).layout.spans
        self._spans, self._in_chord = spans.lengths[spans.of].tolist(), set(chain(*verdict.chords))
        self.member = cache(self._member)
        self._rows: dict[tuple[str, int, int], dict[str, float]] = {}

    def demands(self, member: int) -> Iterator[MemberDemand]:
        """What `check` recorded. An idealised member has only its forces: the largest of each sense."""
        if self.verdict.demands:
            yield self.verdict.demands[member]
            return
        lengths = (self.design.lengths[member] * np.nan_to_num(self.rules.length_factor[member], nan=1)).tolist()
        forces = self.problem.limits.safety_factor * self.forces[:, member]
        for row in dict.fromkeys((forces.argmax(), forces.argmin()) if self.names else ()):
            force = float(forces[row])
            yield MemberDemand(self.names[row], max(force, 0.0), max(-force, 0.0), 0.0, 0.0, *lengths)

    @cached_property
    def governing(self) -> Sequence[MemberDemand]:
        """For each member, without its working."""
        if self.verdict.demands or not self.names:
            return self.verdict.demands
        limits = self.verdict.governing
        return [
            max(self.demands(member), key=lambda one: one.tension if limit == "tension" else one.compression)
            if limit in STRENGTHS
            else max(self.demands(member), key=lambda one: one.tension + one.compression)
            for member, limit in enumerate(limits)
        ]

    def _section(self, role: str, member: int) -> dict[str, float]:
        section, material = self.sections[member], self.rules.materials[member]
        if (key := (role, id(section), id(material))) not in self._rows:
            row = section_row(self.problem, section)
            share = self.problem.strength_share(row.thickness, material) if self.problem.is_real else 1.0
            row = row._replace(strength_share=float(share))
            self._rows[key] = {f"{role}_{name}": value for name, value in row._asdict().items()}
        return self._rows[key]

    def _inputs(self, member: int, demand: MemberDemand) -> dict[str, float]:
        rules, length = self.rules, self._spans[member]
        own = Member(
            length=length,
            factor_in=demand.length_in / length,
            factor_out=demand.length_out / length,
            tension_strength=float(rules.tension[member]),
            crushing_strength=float(rules.compression[member]),
            stiffness=float(rules.stiffness[member]),
            phi=self.problem.code_factor,
            compressed=float(self.compressed[member]),
            own_weight=demand.own_weight,
            sag_free_length=SAG_FREE_LENGTH / self.problem.units.si(length=1),
            brace=float(member not in self._in_chord),
        )
        actions = Actions(demand.tension, demand.compression, demand.moment, demand.shear, demand.sideways_moment)
        return own._asdict() | actions._asdict() | self._section("section", member) | self.limits

    def _member(self, member: int) -> tuple[MemberDemand, list[Working]] | None:
        """The strength that governs, then each other limit that applies."""
        options = []
        for demand in self.demands(member):
            bent = bool(demand.moment or demand.shear or demand.sideways_moment)
            kind, inputs = self.kind._replace(bending=bent), self._inputs(member, demand)
            found = [working(limit, symbolic_member, kind, inputs) for limit in limits_for("member", kind)]
            strengths = [each for each in found if each.limit.name in STRENGTHS]
            worst = max(
                strengths, key=lambda each: (round(each.use, 9), each.limit.name == self.verdict.governing[member])
            )
            options.append(
                (demand, [worst, *(each for each in found if each.limit.name not in STRENGTHS and each.use)])
            )
        return max(options, key=lambda option: option[1][0].use, default=None)

    def resistance(self, member: int) -> float | None:
        """To the axial force that governs, on its own."""
        if not (found := self.member(member)):
            return None
        strength = found[1][0]
        return next((strength.values[line.key] for line in strength.lines if line.symbol in _RESISTANCES), None)

    def joint(self, joint: JointCheck) -> list[Working]:
        """Every limit on the governing brace."""
        neighbour = joint.brace if joint.neighbour < 0 else joint.neighbour
        inputs = joint.inputs | self.limits | self._section("chord", joint.chord)
        inputs |= self._section("brace", joint.brace) | self._section("neighbour", neighbour)
        kind = Kind(self.problem.buckling, round=bool(self.sections[joint.chord].diameter))
        return [working(limit, symbolic_joint, kind, inputs) for limit in limits_for("joint", kind)]

    def chord_properties(self, joint: JointCheck) -> tuple[float, float]:
        """The area and the elastic modulus of the chord whose wall was checked."""
        row = self._section("chord", joint.chord)
        return row["chord_area"], row["chord_elastic_modulus"]
