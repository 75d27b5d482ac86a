"""The moments in a free compressed chord and in the braces that hold it, in a truss built out of its plane."""

from ...compiler.jit import kernel
from ...model.arrays import Floats
from ...model.imperfections import CHORD_YIELDING, MOST_SHAPES
from ...physics.member_inputs import COLUMN
from ..blocks import WIDTH, Lanes, added, lanes_at, multiply_block, no_lanes, solve_block, store
from ..elastic.grillage import DOUBLE, SINGLE, Strain, member_strains
from ..elastic.mesh import meeting_at
from ..elastic.records import OPTIONAL
from ..elastic.sideways import load_grillage, set_rigidity
from ..skyline import Pencil, clear, ratios_above
from ..truss import JOINTS, MEMBERS
from .hinges import is_brace
from .holding import hold_sideways, is_held, owner
from .records import FIRST_ORDER, ROWS, Work

_LEAST_PUSH = 1e-3  # of the largest force over length, below which a joint is not compressed


@kernel
def _push(w: Work, j: int, r: int, least: float) -> float:
    """The force over length with which the members would push a free panel point farther out; 0 if under `least`."""
    mesh, push, braced = w.mesh, 0.0, False
    if is_held(w, j):
        return 0.0
    for end in meeting_at(mesh, j):
        push -= w.response.forces[r, end >> 1] / mesh.lengths[end >> 1]
        braced |= is_brace(w, end >> 1)
    return push if braced and push > least else 0.0


@kernel
def _strained(w: Work, e: int, strain: Strain, block: Floats) -> Lanes:
    total = no_lanes()
    for k in range(len(strain)):
        if w.analysis.grillage.slots[e, k] >= 0 and strain[k] != 0.0:
            total = added(total, strain[k], lanes_at(block, w.analysis.grillage.slots[e, k]))
    return total


@kernel
def _steepest_tilt(w: Work) -> float:
    largest = 0.0
    for m in range(len(w.skeleton.ends)):
        largest = max(largest, w.job.sections[w.trial.section[m], COLUMN.imperfection])
    return float(w.job.rules.tilt + w.job.rules.tilt_by_curve * largest)


@kernel
def _amplify(pencil: Pencil, size: int, shapes: Floats, motions: Floats) -> None:
    """The `motions` that the forces add to imperfect `shapes`."""
    multiply_block(pencil.diagonal, pencil.softening, size, shapes, motions)
    solve_block(pencil.diagonal, pencil.factors, size, motions)


@kernel
def _lean(w: Work, size: int, r: int, tilt: float) -> None:
    """In the shapes that the pushes in the first block set off. The pencil has been factorised."""
    mesh, grillage, pencil, moments = (
        w.mesh,
        w.analysis.grillage,
        w.analysis.grillage.pencil,
        w.response.sideways_moments,
    )
    c, motions, shapes, scales = w.response.rows[r, 0], grillage.blocks[0], grillage.blocks[1], pencil.product
    solve_block(pencil.diagonal, pencil.factors, size, motions)
    _amplify(pencil, size, motions, shapes)
    _amplify(pencil, size, shapes, motions)
    clear(scales, WIDTH)
    for e in range(mesh.size[MEMBERS]):
        sways = _strained(w, e, (-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0), shapes)
        for k in range(WIDTH):
            scales[k] = max(scales[k], abs(sways[k]) / mesh.lengths[e])
    for k in range(WIDTH):
        scales[k] = tilt / scales[k] if scales[k] > 0.0 else 0.0
    for e in range(mesh.size[MEMBERS]):
        if is_brace(w, e) or w.response.forces[r, e] < 0.0:
            strains = member_strains(grillage, e, mesh.directions[e, 0], mesh.directions[e, 1], mesh.lengths[e])
            double = added(no_lanes(), grillage.weights[e, 0], _strained(w, e, strains[DOUBLE], motions))
            single = _strained(w, e, strains[SINGLE], motions)
            share = 1.0 if is_brace(w, e) else CHORD_YIELDING
            for end in range(2):
                found = added(double, (1 - 2 * end) * grillage.weights[e, 1], single)
                for k in range(WIDTH):
                    moments[e, c, end] = max(moments[e, c, end], share * abs(found[k]) * scales[k])


@kernel
def _push_block(w: Work, size: int, r: int, least: float, first: int) -> tuple[int, int]:
    """Fill the first block with pushes, from joint `first` on. Returns the joint to go on from, and how many."""
    joints, pushes, count = w.mesh.size[JOINTS], w.analysis.grillage.blocks[0], 0
    for freedom in range(size):
        store(pushes, freedom, no_lanes())
    while count < WIDTH and first < min(joints, MOST_SHAPES):
        pushed = False
        for j in range(first, joints, MOST_SHAPES):
            push = _push(w, j, r, least)
            if push > 0.0:
                pushes[w.analysis.grillage.numbers[j, 0], count], pushed = push, True
        first, count = first + 1, count + pushed
    return first, count


@kernel
def _bend_row(w: Work, r: int) -> None:
    """The moments stay 0 if the truss buckles, which is a limit of its own."""
    mesh, pencil, joints, least, pushed = w.mesh, w.analysis.grillage.pencil, w.mesh.size[JOINTS], 0.0, False
    hardest = 0.0
    for e in range(mesh.size[MEMBERS]):
        least = max(least, _LEAST_PUSH * abs(w.response.forces[r, e]) / mesh.lengths[e])
    for j in range(joints):
        push = _push(w, j, r, least)
        pushed |= push > 0.0
        if push > hardest and mesh.joints[j].restraint == OPTIONAL:
            hardest, w.tally[0].leaning = push, owner(w, j)
    if not pushed:
        return
    size, tilt = hold_sideways(w), _steepest_tilt(w)
    for e in range(mesh.size[MEMBERS]):
        set_rigidity(w.analysis, e, w.job.rules.phi, False)
    load_grillage(w.analysis, size, w.response.forces[r])
    if ratios_above(pencil, size, 1.0, 0):
        return
    first = 0
    while first < min(joints, MOST_SHAPES):
        first, count = _push_block(w, size, r, least, first)
        if count:
            _lean(w, size, r, tilt)


@kernel
def bend_sideways(w: Work) -> None:
    """For each combination, under its first-order forces."""
    if w.job.rules.dim == 3 or w.job.rules.pinned:
        return
    for r in range(w.cuts.counts[ROWS]):
        if w.response.rows[r, 1] == FIRST_ORDER:
            for e in range(w.mesh.size[MEMBERS]):
                clear(w.response.sideways_moments[e, w.response.rows[r, 0]], 2)
            _bend_row(w, r)
