import shutil

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from foldhouse.errors import GateError
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

CALLS = "from results.minute_predictions where run_id = ? and model = ? order by starts_at"


@pytest.fixture(scope="module")
def bounce(study):
    return study(tickers=["BOUNCE"], models=["transformer"], cost_bps=0)


@pytest.fixture
def view(read):
    return lambda name, run: read(f"from metrics.minute_{name} where run_id = ?", run).set_index("model")


@pytest.fixture
def workspace(loaded, tmp_path):
    return Workspace.at(shutil.copytree(loaded.root, tmp_path / "copy"))


def clustered(values, calls):
    days = calls["date"].factorize()[0]
    return sm.OLS(np.asarray(values, float), np.ones(len(days))).fit(
        cov_type="cluster", cov_kwds={"groups": days}, use_t=True
    )


def test_on_a_random_walk_with_bounce_the_network_is_matched_by_reversal(study, view, read):
    run = study(tickers=["ROLL"], models=["transformer"])
    accuracy, verdicts = view("accuracy", run)["accuracy"], view("verdicts", run).loc["transformer"]
    assert accuracy["transformer"] > 0.53
    assert accuracy["reversal"] == pytest.approx(accuracy["transformer"], abs=0.01)
    assert verdicts[["direction", "beats_reversal", "money"]].tolist() == [
        "no evidence",
        "no evidence",
        "worse",
    ]
    headline = read("from metrics.minute_headlines where run_id = ? and subject = ''", run)["headline"].item()
    assert headline.startswith("No better than reversing the last move; all 3 lose money at costs of 3")
    assert verdicts["sentence"].startswith("ROLL (simulated)")
    assert view("economics", run).loc["transformer", "cost_bps"] == pytest.approx(3, abs=0.3)


def test_bounce_makes_no_money_even_when_trading_is_free(view, bounce):
    economics = view("economics", bounce).loc["transformer"]
    assert economics["net_bps"] > 4 * economics["net_bps_se"]  # only the delay shows that this cannot be had
    assert set(view("verdicts", bounce)["money"]) == {"no evidence"}


@pytest.mark.slow
def test_a_pattern_in_the_sequence_is_found_by_the_networks_alone(study, view):
    run = study(tickers=["PATTERN"], epochs=12)
    accuracy = view("accuracy", run)["accuracy"]
    networks = ["transformer", "transformer_standardised"]
    assert accuracy[networks].min() > accuracy.drop(networks).max() + 0.05
    assert set(view("verdicts", run).loc[networks, "beats_reversal"]) == {"skill"}


def test_accuracy_views_agree_with_scikit_learn_and_statsmodels(read, view, bounce):
    everything = read(CALLS, bounce, "transformer")
    moved = everything["y_true"] != 0
    calls, reversal = everything[moved], read(CALLS, bounce, "reversal")[moved]
    up, called = calls["y_true"] > 0, calls["called_up"]
    over_reversal = clustered((up == called).astype(int) - (up == reversal["called_up"]), calls)
    over_majority = clustered((up == called).astype(int) - (up == (up.mean() > 0.5)), calls)
    expected = {
        "accuracy": metrics.accuracy_score(up, called),
        "precision": metrics.precision_score(up, called),
        "recall": metrics.recall_score(up, called),
        "f1": metrics.f1_score(up, called),
        "auc": metrics.roc_auc_score(up, calls["p_up"]),
        "log_loss": metrics.log_loss(up, calls["p_up"]),
        "accuracy_se": clustered(up == called, calls).bse[0],
        "edge_over_reversal": over_reversal.params[0],
        "edge_over_reversal_se": over_reversal.bse[0],
        "edge_over_majority_se": over_majority.bse[0],
        "n_unchanged": (~moved).sum(),
    }
    assert expected["n_unchanged"] > 100
    assert view("accuracy", bounce).loc["transformer", list(expected)].to_dict() == pytest.approx(expected)

    tests = view("significance", bounce).query("question == 'direction'")
    by_day = ((up == called).astype(int) - (up == (up.mean() > 0.5))).groupby(calls["date"]).sum()
    assert tests.loc["transformer", "main_statistic"] == pytest.approx(stats.ttest_1samp(by_day, 0).statistic)
    by_day = ((up == called).astype(int) - (up == reversal["called_up"])).groupby(calls["date"]).sum()
    assert tests.loc["transformer", "p"] == pytest.approx(
        stats.ttest_1samp(by_day, 0, alternative="greater").pvalue
    )
    np.testing.assert_allclose(tests["p_holm"], multipletests(tests["p"], method="holm")[1])

    last_half_hour = view("by_time", bounce).query("from_minute == 360").loc["transformer"]
    assert last_half_hour["accuracy"] == pytest.approx(
        (up == called)[calls["minutes_after_open"] >= 360].mean()
    )
    band = view("calibration", bounce).query("p_from == 0.52").loc["transformer"]
    assert band["up_rate"] == pytest.approx(up[calls["p_up"].between(0.52, 0.54)].mean())


def test_economics_agree_with_a_plain_backtest(read, view, bounce):
    calls = read(CALLS, bounce, "reversal")
    side = 2 * calls["called_up"].astype(int) - 1
    turnover = side.groupby(calls["date"]).apply(lambda day: np.abs(np.diff([0, *day, 0])).sum()).sum()
    gains, late = (1e4 * side * np.expm1(calls[y].fillna(0)) for y in ("y_true", "y_delayed"))
    net = clustered(gains - side.mean() * 1e4 * np.expm1(calls["y_true"]), calls)
    expected = {
        "gain_bps": gains.mean(),
        "break_even_bps": net.params[0] * len(calls) / (turnover / 2),
        "delayed_gain_bps": late.mean(),
        "net_bps": net.params[0],
        "net_bps_se": net.bse[0],
    }
    assert view("economics", bounce).loc["reversal", list(expected)].to_dict() == pytest.approx(expected)


def test_each_epoch_of_a_network_is_stored(read, bounce):
    epochs = read("from results.minute_epochs where run_id = ? order by model, epoch", bounce)
    assert epochs["epoch"].tolist() == [1, 2, 3, 4]
    assert epochs["learning_rate"].is_monotonic_decreasing
    assert epochs["validation_accuracy"][3] > 0.52


def test_a_model_trained_beside_another_ticker_is_another_try(study, workspace):
    def tries(*tickers):
        run = study(workspace, tickers=tickers, models=["logistic"], start="2024-12-01")
        query = "select max(trials_so_far) from metrics.minute_verdicts where run_id = ? and ticker = 'ROLL'"
        with connect(workspace) as connection:
            return connection.execute(query, [run]).fetchall()[0][0]

    alone = tries("ROLL")
    assert tries("ROLL", "BOUNCE") == alone + 2  # logistic and xgboost


def test_the_command_walks_forward_by_month_and_says_what_it_left_out(foldhouse):
    tickers = ["--ticker", "bounce", "--ticker", "rough", "--ticker", "late"]
    outcome = foldhouse("run", "minute", *tickers, "--models", "logistic", "--set", "walk_forward=true")
    assert outcome.status == 0, outcome.err
    assert "SIMULATED" in outcome.out
    assert "transformer" not in outcome.out
    assert "ROUGH lacks vwap, trade_count" in outcome.out
    assert "break off 2 times" in outcome.out
    assert "LATE is not scored" in outcome.out
    assert "bps a round trip" in outcome.out
    assert "every prediction is identical" in foldhouse("rerun", "latest").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ticker", "BOUNC"], "Did you mean BOUNCE?"),
        (["--models", "ridge"], "unknown model ridge"),
        (["--ticker", "LATE"], "needs 10 days"),
        (["--start", "2030-01-01"], "Check --start"),
    ],
)
def test_bad_input_is_refused_with_a_way_out(foldhouse, arguments, message):
    outcome = foldhouse("run", "minute", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


def test_the_gate_stops_a_feature_that_looks_ahead_and_a_label_that_crosses_a_night(study, workspace):
    with writing(workspace) as draft:
        query = "select compiled_sql from meta.models where relation = 'features.minute'"
        [(honest,)] = draft.connection.execute(query).fetchall()
        next_rsi = "lead(rsi_14) over (partition by ticker order by starts_at)"
        leaky = f"select * replace ({next_rsi} as rsi_14) from ({honest})"
        draft.connection.execute(
            "update meta.models set compiled_sql = ? where relation = 'features.minute'", [leaky]
        )
        draft.connection.execute(f"create or replace table features.minute as {leaky}")
        overnight = "('BOUNCE', '2024-11-29 17:59:00+00', 209, '2024-12-02 14:30:00+00', 0.001, null)"
        draft.connection.execute(f"insert into targets.minute values {overnight}")
    with pytest.raises(
        GateError, match=r"(?s)`rsi_14` uses future data.*unbroken_minutes failed on 1 of .* BOUNCE"
    ):
        study(workspace, tickers=["BOUNCE"])
