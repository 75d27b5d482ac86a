"""What the loads do to a structure, in every combination."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.text import listed
from .analysis import Stiffness, describe_mechanism
from .bending import Beams
from .bows import Bows, sheds_load
from .deflected import Bars
from .line_loads import LineLoads
from .matrices import gram, solver
from .structure import Structure
from .wind import wind_on_members

_SLACK = 1e-9  # of a one-way member's stiffness, while it is strained the other way


class NotCarriedError(Exception):
    """Why the structure cannot carry its loads, and the joints that move."""

    def __init__(self, moving: tuple[int, ...], fault: str) -> None:
        super().__init__(fault)
        self.moving = moving


class Actions(NamedTuple):
    """Each row is one combination in one analysis. The moments are None where nothing bends."""

    combinations: Ints  # (rows,)
    forces: Floats  # (rows, members), the mean in each
    end_moments: Floats | None  # (rows, members, 2), their sizes
    moments: Floats | None  # (rows, members), the largest in each
    more_tension: Floats | float  # than the mean, where a line load runs along a member
    more_compression: Floats | float
    shears: Floats | None  # (rows, members), the largest in each


class Response:
    """The first-order analysis. `stresses` are (strains, combinations), and `motions` (freedoms, combinations)."""

    def __init__(self, structure: Structure) -> None:
        self.structure, self.frame = structure, structure.frame
        if structure.problem.limits.stable and self.frame.mechanism is not None:
            raise NotCarriedError(*describe_mechanism(self.frame))
        self.axial = structure.rules.stiffness * structure.sizes.area / self.frame.lengths
        self.loads, fixed_end = self._loads()
        self._target = self.frame.on_freedoms(self.loads)
        target = self._target if fixed_end is None else self._target - self.frame.strains @ fixed_end
        self.stiffness = Stiffness(self.frame, self.axial)
        self._one_way = (structure.rules.tension_only | structure.rules.compression_only).nonzero()[0]
        self._senses = np.where(structure.rules.tension_only[self._one_way], 1.0, -1.0)  # of the force that each takes
        self.stresses, self.motions = (
            self._with_slack(target) if self._one_way.size else self._carried(self.stiffness, target)
        )
        if fixed_end is not None:
            self.stresses += fixed_end
        self.forces = self.stresses[: len(self.axial)].T + 0.0
        if self._one_way.size:
            self.forces[:, self._one_way] *= self.forces[:, self._one_way] * self._senses > 0

    def _loads(self) -> tuple[Floats, Floats | None]:
        """On the joints (combinations, joints, dim), and the stresses of line loads with every joint held still."""
        structure, frame, rigid = self.structure, self.frame, self.structure.rules.rigid
        problem, loading = structure.problem, structure.problem.loading
        loads, self.lines = loading.on_joints(structure.carriers, len(frame.joints)), structure.lines
        if problem.own_weight or np.count_nonzero(loading.pressures):
            own = wind_on_members(structure)
            own[:, :, -1] -= loading.gravity[:, None] * structure.weights
            if rigid.any():  # nothing else allows for their bending under these loads
                spread = own[:, rigid] / frame.lengths[rigid, None]
                self.lines = LineLoads(problem, structure.design, (rigid.nonzero()[0], spread))
            np.add.at(loads.swapaxes(0, 1), frame.members[~rigid], own[:, ~rigid].swapaxes(0, 1)[:, None] / 2)
            loads[:, :, -1] -= loading.gravity[:, None] * structure.plate_weights
        lines = self.lines
        if not lines:
            return loads, None
        lines.analyse(frame.directions, structure.members.rigidity)
        np.add.at(loads.swapaxes(0, 1), frame.members[lines.members], np.moveaxis(lines.on_ends, 0, 2))
        if not isinstance(frame, Beams):
            return loads, None
        slopes = np.zeros((len(loads), len(frame.members), *lines.slopes.shape[2:]))
        slopes[:, lines.members] = lines.slopes
        return loads, frame.fixed_end_stresses(slopes)

    def _carried(self, stiffness: Stiffness, target: Floats) -> tuple[Floats, Floats]:
        if (found := stiffness.respond(target)) is None:
            raise NotCarriedError(*describe_mechanism(self.frame))
        return found

    def _with_slack(self, target: Floats) -> tuple[Floats, Floats]:
        self._taut = [self._slackened(loads) for loads in target.T]
        found = [self._carried(stiffness, target[:, [row]]) for row, stiffness in enumerate(self._taut)]
        stresses, motions = map(np.hstack, zip(*found, strict=True))
        wrong = self._senses[:, None] * stresses[self._one_way] < -1e-4 * abs(stresses[: len(self.axial)]).max(0)
        for sense, kind, verb in ((1, "tension", "push"), (-1, "compression", "pull")):
            strained = wrong & (self._senses[:, None] == sense)
            for row in strained.any(0).nonzero()[0][:1]:
                members = listed(f"{kind}-only member", self._one_way[strained[:, row]])
                raise NotCarriedError(
                    (), f"{members} would have to {verb} in {self.structure.problem.loading.names[row]}"
                )
        return stresses, motions

    def _slackened(self, loads: Floats) -> Stiffness:
        """Without the members that `loads` slacken. A nudge sways a bay in which all are slack until one bears."""
        nudge = np.random.default_rng(0).normal(size=len(loads)) * (np.arange(len(loads)) < self.frame.translations)
        loads = loads + 1e-7 * nudge * (abs(loads).max(initial=0.0) or 1.0)
        weights, slack = self.stiffness.weights.copy(), np.zeros(len(self._one_way), bool)
        for _ in range(50):
            motions = solver(gram(self.frame.strains, weights, 1e-15 * self.axial.min()))(loads)
            was, slack = slack, self._senses * (self.frame.strains.T @ motions)[self._one_way] < 0
            weights[self._one_way] = self.axial[self._one_way] * np.where(slack, _SLACK, 1.0)
            if (was == slack).all():
                break
        return Stiffness(self.frame, weights[: len(self.axial)]) if slack.any() else self.stiffness

    @cached_property
    def lone(self) -> Ints:
        """The one-way members for which no other takes over: changing one's length stresses nothing."""
        if not self._one_way.size:
            return self._one_way
        pulls = np.zeros((len(self.stiffness.weights), 1))
        pulls[self._one_way, 0] = self._senses * np.random.default_rng(0).uniform(1, 2, len(self._one_way))
        left = pulls - self._carried(self.stiffness, self.frame.strains @ pulls)[0]
        return self._one_way[abs(left[self._one_way, 0]) < 1e-7]

    def by_stiffness(self, combinations: Ints) -> list[tuple[Stiffness, Ints]]:
        if not self._one_way.size:
            return [(self.stiffness, combinations)]
        return [(self._taut[combination], np.array([combination])) for combination in combinations]

    @cached_property
    def bars(self) -> Bars:
        return Bars(self.frame, self.structure.layout.spans)

    def buckling_ratio(self, combinations: Ints) -> float:
        """The loads' largest share of those at which the truss as a whole loses its stiffness."""
        parts = self.by_stiffness(combinations) if combinations.size else []
        return max(
            (self.bars.buckling_ratio(stiffness, self.stresses[:, rows]) for stiffness, rows in parts), default=0.0
        )

    @cached_property
    def strays(self) -> Floats:
        """(strength combinations, members): how far misplaced joints may change each force."""
        problem = self.structure.problem
        parts = self.by_stiffness(problem.loading.strength.nonzero()[0])
        found = [self.bars.strays(stiffness, self.forces[row]) for stiffness, rows in parts for row in rows]
        return problem.misplacement * np.array(found)

    def deflected(self, combinations: Ints, scale: float = 1.0, safety: float = 1.0) -> Floats | None:
        """The second-order stresses under `scale` times the loads, or None if the truss finds no equilibrium."""
        found, bows = [], Bows(self.structure, safety) if sheds_load(self.structure) else None
        for stiffness, rows in self.by_stiffness(combinations):
            linear = (scale * values[:, rows] for values in (self._target, self.stresses, self.motions))
            if (stresses := self.bars.deflected(stiffness, *linear, bows=bows)) is None:
                return None
            found.append(stresses)
        return np.hstack(found)

    def actions(self, combinations: Ints, stresses: Floats, scale: float = 1.0) -> Actions:
        """From `stresses` (strains, rows) that are for `scale` times the loads of each row's combination."""
        forces, lines, frame = stresses[: len(self.axial)].T, self.lines, self.frame
        if not (lines or isinstance(frame, Beams)):
            return Actions(combinations, forces, None, None, 0.0, 0.0, None)
        vectors = self._end_moments(stresses)
        ends = np.sqrt(np.vecdot(vectors, vectors))
        moments = np.maximum(ends[..., 0], ends[..., 1])
        steady = (vectors[:, :, 1] - vectors[:, :, 0]) / frame.lengths[:, None]
        shears = np.sqrt(np.vecdot(steady, steady))
        if not lines:
            return Actions(combinations, forces, ends, moments, 0.0, 0.0, shears)
        shears[:, lines.members] = lines.peak_shears(steady[:, lines.members], combinations, scale)
        moments[:, lines.members] = lines.peak_moments(vectors[:, lines.members], combinations, scale)
        more = np.zeros((2, *forces.shape))
        more[:, :, lines.members] = scale * np.array([lines.more_tension, lines.more_compression])[:, combinations]
        return Actions(combinations, forces, ends, moments, more[0], more[1], shears)

    def _end_moments(self, stresses: Floats) -> Floats:
        if isinstance(self.frame, Beams):
            return self.frame.end_moments(stresses)
        return np.zeros((stresses.shape[1], len(self.axial), 2, self.frame.joints.shape[1]))

    def release(self) -> None:
        """Lets go of the factorised stiffnesses, which the tables of results do not need."""
        for name in ("stiffness", "_taut", "bars"):
            vars(self).pop(name, None)

    def displacements(self) -> Floats:
        """(combinations, joints, dim)."""
        return self.frame.on_joints(self.motions)

    def moments(self) -> Floats | None:
        """(combinations, members): the largest in each, if anything bends."""
        return self.actions(np.arange(len(self.loads)), self.stresses).moments

    def sags(self, displacements: Floats) -> Floats:
        """(combinations, members under line loads, dim): the displacements of their middles."""
        lines, frame = self.lines, self.frame
        assert lines
        flexibility = (frame.lengths**2 / (16 * self.structure.members.rigidity))[lines.members, None]
        bowed = lines.sags - flexibility * self._end_moments(self.stresses)[:, lines.members].sum(2)
        return np.asarray(displacements[:, frame.members[lines.members]].mean(2) + bowed)

    def reactions(self) -> Floats:
        """(combinations, joints, dim)."""
        frame = self.frame
        pulls, resisted = self.forces[:, :, None] * frame.directions, -self.loads
        if isinstance(frame, Beams):
            moments = frame.end_moments(self.stresses)
            pulls -= (moments[:, :, 1] - moments[:, :, 0]) / frame.lengths[:, None]
        np.add.at(resisted.swapaxes(0, 1), frame.members[:, 1], pulls.swapaxes(0, 1))
        np.subtract.at(resisted.swapaxes(0, 1), frame.members[:, 0], pulls.swapaxes(0, 1))
        return np.asarray(resisted * self.structure.supported[:, None] + 0.0)
