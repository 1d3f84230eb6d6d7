"""The pages of a decomposition run. A whole-series run opens with its causal twin beside it."""

from dataclasses import replace

from foldhouse.reports.charts.canvas import ACTUAL, BASELINE, DERIVED, LEAKY
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies import daily
from foldhouse.reports.units import FINE, PERCENT, ROUGH

NAIVE = "tomorrow equals today"
ERROR = "mean absolute error of the price"
PARTS = Panels(
    "date", "in units of the price", ROUGH, [Layer("value", colour=DERIVED)], by="name", abreast=1, own_y=True
)


def with_and_without_leak(measure: str) -> list[Dot]:
    return [
        Dot(f"causal_{measure}", "without the leak"),
        Dot(f"whole_series_{measure}", "with the leak", "s", colour=LEAKY),
    ]


LEAK_WORTH = Table(
    "decomposition/leak_worth",
    percent="whole_series_hit_rate causal_hit_rate leak_share",
    rough="whole_series_mae causal_mae naive_mae",
)

LEAK = Section(
    "What is the leak worth?",
    [
        Figure(
            "decomposition/leak",
            Dots(ERROR, ROUGH, with_and_without_leak("mae"), "naive_mae", NAIVE, prints_every_dot=True),
        ),
        Figure(
            "decomposition/leak_hit_rate",
            Dots(
                "days called correctly",
                PERCENT,
                with_and_without_leak("hit_rate"),
                "majority_rate",
                "majority class",
                prints_every_dot=True,
            ),
        ),
        LEAK_WORTH,
    ],
)

FORECASTS = Section(
    "How close are the forecasts?",
    [
        Figure("decomposition/price_error", Dots(ERROR, ROUGH, [Dot("mae")], "naive_mae", NAIVE)),
        Figure(
            "decomposition/forecasts",
            Panels(
                "target_date",
                "adjusted close",
                ROUGH,
                [Layer("close", "close", ACTUAL), Layer("forecast", "forecast of it")],
                by="model",
            ),
        ),
        Table("decomposition/price_errors", percent="mape", rough="mae rmse"),
    ],
)

PARTS_OF_THE_CLOSE = Section(
    "How was the close taken apart?",
    [
        Figure(
            "decomposition/denoised",
            Panels(
                "date",
                "adjusted close",
                ROUGH,
                [Layer("close", "close", ACTUAL), Layer("denoised", "after SSA", DERIVED)],
            ),
        ),
        Figure("decomposition/bands", PARTS),
        Figure("decomposition/modes", PARTS),
        Figure(
            "decomposition/factors",
            Dots(
                "mutual information with the band's next change",
                FINE,
                [Dot("selected", "selected"), Dot("dropped", "dropped", hollow=True, colour=BASELINE)],
                row="input",
                printed=("mutual_information", FINE),
            ),
        ),
        Table("decomposition/mode_bands"),
    ],
)

OUTLINE = replace(
    daily.OUTLINE,
    one_ticker=[
        LEAK,
        FORECASTS,
        daily.SKILL,
        PARTS_OF_THE_CLOSE,
        daily.MONEY,
        Section(daily.TRAINING.heading, [daily.FOLDS, daily.LEARNING_CURVES]),
        daily.NEXT,
    ],
    many_tickers=[Section(LEAK.heading, [LEAK_WORTH]), *daily.ACROSS_TICKERS],
    other_run="decomposition/twin",
    ask=None,
    headline="decomposition/headline",
    findings=["decomposition/findings"],
)
