"""Look-back windows, cut batch by batch from one copy of a series on the training device."""

from copy import copy
from typing import Self

import torch
from numpy.typing import ArrayLike
from torch import Tensor


class Windows:
    """The `length` rows of `history` that end on each of `ends`, with the target of each.

    A window that reaches back past the first row reads zeros there: the mean of a standardised column.
    """

    def __init__(
        self, history: ArrayLike, ends: ArrayLike, length: int, targets: ArrayLike, device: torch.device
    ) -> None:
        self.device = device
        self.history = _on(device, history, torch.float32)
        self.ends = _on(device, ends, torch.int64)
        self.targets = _on(device, targets, torch.float32)
        missing = max(0, length - 1 - int(self.ends.min()))
        if missing:
            self.history = torch.nn.functional.pad(self.history, (0, 0, missing, 0))
        self.offsets = torch.arange(1 - length, 1, device=device) + missing

    def __len__(self) -> int:
        return len(self.ends)

    def first(self, count: int) -> Self:
        few = copy(self)
        few.ends = self.ends[:count]
        return few

    def cut(self, chosen: Tensor) -> Tensor:
        """The windows at positions `chosen`, as batch x length x features."""
        rows = self.ends[chosen, None] + self.offsets
        return self.history.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def _on(device: torch.device, values: ArrayLike | Tensor, dtype: torch.dtype) -> Tensor:
    return torch.as_tensor(values, dtype=dtype, device=device)
