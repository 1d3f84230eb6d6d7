"""Land spells of membership in raw.universe."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.warehouse.db.arrow import append
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.undo.families import UNIVERSE
from foldhouse.warehouse.store import Connection, Draft, Writer
from foldhouse.wording import some_of

# More than both of these many members, each with another past, is a great deal.
MANY_MEMBERS, MANY_SHARE = 5, 0.2


class Spell(NamedTuple):
    ticker: str
    start_date: date | None
    end_date: date | None
    sector: str | None = None
    cik: int | None = None
    delisting_return: float | None = None


def land_universe(
    draft: Draft | Writer, load: Load, source: str, spells: Sequence[Spell], replace: bool
) -> None:
    """The spells take the place of those stored for the same tickers; with `replace`, of all."""
    stored = stored_spells(draft.reader)
    new = dict.fromkeys(spells if replace else _with_stored_details(spells, stored))
    tickers = {spell.ticker for spell in new}
    old = {spell for spell in stored if replace or spell.ticker in tickers}
    if not replace:
        _require_same_past(source, stored, list(new))
    load.trail.step(
        UNIVERSE, UNIVERSE.name, "land", {"source": source, "spells": list(spells), "replace": replace}
    )
    if old != new.keys():
        store_spells(draft.connection, load, [*(spell for spell in stored if spell not in old), *new])
    unpriced = sorted(
        tickers - {name for (name,) in draft.reader.execute("select ticker from raw.tickers").fetchall()}
    )
    days = [day for spell in new for day in (spell.start_date, spell.end_date) if day]
    note = (
        f"{len(unpriced)} of {len(tickers)} members have no prices yet ({some_of(unpriced, 10)}). "
        "A study without the delisted ones is biased towards survivors."
    )
    load.entries.append(
        Entry(
            source,
            f"{len(tickers)} tickers",
            rows_before=len(stored),
            added=len(new.keys() - old),
            replaced=len(old - new.keys()),
            unchanged=len(old & new.keys()),
            first_date=min(days, default=None),
            last_date=max(days, default=None),
            note=note if unpriced else None,
        )
    )


def stored_spells(connection: Connection) -> list[Spell]:
    rows = connection.execute(f"select {', '.join(Spell._fields)} from raw.universe")
    return [Spell(*row) for row in rows.fetchall()]


def store_spells(connection: Connection, load: Load, spells: Sequence[Spell]) -> None:
    """In place of all that are stored."""
    load.trail.watch(connection, UNIVERSE, [UNIVERSE.name])
    connection.execute("delete from raw.universe")
    append(connection, "raw.universe", pa.Table.from_pylist([spell._asdict() for spell in spells]))


def drop_members(connection: Connection, load: Load, tickers: Sequence[str] | None) -> int:
    """The spells of these tickers, or with None of all. Returns how many went."""
    load.trail.watch(connection, UNIVERSE, [UNIVERSE.name])
    load.trail.step(UNIVERSE, UNIVERSE.name, "remove", {"tickers": tickers})
    query = "delete from raw.universe where $1::varchar[] is null or ticker in (select unnest($1::varchar[]))"
    return int(connection.execute(query, [tickers]).fetchall()[0][0])


def _with_stored_details(spells: Sequence[Spell], stored: Sequence[Spell]) -> list[Spell]:
    """A file that has no sectors, say, leaves each spell the sector that it had."""
    lacking = [name for name in Spell._field_defaults if all(getattr(each, name) is None for each in spells)]
    kept = {each[:2]: {name: getattr(each, name) for name in lacking} for each in stored}
    return [spell._replace(**kept.get(spell[:2], {})) for spell in spells]


def _require_same_past(source: str, stored: Sequence[Spell], new: Sequence[Spell]) -> None:
    """An update ends some spells and adds others. A list of today's members would erase when each came and went."""
    old_spans, new_spans = _spans(stored), _spans(new)
    changed = [
        ticker
        for ticker, (start, end) in new_spans.items()
        if ticker in old_spans and (start != old_spans[ticker][0] or end == date.max != old_spans[ticker][1])
    ]
    if len(changed) > max(MANY_MEMBERS, MANY_SHARE * len(old_spans)):
        raise InputError(
            f"{source} would change when {len(changed):,} of the {len(old_spans):,} stored members joined or "
            f"left ({some_of(changed, 6)}). To put it in place of the whole stored universe, pass --replace."
        )


def _spans(spells: Sequence[Spell]) -> dict[str, tuple[date, date]]:
    """Each ticker's first and last day as a member."""
    spans: dict[str, tuple[date, date]] = {}
    for ticker, start, end, *_ in spells:
        first, last = spans.get(ticker, (date.max, date.min))
        spans[ticker] = min(first, start or date.min), max(last, end or date.max)
    return spans
