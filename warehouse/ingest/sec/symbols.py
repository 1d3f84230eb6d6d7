"""The SEC's company_tickers.json gives members their CIKs. It has no dates, so it speaks only for today's symbols."""

import json
from collections import defaultdict
from datetime import date
from pathlib import Path

from foldhouse import clock
from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.sec.landing import Landing
from foldhouse.warehouse.ingest.tables.text import read_bytes
from foldhouse.warehouse.ingest.universe import Spell, store_spells, stored_spells
from foldhouse.wording import some_of

# Of prices that end earlier, too many symbols have passed to other firms.
OLDEST_PRICES_DAYS = 730


def lists_symbols(path: Path) -> bool:
    return path.name.lower().startswith("company_tickers")


def load_symbols(landing: Landing, path: Path) -> None:
    """A CIK that the universe already has is never replaced."""
    with landing.file(path):
        ciks, spells = _read_ciks(path), stored_spells(landing.connection)
        since = _trading_since(landing, path, spells)
        last_starts = {spell.ticker: spell.start_date for spell in sorted(spells, key=_start)}

        def cik_of(spell: Spell) -> int | None:
            if spell.ticker not in since or spell.start_date != last_starts[spell.ticker]:
                return None
            unbroken_since, first_bar = since[spell.ticker]
            # The spell's bars must all belong to the run that reaches today.
            if not max(_start(spell), first_bar) >= unbroken_since <= (spell.end_date or date.max):
                return None
            return ciks.get(_spelling(spell.ticker))

        given = [spell._replace(cik=spell.cik or cik_of(spell)) for spell in spells]
        if given != spells:
            store_spells(landing.connection, landing.load, given)
        changed = sum(new != old for new, old in zip(given, spells, strict=True))
        landing.counts.update(added=changed, unchanged=sum(bool(spell.cik) for spell in spells))
        left = sorted({spell.ticker for spell in given if not spell.cik})
        landing.counts[f"members left without a CIK, as ended, reused or not listed ({some_of(left, 8)})"] = (
            len(left)
        )


def _read_ciks(path: Path) -> dict[str, int]:
    """Symbols that the list gives to two firms are left out."""
    owners = defaultdict(set)
    try:
        listed = json.loads(read_bytes(path))
        if "fields" in listed:  # company_tickers_exchange.json
            rows = [dict(zip(listed["fields"], row, strict=True)) for row in listed["data"]]
        else:
            rows = list(listed.values())
        for row in rows:
            owners[_spelling(row["ticker"])].add(int(row.get("cik_str") or row["cik"]))
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise InputError(
            f"{path} is cut short, or is not the SEC's list of symbols. Download it again."
        ) from None
    return {symbol: min(ciks) for symbol, ciks in owners.items() if len(ciks) == 1 and 0 < min(ciks) < 10**10}


def _trading_since(landing: Landing, path: Path, spells: list[Spell]) -> dict[str, tuple[date, date]]:
    """For each US ticker that still trades: since when without a break, and its first bar."""
    rows = landing.run("still_trading")
    if not spells or not rows:
        raise InputError(
            f"{path} gives CIKs to the members of the universe that still trade in the US. "
            "Run `foldhouse load prices` and `foldhouse load universe` first."
        )
    newest = max(last for *_, last in rows)
    if (clock.now().date() - newest).days > OLDEST_PRICES_DAYS:
        raise InputError(
            f"{path} lists today's symbols, and the prices end on {newest}. A symbol may have changed hands since. "
            "Load newer prices, or add a cik column to the universe."
        )
    return {ticker: (unbroken_since, first) for ticker, unbroken_since, first, _ in rows}


def _start(spell: Spell) -> date:
    return spell.start_date or date.min


def _spelling(symbol: str) -> str:
    return symbol.upper().replace(".", "-").replace("/", "-")
