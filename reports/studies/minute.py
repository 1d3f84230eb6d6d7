"""The pages of a minute run."""

from foldhouse.reports.charts.canvas import ACTUAL, BASELINE
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.daily import LOSS_BY_EPOCH
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import COUNT, FINE, FINE_PERCENT, PERCENT, POINTS, ROUGH, Unit


def by_epoch(column: str, unit: Unit, axis: str) -> Panels:
    return Panels(
        "epoch", f"{axis}, by epoch", unit, [Layer(column, marker="o", split="fold_id")], COUNT, by="model"
    )


SCORES = Table(
    "minute/scores",
    percent="accuracy accuracy_se majority_rate",
    rough="net_bps delayed_net_bps break_even_bps cost_bps",
)

SKILL = Section(
    "Is there skill, and would it pay?",
    [
        Figure(
            "minute/accuracy",
            Dots(
                "moves called correctly",
                FINE_PERCENT,
                [Dot("accuracy", "± 2 standard errors", span=("accuracy_lower", "accuracy_upper"))],
                "majority_rate",
                "majority class",
            ),
        ),
        Figure(
            "minute/gain_against_cost",
            Dots(
                "bps a round trip",
                ROUGH,
                [
                    Dot("break_even_bps", "at once"),
                    Dot("delayed_break_even_bps", "a minute late", hollow=True),
                ],
                "cost_bps",
                "cost",
                prints_every_dot=True,
            ),
        ),
        SCORES,
        Figure(
            "minute/by_time_of_day",
            Panels(
                "from_minute",
                "accuracy, by minutes after the open",
                PERCENT,
                [
                    Layer("accuracy", "the model", band=("accuracy_lower", "accuracy_upper")),
                    Layer("reversal", "reversal", BASELINE),
                    Layer("majority_rate", "majority class", ACTUAL, ":"),
                ],
                COUNT,
                by="model",
            ),
        ),
        Figure(
            "minute/calibration",
            Panels(
                "mean_p_up",
                "share that rose, against the stated chance",
                PERCENT,
                [
                    Layer("mean_p_up", "as stated", ACTUAL),
                    Layer("up_rate", "a bin of calls", line="", marker="o"),
                ],
                PERCENT,
                by="model",
            ),
        ),
    ],
)

ACROSS_TICKERS = Section(
    "Is there skill across the tickers?",
    [
        Figure(
            "minute/edge_strip",
            Dots("percentage points", POINTS, [], cloud=Dot("edge_over_reversal", "a ticker")),
        ),
        Figure("minute/net_strip", Dots("bps a call", ROUGH, [], cloud=Dot("delayed_net_bps", "a ticker"))),
        SCORES,
    ],
)

TRAINING = Section(
    "How were the models trained?",
    [
        Table("minute/training/folds", percent="up_rate", rough="up_weight"),
        Figure(
            "minute/training/class_balance",
            Dots("rises", FINE_PERCENT, [Dot("up_rate")], 0.5, "even classes", "fold", in_view=(0.4, 0.6)),
        ),
        Figure("minute/training/loss", LOSS_BY_EPOCH),
        Figure(
            "minute/training/validation_accuracy",
            by_epoch("validation_accuracy", PERCENT, "validation accuracy"),
        ),
        Figure("minute/training/learning_rate", by_epoch("learning_rate", FINE, "learning rate")),
    ],
)

OUTLINE = Outline(
    comparison=[
        Table("minute/compare_data"),
        Table("minute/compare_results", "accuracy_first accuracy_second majority_first majority_second"),
    ],
    one_ticker=[SKILL],
    many_tickers=[ACROSS_TICKERS],
    whole_run=[TRAINING],
    tickers="minute/tickers",
    if_skill="Go by the money question: a minute's edge is often bid-ask bounce, which no order can earn.",
)
