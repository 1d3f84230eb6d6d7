"""The page of a file with many variants."""

from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import COUNT, ROUGH, WHOLE_PERCENT

RATIOS = "sharpe deflated_sharpe overfitting"

SEARCH = Section(
    "Does the best survive the search?",
    [
        Table("search/answer", rough=RATIOS),
        Figure(
            "search/ratios",
            Panels("place", "Sharpe ratio, by rank", ROUGH, [Layer("sharpe")], COUNT, yardstick=0),
        ),
        Figure(
            "search/gain",
            Panels("date", "sum of the gains", WHOLE_PERCENT, [Layer("total_gain")], yardstick=0),
        ),
        Table("search/leaders", percent="gain_a_year", rough=RATIOS),
    ],
)

OUTLINE = Outline(
    comparison=[Table("daily/compare_data"), Table("search/compare_results", rough=RATIOS)],
    whole_run=[SEARCH],
    findings=["search/findings"],
    if_skill="Score that one variant on later days that the search has not seen, with `--test-start`.",
    if_no_skill="Do not trade the best variant. More variants of the same rule would only raise the bar.",
)
