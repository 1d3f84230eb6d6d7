"""The decomposition study: do SSA, VMD and a BiGRU forecast tomorrow's close?"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Self

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.expectations import daily_features as leaks
from foldhouse.expectations.bar_quality import check_bars
from foldhouse.expectations.check import Check, count_failures
from foldhouse.expectations.invariance import check_truncation
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.daily.gate import RUN_MODELS, choose_tickers
from foldhouse.flows.studies.returns import ReturnsStudy
from foldhouse.flows.studies.study import Contender
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.decomposition.bands import Memory
from foldhouse.ml.decomposition.layout import FEWEST_TRAINING_ROWS, bars_needed, lay_out, make_prices
from foldhouse.ml.decomposition.models import BASELINES, choose_pairs, model_names
from foldhouse.ml.decomposition.pipeline import Pipeline
from foldhouse.ml.decomposition.probe import probe_of
from foldhouse.ml.decomposition.tables import bands_by_day, result_tables
from foldhouse.progress import tracked
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.decomposition import DecompositionSettings
from foldhouse.warehouse.build.daily import build_daily, daily_rebuilder, with_bars
from foldhouse.warehouse.build.frozen import FrozenRows, freeze_with_targets
from foldhouse.warehouse.build.listings import listings, resolve_tickers
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.results.notes import AddNote, no_note
from foldhouse.warehouse.store import Draft
from foldhouse.wording import some_of
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

CANDIDATES = "features.decomposition"
ROWS = f"from ({with_bars(CANDIDATES, 'close')}) where ticker in $tickers order by all"


class Decomposition(ReturnsStudy[DecompositionSettings]):
    tables = ("features.decomposition", *ReturnsStudy.tables)

    def contenders(self) -> list[Contender]:
        names = model_names(choose_pairs(self.settings.models))
        return [Contender(name, name in BASELINES, f"{name} {self.settings.seed}") for name in names]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows:
        settings, warehouse = self.settings, draft.connection
        named = resolve_tickers(warehouse, settings.tickers)
        build_daily(
            draft,
            [1],
            read_user_features(run.workspace, draft.connection),
            ["decomposition", "decomposition_metrics"],
        )
        universe = [
            item for item in listings(warehouse, settings.start, settings.end) if item.ticker in named
        ]
        tickers = choose_tickers(run, universe, bars_needed(settings))
        run.scope = {"ticker": tickers, "horizon": [1]}
        log.info("Checking for leaks")
        sample = leaks.sample_of(
            [item for item in universe if item.ticker in tickers], tickers, "", settings.seed
        )
        span = DailySettings(start=settings.start, end=settings.end)
        rebuilder = partial(daily_rebuilder, warehouse, span, [], features=CANDIDATES)
        with rebuilder(tickers, RUN_MODELS).database() as source:
            draft.after_build(source, ["bars", "daily", "decomposition"])
            run.gate(
                [
                    *leaks.check_rebuilds(run.workspace, rebuilder(sample), source, sample, settings.seed),
                    *count_failures(source, "row_contract", [{"tickers": tickers, "horizons": [1]}]),
                    *check_bars(warehouse),
                ]
            )
            columns = source.sql(f"from {CANDIDATES}").columns
            rows = freeze_with_targets(run.workspace, source, ROWS, tickers, columns, horizons=[1])
        next(self._pipelines(rows))  # refuses rows that are too short
        return rows

    def check_rows(self, run: Run, rows: FrozenRows) -> Iterator[Check]:
        pipelines = self._pipelines(rows, FoldCache(run.workspace.fold_cache), run.note)
        for pipeline in tracked(pipelines, "Decomposing", len(rows.tickers())):
            yield from check_bands(pipeline)

    def probe(self, rows: FrozenRows) -> Probe:
        return probe_of(next(self._pipelines(rows)))

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        tickers = rows.tickers()
        log.info("Training on %s", some_of(tickers, 4))
        for part, pipeline in enumerate(
            tracked(self._pipelines(rows, fan_out.cache), "Training", len(tickers))
        ):
            decomposed = pipeline.decompose()
            result_tables(pipeline, decomposed, pipeline.forecast(decomposed, fan_out)).write(folder, part)

    def declares(self, check: Check) -> bool:
        return self.settings.protocol == "whole_series"

    def honest_twin(self) -> Self | None:
        is_causal = self.settings.protocol == "causal"
        return None if is_causal else type(self)(self.settings.model_copy(update={"protocol": "causal"}))

    @classmethod
    def demo(cls, workspace: Workspace) -> DecompositionSettings:
        """Both protocols, on the S&P 500 that the daily study's demo has loaded."""
        return DecompositionSettings(
            preset="quick",
            tickers=["^GSPC"],
            start=date(2012, 1, 1),
            models=["ssa_vmd_bigru"],
            protocol="whole_series",
        )

    def _pipelines(
        self, rows: FrozenRows, cache: FoldCache | None = None, note: AddNote = no_note
    ) -> Iterator[Pipeline]:
        """One for each ticker that is long enough."""
        settings = self.settings
        pairs, problems, tickers = choose_pairs(settings.models), [], rows.tickers()
        for ticker in tickers:
            prices = make_prices(ticker, *rows.read([ticker]))
            if not (layout := lay_out(prices, settings)):
                problems.append(
                    f"{ticker} is too short: it needs {FEWEST_TRAINING_ROWS} days with a target between the first "
                    f"window of {settings.window} and the test, and one in the test."
                )
                note("too_short", problems[-1], ticker)
                continue
            if absent := prices.series.left_out:
                note("feature_left_out", f"Left out {', '.join(absent)}: the bars lack an input.", ticker)
            yield Pipeline(prices, layout, pairs, settings, Memory(cache, ticker))
        if len(problems) == len(tickers):
            raise InputError(problems[0] if problems else "No day of these tickers can be studied.")


def check_bands(pipeline: Pipeline) -> list[Check]:
    """Cut the closes at the first test day, in the middle of the test, and before the newest bar."""
    ticker = pipeline.prices.series.ticker
    if not (decomposed := pipeline.decompose()):
        return []
    if pipeline.settings.protocol == "causal":
        log.info("Decomposed %d new windows of %s", pipeline.memory.new_windows, ticker)
    instants = pipeline.prices.series.days["feature_date"].dt.tz_localize("UTC").tolist()
    first, last = int(pipeline.layout.folds[0].test[0]), len(instants) - 2

    def rebuild(instant: datetime | None) -> pa.Table:
        return bands_by_day(pipeline, pipeline.decompose(instants.index(instant) + 1))

    cuts = [instants[day] for day in sorted({first, (first + last) // 2, last})]
    checks = check_truncation(rebuild, cuts, ["date"], whole=bands_by_day(pipeline, decomposed))
    return [replace(check, subject=f"{ticker}, {check.subject}") for check in checks]
