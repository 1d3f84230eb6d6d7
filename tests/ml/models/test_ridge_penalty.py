import numpy as np
import pytest
from sklearn.linear_model import RidgeCV

from foldhouse.ml.models.linear import PENALTIES, Ridge, _positions
from foldhouse.ml.sample import Sample


@pytest.mark.parametrize("signal", [0, 0.1, 1])
def test_ridge_on_overlapping_targets_equals_a_grid_search_on_purged_splits(signal):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((600, 8))
    y = signal * x[:, 0] + rng.standard_normal(600)
    train = Sample(x, np.arange(600), y, y, y, horizon=5)
    model = Ridge().fit(train)
    scaled = model.scaler.transform(x)
    oracle = RidgeCV(PENALTIES, cv=_positions(train), scoring="neg_mean_squared_error").fit(scaled, y)
    assert model.predict(train) == pytest.approx(oracle.predict(scaled), abs=1e-10)
