"""A trial's uses of the limits on the whole truss.

When `explain` is set, the worst of them leaves in `sizing.shares` how much each member's stiffness has to do with it.
"""

import math

from ...compiler.jit import kernel
from ...physics.inputs import COLUMN
from ..elastic.adjoint import chain, clear_partials
from ..elastic.deflection import add_movement, worst_movement
from ..elastic.modes import judge_modes
from ..elastic.pencils import add_stiffness_terms, fill_mass, fill_softening
from ..elastic.records import BUCKLING_MODE, OPTIONAL, SIDEWAYS_MODE, VIBRATION_MODE, Records
from ..elastic.rows import mode_limits
from ..elastic.sideways import add_sideways_energy, load_grillage, soften, stress_ratio
from ..elastic.statics import clear_loads, slacken
from ..skyline import Pencil
from ..space import NONE
from ..truss import FREEDOMS, JOINTS, MEMBERS
from ..vectors import add_at, put
from .holding import owner
from .records import ROWS, SECOND_ORDER, Work

_LOCKED = 2.0**13  # times a hinge's stiffness; a power of two, so that it is undone exactly
_TOLERANCE = 5e-3  # on a mode; its eigenvalue has twice the digits


@kernel
def _becomes_worst(w: Work, use: float, explain: bool) -> bool:
    if not explain or not w.tally[0].floor < use < math.inf or use <= w.tally[0].global_use:
        return False
    w.tally[0].global_use, w.tally[0].restraint = use, NONE
    clear_partials(w.analysis)
    for m in range(len(w.skeleton.ends)):
        put(w.sizing.shares, m, (0.0, 0.0, 0.0))
        w.sizing.stress[m], w.sizing.judged[m] = 0.0, w.trial.section[m]
    return True


@kernel
def _gather_shares(w: Work) -> None:
    for e in range(w.mesh.size[MEMBERS]):
        element = w.mesh.elements[e]
        add_at(w.sizing.shares, w.cuts.member[e], -1.0, (element.by_axial, element.by_bending, element.by_sideways))


@kernel
def deflection_use(w: Work, c: int, explain: bool) -> float:
    use, place, limit = worst_movement(w.analysis, c)
    if _becomes_worst(w, w.job.rules.margin * use, explain):
        clear_loads(w.analysis)
        add_movement(w.analysis, c, place, limit, 1.0)
        chain(w.analysis, c)
        _gather_shares(w)
    return float(w.job.rules.margin * use)


@kernel
def is_limited(w: Work, kind: int) -> bool:
    return len(mode_limits(w.analysis, kind)) > 0


@kernel
def _worst_mode(w: Work, pencil: Pencil, size: int, kind: int, margin: float) -> Records:
    first = w.analysis.criteria.first_modes[kind]
    return w.analysis.rows[judge_modes(w.analysis, pencil, size, first, w.tally[0].floor / margin, 1, _TOLERANCE)]


@kernel
def _mode_use(w: Work, kind: int, margin: float, explain: bool) -> float:
    limit = _worst_mode(w, w.analysis.pencil, w.mesh.size[FREEDOMS], kind, margin)
    if _becomes_worst(w, margin * limit.use, explain):
        add_stiffness_terms(w.analysis, w.analysis.modes[limit.part], limit.power)
        _gather_shares(w)
    return float(margin * limit.use)


@kernel
def buckling_use(w: Work, r: int, explain: bool) -> float:
    """In the plane, or in space."""
    slacken(w.analysis, w.response.rows[r, 0])
    fill_softening(w.analysis, w.response.forces[r], 1.0 / w.analysis.criteria.safety)
    return _mode_use(w, BUCKLING_MODE, 1.0, explain)


@kernel
def frequency_use(w: Work, explain: bool) -> float:
    slacken(w.analysis, len(w.analysis.loading.gravity))
    fill_mass(w.analysis)
    return _mode_use(w, VIBRATION_MODE, w.job.rules.margin, explain)


@kernel
def _explain_sideways(w: Work, r: int) -> None:
    """A hinge counts with its brace, as a wider one stiffens its joint too."""
    mesh, grillage, mode, most = w.mesh, w.analysis.grillage, w.analysis.modes[0], 0.0
    for e in range(mesh.size[MEMBERS]):
        add_sideways_energy(w.analysis, e, mode, 1.0)
        m, ratio = w.cuts.member[e], stress_ratio(mesh, e, w.response.forces[r, e], w.response.moments[r, e])
        stress = ratio * w.job.sections[w.trial.section[m], COLUMN.area]
        if abs(stress) > abs(w.sizing.stress[m]):
            w.sizing.stress[m] = stress
    _gather_shares(w)
    for j in mesh.order[: mesh.size[JOINTS]]:
        if mesh.joints[j].restraint == OPTIONAL and not grillage.held[j] and abs(mode[grillage.numbers[j, 0]]) > most:
            most, w.tally[0].restraint = abs(mode[grillage.numbers[j, 0]]), owner(w, j)


@kernel
def _grillage_use(w: Work, size: int, r: int, halved: bool, explain: bool) -> float:
    for e in range(w.mesh.size[MEMBERS]):
        soften(w.analysis, e, w.response.forces[r, e], w.response.moments[r, e], halved)
    load_grillage(w.analysis, size, w.response.forces[r])
    use = float(_worst_mode(w, w.analysis.grillage.pencil, size, SIDEWAYS_MODE, 1.0).use)
    if _becomes_worst(w, use, explain):
        _explain_sideways(w, r)
    return use


@kernel
def _scale_hinges(w: Work, factor: float) -> None:
    for end in range(2 * w.mesh.size[MEMBERS]):
        w.analysis.grillage.hinges[end, 2] *= factor


@kernel
def sideways_use(w: Work, size: int, r: int, explain: bool) -> float:
    """A combination's last row is judged on its hinges, and its first-order row with the braces halved instead."""
    rows, use = w.response.rows, 0.0
    if w.job.rules.pinned or r + 1 == w.cuts.counts[ROWS] or rows[r + 1, 1] != SECOND_ORDER:
        use = _grillage_use(w, size, r, False, explain)
    if rows[r, 1] != SECOND_ORDER and use < math.inf and not w.job.rules.pinned:
        _scale_hinges(w, _LOCKED)
        use = max(use, _grillage_use(w, size, r, True, explain))
        _scale_hinges(w, 1.0 / _LOCKED)
    return use
