import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.evaluation.made_up import noise_forecasts, outcomes
from foldhouse.warehouse.results.evaluation import QUESTIONS

NO_EVIDENCE, SKILL = ["no evidence"] * 3, ["skill"] * 3


def peeking(share, days=2520, ticker="A", model="mine", horizon=1):
    """Noise, plus a share of the outcome."""
    rows = noise_forecasts(outcomes(ticker, days, horizon), [model])
    return rows.assign(y_pred=rows.y_pred + share * rows.y_true)


def with_returns(rows, y, **columns):
    """At horizon 1, with closes that agree and no move overnight to speak of."""
    y = np.asarray(y)
    return rows.assign(y_true=y, close_t=100 * np.exp(np.cumsum(y) - y), **{"y_overnight": 1e-4} | columns)


def verdict(stored, rows, **labels):
    with stored(rows, **labels) as read:
        return read("verdicts").iloc[0]


def evidence(stored, rows, **labels):
    with stored(rows, **labels) as read:
        return read("significance").set_index("question")


def test_no_evidence_states_the_edge_that_could_have_been_missed(stored):
    row = verdict(stored, peeking(0))
    assert row.sentence.startswith(
        "A (simulated), mine: no evidence of skill in 2,520 days. "
        "An edge under 2.6 points of hit rate could have been missed."
    )
    textbook = (stats.norm.isf(0.05) + stats.norm.ppf(0.8)) / 2 / 2520**0.5
    assert row.detectable_edge == pytest.approx(textbook, rel=0.05)


def test_a_real_edge_is_skill_and_its_mirror_is_worse(stored):
    rows = peeking(0.014)
    with stored(rows, rows.assign(y_pred=2 * rows.benchmark - rows.y_pred)) as read:
        good, bad = read("verdicts", 1).iloc[0], read("verdicts", 2).iloc[0]
        headline = read("headlines").query("subject == ''").headline.item()
    assert (good[QUESTIONS].to_list(), good.too_good_to_be_true, good.faded) == (SKILL, False, False)
    assert "evidence of skill in direction, magnitude and money over 2,520 days." in good.sentence
    assert headline.startswith("Skill in direction and magnitude; it pays its costs of 7.5 bps (break-even")
    assert bad[QUESTIONS].to_list() == ["worse"] * 3


def test_tallies_count_the_verdicts_of_a_run_of_each_ticker_and_of_each_model(stored):
    good = peeking(0.014)
    mirror = good.assign(model="mirror", y_pred=2 * good.benchmark - good.y_pred)
    with stored(pd.concat([good, mirror, good.assign(ticker="B")])) as read:
        tallies = read("tallies").query("question == 'direction'").fillna({"ticker": "", "model": ""})
    counts = {(row.ticker, row.model): (row.tries, row.skill, row.worse) for row in tallies.itertuples()}
    assert counts == {
        ("", ""): (3, 2, 1),
        ("A", ""): (2, 1, 1),
        ("B", ""): (1, 1, 0),
        ("", "mine"): (2, 2, 0),
        ("", "mirror"): (1, 0, 1),
    }


def test_money_is_judged_at_the_runs_cost_and_gives_the_cost_that_breaks_even(stored):
    rows = peeking(0.014)
    free = verdict(stored, rows, cost_bps=0)
    dear = evidence(stored, rows, cost_bps=free.break_even_bps).loc["money"]
    assert (free.money, dear.verdict, dear.effect) == ("skill", "no evidence", pytest.approx(0, abs=1e-12))
    assert f"at 0 bps a round trip; it breaks even at {free.break_even_bps:.1f} bps" in free.sentence


def test_an_always_long_model_has_beta_one_and_no_test(stored):
    rows = peeking(0)
    with stored(with_returns(rows, rows.y_true + 0.003, y_pred=0.003)) as read:
        money, row, scores = read("economics").iloc[0], read("verdicts").iloc[0], read("model_comparison")
    assert (money.beta, money.alpha) == pytest.approx((1, 0), abs=1e-4)
    assert np.isnan(money.alpha_t)
    # The constant passes Clark-West, because it knows the drift and the historical mean does not.
    assert scores.cw_p.item() < 1e-6 < scores.r2_oos.item()
    assert row[QUESTIONS].to_list() == NO_EVIDENCE
    assert np.isnan(row.detectable_edge)
    assert "No test of direction, magnitude and money was possible" in row.sentence


def test_four_lucky_down_calls_are_no_test(stored):
    rows = peeking(0).assign(y_pred=0.001)
    rows.loc[rows.index[rows.y_true < 0][:4], "y_pred"] = -0.001
    assert evidence(stored, rows).denied_by["direction"] == "no test"


def test_direction_must_beat_the_majority_class(stored):
    rows = peeking(0.02)
    found = evidence(stored, with_returns(rows, rows.y_true + 0.008)).loc["direction"]
    assert (found.p_holm < 0.01, found.verdict, found.denied_by) == (True, "no evidence", "baseline")


def test_knowing_when_closes_are_unchanged_is_no_direction(stored):
    rows = peeking(0)
    in_eighths = rows.index % 500 < 250
    unchanged = in_eighths & (np.random.default_rng(1).random(len(rows)) < 0.4)
    rows = with_returns(rows, rows.y_true.mask(unchanged, 0), y_pred=np.where(in_eighths, -1e-4, 1e-4))
    with stored(rows) as read:
        assert read("model_comparison").pt_p.item() < 1e-12
        assert read("verdicts").direction.item() == "no evidence"


def test_money_made_only_before_the_open_is_not_skill(stored):
    rows = peeking(0.02)
    with stored(rows.assign(y_overnight=rows.y_true)) as read:
        assert read("economics").alpha_p[0] < 0.001
        assert read("verdicts").money.item() != "skill"


@pytest.mark.parametrize("has_opens", [True, False])
def test_a_close_that_bounces_between_bid_and_ask_earns_nothing(stored, has_opens):
    rows = peeking(0)
    at_open, at_close = 0.01 * np.random.default_rng(2).choice([-1, 1], (2, len(rows) + 1))
    y = rows.y_true + np.diff(at_close)
    night = at_open[1:] - at_close[:-1] + 1e-4 if has_opens else np.nan
    found = evidence(stored, with_returns(rows, y, y_overnight=night, y_pred=-0.2 * y.shift(fill_value=0)))
    assert found.main_statistic["direction"] > 5
    assert "skill" not in set(found.verdict)
    assert found.denied_by["direction"] == "first price"


def test_one_wild_bar_that_a_model_called_is_no_skill(stored):
    rows = peeking(0.005)
    is_wild = rows.index == rows.index[rows.y_pred > 0][900]
    found = evidence(stored, with_returns(rows, rows.y_true.mask(is_wild, 0.1)), cost_bps=0)
    assert (found.statistic <= found.without_best).all() and (found.without_best < found.main_statistic).all()
    found = evidence(stored, with_returns(rows, rows.y_true.mask(is_wild, np.log(9.86)))).loc["money"]
    assert (found.effect > 0.5, found.verdict) == (True, "no evidence")


def test_an_edge_that_stopped_or_lies_in_one_year_says_so(stored):
    rows = peeking(0)
    early = verdict(stored, rows.assign(y_pred=rows.y_pred + 0.03 * rows.y_true * (rows.index < 1100)))
    assert (early.direction, early.faded) == ("skill", True)
    assert "It has faded: the later half of the test supplies" in early.sentence
    in_2016 = rows.target_date.dt.year == 2016
    brief = verdict(stored, rows.assign(y_pred=rows.y_pred + 0.3 * rows.y_true * in_2016))
    assert "2016 alone supplies most of it." in brief.sentence


def test_at_horizon_21_no_statistic_hangs_on_the_first_row(stored):
    rows = peeking(0.02, horizon=21)
    with stored(*(rows[first:] for first in range(4))) as read:
        found = [
            [
                *read("significance", run).sort_values("question").statistic,
                *read("model_comparison", run)[["pt_stat", "cw_stat", "dm_stat"]].iloc[0],
                *read("economics", run).alpha_t,
            ]
            for run in (1, 4)
        ]
        row = read("verdicts").iloc[0]
    assert np.ptp(found, axis=0).max() < 0.2
    assert (row.n, row.n_tested) == (2520, 120)
    assert "21 days ahead: no evidence of skill in 120 21-day periods." in row.sentence


@pytest.mark.parametrize(("frequency", "a_year"), [("W-FRI", 52), ("D", 365), ("ME", 12)])
def test_a_year_has_as_many_bars_as_it_really_has(stored, frequency, a_year):
    dates = pd.date_range("1990-01-01", periods=401, freq=frequency)
    rows = peeking(0, days=400).assign(feature_date=dates[:-1], target_date=dates[1:])
    with stored(rows) as read:
        found = read("economics").iloc[0]
    market = np.expm1(rows.y_true)
    assert found.buy_and_hold_sharpe == pytest.approx(market.mean() / market.std() * np.sqrt(a_year))


def test_under_thirty_days_even_perfect_forecasts_are_no_evidence(stored):
    row = verdict(stored, peeking(100, days=29))
    assert row[QUESTIONS].to_list() == NO_EVIDENCE
    assert row.too_good_to_be_true


def test_too_good_to_be_true_allows_for_the_number_of_days_and_beyond_belief_is_no_skill(stored):
    rows = peeking(0.035)
    with stored(rows, rows[:35], peeking(1)) as read:
        assert min(read("model_comparison", run).hit_rate.item() for run in (1, 2)) > 0.57
        found = pd.concat(read("verdicts", run) for run in (1, 2, 3))
    assert found.too_good_to_be_true.to_list() == [True, False, True]
    assert found.direction.to_list() == ["skill", "no evidence", "no evidence"]


@pytest.mark.parametrize(
    ("model", "labels", "reason"),
    [
        ("mine", {"leaky": True}, "saw the future"),
        ("mine", {"target": "price"}, "the price itself"),
        ("historical_mean", {}, "a baseline"),
    ],
)
def test_leaky_runs_price_targets_and_baselines_get_no_verdict(stored, model, labels, reason):
    row = verdict(stored, peeking(0.05, model=model), **labels)
    assert row[QUESTIONS].isna().all()
    assert reason in row.sentence


@pytest.mark.parametrize("column", ["seed", "fold_offset", "ticker", "model"])
def test_every_further_try_in_a_run_joins_the_holm_family(stored, column):
    rows = peeking(0.012)
    further = peeking(0).assign(**{column: "other" if column in ("ticker", "model") else 1})
    with stored(rows, pd.concat([rows, further])) as read:
        alone, among = (read("verdicts", run).direction_p_holm.min() for run in (1, 2))
    assert among == pytest.approx(2 * alone)


def test_later_tries_on_any_ticker_undo_skill_in_trials_and_leave_the_stored_verdict_alone(stored):
    lucky = peeking(0.006)
    others = noise_forecasts(outcomes("B", 300), [f"m{i}" for i in range(60)])
    same_under_another_seed = pd.concat([lucky, lucky.assign(seed=1)])
    with stored(lucky, others, same_under_another_seed) as read:
        first, trial, again = read("verdicts").iloc[0], read("trials").iloc[0], read("verdicts", 3).iloc[0]
    assert (first.magnitude, first.workspace_trials_so_far) == ("skill", 1)
    assert (trial.magnitude, trial.n_trials, trial.n_workspace_trials) == ("no evidence", 1, 61)
    assert trial.magnitude_p == pytest.approx(min(1, 61 * first.magnitude_p_holm))
    assert "Not all of it survives the 61 configurations tried in this workspace, 1 of them" in again.sentence


def test_other_forecasts_under_the_same_name_are_another_try_and_further_days_are_not(stored):
    rows = peeking(0, days=800)
    with stored(rows[:600], rows, rows.assign(y_pred=1.01 * rows.y_pred), rows) as read:
        assert [read("trial_counts", run).trials_so_far.item() for run in (1, 2, 3, 4)] == [1, 1, 2, 2]


def test_a_headline_over_many_tickers_says_how_many_and_whether_it_pays(stored):
    tickers = [peeking(0.014 if i == 7 else 0, ticker=f"T{i}").iloc[i:] for i in range(8)]
    with stored(pd.concat(tickers), cost_bps=50) as read:
        headline = read("headlines").query("subject == ''").headline.item()
    assert headline.startswith("Skill in direction on 1 of 8 tickers and magnitude on 1 of 8 tickers; ")
    assert "costs of 50 bps (median break-even" in headline and "the list favours survivors" in headline


@pytest.mark.parametrize(("every", "tested"), [(21, 120), (20, 63), (5, 101)])
def test_sparse_forecasts_lose_only_the_days_that_overlap(stored, every, tested):
    with stored(peeking(0, horizon=21)[::every]) as read:
        assert {read(view).n_tested.item() for view in ("verdicts", "model_comparison_full_range")} == {
            tested
        }
