"""`check`: every limit of a problem, applied to any design."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ..model import Design, Outcome, Problem, ProblemError, Verdict, as_problem
from ..model.arrays import Floats
from .analysis import describe_mechanism
from .bending import Beams
from .bracing import Bracing, loose_fault
from .buckled import buckling_modes
from .costs import costs_of
from .deflection import deflection_use
from .failure import load_factor
from .holding import idealised_restraints
from .joints import Joints, joint_assumptions, joint_faults, unchecked_joints
from .limits import assumptions_of, not_checked, size_uses
from .matrices import SINGULAR
from .placement import angle_faults, missed_supports, placement_faults, shared_loads
from .resistance import STRENGTHS
from .response import NotCarriedError, Response
from .sections import section_count, section_faults
from .strength import Strength
from .structure import Structure
from .vibration import frequencies_of

ALLOWED_USE = 1 + 5e-7  # rounding, not a margin
_UNUSED = 1e-9


def check(problem: Problem | Mapping[str, Any], design: Design | Outcome | Mapping[str, Any] | None = None) -> Verdict:
    """Analyse a design and judge it against the problem. A failing design gives faults, not an error.

    With no `design`, it is the problem's own truss, in the sizes that its groups fix or that it already has.
    """
    problem = as_problem(problem)
    truss = _as_design(problem.fixed_design() if design is None else design)
    if truss.joints.shape[1] != problem.dim:
        raise ProblemError(f"joints: the design has {truss.joints.shape[1]} coordinates, and the problem {problem.dim}")
    structure = Structure(problem.laid_on(truss.joints, truss.members, truss.rigid), truss)
    if structure.misfits:
        return Verdict(float(structure.weights.sum()), tuple(structure.misfits), {}, not_checked=not_checked(structure))
    judgement = _Judgement(structure)
    judgement.as_drawn()
    try:
        judgement.under_load(Response(structure))
    except NotCarriedError as error:
        judgement.not_carried(error.moving, str(error))
    except SINGULAR:
        judgement.not_carried(*describe_mechanism(structure.frame))
    return judgement.verdict()


def _as_design(design: Design | Outcome | Mapping[str, Any]) -> Design:
    if not isinstance(design, Outcome):
        return design if isinstance(design, Design) else Design.from_dict(design)
    if design.design is None:
        raise ProblemError(f"design: a result with status {design.status!r} has none")
    return design.design


class _Judgement:
    """Gathers a verdict, one kind of limit at a time. `found` holds its other fields."""

    def __init__(self, structure: Structure) -> None:
        self._structure, self._problem = structure, structure.problem
        self.faults: list[str] = []
        self.uses: dict[str, tuple[float, str]] = {}  # each with where it is worst
        self.found: dict[str, Any] = {}
        self._assumptions = assumptions_of(structure)
        self._bracing: Bracing | None = None
        self._joints = Joints(structure)

    def verdict(self) -> Verdict:
        structure, problem = self._structure, self._problem
        broken = [(-use, limit, where) for limit, (use, where) in self.uses.items() if not use <= ALLOWED_USE]
        over = [f"{limit} is at {_share(-use)} of its limit{where}" for use, limit, where in sorted(broken)]
        if problem.is_real and problem.material.density:
            costs = costs_of(structure, int(self._bracing.taken.sum()) if self._bracing else 0, self._joints.amounts)
            self.found.update(costs=costs, cost=sum(costs.values()))
        return Verdict(
            weight=float(structure.weights.sum()) + self._joints.weight,
            faults=(*self.faults, *over),
            uses={limit: use for limit, (use, _) in self.uses.items() if not use < _UNUSED},
            not_checked=partial(not_checked, structure),
            assumptions=tuple(self._assumptions),
            chords=tuple(map(tuple, structure.layout.chords)),
            plated=tuple(structure.plated),
            unchecked_joints=lambda: tuple(unchecked_joints(structure)),
            **self.found,
        )

    def as_drawn(self) -> None:
        structure, problem, design = self._structure, self._problem, self._structure.design
        for near, sentence in missed_supports(structure):
            (self.faults if near else self._assumptions).append(sentence)
        self.faults += placement_faults(structure)
        self.faults += section_faults(structure)
        self.faults += shared_loads(problem, design.joints, structure.carriers)
        self.faults += angle_faults(problem, structure.layout, structure.sizes)
        self.faults += joint_faults(structure)
        self._assumptions += joint_assumptions(structure)
        if most := problem.fabrication.max_sections:
            self.uses["max sections"] = section_count(structure, ~structure.kept) / most, ""

    def under_load(self, response: Response) -> None:
        structure, problem, loading = self._structure, self._problem, self._problem.loading
        rows = loading.strength.nonzero()[0]
        ratio = response.buckling_ratio(rows) if problem.global_buckling else 0.0
        strength = Strength(response, 1.0, problem.limits.safety_factor) if rows.size else None
        self._members(response, strength)
        if problem.global_buckling:
            self.uses["global buckling"] = problem.global_buckling * ratio, ""
        if structure.details or structure.bolt:
            self._connect(response, strength)
        if problem.dim == 2 and problem.is_real:
            self._sideways(strength)
        elif problem.dim == 2:
            self._held_in_plane(response.forces[rows])
        if problem.fabrication.transport and strength:
            self._ship()
        if np.count_nonzero(loading.deflection):
            self.uses["deflection"] = deflection_use(response)
        if problem.limits.frequency:
            self._frequencies(frequencies_of(response))
        self._tables(response)
        if strength:
            self.found["buckling_modes"] = partial(buckling_modes, structure, self._bracing)
            self._first_failure(ratio)

    def not_carried(self, moving: tuple[int, ...], fault: str) -> None:
        self.faults.insert(0, fault)
        self.uses, self.found = {}, {"moving_joints": moving}

    def _first_failure(self, buckling_ratio: float) -> None:
        problem = self._problem
        if problem.is_real or problem.second_order or problem.has_chords:
            limits = (*STRENGTHS, "shear", "joints", "sideways buckling")
            worst = max(buckling_ratio, *(self.uses[name][0] for name in limits if name in self.uses))
            known = worst if problem.limits.safety_factor == 1 and not self.faults else None
            self.found["load_factor"] = partial(self._least_factor, buckling_ratio, known)
        elif nearest := max(
            buckling_ratio, max(self.uses[name][0] for name in STRENGTHS) / problem.limits.safety_factor
        ):
            self.found["load_factor"] = 1 / nearest

    def _least_factor(self, buckling_ratio: float, known: float | None) -> float | None:
        """Plates and bolts keep the sizes that these loads gave them."""
        factor = load_factor(self._structure, self._bracing, buckling_ratio, known)
        if use := max(self.uses.get(limit, (0.0,))[0] for limit in ("connections", "splices")):
            return min(factor or np.inf, self._problem.limits.safety_factor / use)
        return factor

    def _members(self, response: Response, strength: Strength | None) -> None:
        by_limit = (strength.member_uses() if strength else {}) | dict(size_uses(response))
        table, limits = np.array([np.zeros(len(response.axial)), *by_limit.values()]), ["", *by_limit]
        table[table < _UNUSED] = 0
        for row, member in enumerate(table.argmax(1).tolist()[1:], 1):
            self.uses[limits[row]] = table.item(row, member), f" in member {member}"
        self.found["utilisations"] = lambda: tuple(table.max(0).tolist())
        self.found["governing"] = lambda: tuple(limits[row] for row in table.argmax(0).tolist())
        if strength:
            self.faults += strength.faults(response)
            if self._problem.is_real:
                self.found["demands"] = strength.demands

    def _connect(self, response: Response, strength: Strength | None) -> None:
        joints = self._joints = Joints(self._structure, response, strength)
        self.uses |= joints.uses()
        self.faults += joints.faults(ALLOWED_USE)
        self.found.update(joint_checks=joints.checks, connections=joints.connections, stitches=joints.stitches)

    def _ship(self) -> None:
        shipping = self._joints.ship(self.uses.get("sideways buckling", (0.0,))[0])
        self.uses |= shipping.uses
        self.faults += shipping.faults
        self.found["splices"] = shipping.splices

    def _sideways(self, strength: Strength | None) -> None:
        bracing = self._bracing = Bracing(self._structure, strength)
        self.faults += bracing.faults()
        self._assumptions += bracing.assumptions()
        self.found["restraints"] = tuple(bracing.held.nonzero()[0].tolist())
        self.found["restraint_demands"] = bracing.demands
        use = bracing.use(strength) if strength else 0.0
        moving = bracing.moving() if not use <= ALLOWED_USE else np.zeros(0, int)
        if use == np.inf:
            self.faults.append(loose_fault(sorted(moving)) if moving.size else "it would buckle out of the plane")
        else:
            self.uses["sideways buckling"] = use, f" at joint {moving[0]}" if moving.size else ""

    def _held_in_plane(self, forces: Floats) -> None:
        """An idealised truss takes whatever restraints it needs, unless the problem says where they may be."""
        restraints = self.found["restraints"] = partial(idealised_restraints, self._structure, forces)
        if self._problem.braced != "all":
            held, optional, _ = self._structure.offered
            self.found["restraints"] = needed = restraints()
            if loose := [joint for joint in needed if not held[joint] and not optional[joint]]:
                self.faults.append(loose_fault(loose))

    def _frequencies(self, frequencies: Floats) -> None:
        self.found["frequencies"] = tuple(frequencies.tolist())
        uses = []
        for limit in self._problem.limits.frequency:
            if limit.mode > len(frequencies) or not frequencies[limit.mode - 1]:
                self.faults.append(f"the truss has no mode {limit.mode} of vibration")
                continue
            hertz = float(frequencies[limit.mode - 1])
            use = max((limit.min or 0.0) / hertz, hertz / (limit.max or np.inf))
            uses.append((use, f" in mode {limit.mode}, at {hertz:.4g} Hz"))
        self.uses["frequency"] = max(uses, default=(0.0, ""))

    def _tables(self, response: Response) -> None:
        """Worked out when they are first read."""
        named = partial(_by_combination, self._problem.loading.names)
        response.release()
        self.found["forces"] = lambda: named(response.forces)
        self.found["reactions"] = lambda: named(response.reactions())
        if isinstance(frame := response.frame, Beams) and self._structure.clamped.any():
            self.found["reaction_moments"] = lambda: named(frame.clamp_moments(response.stresses))
        self.found["moments"] = lambda: named(response.moments())
        if self._problem.material.E:
            self.found["displacements"] = lambda: named(response.displacements())


def _by_combination(names: tuple[str, ...], rows: Floats | None) -> dict[str, Floats]:
    return {} if rows is None else dict(zip(names, rows, strict=True))


def _share(use: float) -> str:
    return f"{use:.3g}" if use > 1.01 else f"{use:.7g}"
