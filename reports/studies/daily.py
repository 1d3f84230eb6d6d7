"""The pages of a daily run, and of forecasts scored from a file."""

from collections.abc import Mapping
from typing import Any

from foldhouse.reports.charts.canvas import ACTUAL, DERIVED, LEAKY
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.grids import Confusion, Grid
from foldhouse.reports.charts.panels import FoldsOnPrices, Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import (
    BPS,
    COUNT,
    FINE,
    FINE_PERCENT,
    PERCENT,
    POINTS,
    ROUGH,
    WHOLE_PERCENT,
    Unit,
)


def ask(settings: Mapping[str, Any]) -> str:
    target = {"excess": "return over the market"}.get(name := settings.get("target", "return"), name)
    *shorter, longest = settings.get("horizons") or [1]
    if longest == 1:
        return f"Can tomorrow's {target} be forecast?"
    days = f"{', '.join(map(str, shorter))} or {longest}" if shorter else longest
    return f"Can the {target} be forecast {days} trading days ahead?"


def by_fold(value: str, unit: Unit, axis: str, **scale: float) -> Grid:
    return Grid(value, unit, "starts", f"{axis}, by first month of the fold", "model", "fold_id", **scale)


def strip(value: str, median: str, unit: Unit, axis: str) -> Dots:
    return Dots(axis, unit, [Dot(median, "median", "D", hollow=True)], cloud=Dot(value, "a ticker"))


SKILL = Section(
    "Is there skill?",
    [
        Figure(
            "daily/skill/hit_rate",
            Dots(
                "moves called correctly", FINE_PERCENT, [Dot("hit_rate")], "majority_rate", "majority class"
            ),
        ),
        Figure(
            "daily/skill/r2",
            Dots(
                "R² against the historical mean",
                FINE,
                [Dot("r2_oos", "all days"), Dot("r2_fold_median", "median fold", hollow=True)],
            ),
        ),
        Table("daily/skill/verdicts"),
        Table("daily/skill/scores", percent="hit_rate majority_rate", rough="rmse_bps"),
        Figure("daily/skill/hit_rate_by_fold", by_fold("edge", POINTS, "percentage points")),
        Figure("daily/skill/r2_by_fold", by_fold("r2_oos", Unit(3), "R²")),
    ],
)

MONEY = Section(
    "Would it have made money?",
    [
        Figure(
            "daily/money/alpha",
            Dots(
                "alpha a year",
                PERCENT,
                [
                    Dot("alpha", "± 2 standard errors", span=("alpha_lower", "alpha_upper")),
                    Dot("alpha_next_open", "from the next open", hollow=True),
                ],
            ),
        ),
        Figure(
            "daily/money/beta",
            Dots(
                "beta to the stock",
                ROUGH,
                [Dot("beta", "beta"), Dot("exposure", "share of days long", hollow=True)],
                1,
                "buy-and-hold",
                in_view=(0,),
            ),
        ),
        Figure(
            "daily/money/equity",
            Panels(
                "target_date",
                "value of 1, on a log scale",
                ROUGH,
                [Layer("buy_and_hold", "buy-and-hold", ACTUAL), Layer("equity", "the strategy")],
                by="model",
                log=True,
            ),
        ),
        Figure(
            "daily/money/cost_stress",
            Grid("alpha", PERCENT, "cost", "alpha a year, by round-trip cost in bps", "trade", "cost_bps"),
        ),
        Table(
            "daily/money/economics",
            percent="alpha max_drawdown",
            rough="alpha_t beta sharpe buy_and_hold_sharpe deflated_sharpe turnover",
        ),
    ],
)

PRICE_R2 = Figure(
    "daily/forecasts/price_r2",
    Dots("R² of the implied price", Unit(5), [Dot("r2")], "naive_r2", "no change"),
)
FOLDS = Figure("daily/training/folds", FoldsOnPrices())
LOSS_BY_EPOCH = Panels(
    "epoch",
    "loss, by epoch",
    FINE,
    [
        Layer("train_loss", "training", line=":", split="fold_id"),
        Layer("validation_loss", "validation", split="fold_id"),
    ],
    COUNT,
    by="model",
    own_x=True,
    own_y=True,
)
LEARNING_CURVES = Figure("daily/training/learning_curves", LOSS_BY_EPOCH)

FORECASTS = Section(
    "What do the forecasts look like?",
    [
        Figure(
            "daily/forecasts/predicted_against_realised",
            Panels(
                "y_pred",
                "realised return, against the forecast",
                PERCENT,
                [
                    Layer("y_true", "a day", line="", marker="o"),
                    Layer("y_pred", "realised = forecast", ACTUAL),
                ],
                PERCENT,
                by="model",
                own_x=True,
            ),
        ),
        Figure(
            "daily/forecasts/spread",
            Dots(
                "forecast return in bps",
                BPS,
                [Dot("median", "median, 5% to 95%", span=("p05", "p95"))],
                printed=("sd_ratio", PERCENT),
            ),
        ),
        Figure("daily/forecasts/confusion", Confusion()),
        Figure(
            "daily/forecasts/coverage",
            by_fold("coverage", WHOLE_PERCENT, "coverage", yardstick=0.95, least_reach=0.05),
        ),
        PRICE_R2,
        Figure(
            "daily/forecasts/price_against_return",
            Dots(
                "root mean squared error of the price",
                ROUGH,
                [
                    Dot("price_target", "price target", "s", colour=LEAKY),
                    Dot("return_target", "return target"),
                ],
                "naive_rmse",
                "no change",
                prints_every_dot=True,
            ),
        ),
    ],
)

SHIFT = Figure(
    "tickers/shift",
    Panels(
        "ks_stat",
        "R² of a fold, against the KS distance of its returns from training",
        FINE,
        [Layer("r2_oos", line="", marker="o")],
        by="model",
        own_y=True,
        yardstick=0,
    ),
)
SEED_GAPS = Table("daily/robustness/seed_gaps", rough="gap_over_sd")

ROBUSTNESS = Section(
    "Does it depend on the seed or the folds?",
    [
        Figure(
            "daily/robustness/seeds",
            Dots("R²", FINE, [Dot("mean", "mean", "D", hollow=True)], cloud=Dot("r2_oos", "a seed")),
        ),
        Figure(
            "daily/robustness/boundaries",
            Dots(
                "R²",
                FINE,
                [
                    Dot("r2_oos", "all days", span=("r2_oos_min", "r2_oos_max")),
                    Dot(
                        "r2_fold_median",
                        "median fold",
                        hollow=True,
                        span=("r2_fold_median_min", "r2_fold_median_max"),
                    ),
                ],
            ),
        ),
        SEED_GAPS,
    ],
)

TRAINING = Section(
    "How were the models trained?",
    [
        FOLDS,
        LEARNING_CURVES,
        Figure(
            "daily/training/importance",
            Dots(
                "share of the model's importance",
                PERCENT,
                [Dot("mean_importance", "mean", "D", hollow=True)],
                row="input",
                cloud=Dot("importance", "a fold"),
            ),
        ),
        Figure(
            "daily/training/stack_weights",
            Grid("weight", ROUGH, "fold_id", "weight, by fold", "input", least_reach=0.25),
        ),
        Figure(
            "daily/training/stack_gain", Grid("weight", WHOLE_PERCENT, "fold_id", "share, by fold", "input")
        ),
    ],
)

NEXT = Section(
    "What do they say next?",
    [
        Figure(
            "daily/forecasts/forecast",
            Dots(
                "close of {day}, forecast on {made_on}",
                ROUGH,
                [Dot("price", "forecast and interval", span=("price_lower", "price_upper"))],
                "close_t",
                "last close",
            ),
        ),
        Figure(
            "daily/forecasts/illustration",
            Panels(
                "date",
                "adjusted close",
                ROUGH,
                [Layer("close_t", "real closes", ACTUAL), Layer("price", "made-up path", DERIVED, "--")],
                by="model",
            ),
        ),
    ],
)

ACROSS_TICKERS = [
    Section(
        "Is there skill across the tickers?",
        [
            Figure("tickers/hit_rate_strip", strip("edge", "edge_median", POINTS, "percentage points")),
            Figure("tickers/r2_strip", strip("r2_oos", "r2_median", FINE, "R² against the historical mean")),
            Table("tickers/summary", percent="edge_median alpha_median", rough="direction_expected_hits"),
            Figure("tickers/alpha_strip", strip("alpha", "alpha_median", PERCENT, "alpha a year")),
            SHIFT,
            Table("tickers/shift_effect", rough="slope_t"),
        ],
    ),
    Section(
        ROBUSTNESS.heading,
        [
            Figure(
                "tickers/seed_strip", Dots("range of R² over seeds", FINE, [], cloud=Dot("range", "a ticker"))
            ),
            Figure(
                "tickers/boundary_strip",
                Dots("range of R² over boundaries", FINE, [], cloud=Dot("r2_oos_range", "a ticker")),
            ),
            SEED_GAPS,
        ],
    ),
    Section("Ticker by ticker", [Table("tickers/every_ticker", percent="hit_rate majority_rate")]),
]

OUTLINE = Outline(
    comparison=[
        Table("daily/compare_data"),
        Table("daily/compare_results", "hit_rate_first hit_rate_second majority_first majority_second"),
    ],
    one_ticker=[SKILL, MONEY, FORECASTS, ROBUSTNESS, TRAINING, NEXT],
    many_tickers=ACROSS_TICKERS,
    tickers="daily/tickers",
    other_run="daily/other_target",
    ask=ask,
    if_skill=(
        "Before you trade it, see that it holds on other tickers and on a holdout that no trial has seen. "
        "For a built-in model, `foldhouse refresh` keeps a live record."
    ),
)
