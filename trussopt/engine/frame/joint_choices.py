"""What the joints have to say in a choice of sections, and which of them take plates."""

from ...compiler.jit import kernel, view
from ...model.arrays import Ints
from ..polish.choosing import FAILING, ROUNDING
from ..polish.model import WELD_OR_PLATE
from .judging import MEMBER_ROWS
from .plates import price_plate
from .records import Work
from .sides import can_be_welded, is_plated
from .welds import joint_use

_WORST_USE = 10.0  # past which a joint's penalty grows no more


@kernel
def _gather_joints(w: Work, selection: Ints) -> int:
    joints, marks, count = w.touched[0], w.touched[1], 0
    for m in selection:
        for j in w.skeleton.ends[m]:
            if not marks[j]:
                joints[count], marks[j], count = j, 1, count + 1
    for j in joints[:count]:
        marks[j] = 0
    return count


@view
def _joints_of(w: Work, selection: Ints) -> Ints:
    return w.touched[0, : _gather_joints(w, selection)]


@kernel
def _joint_penalty(w: Work, j: int, cost: float, joints: int) -> float:
    plated, w.trial.plated[j] = is_plated(w, j), not can_be_welded(w, j)
    use = joint_use(w, j)
    failure = 0.0 if use <= 1.0 + ROUNDING else cost * (min(use, _WORST_USE) - 1.0 + FAILING)
    w.trial.plated[j] = plated
    if w.job.rules.welded and not can_be_welded(w, j):
        return price_plate(w, j)[1] + failure
    if failure and w.job.rules.welded and joints == WELD_OR_PLATE:
        return min(failure, price_plate(w, j)[1])
    return failure


@kernel
def joints_penalty(w: Work, selection: Ints, cost: float, joints: int, enough: float) -> float:
    penalty = 0.0
    for j in _joints_of(w, selection):
        if penalty < enough:
            penalty += _joint_penalty(w, j, cost, joints)
    return penalty


@kernel
def joints_pass(w: Work, selection: Ints, most_use: float) -> bool:
    for j in _joints_of(w, selection):  # noqa: SIM110
        if joint_use(w, j) > most_use:
            return False
    return True


@kernel
def has_failed(w: Work, m: int) -> bool:
    ends, first_joint = w.skeleton.ends, MEMBER_ROWS + len(w.skeleton.ends)
    worst = max(w.uses[MEMBER_ROWS + m], w.uses[first_joint + ends[m, 0]], w.uses[first_joint + ends[m, 1]])
    return bool(worst > 1.0 + ROUNDING)


@kernel
def mirror_flag(w: Work, flags: Ints, place: int, value: int) -> None:
    """Set it for a joint or a station, and for all its mirror images."""
    twins = w.skeleton.twins
    for images in range(1 << len(twins)):
        image = place
        for k in range(len(twins)):
            image = twins[k, image] if images >> k & 1 else image
        flags[image] = value


@kernel
def plate_failures(w: Work) -> None:
    for j in range(len(w.trial.plated)):
        w.trial.plated[j] = 0
    for j in range(len(w.trial.plated)):
        if w.job.rules.welded and not joint_use(w, j) <= 1.0 + ROUNDING:
            mirror_flag(w, w.trial.plated, j, 1)
