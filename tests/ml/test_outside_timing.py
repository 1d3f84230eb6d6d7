import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy.real_verdicts import RULES, scored, with_planted_edge
from foldhouse.ml.outside.timing import saw_outcome, shift_warning
from foldhouse.ml.simulation import Market, simulate_bars


def days_of(seed):
    bars = simulate_bars(Market(), 3000, np.random.default_rng(seed))
    returns = pd.Series(np.diff(np.log(bars.close), prepend=np.log(bars.close[0])))
    return pd.DataFrame(
        {
            "y": returns.shift(-1),
            "log_return": returns,
            "volatility": returns.rolling(20).std(),
            "size": returns.abs(),
            "range": np.log(bars.high / bars.low),
            "close_in_range": (bars.close - bars.low) / (bars.high - bars.low),
            "gap": np.log(bars.open / np.roll(bars.close, 1)),
            "volume": np.log(bars.volume),
        }
    )


def sign_of(check, days, forecasts):
    rows = scored(days, forecasts)
    return check(rows.y_pred.to_numpy(), rows.index.to_numpy(), days, 1)


# A golden cross comes too seldom to tell, and a day makes no difference to it.
@pytest.mark.parametrize("name", [name for name in RULES if "cross" not in name])
def test_a_rule_dated_on_the_day_that_it_was_made_saw_its_outcome_and_dated_a_day_later_did_not(name):
    for days in map(days_of, range(3)):
        forecasts = RULES[name][1](days)
        assert sign_of(saw_outcome, days, forecasts.shift(-1))
        assert sign_of(saw_outcome, days, forecasts) is None


def test_a_real_edge_is_not_taken_for_a_leak():
    for days in map(days_of, range(10)):
        assert sign_of(saw_outcome, days, with_planted_edge(days)) is None


@pytest.mark.parametrize(("days_ahead", "warning"), [(0, "already known"), (1, None), (2, "the day after")])
def test_forecasts_shifted_a_day_either_way_are_flagged(days_ahead, warning):
    days = days_of(0)
    forecasts = np.random.default_rng(1).normal(0, 0.002, 3000) + 0.2 * days.log_return.shift(-days_ahead)
    found = sign_of(shift_warning, days, forecasts)
    assert warning in found if warning else found is None
