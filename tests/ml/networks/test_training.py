from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from foldhouse.ml.networks.devices import seeded
from foldhouse.ml.networks.schedule import Schedule
from foldhouse.ml.networks.training import Task, predict, train
from foldhouse.ml.networks.windows import Windows

CPU = torch.device("cpu")


def linear(dropout=0.0):
    return nn.Sequential(nn.Flatten(), nn.Dropout(dropout), nn.Linear(6, 1), nn.Flatten(0))


def lagged_task(schedule, validation_sign=1, **changes):
    """The target is the first feature two rows back."""
    history = np.random.default_rng(0).normal(size=(300, 2))
    early, late = np.arange(2, 232), np.arange(232, 300)
    training = Windows(history, early, 3, history[early - 2, 0], CPU)
    validation = Windows(history, late, 3, validation_sign * history[late - 2, 0], CPU)
    task = Task(linear, nn.functional.mse_loss, training, validation, schedule, seed=1, bfloat16=False)
    return replace(task, **changes)


def validation_loss(network, task):
    return np.mean((predict(network, task.validation) - task.validation.targets.numpy()) ** 2)


def test_a_window_ends_on_its_own_row_and_reads_zeros_before_the_first():
    windows = Windows([[1.0], [2.0], [3.0], [4.0]], [0, 3], 3, [], CPU)
    assert windows.cut(torch.arange(2))[..., 0].tolist() == [[0, 0, 1], [2, 3, 4]]


def test_the_loop_takes_the_steps_of_a_plain_adam_loop():
    task = lagged_task(Schedule(epochs=3, batch_size=64, learning_rate=0.05, clip=0.5))
    with seeded(task.seed):
        plain = linear()
    optimiser, shuffler = torch.optim.Adam(plain.parameters(), 0.05), np.random.default_rng(task.seed)
    for _ in range(3):
        for chosen in torch.from_numpy(shuffler.permutation(230)).split(64):
            optimiser.zero_grad()
            task.loss(plain(task.training.cut(chosen)), task.training.targets[chosen]).backward()
            nn.utils.clip_grad_norm_(plain.parameters(), 0.5)
            optimiser.step()
    torch.testing.assert_close(train(task).network.state_dict(), plain.state_dict())


def test_training_stops_after_its_patience_halves_the_rate_and_restores_the_best_epoch():
    task = lagged_task(Schedule(50, 32, 0.02, patience=5, halve_after=2), validation_sign=-1)
    fitted = train(task)
    assert [epoch.learning_rate for epoch in fitted.epochs] == [0.02, 0.02, 0.02, 0.01, 0.01, 0.005]
    assert validation_loss(fitted.network, task) == pytest.approx(fitted.epochs[0].validation_loss)


def test_a_warm_start_is_kept_when_no_epoch_does_better():
    schedule = Schedule(10, 32, 0.05, patience=2)
    start = train(lagged_task(schedule)).network.state_dict()
    start["2.weight"] *= -1
    fitted = train(lagged_task(schedule, validation_sign=-1, start=start))
    assert len(fitted.epochs) == 2
    torch.testing.assert_close(fitted.network.state_dict(), start)


def test_the_rate_rises_in_a_line_and_falls_on_a_cosine():
    schedule = Schedule(1, 1, learning_rate=1.0, warm_up=0.2)
    rates = [schedule.rate(step, 10, halvings=0) for step in (0, 1, 2, 6)]
    assert rates == pytest.approx([0.5, 1.0, 1.0, 0.5])


def test_only_the_seed_decides_the_result_and_the_callers_random_state_is_untouched():
    task = lagged_task(Schedule(2, 32), build=lambda: linear(dropout=0.5))
    before = torch.get_rng_state()
    first = train(task)
    assert torch.equal(torch.get_rng_state(), before)
    torch.rand(5)
    assert train(task).epochs == first.epochs
    assert train(replace(task, seed=2)).epochs != first.epochs
