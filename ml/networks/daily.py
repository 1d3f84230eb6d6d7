"""The daily study's two networks. Each maps batch x look-back x features to one number a window."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from foldhouse.ml.networks.layers import Dropout, Encoder, sinusoids


@dataclass(frozen=True)
class BiLstmShape:
    look_back: int = 90
    layers: tuple[int, ...] = (128, 64, 32)
    head: tuple[int, ...] = (64, 32)
    dropout: float = 0.3

    def build(self, features: int) -> nn.Module:
        return BiLstmNetwork(features, self)


@dataclass(frozen=True)
class TransformerShape:
    look_back: int = 90
    width: int = 64
    heads: int = 4
    depth: int = 3
    feed_forward: int = 128
    head: tuple[int, ...] = (32,)
    dropout: float = 0.2

    def build(self, features: int) -> nn.Module:
        return TransformerNetwork(features, self)


class BiLstmNetwork(nn.Module):
    """Bidirectional layers, each followed by batch norm and dropout; the last position goes to the head."""

    def __init__(self, features: int, shape: BiLstmShape) -> None:
        super().__init__()
        widths = [features, *(2 * units for units in shape.layers)]
        *first, last = zip(widths, shape.layers, strict=False)
        self.layers = nn.ModuleList(nn.LSTM(*sizes, bidirectional=True) for sizes in first)
        self.last_forward, self.last_reverse = nn.LSTM(*last), nn.LSTM(*last)
        self.norms = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(width), Dropout(shape.dropout)) for width in widths[1:]
        )
        self.head = _head(widths[-1], shape.head, shape.dropout)

    def forward(self, windows: Tensor) -> Tensor:
        x = windows.transpose(0, 1)  # time first is the kernels' own layout, so no layer copies its input
        for layer, norm in zip(self.layers, self.norms, strict=False):
            x = norm(layer(x)[0].flatten(0, 1)).unflatten(0, x.shape[:2])
        # At the last position the reverse direction has taken one step.
        last = torch.cat([self.last_forward(x)[0][-1], self.last_reverse(x[-1:])[0][0]], dim=-1)
        return self.head(self.norms[-1](last))


class TransformerNetwork(nn.Module):
    positions: Tensor

    def __init__(self, features: int, shape: TransformerShape) -> None:
        super().__init__()
        self.embedding = nn.Linear(features, shape.width)
        self.register_buffer("positions", sinusoids(shape.look_back, shape.width), persistent=False)
        self.encoder = Encoder(shape.width, shape.heads, shape.feed_forward, shape.dropout, shape.depth)
        self.head = _head(shape.width, shape.head, shape.dropout)

    def forward(self, windows: Tensor) -> Tensor:
        x = self.embedding(windows)
        return self.head(self.encoder(x + self.positions.to(x.dtype)))


def _head(inputs: int, widths: tuple[int, ...], dropout: float) -> nn.Module:
    hidden = (
        layer
        for sizes in pairwise([inputs, *widths])
        for layer in (nn.Linear(*sizes), nn.ReLU(), nn.Dropout(dropout))
    )
    return nn.Sequential(*hidden, nn.Linear(widths[-1], 1), nn.Flatten(0))
