"""The limits on how far joints, and the middles of loaded members, move."""

import numpy as np

from .response import Response


def deflection_use(response: Response) -> tuple[float, str]:
    """The worst share of a limit, and where: at a joint, or at the middle of a member under a line load."""
    loading, lines, displacements = response.structure.problem.loading, response.lines, response.displacements()
    count, found = displacements.shape[1], []
    if lines:
        displacements = np.concatenate([displacements, response.sags(displacements)], 1)
    for limits, axes, joints in loading.deflections:
        if axes:
            moved = abs(displacements.take(["xyz".index(axis) for axis in axes], 2)).max(2)
        else:
            moved = np.sqrt(np.vecdot(displacements, displacements))
        uses = (moved / limits[:, None]).max(0)
        if joints:
            uses *= np.isin(np.arange(len(uses)), [joint for joint in joints if joint < count])
        worst = int(uses.argmax())
        where = f" in member {lines.members[worst - count]}" if lines and worst >= count else f" at joint {worst}"
        way = f", along {' or '.join(axes)}" if axes and len(loading.deflections) > 1 else ""
        found.append((float(uses[worst]), where + way))
    return max(found)
