"""The minute study's Transformer, and its two ways of scaling a window."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from foldhouse.ml.networks.layers import Encoder


@dataclass(frozen=True)
class MinuteShape:
    width: int = 128
    heads: int = 4
    depth: int = 2
    feed_forward: int = 2048
    head: tuple[int, ...] = (256, 128)
    dropout: float = 0.3

    def build(self, inputs: int) -> nn.Module:
        """Maps batch x bars x inputs to the logit of a rise."""
        hidden = (
            layer
            for before, after in pairwise([self.width, *self.head])
            for layer in (nn.Linear(before, after), nn.GELU(), nn.Dropout(self.dropout), nn.LayerNorm(after))
        )
        return nn.Sequential(
            nn.Linear(inputs, self.width),
            Encoder(self.width, self.heads, self.feed_forward, self.dropout, self.depth),
            *hidden,
            nn.Linear(self.head[-1], 1),
            nn.Flatten(0),
        )


def min_max(windows: Tensor) -> Tensor:
    """Each column of each window from 0 to 1, in place. A constant column becomes 0."""
    windows -= windows.amin(dim=1, keepdim=True)
    return windows.div_(windows.amax(dim=1, keepdim=True).clamp_(min=torch.finfo(windows.dtype).tiny))


def with_positions(windows: Tensor) -> Tensor:
    """One more input: a bar's place, counted from the window's middle.

    Squeezed into 0 to 1 like the others, it is too faint for attention to tell neighbouring bars apart.
    """
    batch, length, _ = windows.shape
    places = torch.arange(length, device=windows.device) - (length - 1) / 2
    return torch.cat([windows, places[:, None].expand(batch, length, 1)], dim=-1)
