"""The page of a revenue run."""

from foldhouse.reports.charts.canvas import ACTUAL, BASELINE, DERIVED
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.grids import Grid
from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.studies.outline import Outline
from foldhouse.reports.units import COUNT, PERCENT, ROUGH, YEAR, Unit

SKILL = Section(
    "Does the ranking work?",
    [
        Table("revenue/scores", percent="base_rate top10_precision top5_precision top1_precision"),
        Figure(
            "revenue/auc_by_cohort",
            Panels(
                "cohort",
                "AUC, by cohort",
                ROUGH,
                [
                    Layer("auc", "the model, 95% band", marker="o", band=("auc_lower", "auc_upper")),
                    Layer("logistic", "logistic", BASELINE, marker="s"),
                    Layer("growth", "last year's growth", BASELINE, ":", "^"),
                ],
                YEAR,
                by="model",
                abreast=1,
                yardstick=0.5,
            ),
        ),
        Figure(
            "revenue/precision_by_cohort",
            Grid("precision", Unit(0, 100), "cohort", "precision in %, by cohort", "ranking", yardstick=0.5),
        ),
        Figure(
            "revenue/precision_by_rank",
            Panels(
                "top_percent",
                "precision, by the top so many percent of each cohort",
                PERCENT,
                [
                    Layer("precision", "precision, 95% band", band=("precision_lower", "precision_upper")),
                    Layer("base_rate", "all firms", ACTUAL),
                ],
                COUNT,
                by="ranking",
            ),
        ),
        Figure(
            "revenue/history_weights",
            Dots(
                "precision of the top tenth",
                PERCENT,
                [
                    Dot("confirm_top10_precision", "later cohorts"),
                    Dot("screen_top10_precision", "early cohorts", hollow=True),
                ],
                "this_year_alone",
                "this year alone, later cohorts",
                row="weighting",
            ),
        ),
    ],
)

BACKDROP = Section(
    "Did the world change under it?",
    [
        Figure(
            "revenue/drift",
            Panels(
                "cohort",
                "distance from the centre, by cohort",
                ROUGH,
                [
                    Layer("distance", "", DERIVED, marker="o"),
                    Layer("centre", "a centre year", ACTUAL, "", "s"),
                ],
                YEAR,
            ),
        ),
        Figure(
            "revenue/drift_against_precision",
            Panels(
                "distance",
                "precision of the top tenth, against the distance from the centre",
                PERCENT,
                [
                    Layer("top10_precision", "a cohort", line="", marker="o"),
                    Layer("fitted_precision", "fitted line", DERIVED),
                ],
            ),
        ),
        Figure(
            "revenue/macro_backdrop",
            Grid("z_score", Unit(1), "cohort", "standard deviations, by cohort", "series"),
        ),
    ],
)

OUTLINE = Outline(
    comparison=[Table("revenue/compare_data"), Table("revenue/compare_results", "top10_first top10_second")],
    findings=["revenue/findings"],
    doubts=["revenue/doubts"],
    if_skill=(
        "Use the list below as a screen for further work. It forecasts revenue, not returns, "
        "and the price may hold the same news already."
    ),
    if_no_skill="Do not prefer this list to ranking by last year's growth. More years of filings give a sharper test.",
    whole_run=[
        SKILL,
        Section("Which firms lead now?", [Table("revenue/candidates", rough="score probability")]),
        BACKDROP,
    ],
)
