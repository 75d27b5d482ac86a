"""Room for an analysis to work in."""

import numpy as np

from ...model.arrays import Ints
from ..skyline import empty_pencil
from ..space import NONE
from ..truss import Truss, integers
from .grillage import empty_grillage
from .modes import MOST_STEPS
from .records import (
    ELEMENT,
    JOINT,
    MOST_TEARS,
    ROW,
    SIDEWAYS_MODE,
    STATE,
    Analysis,
    Criteria,
    Holds,
    Loads,
    Mesh,
    Plan,
)


def mesh_of(truss: Truss, dim: int, lines: int, *, ordered: bool, sprung: bool, one_way: bool, stable: bool) -> Mesh:
    """Of bars, on the truss's own arrays. If those have more nodes than joints, there is room for beams and spans."""
    joints, count, beams = len(truss.points), len(truss.ends), len(truss.motions) > len(truss.points)
    lengths, records, elements = np.zeros(count), np.zeros(joints, JOINT), np.zeros(count, ELEMENT)
    records["station"], elements["chord"] = NONE, NONE
    return Mesh(
        *truss[:5],
        dim=dim,
        ordered=ordered,
        sprung=sprung,
        one_way=one_way,
        stable=stable,
        joints=records,
        elements=elements,
        lengths=lengths,
        directions=np.zeros((count, 3)),
        turns=integers(count * beams, 2),
        lines=integers(count, lines),
        span=np.arange(count),
        span_ends=integers(count, 2) if beams else truss.ends,
        span_lengths=np.zeros(count) if beams else lengths,
        first_meeting=integers(joints + 1),
        meeting=integers(2 * count),
        supports=np.zeros((joints, 3, 3)),
        springs=np.zeros((joints, 3, 3)),
        twists=np.zeros((joints, 3)),
        order=np.arange(joints),
        diagonal=integers(3 * len(truss.motions) + 1),
    )


def _plan(joints: int, links: int) -> Plan:
    steps = np.zeros((joints, 3), np.uint32), np.zeros((joints, 3), np.uint32), *np.zeros((2, joints, 3, 3))
    return Plan(np.zeros(joints, np.uint32), *steps, integers(MOST_TEARS), np.zeros((MOST_TEARS, links)))  # type: ignore[call-arg]


def analysis_of(mesh: Mesh, holds: Holds, loading: Loads, criteria: Criteria, couplings: int, stop: Ints) -> Analysis:
    """`couplings` are the entries of a skyline with one freedom at each joint.

    With beams, the rows are those of one eigenproblem of each kind, which serve every combination in turn.
    """
    joints, nodes, count, beams = len(mesh.points), len(mesh.motions), len(mesh.ends), bool(len(mesh.turns))
    combinations, links = len(loading.gravity), count + MOST_TEARS + 2
    each_joint = mesh.dim + beams * 2 * (2 * mesh.dim - 3)  # with room for two chords, on average
    sideways = criteria.first_modes[SIDEWAYS_MODE + 1] > criteria.first_modes[SIDEWAYS_MODE]
    grillage = empty_grillage(joints * sideways, count * sideways, couplings, beams)
    listed = 0 if beams else combinations
    ranks, state = max(criteria.modes["part"].tolist(), default=-1) + 1, np.zeros(1, STATE)
    state["warm_row"] = NONE
    modes = ranks * (3 * listed + 1)  # three eigenproblems for each combination, and one of vibration
    rows = 2 * listed * len(criteria.modes) + joints * criteria.movement_count * sum(criteria.moving.tolist())
    freedoms = max(mesh.dim * joints + (2 * mesh.dim - 3) * (nodes - joints), len(grillage.pencil.product))
    widest, entries = max(freedoms, nodes, links, MOST_STEPS), each_joint**2 * couplings
    return Analysis(
        mesh,
        holds,
        loading,
        criteria,
        _plan(0 if beams else joints, links),
        empty_pencil(freedoms, entries)._replace(diagonal=mesh.diagonal),
        grillage,
        state=state,
        rows=criteria.modes.copy() if beams else np.zeros(rows, ROW),
        factors=np.zeros(entries),
        forces=np.zeros((combinations + 1, links)),
        growths=np.zeros((listed, count)),
        displacements=np.zeros((combinations + 1, nodes + 1, 3)),
        loads=np.zeros((nodes + 1, 3)),
        misfits=np.zeros(links),
        ratios=np.zeros(modes),
        modes=np.zeros((modes, freedoms)),
        lanczos=np.empty((2, (MOST_STEPS + ranks + 1) * bool(modes), freedoms)),
        by_span=np.zeros((count, 3)),
        found=np.zeros((criteria.movement_count, 4)),
        scratch=np.zeros((3, widest)),
        marks=integers(2, widest),
        stop=stop,
    )
