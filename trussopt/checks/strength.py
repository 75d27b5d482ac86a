"""Members and welded joints against the strength combinations, on the truss as drawn and as it deflects."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property

import numpy as np

from ..model.arrays import Floats
from ..model.imperfections import CHORD_YIELDING, sway_stiffness
from ..model.text import listed
from ..model.verdict import JointCheck, MemberDemand
from .holding import MOST_ROUNDS, STANDS, Holding
from .layout import CROWDED, Layout
from .leaning import end_moments
from .response import Response
from .sideways import Grillage, Loaded
from .swaying import with_sway

_MOST_AT_ONCE = 2_000_000  # numbers in a working array


def pushes_across(layout: Layout, forces: Floats) -> Floats:
    """(rows, members): the largest push across each member from another at its ends."""
    one, other, angles = layout.pairs
    own, others = np.concatenate([one, other]) // 2, np.concatenate([other, one]) // 2
    order = own.argsort(kind="stable")
    own, others, sines = own[order], others[order], np.tile(np.sin(angles), 2)[order]
    starts, sizes = np.diff(own, prepend=-1).nonzero()[0], abs(forces)
    largest, batch = np.zeros(forces.shape), max(_MOST_AT_ONCE // max(len(own), 1), 1)
    for first in range(0, len(forces) if len(own) else 0, batch):
        rows = slice(first, first + batch)
        largest[rows, own[starts]] = np.maximum.reduceat(sizes[rows, others] * sines, starts, 1)
    for joint in (layout.degrees > CROWDED).nonzero()[0]:
        members = (layout.joint_of == joint).nonzero()[0] // 2
        largest[:, members] = np.maximum(largest[:, members], sizes[:, members].max(1, keepdims=True))
    return largest


class Strength:
    """Under `scale` times the loads, with `safety` on the forces that result. Arrays are (rows, members).

    There is a row for each strength combination in each analysis: the second-order ones come first.
    """

    def __init__(self, response: Response, scale: float, safety: float, holding: Holding | None = None) -> None:
        """A real plane truss finds its own `holding`, unless it is given one."""
        structure = self._structure = response.structure
        problem, layout = structure.problem, structure.layout
        combinations = problem.loading.strength.nonzero()[0]
        stresses, self.stands = scale * response.stresses.take(combinations, 1), True
        if problem.second_order:
            # A softer frame sways as this one does under more load.
            softer = sway_stiffness(problem.buckling) if problem.is_frame else 1.0
            deflected = response.deflected(combinations, scale / softer, safety)
            self.stands = deflected is not None
            if deflected is not None:
                stresses, combinations = np.hstack([softer * deflected, stresses]), np.tile(combinations, 2)
        actions = response.actions(combinations, safety * stresses, safety * scale)
        actions = self._actions = with_sway(response, actions, safety * scale)
        self.combinations, self.forces, self.safety = combinations, actions.forces, safety
        self.first_order_forces = self.forces[-np.count_nonzero(problem.loading.strength) :]
        self.reserves = (
            problem.reserve * pushes_across(layout, self.forces) if problem.reserve else np.zeros(self.forces.shape)
        )
        if problem.misplacement:
            strays = safety * scale * np.tile(response.strays, (len(combinations) // len(response.strays), 1))
            self.reserves = np.maximum(self.reserves, strays)
        self.tension = np.maximum(layout.largest_in_span(self.reserves + self.forces + actions.more_tension), 0)
        self.pushes = np.maximum(layout.largest_in_span(self.reserves - self.forces + actions.more_compression), 0)
        self.compression = self.pushes * ~structure.rules.tension_only
        self.shears = None if actions.shears is None else layout.largest_in_span(actions.shears)
        self.holding = holding or (Holding(structure) if problem.dim == 2 and problem.is_real else None)
        if self.holding and self.holding.undecided:
            self._choose_restraints(self.holding)
        else:
            self._judge(self._leaning())

    def _leaning(self) -> Floats | None:
        """(rows, members, 2): the end moments out of the plane, where braces hold a compressed joint sideways."""
        if not self.holding:
            return None
        moments = end_moments(self.holding.grillage, self.holding.held, self.first_order_forces)
        return None if moments is None else np.tile(moments, (len(self.forces) // len(moments), 1, 1))

    def _judge(self, leaning: Floats | None) -> None:
        """A chord in tension is not judged for its `leaning`, but a gusset on its end must still hand that on."""
        structure, actions, sideways_moments = self._structure, self._actions, None
        if leaning is not None:
            pushed = np.tile(self.first_order_forces < 0, (len(leaning) // len(self.first_order_forces), 1))
            sideways_moments = leaning * np.where(structure.layout.chord_of < 0, 1, CHORD_YIELDING * pushed)[..., None]
        self.leaning = leaning
        self.sideways_moments, self.moments, self.welded = sideways_moments, actions.moments, None
        if structure.welds and actions.end_moments is not None and actions.moments is not None:
            self.welded = structure.welds.uses(self.forces, actions.end_moments, sideways_moments)
            designed = actions.end_moments + self.welded.eccentric
            self.moments = np.maximum(actions.moments, np.maximum(designed[..., 0], designed[..., 1]))
        self.span_moments = None if self.moments is None else structure.layout.largest_in_span(self.moments)
        self._leaned = None if sideways_moments is None else structure.layout.largest_in_span(sideways_moments.max(2))
        self.pulled, self.pushed, self.sheared = structure.members.uses(
            self.tension, self.compression, self.span_moments, self._leaned, self.shears
        )

    def _choose_restraints(self, holding: Holding) -> None:
        """Enough for the truss to stand, and then more while the bending of its braces is all that fails it."""
        self._judge(None)
        passes, holding.undecided = self.worst() <= STANDS, False
        holding.take_enough(self.sideways)
        for _ in range(MOST_ROUNDS):
            self._judge(self._leaning())
            if self.worst() <= STANDS or not passes or not (holding.optional & ~holding.taken).any():
                return
            holding.take_one(self.sideways)
        holding.taken = holding.optional.copy()
        self._judge(self._leaning())

    def on(self, grillage: Grillage) -> "Strength":
        """The same forces and restraints, with another model of the truss out of its plane."""
        assert self.holding
        other, holding = copy(self), copy(self.holding)
        other.holding, holding.grillage = holding, grillage
        vars(other).pop("sideways", None)
        other._judge(other._leaning())
        return other

    @cached_property
    def sideways(self) -> Loaded:
        assert self.holding
        structure = self._structure
        stretches = self.forces / (self.safety * structure.rules.stiffness * structure.sizes.area)
        return Loaded(self.holding.grillage, self.forces, self.moments, stretches, len(self.first_order_forces))

    def member_uses(self) -> dict[str, Floats]:
        """(members,) for each of `STRENGTHS`, and for shear. Bending alone counts with tension."""
        members = self._structure.members
        pushed, buckles = (self.pushed * (self.compression > 0)).max(0), members.compression < members.crushing
        uses = {"tension": self.pulled.max(0), "compression": pushed * ~buckles, "buckling": pushed * buckles}
        return uses if self.shears is None else uses | {"shear": self.sheared.max(0)}

    def faults(self, response: Response) -> Iterator[str]:
        if not self.stands:
            yield "the truss finds no equilibrium once it deflects: it buckles or snaps through"
        if not self._structure.problem.second_order:
            return
        rules = self._structure.rules
        for sense, of_sense, against in (
            ("tension", rules.tension_only, self.pushes),
            ("compression", rules.compression_only, self.tension),
        ):
            lone = response.lone[of_sense[response.lone]]
            if lone.size and (slack := lone[against[:, lone].max(0) > 1e-6 * abs(self.forces).max()]).size:
                yield f"{listed(f'{sense}-only member', slack)} can go slack, with no other to take over"

    def worst(self) -> float:
        """The largest use of any member or joint."""
        joints = self.welded.uses.max() if self.welded else 0.0
        return float(max(self.pulled.max(), self.pushed.max(), self.sheared.max(), joints)) if self.stands else np.inf

    def _names(self) -> list[str]:
        return [self._structure.problem.loading.names[combination] for combination in self.combinations]

    def demands(self) -> tuple[MemberDemand, ...]:
        members, names = self._structure.members, self._names()
        rows = np.maximum(np.maximum(self.pulled, self.pushed), self.sheared).argmax(0)

        def governing(*tables: Floats | None) -> list[Floats]:
            return [0.0 * rows if table is None else table[rows, np.arange(len(rows))] for table in tables]

        reserve = self._structure.layout.largest_in_span(self.reserves)
        columns = [
            *governing(self.tension, self.compression, self.span_moments, reserve),
            *members.buckling_lengths,
            members.own_weights,
            *governing(self.shears, self._leaned),
        ]
        table = np.array(columns).T.tolist()
        return tuple(MemberDemand(names[row], *values) for row, values in zip(rows.tolist(), table, strict=True))

    def joint_checks(self) -> list[JointCheck]:
        welds = self._structure.welds
        return welds.checks(self.welded, self._names()) if welds and self.welded else []
