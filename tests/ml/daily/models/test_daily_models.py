import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.preprocessing import scale
from statsmodels.tsa.ar_model import AutoReg

from foldhouse.errors import InputError
from foldhouse.ml.daily.models.linear import Ridge
from foldhouse.ml.daily.panel import Panel, settle
from foldhouse.ml.daily.registry import Recipe, choose_models
from tests.ml.panels import random_panel

TRAIN, TEST = np.arange(600), np.arange(600, 790)


def fitted(name, panel, **options):
    train, test = panel.samples(TRAIN, TEST)
    return Recipe(name, **options).build().fit(train), test


@pytest.mark.parametrize("unseen", [100.0, 1000.0])
def test_a_scaler_sees_training_rows_only(unseen):
    x = np.array([[1.0], [2], [3], [unseen]])
    panel = Panel(("x",), x, np.array([0.1, 0.3, 0.2, 9]), np.zeros(4), np.ones(4))
    train, test = panel.samples(np.arange(3), np.array([3]))
    assert Ridge().fit(train).scaler.mean == [2]
    assert len(test.y) == 0


def test_a_missing_value_takes_its_training_mean():
    panel = Panel(("x",), np.array([[1.0], [3], [50], [np.nan]]), np.zeros(4), np.zeros(4), np.ones(4))
    assert panel.samples(np.arange(2), np.array([2, 3]))[1].x.tolist() == [[50], [2]]


@pytest.mark.parametrize("horizon", [1, 5])
def test_the_historical_mean_is_of_every_target_known_that_day(horizon):
    panel = random_panel(800, horizon)
    model, test = fitted("historical_mean", panel)
    np.testing.assert_allclose(model.predict(test), [panel.y[: day - horizon + 1].mean() for day in TEST])


@pytest.mark.parametrize(("name", "lags"), [("ar1", 1), ("arima", 5)])
def test_autoregressions_equal_statsmodels(name, lags):
    panel = random_panel(800)
    model, test = fitted(name, panel)
    expected = AutoReg(panel.y[TRAIN], lags).fit().append(panel.y[TEST], refit=False).predict(600, 789)
    np.testing.assert_allclose(model.predict(test), expected, atol=1e-12)


def test_logistic_equals_a_grid_search_and_scales_its_probability_by_the_training_sd():
    panel = random_panel(800, signal=0.004)
    model, test = fitted("logistic", panel)
    search = GridSearchCV(
        LogisticRegression(tol=1e-9),
        {"alpha": np.logspace(4, -4, 9)},
        cv=TimeSeriesSplit(5),
        scoring="neg_log_loss",
    )
    search.fit(scale(panel.x[TRAIN]), panel.y[TRAIN] > 0)
    p_up = search.predict_proba((test.x - panel.x[TRAIN].mean(0)) / panel.x[TRAIN].std(0))[:, 1]
    np.testing.assert_allclose(model.probability(test), p_up, atol=1e-3)
    np.testing.assert_allclose(
        model.predict(test), (2 * model.probability(test) - 1) * panel.y[TRAIN].std(ddof=1)
    )


@pytest.mark.parametrize("name", ["ridge", "logistic", "trees"])
def test_a_planted_signal_is_found_on_the_right_day_and_credited_to_its_feature(name):
    panel = random_panel(800, signal=0.03)
    model, test = fitted(name, panel)
    assert np.corrcoef(model.predict(test), panel.y[TEST])[0, 1] > 0.8
    assert np.argmax(model.importances) == 0


def test_tuning_keeps_its_trials_and_refits_the_best():
    model, test = fitted("trees", random_panel(800), preset="probe", tune=4)
    [chosen] = [trial for trial in model.trials if trial.chosen]
    assert [trial.trial for trial in model.trials] == [0, 1, 2, 3]
    assert chosen.validation_mse == min(trial.validation_mse for trial in model.trials)
    assert len(model.predict(test)) == len(TEST)


def test_settling_hides_the_last_bits_and_keeps_tiny_features():
    x = np.random.default_rng(0).standard_normal((500, 2)) * [1, 1e-15]
    assert np.array_equal(settle(x, 100), settle(x * (1 + 2e-16), 100))
    assert (np.abs(settle(x, 100) - x) < [1e-6, 1e-21]).all()


def test_a_stack_brings_its_members():
    assert [recipe.name for recipe in choose_models(["Stack"])] == ["stack", "trees", "bilstm", "transformer"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "defines no Mine"),
        ("class Mine: pass", "needs the methods"),
        ("import no_such_package", "line 1.*no_such_package"),
        ("class Mine(", "SyntaxError"),
        ("class Mine:\n def fit(s, X, y): 1 / 0\n def predict(s, X): pass", "line 2.*ZeroDivisionError"),
        (
            "class Mine:\n def fit(s, X, y): pass\n def predict(s, X): return [0.0]",
            "1 finite numbers for 190 rows",
        ),
    ],
)
def test_a_fault_in_a_users_model_names_their_file(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    train, test = random_panel(800).samples(TRAIN, TEST)
    with pytest.raises(InputError, match=f"mine.py.*{cause}"):
        choose_models([f"{tmp_path}/mine.py:Mine"])[0].build().fit(train).predict(test)
