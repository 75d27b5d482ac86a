"""Which joints of a plane truss must be held out of its plane."""

from collections import defaultdict
from collections.abc import Iterable

from ..model.arrays import Floats, Ints


def needing_restraint(members: Ints, densities: Floats, joints: Iterable[int]) -> list[int]:
    """Those of `joints` that tension does not steady in every combination. All other joints count as held.

    Out of the plane, the stiffness is the matrix of force densities (combinations, members). Joints are
    eliminated from it in turn; one whose pivot is not positive is restrained instead.
    """
    order = list(joints)
    needed: set[int] = set()
    for density in densities:
        floor = 1e-7 * float(abs(density).max())
        rows: dict[int, dict[int, float]] = {joint: defaultdict(float) for joint in order if joint not in needed}
        for ends, value in zip(members.tolist(), density.tolist(), strict=True):
            for here, there in (ends, ends[::-1]):
                if here in rows:
                    rows[here][here] += value
                    rows[here][there] -= value
        for joint in list(rows):
            row = rows.pop(joint)
            pivot = row[joint] + floor
            coupled = [(other, value) for other, value in row.items() if other in rows and value]
            if pivot < 0 or (pivot == 0 and coupled):
                needed.add(joint)
                continue
            for one, left in coupled:
                for other, right in coupled:
                    rows[one][other] -= left * right / pivot
    return sorted(needed)
