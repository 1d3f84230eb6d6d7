from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.plain import textbook_minute as textbook
from foldhouse.errors import InputError
from foldhouse.ml.minute.models import MODELS, Options, Problem
from foldhouse.ml.minute.sample import MinuteSample, plan_folds
from foldhouse.ml.minute.scalings import MinMaxWindows, by_training_rows
from foldhouse.ml.networks.minute import MinuteShape

CPU = torch.device("cpu")
TINY = Options(device="cpu", small=True, epochs=2, batch_size=128)


def sample_of(days=20, bars=40, up_rate=0.5):
    """Two tickers, the second at a hundred times the first's level."""
    random = np.random.default_rng(0)
    day = np.tile(np.repeat(np.datetime64("2024-01-01") + np.arange(days), bars), 2)
    start = day + np.tile(np.arange(bars), 2 * days).astype("timedelta64[m]")
    ticker = np.repeat([0, 1], days * bars)
    history = (random.normal(5, 1, (len(day), 3)) * 100.0 ** ticker[:, None]).astype(np.float32)
    y = np.where(random.random(len(day)) < up_rate, 1e-4, -1e-4)
    return MinuteSample.of_bars(history, np.roll(y, 1).astype(np.float32), ticker, start, day, y)


def problem_of(sample):
    return Problem.of(sample, plan_folds(sample, by_month=False)[0], TINY)


@given(st.lists(st.sampled_from([1, 1, 1, 1, 1, 1, 1, 2, 1050]), min_size=1, max_size=80), st.integers(0, 80))
def test_a_window_is_ten_minutes_in_a_row_of_one_ticker(steps, second_ticker):
    minutes, ticker = np.cumsum(steps), (np.arange(len(steps)) >= second_ticker).astype(int)
    start, zeros = minutes.astype("datetime64[m]"), np.zeros(len(steps))
    sample = MinuteSample.of_bars(zeros, zeros, ticker, start, start.astype("datetime64[D]"), zeros)
    whole = [
        i for i in range(9, len(steps)) if set(steps[i - 8 : i + 1]) == {1} and ticker[i] == ticker[i - 9]
    ]
    assert sample.rows.tolist() == whole


def test_min_max_windows_equal_scikit_learns_and_a_constant_column_becomes_zero():
    sample = sample_of(days=1)
    sample.history[:, 1] = 476.31
    before, windows = sample.history.copy(), MinMaxWindows(sample, CPU)
    scaled = windows.cut(torch.arange(len(sample)))
    torch.testing.assert_close(scaled, textbook.scaled_windows(before.astype(np.float64), sample.rows))
    assert not scaled[..., 1].any()
    assert windows.history.data_ptr() == sample.history.ctypes.data
    assert np.array_equal(sample.history, before)


def test_each_ticker_is_standardised_by_its_own_training_rows():
    train = problem_of(sample_of()).train
    newest = by_training_rows(train)(train, CPU).cut(torch.arange(len(train)))[:, -1, :3]
    for ticker in (0, 1):
        sd, mean = torch.std_mean(newest[train.ticker == ticker], dim=0, correction=0)
        assert [*mean, *sd] == pytest.approx([0, 0, 0, 1, 1, 1], abs=1e-5)


def test_the_network_is_the_textbooks():
    stock, ours = textbook.Transformer().eval(), MinuteShape().build(37).eval()
    for mine, theirs in zip(ours.parameters(), stock.parameters(), strict=True):
        mine.data.copy_(theirs)
    x = torch.rand(4, 10, 37)
    torch.testing.assert_close(ours(x), stock(x))


@pytest.mark.parametrize("model", MODELS)
def test_later_bars_change_no_call(model):
    sample = sample_of()
    problem = problem_of(sample)
    later, history, returns = (
        sample.day > np.datetime64("2024-01-18"),
        sample.history.copy(),
        sample.returns.copy(),
    )
    history[sample.rows[later]], returns[sample.rows[later]] = 1e6, -1
    other = replace(
        sample, history=history, returns=returns, y=np.where(sample.day >= problem.test.day[0], 1, sample.y)
    )
    before, after = MODELS[model](problem), MODELS[model](problem_of(other))
    early = problem.test.day <= np.datetime64("2024-01-18")
    assert early.sum() == 2 * 2 * 31
    assert np.array_equal(before.up[early], after.up[early])
    assert before.p_up is None or np.array_equal(before.p_up[early], after.p_up[early])


def test_reversal_goes_against_the_last_move_and_looks_past_unchanged_closes():
    problem = problem_of(sample_of(up_rate=0.9))
    first = problem.test.rows[0]
    problem.test.returns[first - 9 : first + 14] = [0] * 9 + [1, 0, -1, 1] + [0] * 10
    assert MODELS["reversal"](problem).up[:14].tolist() == [False, False, True] + [False] * 10 + [True]


def test_unchanged_closes_are_tested_but_not_trained_on():
    sample = sample_of()
    sample.y[::2] = 0
    problem = problem_of(sample)
    assert (len(problem.train), len(problem.test)) == (16 * 31, 4 * 2 * 31)


def test_an_imbalance_moves_the_calls_and_leaves_the_probabilities_calibrated():
    problem = problem_of(sample_of(bars=200, up_rate=0.8))
    calls = MODELS["logistic"](problem)
    assert 0.2 < calls.up.mean() < 0.8
    assert calls.p_up.mean() == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(
    ("by_month", "expected"),
    [
        (False, [("01-28", "01-31", "02-07")]),
        (True, [("01-28", "01-31", "01-31"), ("01-29", "02-01", "02-07")]),
    ],
)
def test_the_last_fifth_of_the_days_is_the_test_and_validation_precedes_it(by_month, expected):
    folds = plan_folds(sample_of(days=38), by_month)
    assert [tuple(str(day)[5:] for day in vars(fold).values()) for fold in folds] == expected


def test_a_test_start_is_the_first_test_day():
    sample = sample_of(days=38)
    days = np.unique(sample.day)
    assert plan_folds(sample, False, days[12].item())[0].test_start == days[12]
    with pytest.raises(InputError, match="must leave 8 days to train on"):
        plan_folds(sample, False, days[3].item())
