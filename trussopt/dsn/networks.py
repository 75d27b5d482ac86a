"""The networks of Raina, Cagan and McComb in PyTorch: the Design Strategy Network and its Imitation baseline."""

from itertools import pairwise
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from .picture import SIDE
from .runtime import STATE

_SCORE_GAIN = 6.0  # a score is a mean of normalised features, so at a gain of 1 every step starts out almost equal


def _smooth(weight: Tensor, knots: int, side: int) -> Tensor:
    """Random weights of the same shape, for inputs laid out side × side, that vary slowly across them."""
    coarse = torch.randn(len(weight), weight[0].numel() // side**2, knots, knots)
    fine = functional.interpolate(coarse, (side, side), mode="bicubic", align_corners=True)
    return fine / fine.std() * (2 / weight[0].numel()) ** 0.5


def _normalised(*widths: int) -> nn.Sequential:
    layers = [(nn.Linear(narrow, wide), nn.BatchNorm1d(wide), nn.ReLU()) for narrow, wide in pairwise(widths)]
    return nn.Sequential(*(part for layer in layers for part in layer))


class Encoder(nn.Module):
    """Pictures (batch, 128, 128, 3) to states (batch, 512)."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second, self.third = nn.Conv2d(3, 32, 8, 4), nn.Conv2d(32, 64, 4, 2), nn.Conv2d(64, 64, 3)
        self.dense = nn.Linear(12 * 12 * 64, STATE)
        self.norm = nn.BatchNorm1d(STATE, affine=False)  # has no parameters, and folds into `dense`
        with torch.no_grad():
            # With smooth weights, a line one pixel to the side looks alike from the first step of training.
            self.first.weight.copy_(_smooth(self.first.weight, 3, 8))
            self.dense.weight.copy_(_smooth(self.dense.weight, 4, 12).permute(0, 2, 3, 1).flatten(1))
            for layer in (self.first, self.second, self.third):
                nn.init.zeros_(layer.bias)  # type: ignore[arg-type]
            for layer in (self.second, self.third):
                nn.init.kaiming_normal_(layer.weight)

    def forward(self, pictures: Tensor) -> Tensor:
        # The first convolution runs as the same sums over 4×4 tiles, which a processor does twice as fast.
        words = pictures.view(-1, SIDE // 4, 4, SIDE // 4, 12).view(torch.int64)  # wider items are copied sooner
        tiles = words.transpose(2, 3).flatten(3).view(pictures.dtype).permute(0, 3, 1, 2)
        kernel = self.first.weight.view(32, 3, 2, 4, 2, 4).permute(0, 3, 5, 1, 2, 4).flatten(1, 3)
        features = functional.conv2d(tiles, kernel, self.first.bias).relu_()
        features = self.third(self.second(features).relu_()).relu_()
        return functional.relu(self.norm(self.dense(features.permute(0, 2, 3, 1).flatten(1))))


class Selection(nn.Module):
    """Scores each step on its own, with shared weights, so neither order nor padding matters."""

    def __init__(self) -> None:
        super().__init__()
        self.places, self.kind = _normalised(4, 64, 128, 256), _normalised(3, 64)
        self.step, self.joined = _normalised(320, STATE), _normalised(2 * STATE, 128, 32)
        nn.init.constant_(self.joined[-2].weight, _SCORE_GAIN)  # type: ignore[arg-type]

    def forward(self, states: Tensor, steps: Tensor) -> Tensor:
        """Scores (batch, set) of steps (batch, set, 7). Padding has no kind, and scores −∞."""
        rows, columns = torch.nonzero(steps[..., :3].any(-1), as_tuple=True)
        real, first = steps[rows, columns], cast(nn.Linear, self.joined[0])
        features = self.step(torch.cat([self.places(real[:, 3:]), self.kind(real[:, :3])], 1))
        of_state, of_step = first.weight.chunk(2, 1)  # the state's half is worked out once for the whole set
        shared = functional.linear(states, of_state, first.bias)
        joined = shared.index_select(0, rows) + functional.linear(features, of_step)
        scores = self.joined[1:](joined).float().mean(1)
        return scores.new_full(steps.shape[:2], -torch.inf).index_put((rows, columns), scores)


class DesignStrategyNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.selection = Encoder(), Selection()
        self.spatial = nn.Sequential(nn.Linear(STATE, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 4))

    def look(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and the two centres (batch, 4) of each region of interest."""
        states = self.encoder(pictures)
        with torch.autocast(states.device.type, enabled=False):
            return states, self.spatial(states.float()).tanh()

    def score(self, states: Tensor, steps: Tensor) -> Tensor:
        return self.selection(states, steps)


class Imitation(nn.Module):
    """Predicts a step's seven numbers outright, and prefers the feasible steps nearest to them."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.head = Encoder(), nn.Linear(STATE, 7)

    def look(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(pictures)
        with torch.autocast(states.device.type, enabled=False):
            guesses = self.head(states.float())
        return guesses, guesses[:, 3:]

    def score(self, guesses: Tensor, steps: Tensor) -> Tensor:
        return (-(steps - guesses[:, None]).square().sum(2)).masked_fill(~steps[..., :3].any(-1), -torch.inf)


Network = DesignStrategyNetwork | Imitation
