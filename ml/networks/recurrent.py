"""The decomposition study's networks: one wide recurrent layer, dropout and a dense output."""

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

Cell = Literal["gru", "bigru", "lstm", "cnn_bilstm"]
FILTERS = 64


@dataclass(frozen=True)
class RecurrentShape:
    cell: Cell
    look_back: int
    units: int  # in each direction
    dropout: float

    def build(self, features: int) -> nn.Module:
        both_ways = "bi" in self.cell
        front = [Convolution(features)] if self.cell == "cnn_bilstm" else []
        layer = Gru if "gru" in self.cell else Lstm
        return nn.Sequential(
            *front,
            layer(FILTERS if front else features, self.units, both_ways),
            nn.Dropout(self.dropout),
            nn.Linear(self.units * (1 + both_ways), 1),
            nn.Flatten(0),
        )


class Convolution(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(features, FILTERS, kernel_size=3, padding="same")

    def forward(self, windows: Tensor) -> Tensor:
        return self.filters(windows.mT).relu().mT


class Lstm(nn.Module):
    """The final state of each direction, side by side."""

    def __init__(self, features: int, units: int, both_ways: bool) -> None:
        super().__init__()
        self.stock = nn.LSTM(features, units, batch_first=True, bidirectional=both_ways)

    def forward(self, windows: Tensor) -> Tensor:
        return self.stock(windows)[1][0].transpose(0, 1).flatten(1)


class Gru(nn.Module):
    """The final states of an `nn.GRU`, side by side.

    On a CPU PyTorch has no fused GRU, and adds up the recurrent weights' gradient at every time step, which is
    dear with a wide layer and a small batch. Here it is one product a batch.
    """

    def __init__(self, features: int, units: int, both_ways: bool) -> None:
        super().__init__()
        self.stock = nn.GRU(features, units, batch_first=True, bidirectional=both_ways)

    def forward(self, windows: Tensor) -> Tensor:
        final = self.stock(windows)[1] if windows.is_cuda else self._final_states(windows)
        return final.transpose(0, 1).flatten(1)

    def _final_states(self, windows: Tensor) -> Tensor:
        """Directions x batch x units."""
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else windows.dtype
        entry, recurrent, entry_bias, bias = (
            torch.stack([weight.to(dtype) for weight in directions])
            for directions in zip(*self.stock.all_weights, strict=True)
        )
        steps = windows.transpose(0, 1)
        ordered = torch.stack([steps, steps.flip(0)][: len(entry)]).to(dtype)
        inputs = torch.baddbmm(entry_bias[:, None], ordered.flatten(1, 2), entry.mT).unflatten(
            1, steps.shape[:2]
        )
        states: list[Tensor] = []
        offsets = _Offsets.apply(recurrent, bias, states, inputs.shape)
        fixed, units = recurrent.detach().mT, self.stock.hidden_size
        state = inputs.new_zeros(len(entry), len(windows), units)
        for given, offset in zip(inputs.unbind(1), offsets.unbind(1), strict=True):
            carried = torch.baddbmm(offset, state, fixed) if states else offset
            states.append(state.detach())
            (given_gates, given_new), (gates, new) = given.split(2 * units, -1), carried.split(2 * units, -1)
            reset, update = (given_gates + gates).sigmoid().chunk(2, -1)
            state = torch.addcmul(given_new, reset, new).tanh().lerp(state, update)
        return state


class _Offsets(torch.autograd.Function):
    """The recurrent bias at every step. Its gradient is that of every step's product too, which gives the
    weights' gradient in one multiplication by the `states` that the steps have left in the list."""

    @staticmethod
    def forward(
        context: Any, weights: Tensor, bias: Tensor, states: list[Tensor], shape: torch.Size
    ) -> Tensor:
        context.states = states
        return bias[:, None, None].expand(shape)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        by_step = gradients[0].flatten(1, 2)
        return by_step.mT @ torch.cat(context.states, dim=1), by_step.sum(1), None, None
