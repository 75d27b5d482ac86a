"""What a specialised kernel is compiled for."""

from dataclasses import dataclass, field
from functools import cached_property

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Topology:
    """A determinate truss, apart from the numbers that a kernel is given at run time."""

    dim: int
    members: tuple[tuple[int, int], ...]
    motions: tuple[tuple[Vector, ...], ...]  # each joint's free directions
    loaded: tuple[int, ...]
    moving: tuple[int, ...]  # the joints that the gradient is taken for
    # Any stable position of the joints. It only guides the order of elimination.
    reference: tuple[Vector, ...] = field(compare=False, repr=False)

    @cached_property
    def members_at(self) -> list[list[int]]:
        return [
            [member for member, ends in enumerate(self.members) if joint in ends] for joint in range(len(self.motions))
        ]
