"""The page of a ranking run."""

from foldhouse.reports.charts.canvas import ACTUAL, BASELINE, BELOW, DERIVED
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.grids import Grid
from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import COUNT, FINE, PERCENT, ROUGH, WHOLE_PERCENT, YEAR, Unit

MARGIN = ("lower", "upper")


def _by_model(query: str, x: str, axis: str, unit: Unit, *layers: Layer, log: bool = False) -> Figure:
    yardstick = 1 if log else 0
    return Figure(
        f"ranking/{query}", Panels(x, axis, unit, layers, COUNT, "model", log=log, yardstick=yardstick)
    )


SKILL = Section(
    "Does the ranking work?",
    [
        Table("ranking/skill/scores", percent="share_positive spread", rough="rank_ic_t"),
        Table("ranking/skill/gain"),
        Figure(
            "ranking/skill/rank_ic",
            Dots(
                "mean rank IC",
                FINE,
                [
                    Dot("rank_ic", "all stocks, 95% band", span=MARGIN),
                    Dot("sector_rank_ic", "within sectors", hollow=True),
                ],
            ),
        ),
        _by_model(
            "skill/quantiles",
            "fifth",
            "return a year over all stocks, before costs, by fifth",
            PERCENT,
            Layer("excess_return", "mean, 95% band", marker="o", band=MARGIN),
        ),
        _by_model(
            "skill/rank_ic_over_time",
            "decision_date",
            "rank IC",
            FINE,
            Layer("mean_rank_ic", "mean of the past year, 95% band", band=MARGIN),
        ),
        _by_model(
            "skill/decay",
            "delay",
            "rank IC, by holding periods of delay",
            FINE,
            Layer("rank_ic", "mean, 95% band", marker="o", band=MARGIN),
        ),
    ],
)

MONEY = Section(
    "Does it pay?",
    [
        Table(
            "ranking/money/long_short",
            percent="net_return gross_return cost turnover max_drawdown stressed_active_return",
            rough="active_return_t sharpe break_even_bps",
        ),
        _by_model(
            "money/long_short_equity",
            "exit_date",
            "what 1 grew to",
            ROUGH,
            Layer("gross", "before costs", BASELINE),
            Layer("net", "after costs"),
            log=True,
        ),
        _by_model(
            "money/drawdown", "exit_date", "fall from the peak", PERCENT, Layer("drawdown", colour=BELOW)
        ),
        Table(
            "ranking/money/long_only",
            percent="active_return net_return turnover max_drawdown stressed_active_return",
            rough="active_return_t information_ratio break_even_bps",
        ),
        _by_model(
            "money/long_only_equity",
            "exit_date",
            "what 1 grew to",
            ROUGH,
            Layer("all_stocks", "all stocks", ACTUAL),
            Layer("top_fifth", "top fifth"),
            Layer("top_k", "top k", DERIVED),
            log=True,
        ),
        Figure(
            "ranking/money/turnover",
            Panels(
                "year",
                "share replaced at a rebalance",
                PERCENT,
                [
                    Layer("long_short", "each side of long-short", marker="o"),
                    Layer("top_k", "top k", DERIVED, marker="o"),
                ],
                YEAR,
                by="model",
                yardstick=0,
            ),
        ),
        Figure(
            "ranking/money/costs",
            Grid("net_return", PERCENT, "bps", "long-short return a year, by bps a round trip"),
        ),
    ],
)

FACTORS = Section(
    "Is it more than the known factors?",
    [
        Figure(
            "ranking/money/alpha",
            Dots(
                "a year, after costs",
                PERCENT,
                [Dot("alpha", "alpha, 95% band", span=MARGIN), Dot("net_return", "return", hollow=True)],
            ),
        ),
        Table(
            "ranking/money/exposures",
            percent="alpha",
            rough="alpha_t market size value profitability investment momentum r2",
        ),
    ],
)

WHERE = Section(
    "When and where does it work?",
    [
        Figure("ranking/skill/by_year", Grid("rank_ic", COUNT, "year", "rank IC times 100, by year")),
        Figure(
            "ranking/skill/by_sector",
            Dots(
                "mean rank IC of {model}", FINE, [Dot("rank_ic", "mean, 95% band", span=MARGIN)], row="sector"
            ),
        ),
        Figure("ranking/skill/by_liquidity", Grid("rank_ic", Unit(1), "liquidity", "rank IC times 100")),
    ],
)

COVERAGE = Section(
    "How complete is the data?",
    [
        Table("ranking/coverage/untradable", percent="share_priced"),
        Figure(
            "ranking/coverage/features",
            Dots(
                "share of stocks with a value",
                WHOLE_PERCENT,
                [Dot("among_leavers", "later left"), Dot("among_stayers", "stayed", hollow=True)],
                yardstick=1,
                row="feature",
                in_view=[0],
            ),
        ),
        Table("ranking/coverage/folds"),
    ],
)

OUTLINE = Outline(
    comparison=[
        Table("ranking/compare_data"),
        Table("ranking/compare_results", "net_first net_second turnover_first turnover_second"),
    ],
    whole_run=[
        SKILL,
        MONEY,
        FACTORS,
        WHERE,
        COVERAGE,
        Section("Which stocks lead now?", [Table("ranking/list"), Table("ranking/live")]),
    ],
    findings=["ranking/search"],
    doubts=["ranking/doubts"],
    if_skill="Trade it only if it pays its costs, and once the live record has confirmed it on unseen dates.",
)
