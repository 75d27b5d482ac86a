"""A task in a frame of its own."""

from collections.abc import Hashable
from dataclasses import dataclass

from ...model import Problem
from ...model.arrays import Floats

LOG = "log "  # starts the name of a feature that is a natural logarithm


@dataclass(frozen=True, eq=False)
class Traits:
    kind: dict[str, str]
    features: dict[str, float]

    @property
    def sort(self) -> Hashable:
        """Problems of one sort can share a tree."""
        return tuple(self.kind.items()), tuple(self.features)


@dataclass(frozen=True, eq=False)
class View(Traits):
    """In the frame, the anchors (the points that the problem states) span about one unit."""

    labels: list[str]  # of the anchors
    anchors: Floats  # (anchors, dim), in the frame
    origin: Floats  # (3,), in the task's normalised coordinates
    axes: Floats  # (dim, 3): the frame's unit vectors there

    def framed(self, points: Floats) -> Floats:
        """(points, dim), from the task's normalised coordinates."""
        return (points - self.origin) @ self.axes.T / (self.axes[0] @ self.axes[0])

    def normalised(self, points: Floats) -> Floats:
        return self.origin + points.dot(self.axes)


def switches(problem: Problem) -> dict[str, str]:
    """The limits that are on or off, where they differ from the default."""
    limits = problem.limits
    settings = (
        ("crossings", limits.crossings, False),
        ("stable", limits.stable, True),
        ("braced", problem.braced, "all"),
    )
    return {key: str(value).lower() for key, value, default in settings if value != default}
