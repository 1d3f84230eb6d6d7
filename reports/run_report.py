"""index.html of a run, and the pages of its tickers."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from foldhouse.errors import InputError
from foldhouse.progress import tracked
from foldhouse.reports.added_value import ADDED_VALUE, tries_features
from foldhouse.reports.exhibits import Renderer, Section, ShownSection
from foldhouse.reports.pages import write_page
from foldhouse.reports.reader import Query, Reader
from foldhouse.reports.run_list import HEADLINE_FILE
from foldhouse.reports.studies.outline import outline_of
from foldhouse.reports.verdict import scope_of, verdict_of
from foldhouse.warehouse.tickers import ticker_name
from foldhouse.wording import counted, suggestion
from foldhouse.workspace import Workspace


def write_run_report(
    workspace: Workspace, reader: Reader, ticker_pages: int, named: Sequence[str] = ()
) -> Path:
    """Several tickers get pages of their own: the `named` ones, else the `ticker_pages` that look most like skill."""
    run = reader.run
    outline = outline_of(run.shown_as)
    report = _Report(reader, workspace.reports / reader.run_id)
    if not run.has_results:
        return report.write([])
    scope = scope_of(reader, outline)
    horizons: dict[str, list[int]] = (
        dict(reader.answer(Query.load(outline.tickers, scope)).fetchall()) if outline.tickers else {}
    )
    renderer = Renderer(reader, scope, report.folder / "figures", " · ".join([*report.labels, reader.run_id]))

    first = renderer.show([ADDED_VALUE] if tries_features(run) else [])
    chosen = [_resolve_ticker(name, list(horizons)) for name in named] or list(horizons)[:ticker_pages]
    if len(horizons) == 1:
        [(ticker, own)] = horizons.items()
        sections = _by_horizon(_of_ticker(renderer, ticker), outline.one_ticker, own)
        return report.write([*first, *sections, *renderer.show(outline.whole_run)], subject=ticker)
    for ticker in tracked(chosen, "Drawing"):
        own_renderer = replace(_of_ticker(renderer, ticker), figures=renderer.figures / file_name(ticker))
        sections = _by_horizon(own_renderer, outline.one_ticker, horizons[ticker])
        report.write_ticker(ticker, sections, list(horizons))
    sections = _by_horizon(
        renderer, outline.many_tickers, sorted({h for own in horizons.values() for h in own})
    )
    return report.write([*first, *sections, *renderer.show(outline.whole_run)], tickers=sorted(horizons))


def file_name(ticker: str) -> str:
    """Safe on any system and inside its folder. A name that had to change gets a hash, so that no two share a file."""
    safe = re.sub(r"[^A-Z0-9-]+", "_", ticker.upper()).strip("_")[:40]
    is_reserved = re.fullmatch(r"CON|PRN|AUX|NUL|COM\d|LPT\d", safe)
    return (
        safe
        if safe == ticker and not is_reserved
        else f"{safe}_{hashlib.sha256(ticker.encode()).hexdigest()[:8]}"
    )


@dataclass(frozen=True)
class _Report:
    reader: Reader
    folder: Path

    @property
    def labels(self) -> list[str]:
        """On every exhibit, since one may be copied or read without the top of its page."""
        run = self.reader.run
        return ["SIMULATED"] * run.simulated + ["LEAKY"] * run.leaky

    def write(self, sections: Sequence[ShownSection], subject: str = "", tickers: Sequence[str] = ()) -> Path:
        pages = {ticker: f"tickers/{file_name(ticker)}.html" for ticker in tickers}
        links = {ticker: page for ticker, page in pages.items() if (self.folder / page).exists()}
        verdict = verdict_of(self.reader)
        page = self._page(
            "index.html", verdict=verdict, sections=sections, subject=subject, links=links, tickers=tickers
        )
        (self.folder / HEADLINE_FILE).write_text(verdict.headline + "\n", encoding="utf-8")
        return page

    def write_ticker(self, ticker: str, sections: Sequence[ShownSection], tickers: Sequence[str]) -> None:
        """`tickers` are all those of the run, from the one that looks most like skill."""
        verdict, page = verdict_of(self.reader, ticker), f"tickers/{file_name(ticker)}.html"
        self._page(page, verdict=verdict, sections=sections, subject=ticker, links={}, tickers=tickers)

    def _page(self, name: str, **values: Any) -> Path:
        run = self.reader.run
        settings = json.loads(run.settings) | json.loads(run.versions)
        shared = {"run": run, "settings": settings, "labels": self.labels}
        return write_page(self.folder / name, "run.html", up="../" * name.count("/"), **shared, **values)


def _resolve_ticker(name: str, tickers: Sequence[str]) -> str:
    ticker = name if name in tickers else ticker_name(name)
    if ticker not in tickers:
        hint = suggestion(ticker, tickers) if tickers else "Its study has no pages for tickers."
        raise InputError(f"This run has no ticker {ticker}. {hint}")
    return ticker


def _of_ticker(renderer: Renderer, ticker: str) -> Renderer:
    return replace(
        renderer, scope={**renderer.scope, "ticker": ticker}, caption=f"{ticker} · {renderer.caption}"
    )


def _by_horizon(
    renderer: Renderer, sections: Sequence[Section], horizons: Sequence[int]
) -> list[ShownSection]:
    if list(horizons) == [1]:
        return renderer.show(sections)
    shown = []
    for horizon in horizons:
        ahead = f"{counted(horizon, 'day')} ahead"
        own = replace(
            renderer,
            scope={**renderer.scope, "horizon": horizon},
            caption=f"{ahead} · {renderer.caption}",
            suffix=f"_h{horizon}",
        )
        shown += own.show(sections, f" ({ahead})")
    return shown
