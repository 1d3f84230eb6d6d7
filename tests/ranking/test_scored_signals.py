import numpy as np
import pandas as pd
import pytest
from scipy import stats

from foldhouse.flows.score import score
from foldhouse.ml.outside.rankings import frequency_of, periods_of, rank_ics, served_by
from foldhouse.warehouse.store import connect

MONTH_ENDS = pd.to_datetime(["2019-12-31", "2020-01-31", "2020-02-28", "2020-03-31"]).to_numpy()


def keys(*dates, horizon=1):
    return pd.DataFrame({"ticker": "A", "date": pd.to_datetime(list(dates)), "horizon": horizon})


@pytest.mark.parametrize(
    ("step", "expected"), [("B", ("daily", 1)), ("W", ("weekly", 1)), ("QE", ("monthly", 3))]
)
def test_the_frequency_comes_from_the_dates(step, expected):
    assert frequency_of(keys(*pd.date_range("2020-01-01", periods=12, freq=step))) == expected


@pytest.mark.parametrize("saturday", ["2020-02-01", "2020-02-29"])
def test_a_date_belongs_to_its_own_month_whether_or_not_it_is_a_trading_day(saturday):
    rows = keys(saturday, pd.Timestamp(saturday) + pd.Timedelta(days=30))
    assert periods_of(rows, MONTH_ENDS, is_target=False).tolist() == [2, 3]
    assert periods_of(rows, MONTH_ENDS, is_target=True).tolist() == [1, 2]


def test_a_quarterly_score_stands_for_three_months_and_no_longer():
    made = pd.DataFrame({"ticker": "A", "period": [1, 1]})
    assert served_by(made, pd.DataFrame({"ticker": "A", "period": range(5)}), 3).tolist() == [-1, 1, 1, 1, -1]


def test_a_search_ranks_by_spearmans_correlation():
    values = np.random.default_rng(0).integers(0, 9, (60, 4)).astype(float)
    found = rank_ics(values[:, 1:], values[:, 0], np.repeat([0, 1], 30))
    assert found == pytest.approx(
        np.array([stats.spearmanr(part).statistic[0, 1:] for part in np.split(values, 2)])
    )


@pytest.fixture
def read(ranked):
    ranked.settings_file.write_text("[reports]\ndraw = false\n")

    def rows(relation, run_id):
        with connect(ranked) as connection:
            return connection.execute(f"from {relation} where run_id like ?", [run_id]).df()

    return rows


@pytest.fixture
def momentum(read):
    """The study's own scores as a wide frame, dated on each month's last calendar day."""
    scores = read("results.ranking_scores", "%").query("model == 'momentum_12_1'")
    return scores.pivot(index="decision_date", columns="ticker", values="score").resample("ME").last()


def test_the_studys_own_signal_scores_the_same_from_a_file_unless_it_is_dated_a_month_early(
    ranked, read, momentum
):
    columns = ["decision_date", "rank_ic", "spread"]
    expected = (
        read("metrics.ranking_by_date", "%").query("model == 'momentum_12_1'").sort_values("decision_date")
    )
    run = score(ranked, momentum.shift(1, freq="ME"), kind="signal", dated="target")
    found = read("metrics.ranking_by_date", run).sort_values("decision_date")
    pd.testing.assert_frame_equal(
        found[columns].reset_index(drop=True), expected[columns].reset_index(drop=True)
    )
    assert not read("results.runs", run).leaky.item()
    # Momentum skips the last month, so it takes two to reach the outcome.
    run = score(ranked, momentum.shift(-2), kind="signal", dated="made")
    assert read("metrics.ranking_verdicts", run).ranking.isna().all()
    assert "saw its outcome" in " ".join(read("results.notes", run).message)


def test_a_search_among_rankings_finds_the_planted_one_and_counts_the_rest(
    foldhouse, read, momentum, tmp_path
):
    stacked = momentum.stack().dropna().rename_axis(["made", "ticker"])
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(stacked), 150)), stacked.index).add_prefix(
        "n"
    )
    noise.assign(momentum=stacked).to_parquet(tmp_path / "many.parquet")
    outcome = foldhouse("score", tmp_path / "many.parquet", "--kind", "signal")
    assert "The best of 151 variants is momentum" in outcome.out, outcome.err
    parts = read("metrics.ranking_significance", "%").query("model == 'momentum'")
    assert set(parts.family_size) == {151} and (parts.trials_so_far > 151).all()
