import numpy as np
import pytest
import statsmodels.api as sm
from arch import arch_model

from foldhouse.errors import InputError
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.simulation import Market, simulate_path
from foldhouse.ml.volatility.models import Ewma, Garch, Har
from foldhouse.ml.volatility.recipes import choose_volatility_models
from foldhouse.ml.volatility.series import variance_panel

RETURNS = simulate_path(Market(drift=0), 1500, np.random.default_rng(0)).returns
TRAIN, TEST = np.arange(1200), np.arange(1230, 1400)


def samples(returns=RETURNS, horizon=1):
    variance = np.array(
        [np.mean(returns[day + 1 : day + 1 + horizon] ** 2) for day in range(len(returns) - 1)] + [0]
    )
    panel = Panel(("last",), returns[:, None], returns, returns, returns, horizon=horizon)
    nothing = np.full(len(returns), np.nan)
    return variance_panel(panel, variance, nothing, nothing).samples(TRAIN, TEST)


@pytest.mark.parametrize("horizon", [1, 10])
def test_garch_equals_the_forecasts_of_arch(horizon):
    train, test = samples(horizon=horizon)
    fitted = arch_model(100 * RETURNS, mean="Zero").fit(last_obs=len(TRAIN), disp="off")
    expected = fitted.forecast(horizon=horizon, start=TEST[0]).variance.loc[TEST].mean(axis=1) / 1e4
    assert Garch().fit(train).predict(test) == pytest.approx(expected.to_numpy(), rel=1e-3)


@pytest.mark.filterwarnings("ignore:The Identity link")
def test_har_equals_a_gamma_regression_whose_deviance_is_qlike():
    train, test = samples(horizon=5)

    def design(rows):
        return [
            [1, *(np.mean(RETURNS[max(0, day + 1 - n) : day + 1] ** 2) for n in (1, 5, 22))] for day in rows
        ]

    family = sm.families.Gamma(sm.families.links.Identity())
    fitted = sm.GLM(train.y, np.array(design(TRAIN)), family).fit(tol=1e-12)
    assert (fitted.params > 0).all()
    assert Har().fit(train).predict(test) == pytest.approx(fitted.predict(design(TEST)), rel=1e-4)


def test_ewma_follows_the_riskmetrics_recursion():
    train, test = samples()
    forecasts = Ewma().fit(train).predict(test)
    assert forecasts[1:] == pytest.approx(0.94 * forecasts[:-1] + 0.06 * RETURNS[TEST[1:]] ** 2)


@pytest.mark.parametrize("flat_days", [1250, 600])
def test_prices_that_do_not_move_still_get_forecasts_above_zero(flat_days):
    train, test = samples(np.where(np.arange(1500) < flat_days, 0, RETURNS))
    for recipe in choose_volatility_models(["ridge"]):
        forecasts = recipe.build().fit(train).predict(test)
        assert np.isfinite(forecasts).all() and (forecasts > 0).all(), recipe.name


@pytest.mark.parametrize("name", ["logistic", "stack", "zero"])
def test_a_model_of_direction_is_refused(name):
    with pytest.raises(InputError, match=f"{name} is no model of volatility"):
        choose_volatility_models([name])
