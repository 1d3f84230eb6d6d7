"""Land spells of membership in raw.universe."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from foldhouse.warehouse.loads import Entry, Load, append
from foldhouse.warehouse.store import Connection
from foldhouse.wording import some_of


class Spell(NamedTuple):
    ticker: str
    start_date: date | None
    end_date: date | None


def land_universe(
    connection: Connection, load: Load, source: str, spells: Sequence[Spell], replace: bool
) -> None:
    """The spells take the place of those stored for the same tickers; with `replace`, of all."""
    new = dict.fromkeys(spells)
    tickers = {spell.ticker for spell in new}
    stored = [Spell(*row) for row in connection.execute("from raw.universe").fetchall()]
    old = {spell for spell in stored if replace or spell.ticker in tickers}
    rows = [spell._asdict() for spell in (*(spell for spell in stored if spell not in old), *new)]
    connection.execute("delete from raw.universe")
    append(connection, "raw.universe", pa.Table.from_pylist(rows))
    unpriced = sorted(
        tickers - {name for (name,) in connection.execute("select ticker from raw.tickers").fetchall()}
    )
    days = [day for spell in new for day in spell[1:] if day]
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
