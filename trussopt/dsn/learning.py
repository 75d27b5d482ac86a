"""One step of learning: a batch of examples, its loss, and a network as a policy."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from ..model.arrays import Floats, Ints
from .environment import NOTHING, Sketches, Steps
from .networks import Imitation, Network
from .picture import render, turned
from .sampler import SPREAD, remoteness, sample_around

_RIVALS = 11  # wrong steps kept in each training set, which is where most of the selection network's time goes
_TILT = np.radians(4)


class Learner:
    """A network on its device. It runs in bfloat16 where the hardware has that."""

    def __init__(self, network: Network) -> None:
        gpu = torch.cuda.is_available()
        self.device = torch.device("cuda" if gpu else "cpu")
        self.network = network.to(self.device)
        # PyTorch has no public test for the processor, and may drop this one.
        halved = (torch.cuda.is_bf16_supported if gpu else getattr(torch.cpu, "_is_avx512_bf16_supported", bool))()
        self._type = torch.bfloat16 if halved else torch.float32

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self._type == torch.bfloat16)

    def _tensor(self, array: Floats | Ints) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def look(self, pictures: Floats) -> tuple[Floats, Floats]:
        with torch.no_grad(), self._precision():
            states, centres = self.network.eval().look(self._tensor(pictures).to(self._type))
        return states.float().cpu().numpy(), centres.cpu().numpy()

    def score(self, states: Floats, sets: Steps) -> Floats:
        with torch.no_grad(), self._precision():
            return self.network.eval().score(self._tensor(states), self._tensor(sets.vectors)).cpu().numpy()

    def loss(self, sketches: Sketches, truth: Steps, chance: Generator, tilt: bool, squared: bool) -> Tensor:
        """The region's error plus the selection's binary cross-entropy, equally weighted."""
        # Self-weight pulls down the picture, so such problems stay upright.
        turnable = np.array([tilt and not scene.task.problem.own_weight for scene in sketches.scenes])
        tilts = chance.uniform(-_TILT, _TILT, len(sketches)) * turnable
        true = self._tensor(Steps(truth.kinds, truth.pairs, turned(truth.places, tilts)).vectors)
        with self._precision():
            states, centres = self.network.train().look(self._tensor(render(sketches, tilts)).to(self._type))
            misses = (centres - true[:, 3:]).view(-1, 2, 2)
            region = misses.square().mean() if squared else (misses.square().sum(2) + 1e-4).sqrt().mean()
            if isinstance(self.network, Imitation):
                return region + functional.mse_loss(states[:, :3], true[:, :3])
            sets = _training_sets(sketches, truth, chance)
            sets.places = turned(sets.places, tilts[:, None])
            scores = self.network.score(states, self._tensor(sets.vectors))
        shares = scores.softmax(1)
        wanted = (torch.arange(shares.shape[1], device=self.device) == 0).float().expand_as(shares)
        return region + functional.binary_cross_entropy(shares, wanted)


def _training_sets(sketches: Sketches, truth: Steps, chance: Generator) -> Steps:
    """The true step first, then a draw from the rest of its set that favours those near it."""
    sets, answers = sample_around(sketches, truth, chance)
    rows = np.arange(len(sketches))
    keys = np.sqrt(remoteness(sets.places, truth.places[:, None])) / (2 * SPREAD) - chance.gumbel(size=sets.kinds.shape)
    keys[sets.kinds == NOTHING] = np.inf
    keys[rows, answers] = -np.inf
    return sets[rows[:, None], np.argsort(keys, 1)[:, : _RIVALS + 1]]
