"""Take a change's steps again, for the subjects in the temporary table `undone`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.warehouse.db.database import Connection
from foldhouse.warehouse.ingest.bars.deliveries import Delivery, kept_delivery
from foldhouse.warehouse.ingest.bars.landing import Landing
from foldhouse.warehouse.ingest.factors import Factor, land_factor
from foldhouse.warehouse.ingest.ledger import Load
from foldhouse.warehouse.ingest.macro import Observation, land_macro
from foldhouse.warehouse.ingest.minutes.landing import MinuteLanding
from foldhouse.warehouse.ingest.undo import rewinding
from foldhouse.warehouse.ingest.undo.declaring import declare_again
from foldhouse.warehouse.ingest.undo.families import (
    FACTORS,
    FAMILIES,
    MACRO,
    MINUTES,
    PRICES,
    TABLES,
    UNIVERSE,
    Family,
)
from foldhouse.warehouse.ingest.undo.removing import drop_subject
from foldhouse.warehouse.ingest.universe import Spell, drop_members, land_universe
from foldhouse.warehouse.ingest.user_rows import TableDelivery, land_rows
from foldhouse.warehouse.store import Draft


@dataclass(frozen=True)
class Step:
    number: int
    family: Family
    subject: str
    action: str
    arguments: dict[str, Any]


def replay(draft: Draft, load_id: str, kind: str) -> None:
    """The steps are recorded afresh, since they may now do something else. Raises InputError if one is refused."""
    connection, scope = draft.connection, rewinding.in_scope(load_id)
    rows = connection.sql(
        f"select step, family, subject, action, arguments from meta.change_steps where {scope} order by step"
    ).fetchall()
    steps = [
        Step(number, FAMILIES[family], subject, action, json.loads(given))
        for number, family, subject, action, given in rows
    ]
    query = "select max(step) from meta.change_steps where load_id = ?"
    [(last_step,)] = connection.execute(query, [load_id]).fetchall()
    load = Load(kind, load_id)
    load.trail.last_step = last_step
    for (family, action), alike in groupby(steps, lambda step: (step.family, step.action)):
        ACTIONS.get((family, action), _remove)(draft, load, list(alike))
    if load.errors:
        raise InputError(load.errors[0])
    load.trail.flush(connection)
    load.trail.erase_steps(connection, f"{scope} and step <= {last_step}")
    load.trail.save(connection)


def _delivered(connection: Connection, load: Load, step: Step) -> pa.Table:
    query = f"select * exclude (load_id, step) from {step.family.delivered} where load_id = ? and step = ?"
    return connection.sql(query, params=[load.load_id, step.number]).to_arrow_table()


def _land_prices(draft: Draft, load: Load, steps: list[Step]) -> None:
    def deliveries(batch: list[Step]) -> Iterator[Delivery]:
        for step in batch:
            rows = _delivered(draft.connection, load, step)
            yield kept_delivery(step.arguments["source"], step.subject, rows, step.arguments["lacks"])

    landed: set[str] = set()
    for batch in _batches(steps):
        Landing(draft, load, **batch[0].arguments["options"], landed=landed).land(deliveries(batch))


def _batches(steps: list[Step]) -> Iterator[list[Step]]:
    """Runs of steps with the same options and no ticker twice, which a landing would combine."""
    batch: dict[str, Step] = {}
    options = steps[0].arguments["options"]
    for step in steps:
        if step.subject in batch or step.arguments["options"] != options:
            yield list(batch.values())
            batch, options = {}, step.arguments["options"]
        batch[step.subject] = step
    yield list(batch.values())


def _land_minutes(draft: Draft, load: Load, steps: list[Step]) -> None:
    landing = MinuteLanding(draft, load, **steps[0].arguments["options"])
    for step in steps:
        bars = _delivered(draft.connection, load, step)
        landing.land(
            bars.append_column("ticker", pa.repeat(step.subject, len(bars))), step.arguments["source"]
        )


def _land_macro(draft: Draft, load: Load, steps: list[Step]) -> None:
    for step in steps:
        rows = [Observation(**row) for row in _delivered(draft.connection, load, step).to_pylist()]
        land_macro(draft, load, step.arguments["source"], step.subject, rows, step.arguments["replace"])


def _land_factors(draft: Draft, load: Load, steps: list[Step]) -> None:
    for step in steps:
        returns = {
            row["period"]: row["value"] for row in _delivered(draft.connection, load, step).to_pylist()
        }
        source, replace = step.arguments["source"], step.arguments["replace"]
        land_factor(draft, load, source, Factor(*step.subject.split()), returns, replace)


def _land_tables(draft: Draft, load: Load, steps: list[Step]) -> None:
    for step in steps:
        rows = _delivered(draft.connection, load, step)
        land_rows(draft.connection, load, TableDelivery.read(step.arguments), rows)


def _land_universe(draft: Draft, load: Load, steps: list[Step]) -> None:
    for given in (step.arguments for step in steps):
        spells = [
            Spell(ticker, start and date.fromisoformat(start), end and date.fromisoformat(end), *details)
            for ticker, start, end, *details in given["spells"]
        ]
        land_universe(draft, load, given["source"], spells, given["replace"])


def _declare(draft: Draft, load: Load, steps: list[Step]) -> None:
    for step in steps:
        declare_again(draft.connection, load, step.subject, **step.arguments)


def _remove(draft: Draft, load: Load, steps: list[Step]) -> None:
    for step in steps:
        if step.family == UNIVERSE:
            drop_members(draft.connection, load, step.arguments["tickers"])
        else:
            drop_subject(draft.connection, load, step.family, step.subject)


ACTIONS: dict[tuple[Family, str], Callable[[Draft, Load, list[Step]], None]] = {
    (PRICES, "land"): _land_prices,
    (PRICES, "declare"): _declare,
    (MINUTES, "land"): _land_minutes,
    (MACRO, "land"): _land_macro,
    (FACTORS, "land"): _land_factors,
    (TABLES, "land"): _land_tables,
    (UNIVERSE, "land"): _land_universe,
}
