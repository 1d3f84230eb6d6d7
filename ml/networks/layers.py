"""Layers that compute what PyTorch's own do, in less time."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class Dropout(nn.Module):
    """`nn.Dropout`, which on a CPU spends more on its random numbers than the layers around it on their sums.

    There the mask is a slice, at a random offset, of a longer mask that is drawn once. The units of a batch
    are dropped independently of each other, as before.
    """

    OFFSETS = 2**16

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share
        self.masks = torch.empty(0)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or x.is_cuda:
            return functional.dropout(x, self.share, self.training)
        if len(self.masks) < x.numel() + self.OFFSETS:
            self.masks = functional.dropout(torch.ones(x.numel() + self.OFFSETS), self.share).to(x.dtype)
        offset = int(torch.randint(self.OFFSETS, ()))
        return x * self.masks[offset : offset + x.numel()].view(x.shape)


class Attention(nn.Module):
    """`nn.MultiheadAttention` of a sequence on itself, answered for its last positions, `asking`."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        stock = nn.MultiheadAttention(width, heads)  # for its initial weights and their names
        self.in_proj_weight, self.in_proj_bias = stock.in_proj_weight, stock.in_proj_bias
        self.out_proj = stock.out_proj
        self.heads, self.dropout = heads, Dropout(dropout)

    def forward(self, x: Tensor, asking: Tensor) -> Tensor:
        width = x.shape[-1]
        weights = self.in_proj_weight.split([width, 2 * width])
        biases = self.in_proj_bias.split([width, 2 * width])
        (query,) = self._by_head(functional.linear(asking, weights[0], biases[0]), 1)
        key, value = self._by_head(functional.linear(x, weights[1], biases[1]), 2)
        if x.is_cuda:
            share = self.dropout.share if self.training else 0.0
            mixed = functional.scaled_dot_product_attention(query, key, value, dropout_p=share)
        else:  # the CPU's fused kernel takes no dropout, and is five times slower in bfloat16
            scores = (query / math.sqrt(width // self.heads)) @ key.mT
            mixed = self.dropout(scores.softmax(-1)) @ value
        return self.out_proj(mixed.transpose(1, 2).flatten(2))

    def _by_head(self, projected: Tensor, parts: int) -> list[Tensor]:
        return [part.transpose(1, 2) for part in projected.unflatten(-1, (parts, self.heads, -1)).unbind(2)]


class EncoderLayer(nn.Module):
    """`nn.TransformerEncoderLayer` with its defaults: ReLU, and a layer norm after each residual sum."""

    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float) -> None:
        super().__init__()
        self.self_attn = Attention(width, heads, dropout)
        self.linear1, self.linear2 = nn.Linear(width, feed_forward), nn.Linear(feed_forward, width)
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout, self.dropout1, self.dropout2 = Dropout(dropout), Dropout(dropout), Dropout(dropout)

    def forward(self, x: Tensor, asking: Tensor) -> Tensor:
        x = self.norm1(asking + self.dropout1(self.self_attn(x, asking)))
        return self.norm2(x + self.dropout2(self.linear2(self.dropout(self.linear1(x).relu()))))


class Encoder(nn.Module):
    """The last position of an `nn.TransformerEncoder`, whose last layer then need not compute the others."""

    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(width, heads, feed_forward, dropout) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        *first, last = self.layers
        for layer in first:
            x = layer(x, x)
        return last(x, x[:, -1:])[:, 0]


def sinusoids(length: int, width: int) -> Tensor:
    """The positions of Vaswani et al. (2017): sines in the even columns, cosines in the odd ones."""
    angles = torch.arange(length)[:, None] * 10_000 ** (-torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
