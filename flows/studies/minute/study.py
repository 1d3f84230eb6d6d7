"""The minute study: which way is the next bar?"""

import logging
from datetime import date
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.expectations.check import Check
from foldhouse.expectations.minute import check_rebuilds, check_windows
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.minute.training import Plan, train_to_folder
from foldhouse.flows.studies.study import Contender, Study
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.minute.jobs import read_features
from foldhouse.ml.minute.models import Problem
from foldhouse.ml.minute.probe import probe_of
from foldhouse.ml.minute.sample import WINDOW, MinuteFold, plan_folds
from foldhouse.ml.minute.simulation import MinuteMarket
from foldhouse.settings.minute import NETWORKS, MinuteSettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.build.minute import build_minute, scope_of
from foldhouse.warehouse.build.minute_rows import ROWS_FILE, freeze_rows, insert_costs
from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.ingest.minutes.landing import land_minutes
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.results.runs import mark_tries
from foldhouse.warehouse.store import Draft, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

RULES = ("reversal", "majority")  # they learn nothing, and get no verdict


class Minute(Study[MinuteSettings]):
    tables = ("features.minute", "targets.minute", "results.minute_folds", "results.minute_predictions")
    forecasts = ForecastTable("minute_predictions", ["ticker", "starts_at"], ["p_up", "called_up"])
    not_a_trial: ClassVar[set[str]] = Study.not_a_trial | {"tickers", "epochs", "batch_size"}
    can_use_cluster = False

    def contenders(self) -> list[Contender]:
        training = f"{self.settings.preset == 'quick'} {self.settings.epochs} {self.settings.batch_size}"
        return [
            Contender(name, name in RULES, f"{name} {training}" if name in NETWORKS else name)
            for name in self.settings.chosen_models
        ]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows:
        settings, connection = self.settings, draft.connection
        scope = scope_of(connection, settings.tickers, settings.start, settings.end)
        # One model serves all the tickers, so changing the set of tickers counts as a new trial.
        run.record.simulated, run.trial_inputs = scope.simulated, " ".join(scope.tickers)
        run.scope = {"ticker": scope.tickers}
        build_minute(draft)
        log.info("Checking for leaks")
        plan = Plan.of(freeze_rows(draft, scope, run.note), settings)
        spans = pa.table({"oldest": plan.windows.rows - (WINDOW - 1), "newest": plan.windows.rows})
        run.gate(
            [
                *check_rebuilds(connection, scope, settings.seed),
                *check_windows(connection, plan.rows, spans),
                *(_class_balance(run, plan, fold) for fold in plan.folds),
            ]
        )
        return FrozenRows(plan.rows.parent)

    def probe(self, rows: FrozenRows) -> Probe:
        sample = read_features(rows.folder / ROWS_FILE)
        [fold, *_] = plan_folds(sample, self.settings.walk_forward, self.settings.test_start)
        return probe_of(sample, fold, self.settings.chosen_models, self.settings.seed)

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        train_to_folder(Plan.of(rows.folder / ROWS_FILE, self.settings), self.settings, fan_out, folder)

    def finish(self, run: Run, draft: Draft) -> None:
        settings, connection = self.settings, draft.connection
        tested = insert_costs(connection, run.run_id, run.rows.folder / ROWS_FILE, settings.cost_bps)
        for ticker in scope_of(connection, settings.tickers, settings.start, settings.end).tickers:
            if ticker not in tested:
                message = f"{ticker} is not scored: it needs windows both before and in the test."
                run.note("too_short", message, ticker)
        mark_tries(connection, run.run_id, self.forecasts.name)

    @classmethod
    def demo(cls, workspace: Workspace) -> MinuteSettings:
        log.info("Simulating minute bars: a random walk that bounces between a bid and an ask")
        bars = simulated_bars(
            "SIM-BOUNCE", MinuteMarket(prices_a_minute=1), date(2024, 9, 3), date(2024, 12, 31)
        )
        with writing(workspace) as draft:
            land_minutes(draft, bars, source="simulation", simulated=True)
        return MinuteSettings(preset="quick", tickers=["SIM-BOUNCE"])


def simulated_bars(ticker: str, market: MinuteMarket, first: date, last: date, seed: int = 0) -> pa.Table:
    """A bar for every minute of New York's regular hours."""
    sessions = sessions_of(NEW_YORK, first, last)
    hours = zip(sessions.opens, sessions.closes, strict=True)
    minutes = np.concatenate([np.arange(opens, closes, np.timedelta64(1, "m")) for opens, closes in hours])
    days = minutes.astype("datetime64[D]")
    in_span = (days >= np.datetime64(first)) & (days <= np.datetime64(last))
    starts = pd.DatetimeIndex(minutes[in_span], tz="UTC")
    return pa.Table.from_pandas(market.bars(starts, seed).assign(ticker=ticker))


def _class_balance(run: Run, plan: Plan, fold: MinuteFold) -> Check:
    problem = Problem.of(plan.windows, fold, plan.options)
    subject = f"the moves before {fold.test_start}"
    if is_weighted := problem.up_weight != 1:
        run.note(
            "class_weights", f"{problem.up_rate:.1%} of {subject} are rises, so the classes are weighted."
        )
    return Check("class_balance", subject, 1, int(is_weighted), on_failure="report")
