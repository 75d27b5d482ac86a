"""The part of feature space that a family fills, which tells whether a problem belongs to it."""

from functools import cached_property

import numpy as np
from pydantic import model_validator

from ..model.arrays import Floats
from ..model.parts import Index
from .features import LOG
from .stored import Stored
from .tree import shown

_MARGIN = 0.02  # of a range, since no sample is quite at its end
_TYPED = 2e-3  # features are of order one, and people round what they type


class Envelope(Stored):
    """The `free` features have ranges. Each of the others is tied to them by a constant and a linear sum."""

    names: tuple[str, ...]
    free: tuple[Index, ...]
    low: tuple[float, ...]  # (free,)
    high: tuple[float, ...]
    ties: tuple[tuple[float, ...], ...]  # (free + 1, names), the constants last

    @model_validator(mode="after")
    def _consistent(self) -> "Envelope":
        sizes = {len(self.low), len(self.high), len(self.ties) - 1}, set(map(len, self.ties))
        if sizes != ({len(self.free)}, {len(self.names)}) or max(self.free, default=0) >= len(self.names):
            raise ValueError("its ranges do not fit its features")
        if any(low >= high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("a range is empty or reversed")
        return self

    @classmethod
    def around(cls, names: tuple[str, ...], features: Floats) -> "Envelope":
        """`features` is (problems, names). A feature is free unless earlier ones determine it."""
        rest, free = features - features.mean(0), []
        for number in range(len(names)):
            if abs(column := rest[:, number]).max() > _TYPED / 10:
                free.append(number)
                rest = rest - np.outer(column, column @ rest) / (column @ column)
        kept = features[:, free]
        ties = np.linalg.lstsq(np.column_stack([kept, np.ones(len(kept))]), features)[0]
        low, high = kept.min(0).round(6).tolist(), kept.max(0).round(6).tolist()
        return cls(names=names, free=tuple(free), low=low, high=high, ties=(ties.round(9) + 0.0).tolist())

    @cached_property
    def free_names(self) -> list[str]:
        return [self.names[number] for number in self.free]

    def free_of(self, features: dict[str, float]) -> list[float]:
        return [features[name] for name in self.free_names]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats, Floats]:
        """As one affine map of the free features, and the reach that it allows each feature."""
        low, high, ties = np.array(self.low), np.array(self.high), np.array(self.ties)
        reach = np.full(len(self.names), _TYPED)
        reach[list(self.free)] += (0.5 + _MARGIN) * (high - low)
        ties[:, list(self.free)] = 0
        ties[-1, list(self.free)] = (low + high) / 2
        return ties, reach, low, high - low

    def scaled(self, free: Floats) -> Floats:
        """The free features as shares of their ranges."""
        return (free - self._arrays[2]) / self._arrays[3]

    def breach(self, features: list[float]) -> str | None:
        """What puts a problem outside, if anything."""
        (ties, reach, _, _), free = self._arrays, [features[number] for number in self.free]
        expected = np.array([*free, 1.0]) @ ties
        if (within := abs(expected - features) <= reach).all():
            return None
        number = int(within.argmin())
        name = self.names[number]
        known = shown(name, expected[number])
        if number in self.free:
            known = " to ".join(shown(name, ends[self.free.index(number)]) for ends in (self.low, self.high))
        return f"its {name.removeprefix(LOG)} is {shown(name, features[number])}, and the family's is {known}"
