import logging

import numpy as np
import pandas as pd
import pytest

from foldhouse.errors import InputError
from foldhouse.features import BUILT_IN
from foldhouse.flows.studies.daily import training as daily_training
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.daily.registry import choose_models
from foldhouse.ml.daily.series import make_series
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.frozen import freeze
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

SETTINGS = DailySettings(train_rows=126, refit="quarterly", jobs=1)


@pytest.fixture(scope="module")
def rows(built_market, tmp_path_factory):
    with connect(built_market) as connection:
        return freeze(
            Workspace.at(tmp_path_factory.mktemp("rows")), connection, ["A", "B", "C"], BUILT_IN, [1]
        )


def trained(rows, folder, cache=None, settings=SETTINGS, **options):
    folder.mkdir()
    recipes = choose_models(["ridge", "logistic"])
    daily_training.train_to_folder(rows, settings, recipes, FanOut(FoldCache(cache)), folder, **options)
    return {table.name: pd.read_parquet(table) for table in folder.iterdir()}


def test_the_forecasts_alone_from_the_cache_equal_those_of_a_whole_run(rows, tmp_path, caplog):
    whole = trained(rows, tmp_path / "whole", tmp_path / "cache")
    with caplog.at_level(logging.INFO, "foldhouse"):
        alone = trained(rows, tmp_path / "alone", tmp_path / "cache", only=["forecasts"])
    assert "Fitted 0 folds" in caplog.text
    assert list(alone) == ["forecasts"]
    assert alone["forecasts"]["y_lower"].notna().sum() == 6
    pd.testing.assert_frame_equal(alone["forecasts"], whole["forecasts"], check_exact=True)


@pytest.mark.parametrize("unscored", [0, 1])
def test_scoring_begins_on_the_test_start(rows, tmp_path, unscored):
    day = rows.read(["A"])[0].feature_date.iloc[-100].date()
    changes = {"test_start": day, "first_scored_fold": unscored, "last_folds": 1}
    made = trained(rows, tmp_path / "late", settings=SETTINGS.model_copy(update=changes))["predictions"]
    assert pd.Timestamp(made[made.scored & (made.ticker == "A")].feature_date.min()).date() == day


def test_a_test_start_that_leaves_no_test_is_refused(rows):
    with pytest.raises(InputError, match="under 21 1-day targets from 2100-01-01 on"):
        daily_training.series_to_probe(rows, DailySettings(train_rows=126, test_start="2100-01-01"))


def test_a_market_series_that_starts_late_is_used_in_the_folds_that_have_it():
    random = np.random.default_rng(0)
    vix = np.r_[np.full(400, np.nan), random.uniform(10, 30, 300)]
    features = pd.DataFrame({"log_return": random.normal(0, 0.01, 700), "volatility_20": 0.01, "vix": vix})
    features["feature_date"] = pd.date_range("2020-01-01", periods=700)
    targets = features[["feature_date"]].assign(horizon=1, y=features["log_return"].shift(-1))
    panel = make_series("A", features, targets, horizon=1, train_rows=200).panel
    early, late = (panel.samples(np.arange(end), np.arange(end, end + 50)) for end in (400, 600))
    assert not early[1].x[:, 2].any()
    assert late[1].x[:, 2] == pytest.approx(vix[600:650], rel=1e-6)


def test_results_do_not_depend_on_how_many_tickers_are_read_at_once(rows, tmp_path, monkeypatch):
    together = trained(rows, tmp_path / "together")
    monkeypatch.setattr(daily_training, "TICKERS_AT_ONCE", 1)
    for name, table in trained(rows, tmp_path / "apart").items():
        pd.testing.assert_frame_equal(table, together.pop(name), check_exact=True)
    assert not together
