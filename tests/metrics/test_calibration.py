import numpy as np
import pytest
from scipy import stats

from foldhouse.ml.simulation import Market, planted, simulate_bars, simulate_path


def test_a_simulated_market_has_fat_tails_clustered_volatility_and_nothing_to_forecast():
    path = simulate_path(Market(), 100_000, np.random.default_rng(1))
    returns = path.returns
    assert stats.kurtosis(returns) > 3
    assert np.corrcoef(abs(returns[1:]), abs(returns[:-1]))[0, 1] > 0.1
    assert abs(np.corrcoef(returns[1:] > 0, [returns[:-1] > 0, path.signal[:-1]])[0, 1:]).max() < 0.01


@pytest.mark.parametrize(("edge", "horizon"), [(0.025, 1), (0.11, 21)])
def test_the_planted_edge_is_the_one_asked_for_and_shows_in_the_bars(edge, horizon):
    bars = simulate_bars(planted(edge, horizon), 200_000, np.random.default_rng(2))
    assert (
        (bars.low < np.minimum(bars.open, bars.close)) & (np.maximum(bars.open, bars.close) < bars.high)
    ).all()
    called_up = (bars.close > (bars.high + bars.low) / 2)[:-horizon]
    assert np.mean(called_up == (bars.close[horizon:] > bars.close[:-horizon])) - 0.5 == pytest.approx(
        edge, rel=0.12
    )


def test_calibrate_judges_each_market_alone_and_leaves_the_workspace_empty(foldhouse, workspace):
    outcome = foldhouse("calibrate", "--markets", 12, "--days", 252, "--horizon", 1, "--jobs", 1)
    assert outcome.status == 0, outcome.err
    assert outcome.out.startswith("SIMULATED")
    rows = [line.split() for line in outcome.out.splitlines() if " direction " in line and line[0] == " "]
    (_, _, _, markets, false_alarms, _), (_, rule, _, _, found, _, _, detectable), _ = rows
    assert (markets, rule, detectable) == ("12", "PlantedRule", "0.0783")
    assert int(false_alarms) <= 3 < 5 <= int(found)
    assert not workspace.database.exists()
