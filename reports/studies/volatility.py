"""The pages of a volatility run, and of volatilities scored from a file."""

from foldhouse.reports.charts.canvas import ACTUAL
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.daily import FOLDS, ask, strip
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import COUNT, FINE, PERCENT

GAIN = "fall in QLIKE from that of the historical mean"

SKILL = Section(
    "Is there skill?",
    [
        Figure("volatility/gain", Dots(GAIN, FINE, [Dot("gain_over_mean")])),
        Table("volatility/verdicts"),
        Table("volatility/scores", percent="forecast_volatility", rough="realised_over_forecast"),
        Figure(
            "volatility/total_gain",
            Panels("target_date", "sum of the gains", COUNT, [Layer("total_gain")], by="model", yardstick=0),
        ),
    ],
)

FORECASTS = Section(
    "What do the forecasts look like?",
    [
        Figure(
            "volatility/over_time",
            Panels(
                "target_date",
                "volatility a year",
                PERCENT,
                [Layer("realised", "realised", ACTUAL), Layer("forecast", "forecast")],
                by="model",
            ),
        ),
        Figure(
            "volatility/next",
            Dots("volatility a year, forecast on {made_on:%Y-%m-%d}", PERCENT, [Dot("volatility")]),
        ),
        FOLDS,
    ],
)

ACROSS_TICKERS = Section(
    "Is there skill across the tickers?",
    [
        Figure("volatility/gain_strip", strip("gain_over_mean", "median_gain", FINE, GAIN)),
        Table("volatility/every_ticker"),
    ],
)

OUTLINE = Outline(
    comparison=[Table("daily/compare_data"), Table("volatility/compare_results")],
    one_ticker=[SKILL, FORECASTS],
    many_tickers=[ACROSS_TICKERS],
    tickers="volatility/tickers",
    ask=ask,
    if_skill=(
        "Use it to size positions or to measure risk; it says nothing of direction. "
        "Keep to the best baseline unless another model beats all four."
    ),
    if_no_skill="Keep to the baseline with the lowest QLIKE.",
)
