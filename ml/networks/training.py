"""The one training loop: Adam, early stopping and the best epoch's weights, on a CPU or a GPU."""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.networks.devices import has_bfloat16, keep_freed_memory, memory_of, seeded
from foldhouse.ml.networks.gpu import gist
from foldhouse.ml.networks.lanes import GraphLane, Lane, Step, plain_lane
from foldhouse.ml.networks.layers import Attention
from foldhouse.ml.networks.schedule import Epoch, Schedule
from foldhouse.ml.networks.windows import Windows

log = logging.getLogger(__name__)

Weights = Mapping[str, Tensor]
MakeLane = Callable[[torch.device, int], Lane]
# On a GPU, each training holds its activations' memory until it ends.
MOST_AT_ONCE, BYTES_FOR_EACH = 16, 2**30
ROWS_PER_PASS = {"cpu": 6_000, "cuda": 400_000}  # windows x length, without gradients: a CPU's fit its cache
SHARE_FOR_A_PASS = 1 / 8  # of a GPU's memory
REHEARSED_BATCHES = 3  # an epoch: one runs plainly, one is recorded, and one is replayed on other rows
# Some GPU kernels add in no fixed order, so two honest runs differ a little.
LOSS_TOLERANCE, GRADIENT_TOLERANCE = 0.01, 0.1

_rehearsed: dict[str, bool] = {}


@dataclass(frozen=True)
class Task:
    build: Callable[[], nn.Module]  # maps batch x length x features to one number a window
    loss: Callable[[Tensor, Tensor], Tensor]  # the mean over a batch, of outputs and targets
    training: Windows
    validation: Windows
    schedule: Schedule
    seed: int
    start: Weights | None = None  # a warm start, kept unless an epoch does better on `validation`
    bfloat16: bool = True  # multiply in bfloat16 where the hardware can; weights stay float32


@dataclass(frozen=True)
class Fitted:
    network: nn.Module  # on the CPU, with the weights of the best epoch
    epochs: list[Epoch]


def train(task: Task) -> Fitted:
    return train_together([task])[0]


def train_together(tasks: Sequence[Task]) -> list[Fitted]:
    """What each task gives alone. On a GPU, which one small network leaves idle, they overlap."""
    on_gpu = all(task.training.device.type == "cuda" for task in tasks)
    return (on_gpu and _replayed(tasks)) or [_alone(task).fitted() for task in tasks]


def replays_agree(task: Task, make_lane: MakeLane) -> bool:
    """Whether a few steps, replayed on two lanes at once, give the losses and gradients of plain steps."""
    rows = REHEARSED_BATCHES * task.schedule.batch_size
    short = replace(
        task,
        training=task.training.first(rows),
        validation=task.validation.first(rows),
        schedule=replace(task.schedule, epochs=2, patience=None, halve_after=None),
    )
    plain = _alone(short)
    return all(replayed.agrees_with(plain) for replayed in _interleave([short, short], make_lane))


def predict(network: nn.Module, windows: Windows) -> FloatArray:
    """The network's output for each window, computed in float32."""
    network.to(windows.device).eval()
    with torch.no_grad():
        outputs = torch.cat([network(windows.cut(chosen)) for chosen in _passes(network, windows)])
    network.cpu()
    return outputs.cpu().numpy().astype(np.float64)


def windows_per_pass(network: nn.Module, length: int, device: torch.device) -> int:
    """By the GPU's whole memory, not what is free of it, so that other programs do not change the rounding."""
    rows = ROWS_PER_PASS[device.type]
    if device.type == "cuda":
        widths = [size for weights in network.parameters() for size in weights.shape]
        widths += [layer.heads * length for layer in network.modules() if isinstance(layer, Attention)]
        row_bytes = 4 * 4 * max(widths)  # up to four float32 copies of the widest output at a time
        rows = min(rows, int(SHARE_FOR_A_PASS * memory_of(device) / row_bytes))
    return max(1, rows // length)


def _passes(network: nn.Module, windows: Windows) -> Sequence[Tensor]:
    size = windows_per_pass(network, len(windows.offsets), windows.device)
    return torch.arange(len(windows), device=windows.device).split(size)


def uses_bfloat16(network: nn.Module, device: torch.device) -> bool:
    """Autocast gives cuDNN's recurrent layers float16 whatever was asked for, and small gradients vanish in that."""
    is_recurrent = any(isinstance(layer, nn.RNNBase) for layer in network.modules())
    return has_bfloat16(device) and not (device.type == "cuda" and is_recurrent)


def _replayed(tasks: Sequence[Task]) -> list[Fitted] | None:
    """None if graphs fail. A wrong replay raises no error, so each architecture is rehearsed once in a process."""
    with seeded(0):
        architectures = {repr(task.build()): task for task in tasks}
    if not all(_rehearsed.get(name, True) for name in architectures):
        return None
    try:
        if all(name in _rehearsed or replays_agree(task, GraphLane) for name, task in architectures.items()):
            _rehearsed.update(dict.fromkeys(architectures, True))
            return [
                training.fitted() for group in _groups(tasks) for training in _interleave(group, GraphLane)
            ]
        problem = "gave other results than plain steps"
    except RuntimeError as error:
        problem = f"failed ({gist(error)})"
    log.warning(f"CUDA graphs {problem}. Training without them is slower.")
    _rehearsed.update(dict.fromkeys(architectures, False))
    return None


def _groups(tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
    size = min(MOST_AT_ONCE, max(1, memory_of(tasks[0].training.device) // BYTES_FOR_EACH))
    return (tasks[first : first + size] for first in range(0, len(tasks), size))


def _alone(task: Task) -> _Training:
    with seeded(task.seed):
        return _interleave([task], plain_lane)[0]


def _interleave(tasks: Sequence[Task], make_lane: MakeLane) -> list[_Training]:
    keep_freed_memory()
    trainings = [_Training(task, make_lane(task.training.device, task.seed)) for task in tasks]
    turns = deque((training.lane, training.run()) for training in trainings)
    try:
        while turns:
            lane, work = turns.popleft()
            with lane.entered():
                if next(work, False):
                    turns.append((lane, work))
    finally:
        for training in trainings:
            training.lane.drain()
    return trainings


class _Adam(torch.optim.AdamW):
    def _accelerator_graph_capture_health_check(self) -> None:
        """PyTorch's asks the GPU at every step, even of weights on the CPU, and fails if the card is unusable."""


class _Training:
    """One task's loop. It yields wherever another task may use the time, and waits only between epochs."""

    def __init__(self, task: Task, lane: Lane) -> None:
        self.task, self.lane, self.device = task, lane, task.training.device
        self.epochs: list[Epoch] = []
        with seeded(task.seed):
            self.network = task.build()
        if task.start is not None:
            self.network.load_state_dict(task.start)
        self.network.to(self.device)
        self.rate = torch.tensor(task.schedule.learning_rate, device=self.device)
        self.optimiser = _Adam(
            self.network.parameters(),
            lr=self.rate,
            weight_decay=task.schedule.weight_decay,
            fused=True,
            capturable=self.device.type == "cuda",
        )
        self.bfloat16 = task.bfloat16 and uses_bfloat16(self.network, self.device)
        self.sums = torch.zeros(3, dtype=torch.float64, device=self.device)  # both losses, and hits
        lane.follow_set_up()

    def run(self) -> Iterator[bool]:
        task, schedule = self.task, self.task.schedule
        # As attributes these would form a cycle, and the collector might destroy a graph amid another's recording.
        learn, score = self.lane.recorded(self._learn), self.lane.recorded(self._score)
        shuffler = np.random.default_rng(task.seed)
        best_loss, best_weights = math.inf, self._weights()
        if task.start is not None:
            yield from self._validate(score)
            best_loss = float(self.sums[1]) / len(task.validation)
        flat_epochs = halvings = 0
        rate = schedule.learning_rate
        for epoch in range(schedule.epochs):
            self.sums.zero_()
            self.network.train()
            batches = self._batches(shuffler)
            for step, chosen in enumerate(batches, start=epoch * len(batches)):
                if rate != (rate := schedule.rate(step, schedule.epochs * len(batches), halvings)):
                    self.rate.fill_(rate)
                learn(chosen)
                yield True
            yield from self._validate(score)
            train_loss, loss, hits = self.sums.tolist()
            loss /= len(task.validation)
            train_loss /= sum(map(len, batches))
            self.epochs.append(Epoch(epoch + 1, train_loss, loss, rate, hits / len(task.validation)))
            flat_epochs += 1
            if loss < best_loss:
                best_loss, best_weights, flat_epochs = loss, self._weights(), 0
            if schedule.stops(flat_epochs):
                break
            halvings += schedule.halves(flat_epochs)
        if not math.isfinite(best_loss):
            raise FloatingPointError("Training gave no finite validation loss in any epoch.")
        self.optimiser.zero_grad()
        self.network.load_state_dict(best_weights)
        while self.lane.busy():
            yield True

    def fitted(self) -> Fitted:
        return Fitted(self.network.cpu().eval(), self.epochs)

    def agrees_with(self, other: _Training) -> bool:
        losses = [[(e.train_loss, e.validation_loss) for e in each.epochs] for each in (self, other)]
        own, others = self._mean_gradient(), other._mean_gradient()
        is_close = (own - others).norm() <= GRADIENT_TOLERANCE * others.norm()
        return bool(is_close) and np.allclose(losses[0], losses[1], rtol=LOSS_TOLERANCE, atol=0)

    def _mean_gradient(self) -> Tensor:
        """Adam's running mean. Unlike the weights, it does not depend on which epoch was best."""
        return torch.cat([state["exp_avg"].flatten() for state in self.optimiser.state.values()])

    def _batches(self, shuffler: np.random.Generator) -> Sequence[Tensor]:
        order = torch.from_numpy(shuffler.permutation(len(self.task.training))).to(self.device)
        batches = order.split(self.task.schedule.batch_size)
        # Batch norm is undefined for a batch of one.
        return batches[:-1] if len(batches) > 1 and len(batches[-1]) == 1 else batches

    def _validate(self, score: Step) -> Iterator[bool]:
        self.network.eval()
        for chosen in _passes(self.network, self.task.validation):
            score(chosen)
        while self.lane.busy():
            yield True

    def _outputs(self, windows: Windows, chosen: Tensor) -> Tensor:
        inputs = windows.cut(chosen)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=False):
            return cast(Tensor, self.network(inputs)).float()

    def _learn(self, chosen: Tensor) -> None:
        windows = self.task.training
        self.optimiser.zero_grad()
        loss = self.task.loss(self._outputs(windows, chosen), windows.targets[chosen])
        loss.backward()
        if self.task.schedule.clip is not None:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.task.schedule.clip, foreach=True)
        self.optimiser.step()
        self.sums[0].add_(loss.detach(), alpha=len(chosen))

    @torch.no_grad()
    def _score(self, chosen: Tensor) -> None:
        windows = self.task.validation
        outputs, targets = self._outputs(windows, chosen), windows.targets[chosen]
        self.sums[1].add_(self.task.loss(outputs, targets), alpha=len(chosen))
        self.sums[2].add_(((outputs > 0) == (targets > 0)).sum())

    def _weights(self) -> Weights:
        return {name: value.clone() for name, value in self.network.state_dict().items()}
