"""Do the verdicts keep their promises? The daily study on simulated markets, in a warehouse that is thrown away."""

import logging
import tempfile
from collections.abc import Sequence
from datetime import date

import numpy as np
import pyarrow as pa
from scipy import stats

from foldhouse.flows.daily import daily_study
from foldhouse.flows.daily_gate import WARM_UP
from foldhouse.flows.tracking import flow
from foldhouse.ml.models import planted_rule
from foldhouse.ml.simulation import Market, planted, simulate_bars
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.bars import land_bars
from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.evaluation.calibration import Tally, tally_markets
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

RULE = f"{planted_rule.__file__}:PlantedRule"
LAST_DAY = date(2024, 12, 31)


def detectable_edge(days: int, horizon: int) -> float:
    """What metrics.verdicts states for a single try."""
    return float((stats.norm.isf(0.05) + stats.norm.ppf(0.8)) / 2 / np.sqrt(np.ceil(days / horizon)))


@flow("calibration")
def calibrate(settings: DailySettings, markets: int, days: int) -> list[Tally]:
    """`markets` with no signal, then as many with a planted one for each horizon. Each has `days` test days."""
    log.info("Simulating %d markets with no signal", markets)
    tallies = _study(Market(), [settings], markets, days, stream=0)
    for horizon in settings.horizons:
        edge = detectable_edge(days, horizon)
        log.info(
            "Simulating %d markets with an edge of %.1f points at horizon %d", markets, 100 * edge, horizon
        )
        learners = settings.model_copy(update={"horizons": [horizon]})
        # The rule fits faster than a worker could be handed it.
        rule = learners.model_copy(update={"models": [RULE], "jobs": 1})
        tallies += _study(planted(edge, horizon), [rule, learners], markets, days, stream=horizon)
    return tallies


def _study(
    market: Market, runs: Sequence[DailySettings], markets: int, days: int, stream: int
) -> list[Tally]:
    bars = WARM_UP + runs[0].train_rows + days + max(runs[0].horizons)
    with tempfile.TemporaryDirectory(prefix="foldhouse-calibration-") as folder:
        scratch = Workspace.at(folder)
        scratch.settings_file.write_text("[reports]\ndraw = false\n", encoding="utf-8")
        with writing(scratch) as draft:
            table = _bars(market, markets, bars, [runs[0].seed, stream])
            land_bars(draft, table, source="simulation", simulated=True)
        for settings in runs:
            daily_study(scratch, settings)
        with writing(scratch) as draft:
            return tally_markets(draft.connection, days, planted=market.strength > 0)


def _bars(market: Market, markets: int, length: int, seed: Sequence[int]) -> pa.Table:
    sessions = sessions_of(NEW_YORK, date(LAST_DAY.year - length // 240 - 1, 1, 1), LAST_DAY).days
    dates = sessions[sessions <= np.datetime64(LAST_DAY)][-length:]
    tables = []
    for number in range(markets):
        bars = simulate_bars(market, length, np.random.default_rng([*seed, number]))
        labels = {"ticker": pa.repeat(f"SIMULATED{number:04}", length), "date": dates}
        # With an adjusted close, a wild day is not mistaken for a split.
        tables.append(pa.table(labels | vars(bars) | {"adj_close": bars.close}))
    return pa.concat_tables(tables)
