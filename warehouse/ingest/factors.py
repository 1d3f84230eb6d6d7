"""Land factor returns in raw.factor_returns."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from foldhouse import clock
from foldhouse.warehouse.db.arrow import append
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.undo.families import FACTORS
from foldhouse.warehouse.store import Draft, Writer

Returns = dict[date, float]
OF_THE_FACTOR = "raw.factor_returns where frequency = ? and factor = ?"
# Two releases of a factor differ by a few percent of its size, and two regions by about all of it.
FAR = 0.5


class Factor(NamedTuple):
    frequency: str
    name: str

    def __str__(self) -> str:
        return f"{self.frequency} {self.name}"


def land_files(
    writer: Writer, load: Load, files: Iterable[tuple[str, Mapping[Factor, Returns]]], replace: bool
) -> None:
    """The files of three and of five factors differ in size. Where both have a day, the one with more factors wins."""
    merged: dict[Factor, tuple[str, Returns]] = {}
    for source, found in sorted(files, key=lambda file: -len(file[1])):
        for factor, returns in found.items():
            first, held = merged.get(factor, (source, {}))
            if _disagree(held, returns):
                error = f"{source} and {first} hold different {factor} factors. Load those of one region."
                load.entries.append(Entry(source, str(factor), error=error))
            else:
                merged[factor] = first, returns | held
    for factor, (source, returns) in sorted(merged.items()):
        land_factor(writer, load, source, factor, returns, replace)


def land_factor(
    draft: Draft | Writer, load: Load, source: str, factor: Factor, returns: Returns, replace: bool
) -> None:
    """The returns take the place of those stored for the same days; with `replace`, of all."""
    stored: Returns = dict(
        draft.reader.execute(f"select date, value from {OF_THE_FACTOR}", factor).fetchall()
    )
    if not replace and _disagree(stored, returns):
        error = (
            f"{source}: its {factor} factor is far from the stored one, as that of another region would be. "
            "To put it in place of the stored one, pass --replace."
        )
        load.entries.append(Entry(source, str(factor), error=error))
        return
    delivered = pa.table({"period": list(returns), "value": list(returns.values())})
    load.trail.step(FACTORS, str(factor), "land", {"source": source, "replace": replace}, [delivered])
    fresh = {day: value for day, value in returns.items() if stored.get(day) != value}
    retired = [day for day in stored if day in fresh or (replace and day not in returns)]
    if fresh or retired:
        load.trail.watch(connection := draft.connection, FACTORS, [str(factor)])
        connection.execute(
            f"delete from {OF_THE_FACTOR} and date in (select unnest(?::date[]))", [*factor, retired]
        )
    if fresh:
        rows = {"date": list(fresh), "value": list(fresh.values())}
        same = {"frequency": factor.frequency, "factor": factor.name, "known_at": clock.now()}
        for name, value in (same | {"load_id": load.load_id}).items():
            rows[name] = pa.repeat(value, len(fresh))
        append(draft.connection, "raw.factor_returns", pa.table(rows))
    days = returns if replace else stored | returns
    added, unchanged = len(fresh.keys() - stored.keys()), len(returns) - len(fresh)
    load.entries.append(
        Entry(source, str(factor), len(stored), added, len(retired), unchanged, min(days), max(days))
    )


def _disagree(old: Returns, new: Returns) -> bool:
    pairs = np.array([(old[day], new[day]) for day in old.keys() & new.keys()])
    return len(pairs) >= 12 and bool(np.abs(np.diff(pairs)).mean() > FAR * np.abs(pairs).mean())
