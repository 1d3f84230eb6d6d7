import numpy as np
import pandas as pd
import pytest
from arch.data import sp500

from foldhouse.ml.decomposition.bands import Memory
from foldhouse.ml.decomposition.layout import lay_out, make_prices
from foldhouse.ml.decomposition.models import choose_pairs
from foldhouse.ml.decomposition.pipeline import Pipeline
from foldhouse.settings.decomposition import DecompositionSettings


@pytest.fixture(scope="session")
def closes():
    return sp500.load()["Close"].to_numpy()[-700:]


@pytest.fixture(scope="session")
def pipeline_of():
    """A small pipeline on some closes, with made-up candidates."""

    def make(closes, candidates=None, **given):
        settings = DecompositionSettings(
            **{"preset": "quick", "window": 64, "device": "cpu", "epochs": 2} | given
        )
        dates = pd.bdate_range("2015-01-01", periods=len(closes))
        columns = candidates or {"noise": np.random.default_rng(0).normal(size=len(closes))}
        features = pd.DataFrame({"ticker": "T", "feature_date": dates, "close": closes, **columns})
        targets = pd.DataFrame(
            {
                "feature_date": dates,
                "target_date": dates.shift(1),
                "close_t": closes,
                "y": np.append(np.diff(np.log(closes)), np.nan),
                "y_overnight": np.nan,
            }
        )
        prices = make_prices("T", features, targets)
        return Pipeline(prices, lay_out(prices, settings), choose_pairs(settings.models), settings, Memory())

    return make
