"""Do the verdicts keep their promises? Simulated worlds, judged in a warehouse that is thrown away."""

import logging
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pyarrow as pa
from numpy.random import Generator

from foldhouse.flows.run.tracking import flow
from foldhouse.flows.studies import run_afresh
from foldhouse.flows.studies.daily.gate import WARM_UP
from foldhouse.ml.calibration.planting import Planted, planted, with_signal
from foldhouse.ml.calibration.worlds import FAINT, WORLDS, predictions_of
from foldhouse.ml.simulation import Bars, Market
from foldhouse.progress import tracked
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.results.evaluation.calibration import Tally, tally_markets
from foldhouse.warehouse.store import Connection, connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

LAST_DAY = date(2024, 12, 31)
PILOT_MARKETS = 40


@dataclass(frozen=True)
class Result:
    world: str
    horizon: int
    forecaster: str
    edge: float | None  # that was planted
    tallies: dict[str, Tally]  # by question


@dataclass(frozen=True)
class Experiment:
    """One world at one horizon."""

    name: str
    settings: DailySettings
    markets: int
    days: int
    truth: Planted

    @property
    def horizon(self) -> int:
        return self.settings.horizons[0]

    def draws(self) -> Iterator[tuple[np.ndarray, Bars, Generator]]:
        length = WARM_UP + self.settings.train_rows + self.days + self.horizon
        sessions = sessions_of(NEW_YORK, date(LAST_DAY.year - length // 240 - 1, 1, 1), LAST_DAY).days
        dates = sessions[sessions <= np.datetime64(LAST_DAY)][-length:]
        stream = [self.settings.seed, zlib.crc32(self.name.encode()), self.horizon]
        for number in range(self.markets):
            rng = np.random.default_rng([*stream, number])
            yield dates, WORLDS[self.name].bars(self.truth.market, length, rng), rng


@flow("calibration")
def calibrate(settings: DailySettings, worlds: Sequence[str], markets: int, days: int) -> list[Result]:
    """Each world's own rule is judged on `days` test days, and so are the models of `settings`, if it names any."""
    results = []
    with _scratch() as scratch, writing(scratch) as draft, bounded_memory(draft.connection):
        dbt.build(draft, ["daily_metrics"])
        for name in tracked(worlds, "Simulating"):
            for horizon in tracked(settings.horizons, "Simulating"):
                log.info("Simulating %s at horizon %d", name, horizon)
                own = settings.model_copy(update={"horizons": [horizon]})
                useless = Planted(Market(), FAINT * np.sqrt(horizon))
                edge, experiment = _with_edge(draft.connection, Experiment(name, own, markets, days, useless))
                forecasters = {"its rule": _by_rule} | (
                    {", ".join(own.models): _by_models} if own.models else {}
                )
                for forecaster, forecast in forecasters.items():
                    tallies = tally_markets(draft.connection, forecast(experiment), horizon)
                    results.append(Result(name, horizon, forecaster, edge, tallies))
    return results


def _with_edge(connection: Connection, experiment: Experiment) -> tuple[float | None, Experiment]:
    """Plant the edge that the verdicts call detectable while there is none."""
    world, horizon = WORLDS[experiment.name], experiment.horizon
    if world.edge_in is None:
        return None, experiment
    pilot = replace(
        experiment, markets=PILOT_MARKETS, truth=replace(experiment.truth, market=with_signal(horizon))
    )
    edge = (tally_markets(connection, _by_rule(pilot), horizon)[world.edge_in].detectable or 0) * (
        3 if world.fades else 1
    )
    truth = planted(world.edge_in, edge, horizon)
    dead_days = experiment.days // 2 + horizon if world.fades else 0
    return edge, replace(experiment, truth=replace(truth, market=replace(truth.market, dead_days=dead_days)))


def _by_rule(experiment: Experiment) -> pa.Table:
    tables = []
    for number, (dates, bars, rng) in enumerate(experiment.draws()):
        y_pred = experiment.truth.mean_return * WORLDS[experiment.name].rule(bars, rng)
        columns = predictions_of(bars, dates, y_pred, experiment.horizon, experiment.days)
        labels = {"market": pa.repeat(number, experiment.days), "model": pa.repeat("rule", experiment.days)}
        tables.append(pa.table(labels | _with_nulls(columns)))
    return pa.concat_tables(tables)


def _by_models(experiment: Experiment) -> pa.Table:
    """The whole daily study, gate included."""
    tables = [
        pa.table(
            {"ticker": pa.repeat(f"SIMULATED{number:04}", len(dates)), "date": dates}
            | _with_nulls(vars(bars))
        )
        for number, (dates, bars, _) in enumerate(experiment.draws())
    ]
    with _scratch() as scratch:
        scratch.settings_file.write_text("[reports]\ndraw = false\n", encoding="utf-8")
        with writing(scratch) as draft:
            land_bars(draft, pa.concat_tables(tables), source="simulation", simulated=True)
        run_afresh(scratch, experiment.settings)
        with connect(scratch) as connection:
            return connection.sql(SQL.text("learnt_forecasts")).to_arrow_table()


def _with_nulls(columns: dict[str, np.ndarray]) -> dict[str, pa.Array]:
    return {name: pa.array(values, from_pandas=True) for name, values in columns.items()}


@contextmanager
def _scratch() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="foldhouse-calibration-") as folder:
        yield Workspace.at(folder)
