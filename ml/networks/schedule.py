"""How long a network trains, and at what rate."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    epochs: int  # at most
    batch_size: int
    learning_rate: float = 1e-3
    patience: int | None = None  # stop after this many epochs without a better validation loss
    halve_after: int | None = None  # halve the rate after each run of this many such epochs
    warm_up: float | None = None  # the share of steps over which the rate rises, before a cosine decay
    weight_decay: float = 0.0  # decoupled, as in AdamW; 0 is plain Adam
    clip: float | None = 1.0  # the largest norm of a step's gradient

    def rate(self, step: int, steps: int, halvings: int) -> float:
        """The learning rate at `step`, counted from 0, of at most `steps`."""
        rate = self.learning_rate / 2**halvings
        if self.warm_up is None:
            return rate
        rising = math.ceil(self.warm_up * steps)
        if step < rising:
            return rate * (step + 1) / rising
        return rate * (1 + math.cos(math.pi * (step - rising) / (steps - rising))) / 2

    def halves(self, flat_epochs: int) -> bool:
        return self.halve_after is not None and flat_epochs > 0 and flat_epochs % self.halve_after == 0

    def stops(self, flat_epochs: int) -> bool:
        return self.patience is not None and flat_epochs >= self.patience


@dataclass(frozen=True)
class Epoch:
    epoch: int  # from 1
    train_loss: float
    validation_loss: float
    learning_rate: float  # at the epoch's last step
    validation_accuracy: float  # the share of outputs on the same side of zero as their target
