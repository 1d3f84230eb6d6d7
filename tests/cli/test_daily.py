"""The daily study as a user meets it: through the command line, with Prefect, dbt and the gate."""

import json
import shutil

import duckdb
import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse.workspace import Workspace

PREDICTIONS = (
    "select ticker, model, target_date, y_pred from results.predictions where run_id = (select "
    "max(run_id) from results.runs) order by all"
)
LEAK = (
    "select ticker, date as feature_date, lead(close) over (partition by ticker order by date) / close "
    'as "<b>x</b>" from staging.daily_bars'
)


def test_a_run_stores_every_table_and_a_leak_then_stops_the_next_one(market, foldhouse, query):
    land(market, random_bars(["SHORT"], 5))
    done = foldhouse(
        "run", "daily", "--models", "baselines,ridge,trees", "--preset", "quick", "--horizon", "1,5"
    )
    assert done.status == 0, done.err
    assert "SIMULATED" in done.out
    assert "SHORT is too short" in done.out
    assert query(
        "select count(distinct ticker), count(distinct model), count(distinct (ticker, horizon, n)) "
        "from metrics.model_comparison"
    ) == [(4, 7, 8)]
    assert query("select distinct n_purged from results.folds where horizon = 5") == [(4,)]
    assert query(
        "select distinct round(sum(importance), 9) from results.feature_importances group by ticker, "
        "model, horizon, fold_id"
    ) == [(1,)]
    with duckdb.connect(market.database, read_only=True) as plain:
        assert (
            0 < plain.sql("select min(dm_p) from metrics.by_fold where model = 'ridge'").fetchall()[0][0] < 1
        )
    before = query("from results.predictions order by all")

    (market.features / "peek.sql").write_text(LEAK)
    stopped = foldhouse("run", "daily", "--ticker", "A")
    assert stopped.status == 3
    assert "`<b>x</b>` (features/peek.sql) uses future data" in stopped.err
    assert "Training" not in stopped.err
    assert query("from results.predictions order by all") == before
    [(first, _), (second, status)] = query("select run_id, status from results.runs order by run_id")
    assert status == "stopped"
    page = (market.reports / second / "quality.html").read_text()
    assert "Stopped: a leak in" in page
    assert "newly fails" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page
    assert "http" not in page.replace("http-equiv", "")

    assert foldhouse("report", "--data-docs").status == 0
    assert not any("<b>x</b>" in page.read_text() for page in (market.reports / second).rglob("*.html"))
    assert foldhouse("remove", "ticker", "A").status == 0
    land(market, random_bars(["A"], 420, seed=9))
    assert "matched" in foldhouse("rerun", first).out


def test_predictions_do_not_depend_on_row_order_or_jobs(market, foldhouse, query, tmp_path):
    arguments = [
        "run",
        "daily",
        "--ticker",
        "A",
        "--ticker",
        "b",
        "--models",
        "random_sign,logistic,trees,bilstm",
        "--preset",
        "quick",
    ]
    bars = (
        duckdb.connect(market.database, read_only=True)
        .sql("select ticker, date, open, high, low, close, volume from raw.daily_bars where ticker != 'D.SS'")
        .df()
    )
    assert foldhouse(*arguments).status == 0
    first = query(PREDICTIONS)

    shuffled = Workspace.at(tmp_path / "shuffled")
    land(shuffled, bars.sample(frac=1, random_state=0))
    shutil.copy(shuffled.database, market.database)
    shutil.rmtree(market.cache / "folds")
    assert foldhouse(*arguments, "--jobs", "2").status == 0
    assert query(PREDICTIONS) == first
    assert "Fitted 0 folds" in foldhouse(*arguments).err
    assert query(PREDICTIONS) == first


def test_stacks_seeds_offsets_and_tuning_are_stored(market, foldhouse, query):
    options = ["--seeds", "2", "--offsets", "2", "--set", "window=rolling", "--preset", "quick"]
    assert foldhouse("run", "daily", "--ticker", "A", "--models", "all", *options).status == 0
    assert query("select distinct seed, fold_offset from results.predictions order by all") == [
        (42, 0),
        (42, 32),
        (43, 0),
    ]
    assert query("select distinct n_train from results.folds") == [(150,)]
    assert query(
        "select min(fold_id), list(distinct input order by input) from results.stack_weights where model = 'stack_vix'"
    ) == [(2, ["bilstm", "transformer", "trees", "vix"])]
    assert query("select distinct model from results.epochs order by 1") == [("bilstm",), ("transformer",)]

    assert (
        foldhouse(
            "run", "daily", "--ticker", "A", "--models", "trees", "--tune", "2", "--preset", "quick"
        ).status
        == 0
    )
    assert query(
        "select distinct count(*), count(*) filter (chosen) from results.tuning_trials group by fold_id"
    ) == [(2, 1)]


def test_a_users_feature_and_models_get_the_same_folds_and_metrics(market, foldhouse, query, tmp_path):
    (market.features / "gap.sql").write_text(
        "select ticker, date as feature_date, open / last_close as gap from staging.daily_bars"
    )
    (tmp_path / "mine.py").write_text(
        "from sklearn.ensemble import ExtraTreesRegressor\nfrom sklearn.naive_bayes import GaussianNB as Bayes\n"
        "def Forest(): return ExtraTreesRegressor(5)\n"
    )
    models = f"zero,{tmp_path}/mine.py:Forest,{tmp_path}/mine.py:Bayes"
    assert foldhouse("run", "daily", "--ticker", "A", "--models", models).status == 0
    assert query("select model, n from metrics.model_comparison order by model") == [
        ("Bayes", 220),
        ("Forest", 220),
        ("zero", 220),
    ]
    assert query("select distinct model from results.predictions where p_up is not null") == [("Bayes",)]
    assert query("select distinct model from results.feature_importances where feature = 'gap'") == [
        ("Forest",)
    ]


def test_a_constant_changed_in_a_helper_is_another_try_and_an_absurd_forecast_stops_the_run(
    market, foldhouse, query, tmp_path, monkeypatch
):
    (tmp_path / "scaled.py").write_text(
        "import os\nfrom sklearn.linear_model import Ridge\n"
        "class Scaled(Ridge):\n    def predict(self, X): return float(os.environ['SIZE']) * super().predict(X)\n"
    )
    outcomes = []
    for size in ("1", "0.5", "1e9"):
        monkeypatch.setenv("SIZE", size)
        outcomes.append(
            foldhouse("run", "daily", "--ticker", "A", "--models", f"{tmp_path}/scaled.py:Scaled")
        )
    assert query("select trials_so_far from metrics.trial_counts order by run_id") == [(1,), (2,)]
    assert outcomes[2].status == 3 and "valid_predictions" in outcomes[2].err


def test_the_forecast_is_what_the_walk_forward_says_once_the_day_has_come(market, foldhouse, query):
    made = foldhouse("forecast", "--ticker", "A", "--models", "ridge", "--end", "2025-12-24", "--path", "3")
    assert made.status == 0, made.err
    assert "to 2025-12-26" in made.out
    assert "ILLUSTRATION" in made.out
    [(y_pred, price, lower, upper)] = query(
        "select y_pred, price, price_lower, price_upper from metrics.forecasts"
    )
    assert lower < price < upper
    path = query("select day(date), price from results.illustrative_paths order by step")
    assert [day for day, _ in path] == [26, 29, 30]
    assert path[0][1] == pytest.approx(price)

    assert foldhouse("run", "daily", "--ticker", "A", "--models", "ridge").status == 0
    assert query("select y_pred from results.predictions where target_date = '2025-12-26'") == [
        (pytest.approx(y_pred, abs=1e-12),)
    ]


def test_the_price_target_looks_good_loses_to_no_change_and_gets_no_verdict(market, foldhouse, query):
    done = foldhouse("run", "daily", "--ticker", "A", "--models", "zero,ridge", "--set", "target=price")
    assert "LEAKY" in done.out
    assert "forecasting no change" in done.out
    assert query("select leaky from results.runs") == [(True,)]
    assert query(
        "select passed, on_failure from quality.checks where check_name = 'later_split' and subject = 'close'"
    ) == [(False, "declared")]
    assert query("select r2_oos < 0 from metrics.model_comparison where model = 'ridge'") == [(True,)]
    assert query("from metrics.verdicts where direction is not null") == []


def test_a_doubtful_move_is_named_until_its_split_is_declared(market, foldhouse, query):
    bars = random_bars(["SPLIT"], 420, seed=3)
    bars.loc[:299, ["open", "high", "low", "close"]] *= 4
    land(market, bars)
    day = f"{bars['date'][300]:%Y-%m-%d}"
    done = foldhouse("run", "daily", "--ticker", "A", "--ticker", "SPLIT", "--models", "baselines,ridge")
    assert f"foldhouse declare SPLIT {day} --split 4" in done.out
    assert query("select count(distinct ticker), max(abs(y_true)) < 0.2 from results.predictions") == [
        (2, True)
    ]

    assert foldhouse("declare", "split", day, "--split", "4").status == 0
    assert foldhouse("build").status == 0
    assert query("select max(abs(y)) < 0.2 from targets.daily where ticker = 'SPLIT' and horizon = 1") == [
        (True,)
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ticker", "AA"], "Unknown ticker AA. Did you mean A?"),
        (["--models", "rigde"], "Unknown model rigde. Did you mean ridge?"),
        (["--set", "sed=1"], "Unknown setting daily.sed"),
        (["--ticker", "A", "--set", "train_rows=1008"], "A is too short"),
        (["--ticker", "A", "--set", "train_rows=360"], "A is too short"),
        (["--ticker", "A", "--start", "2030-01-01"], "A is too short"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(market, foldhouse, query, arguments, message):
    refused = foldhouse("run", "daily", *arguments)
    assert refused.status == 2
    assert message in refused.err.splitlines()[-1]
    assert query("from results.runs") == []


def test_sql_prints_each_format_and_cannot_write(market, foldhouse):
    statement = "select 'a,b' as text, 0.5::double as number, null as nothing"
    assert foldhouse("sql", statement, "--format", "csv").out == 'text,number,nothing\n"a,b",0.5,\n'
    assert json.loads(foldhouse("sql", statement, "--format", "json").out) == [
        {"text": "a,b", "number": 0.5, "nothing": None}
    ]
    assert foldhouse("sql", "delete from raw.daily_bars").status == 2


@pytest.mark.slow
def test_the_reference_preset_gives_the_published_rows(real_market, workspace, foldhouse, query):
    shutil.copytree(real_market.root, workspace.root)
    arguments = ["--ticker", "AAPL", "--start", "2010-03-16", "--preset", "reference"]
    assert (
        foldhouse("run", "daily", *arguments, "--models", "zero,historical_mean,ar1,ridge,trees").status == 0
    )
    rows = query(
        "select model, n, round(100 * hit_rate_ex_flat, 2), round(r2_fold_median, 4), round(r2_oos, "
        "4), round(rmse_bps, 1) "
        "from metrics.model_comparison order by model"
    )
    trees = rows.pop(3)
    assert rows == [
        ("ar1", 2520, 53.71, -0.0027, -0.0035, 181.9),
        ("historical_mean", 2520, 54.01, 0, 0, 181.6),
        ("ridge", 2520, 53.28, 0, 0.0012, 181.5),
        ("zero", 2520, 45.99, -0.0023, -0.0028, 181.8),
    ]
    assert trees[4] == pytest.approx(-0.0204, abs=0.015)
