import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.evaluation.made_up import noise_forecasts, outcomes
from foldhouse.warehouse.evaluation.verdicts import QUESTIONS, verdict_lines

NO_EVIDENCE, SKILL = ["no evidence"] * 3, ["skill"] * 3


def peeking(share, days=2520, ticker="A", model="mine", horizon=1):
    """Noise, plus a share of the outcome."""
    rows = noise_forecasts(outcomes(ticker, days, horizon), [model])
    return rows.assign(y_pred=rows.y_pred + share * rows.y_true)


def verdict(stored, rows, **labels):
    with stored(rows, **labels) as read:
        return read("verdicts").iloc[0]


def test_no_evidence_states_the_edge_that_could_have_been_missed(stored):
    row = verdict(stored, peeking(0.003))
    assert row.sentence == (
        "A (simulated), mine: no evidence of skill in 2,520 days. An edge under 2.5 points could have been missed."
    )
    assert row.detectable_edge == pytest.approx((stats.norm.isf(0.05) + stats.norm.ppf(0.8)) / 2 / 2520**0.5)


def test_a_real_edge_is_skill_and_its_mirror_is_worse(stored):
    rows = peeking(0.012)
    with stored(rows, rows.assign(y_pred=2 * rows.benchmark - rows.y_pred)) as read:
        good, bad = read("verdicts", 1).iloc[0], read("verdicts", 2).iloc[0]
    assert (good[QUESTIONS].to_list(), good.too_good_to_be_true) == (SKILL, False)
    assert good.sentence.endswith("evidence of skill in direction, magnitude and money over 2,520 days.")
    assert bad[QUESTIONS].to_list() == ["worse"] * 3


def test_an_always_long_model_has_beta_one_and_no_verdict_in_its_favour(stored):
    rows = peeking(0)
    rows = rows.assign(y_true=rows.y_true + 0.003, y_pred=0.003)
    with stored(rows) as read:
        money, row, scores = read("economics").iloc[0], read("verdicts").iloc[0], read("model_comparison")
    assert (money.beta, money.alpha) == pytest.approx((1, 0), abs=1e-4)
    assert np.isnan(money.alpha_t)
    # The constant passes Clark-West, because it knows the drift and the historical mean does not.
    assert scores.cw_p.item() < 1e-6 < scores.r2_oos.item()
    assert row[QUESTIONS].to_list() == NO_EVIDENCE


def test_four_lucky_down_calls_are_not_skill(stored):
    rows = peeking(0).assign(y_pred=0.001)
    rows["y_true"] += 0.001
    rows.loc[rows.index[rows.y_true < 0][:4], "y_pred"] = -0.001
    row = verdict(stored, rows)
    assert row.direction_p_holm < 0.05
    assert row.direction == "no evidence"


def test_direction_must_beat_the_majority_class(stored):
    rows = peeking(0.02)
    row = verdict(stored, rows.assign(y_true=rows.y_true + 0.008))
    assert row.direction_p_holm < 0.01
    assert row.direction == "no evidence"


def test_money_made_only_before_the_open_is_not_skill(stored):
    rows = peeking(0.02)
    row = verdict(stored, rows.assign(y_overnight=1.2 * rows.y_true))
    assert row.money_p_holm < 0.01
    assert row.money == "no evidence"
    assert verdict(stored, rows.assign(y_overnight=np.nan)).money == "skill"


def test_overlapping_outcomes_count_once(stored):
    row = verdict(stored, peeking(0, horizon=21))
    assert (row.n, row.n_tested) == (2520, 120)
    assert "21 days ahead: no evidence of skill in 120 21-day periods. An edge under 11.3" in row.sentence


def test_under_thirty_days_even_perfect_forecasts_are_no_evidence(stored):
    row = verdict(stored, peeking(100, days=29))
    assert row[QUESTIONS].to_list() == NO_EVIDENCE
    assert row.too_good_to_be_true


def test_too_good_to_be_true_allows_for_the_number_of_days(stored):
    rows = peeking(0.035)
    with stored(rows, rows[:35]) as read:
        assert min(read("model_comparison", run).hit_rate.item() for run in (1, 2)) > 0.57
        assert [read("verdicts", run).too_good_to_be_true.item() for run in (1, 2)] == [True, False]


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


def test_later_tries_undo_skill_in_trials_and_leave_the_stored_verdict_alone(stored):
    lucky, rows = peeking(0.005), outcomes("A", 300)
    others = noise_forecasts(rows, [f"m{i}" for i in range(60)])
    same_under_another_seed = pd.concat([lucky, lucky.assign(seed=1)])
    with stored(lucky, others, same_under_another_seed) as read:
        first, trial, again = read("verdicts").iloc[0], read("trials").iloc[0], read("verdicts", 3).iloc[0]
    assert (first.magnitude, first.trials_so_far) == ("skill", 1)
    assert (trial.magnitude, trial.n_trials) == ("no evidence", 61)
    assert trial.magnitude_p == pytest.approx(min(1, 61 * first.magnitude_p_holm))
    assert "Not all of it survives the 61 configurations" in again.sentence


def test_many_verdicts_are_summed_up_and_the_notable_ones_named(stored, draft):
    tickers = [peeking(0.2 if i == 7 else 0, days=300, ticker=f"T{i}").iloc[i:] for i in range(13)]
    with stored(pd.concat(tickers)):
        summary, notable, last = verdict_lines(draft.connection, "1")
    assert summary == "13 tickers (simulated), mine: evidence of skill in 1 of 13 tries."
    assert notable.startswith("T7") and notable.endswith("look for a leak.")
    assert "survivors" in last


@pytest.mark.parametrize(("every", "tested"), [(21, 120), (20, 63), (5, 101)])
def test_sparse_forecasts_lose_only_the_days_that_overlap(stored, every, tested):
    with stored(peeking(0, horizon=21)[::every]) as read:
        views = ("verdicts", "economics", "model_comparison_full_range")
        assert {read(view).n_tested.iloc[0] for view in views} == {tested}
