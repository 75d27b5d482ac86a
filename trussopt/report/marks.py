"""The truss itself in its picture: members, joints, and the forces on them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrays import Floats
from ..model.text import figure, plain
from .shapes import Shape, text_width
from .stage import Stage, unit

_WIDEST = 8.0  # pixels, of a member
_LONGEST = 54.0  # pixels, of an arrow
_MOST_NUMBERED = 40  # joints
_MOST_LABELLED = 12  # arrows


def member_styles(forces: Floats, areas: Floats) -> list[str]:
    """A slack member has next to no force and next to no stress, so that a thin one hard at work is not slack."""
    stresses = abs(forces) / areas
    slack = (abs(forces) <= 2e-3 * abs(forces).max(initial=0)) & (stresses <= 0.05 * stresses.max(initial=0))
    return np.where(slack, "slack", np.where(forces > 0, "tension", "compression")).tolist()


def member_widths(stage: Stage, areas: Floats) -> Floats:
    """Pixels, in proportion to the diameter of a bar of that area."""
    widest = _WIDEST * stage.boldness * (0.7 if stage.dim == 3 else 1)  # in depth, members hide each other
    return np.asarray((widest * np.sqrt(areas / areas.max(initial=0))).clip(min=max(0.15 * widest, 0.4)))


def members(stage: Stage, areas: Floats, forces: Floats | None) -> list[Shape]:
    """Farthest first, and in a plane thickest first, so that no member hides one that should show."""
    styles = ["member"] * len(areas) if forces is None else member_styles(forces, areas)
    ends, widths = stage.joints[stage.members], member_widths(stage, areas).tolist()
    order = np.lexsort((-areas, ends.mean(1) @ stage.camera[2]))
    return [Shape(styles[member], ends[member], widths[member]) for member in order.tolist()]


def joints(stage: Stage, restrained: Sequence[int], moving: Sequence[int]) -> Iterator[Shape]:
    diameter = _WIDEST * stage.boldness
    for style, which, size in (
        ("moving", moving, 2.6 * diameter),
        ("restraint", restrained, 2 * diameter),
        ("joint", stage.used.tolist() if diameter > 2.5 else (), diameter),
    ):
        yield from (Shape(style, stage.joints[joint, None], size) for joint in which)


def numbers(stage: Stage) -> Iterator[Shape]:
    """Each joint's number, in the widest gap beside it."""
    if len(stage.used) > _MOST_NUMBERED:
        return
    angles = np.arange(24) * np.pi / 12
    options = np.stack([np.cos(angles), np.sin(angles)], 1) @ stage.camera[:2]
    best = np.argmin([stage.crowding(option, on_paper=True).round(6) for option in options], 0)
    for joint in stage.used.tolist():
        offset = (11 + 7 * stage.boldness) * stage.pixel * options[best[joint]]
        yield Shape("scale", stage.joints[joint, None] + offset, 10.5, str(joint))


def arrows(stage: Stage, style: str, forces: Floats, gap: float = 9.0) -> list[Shape]:
    """An arrow for each joint with a force (joints, dim), `gap` pixels clear of it, on the side with more room."""
    sizes, directions = np.linalg.norm(forces, axis=1), unit(forces)
    acting = np.flatnonzero(sizes > 1e-9 * sizes.max(initial=0))
    if not len(acting):
        return []
    pulls = stage.crowding(directions) < stage.crowding(-directions) - 0.05
    boldness = max(stage.boldness, 0.5)
    gap, lengths = gap * boldness, _LONGEST * boldness * (0.4 + 0.6 * sizes / sizes.max())
    sides = np.where(pulls[:, None], directions, -directions)
    stage.occupy(acting, sides[acting])
    near, far = (stage.joints + sides * stage.pixel * reach for reach in (gap, gap + lengths[:, None]))
    ends = np.where(pulls[:, None, None], np.stack([near, far], 1), np.stack([far, near], 1))
    shafts = [Shape(style, ends[joint], 1.8 * boldness) for joint in acting.tolist()]
    return [*shafts, *_magnitudes(stage, sizes[acting], far[acting], sides[acting])]


def _magnitudes(stage: Stage, sizes: Floats, ends: Floats, sides: Floats) -> Iterator[Shape]:
    """Labels beyond the arrows' outer ends, largest first, where they fit. Of many arrows, equal ones share one."""
    paper = stage.camera[:2]
    taken: list[tuple[str, Floats]] = []
    for arrow in np.argsort(-sizes.astype(np.float32), kind="stable")[: 20 * _MOST_LABELLED].tolist():
        text = plain(f"{figure(sizes[arrow], 3)} {stage.problem.units.force}")
        if len(sizes) > _MOST_LABELLED and (len(taken) == _MOST_LABELLED or text in dict(taken)):
            continue
        half = np.array([text_width(text, 12) / 2 + 2, 8])
        point = ends[arrow] + stage.pixel * (unit(paper @ sides[arrow]) * (half + 2)) @ paper
        if all((abs(paper @ (point - other)) > 2 * half * stage.pixel).any() for _, other in taken):
            taken.append((text, point))
            yield Shape("label", point[None], 12, text)
