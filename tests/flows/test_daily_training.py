import logging

import pandas as pd
import pytest

from foldhouse.features import BUILT_IN
from foldhouse.flows import daily_training
from foldhouse.ml.fold_cache import FoldCache
from foldhouse.ml.registry import choose_models
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.frozen import freeze
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

SETTINGS = DailySettings(train_rows=126, refit="quarterly", jobs=1)


@pytest.fixture(scope="module")
def rows(built_market, tmp_path_factory):
    with connect(built_market) as connection:
        return freeze(
            Workspace.at(tmp_path_factory.mktemp("rows")), connection, ["A", "B", "C"], BUILT_IN, [1]
        )


def trained(rows, folder, cache=None, **options):
    folder.mkdir()
    recipes = choose_models(["ridge", "logistic"])
    daily_training.train_to_folder(rows, SETTINGS, recipes, FoldCache(cache), folder, **options)
    return {table.name: pd.read_parquet(table) for table in folder.iterdir()}


def test_the_forecasts_alone_from_the_cache_equal_those_of_a_whole_run(rows, tmp_path, caplog):
    whole = trained(rows, tmp_path / "whole", tmp_path / "cache")
    with caplog.at_level(logging.INFO, "foldhouse"):
        alone = trained(rows, tmp_path / "alone", tmp_path / "cache", only=["forecasts"])
    assert "Fitted 0 folds" in caplog.text
    assert list(alone) == ["forecasts"]
    assert alone["forecasts"]["y_lower"].notna().sum() == 6
    pd.testing.assert_frame_equal(alone["forecasts"], whole["forecasts"], check_exact=True)


def test_results_do_not_depend_on_how_many_tickers_are_read_at_once(rows, tmp_path, monkeypatch):
    together = trained(rows, tmp_path / "together")
    monkeypatch.setattr(daily_training, "TICKERS_AT_ONCE", 1)
    for name, table in trained(rows, tmp_path / "apart").items():
        pd.testing.assert_frame_equal(table, together.pop(name), check_exact=True)
    assert not together
