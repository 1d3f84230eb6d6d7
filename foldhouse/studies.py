"""The studies. The command line, the settings, the deployments and the reports all read this list.

Code is named as `module:attribute` and imported when it is needed, so that listing the studies costs nothing.
"""

from typing import NamedTuple


class Entry(NamedTuple):
    question: str
    settings: str  # its StudySettings
    code: str  # its Study
    report: str = "daily"  # its module in reports/studies, and its folder in cli/studies/summaries
    views: str = ""  # what the names of its verdict views begin with
    built_from: str | None = None  # `foldhouse build` builds the study if this raw table has rows
    fetch: str | None = None  # a function that brings its data up to date
    fetches_when_scheduled: bool = False


def _built_in(name: str, question: str, **more: str | bool) -> Entry:
    settings = f"foldhouse.settings.{name}:{name.title()}Settings"
    code = f"foldhouse.flows.studies.{name}.study:{name.title()}"
    return Entry(question, settings, code, report=name, **more)  # type: ignore[arg-type]


STUDIES = {
    "daily": _built_in(
        "daily",
        "Can tomorrow's return be forecast?",
        built_from="raw.daily_bars",
        fetch="foldhouse.flows.refresh.intake:bring_in_tickers",
    ),
    "volatility": _built_in("volatility", "Can volatility be forecast?", views="volatility_"),
    "revenue": _built_in(
        "revenue",
        "Which firms will outgrow their industry next year?",
        views="revenue_",
        built_from="raw.sec_facts",
        fetch="foldhouse.flows.refresh.intake:bring_in_filings",
        fetches_when_scheduled=True,
    ),
    "minute": _built_in("minute", "Which way is the next one-minute bar?", views="minute_"),
    "decomposition": _built_in("decomposition", "Do SSA, VMD and a BiGRU forecast tomorrow's close?"),
    "ranking": _built_in("ranking", "Which stocks will beat their peers?", views="ranking_"),
}
