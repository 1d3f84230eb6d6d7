"""Large moves in daily bars: those that a load leaves in doubt, and the user's word on them.

The rules are the dbt models of `quality`. A load and `declare` run them on a few bars, without dbt or a build.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, Literal

import jinja2
import numpy as np
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.models_dbt import PROJECT
from foldhouse.warehouse.calendars import Days
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.ingest.bars.changes import VALUES, rows_of
from foldhouse.warehouse.ingest.bars.seams import ADJUSTED, CLOSE, FIELDS, SPLIT, VOLUME, Bars
from foldhouse.warehouse.ingest.ledger import DoubtfulMove
from foldhouse.warehouse.store import Connection, quote_text

Kind = Literal["split", "units", "real", "bad_bar", "new_series"]
MACROS = ("delivered_bars", "indicators", "tickers")
# As in quality.price_steps.
LARGE_MOVE, LONG_GAP = 1.2, 90
# The rules read the 30 days before a move, and the two bars after it.
DAYS_BEFORE, BARS_AFTER = np.timedelta64(35, "D"), 3
# More than this is left of a declared split only if the ratio is wrong, or the day had news too.
LEFT_OVER = 1.5


@dataclass(frozen=True)
class Excerpt:
    """The bars of a ticker that the rules need, and the days among them on which a load may have made a move."""

    ticker: str
    bars: Bars
    days: Days


def excerpt_of(ticker: str, bars: Bars, written: Days) -> Excerpt | None:
    """Around the large moves next to a day that was `written`. Judging every bar would double a load's time."""
    if not len(written):
        return None
    close, adjusted, volume, split = (bars.values[field] for field in (CLOSE, ADJUSTED, VOLUME, SPLIT))
    is_marked = abs(split - 1) > 0
    is_move, since = is_marked.copy(), np.arange(-1, len(bars) - 1).clip(min=0)
    priced, traded = np.flatnonzero(close > 0), np.flatnonzero((close > 0) & (volume != 0))
    for rows in [priced] if len(traded) == len(priced) else [priced, traded]:
        is_large = np.diff(bars.days[rows].view(np.int64)) > LONG_GAP
        for prices in (close[rows], adjusted[rows]):
            is_large |= (prices[1:] >= LARGE_MOVE * prices[:-1]) | (prices[:-1] >= LARGE_MOVE * prices[1:])
        large = np.flatnonzero(is_large)
        is_move[rows[large + 1]], since[rows[large + 1]] = True, rows[large]
    moves = np.flatnonzero(is_move)
    last = np.minimum(moves + BARS_AFTER, len(bars) - 1)
    is_new = np.searchsorted(written, bars.days[since[moves]]) < np.searchsorted(
        written, bars.days[last], "right"
    )
    if not is_new.any():
        return None
    # An earlier split tells whether the source applies its own.
    is_read = is_new | is_marked[moves]
    first = np.searchsorted(bars.days, bars.days[since[moves]] - DAYS_BEFORE, "right") - 1
    is_near = np.zeros(len(bars), bool)
    for start, stop in zip(first[is_read].clip(min=0), last[is_read], strict=True):
        is_near[start : stop + 1] = True
    # A move shows on the next usable bar, if its own is set aside.
    days = np.minimum(moves[is_new, None] + np.arange(BARS_AFTER), len(bars) - 1)
    return Excerpt(ticker, bars[is_near], bars.days[np.unique(days)])


def doubtful_among(connection: Connection, excerpts: Sequence[Excerpt]) -> list[DoubtfulMove]:
    """The tickers and their sessions must be stored."""
    if not excerpts:
        return []
    rows = pa.Table.from_batches([rows_of(each.ticker, each.bars) for each in excerpts])
    bars = f"select * from (select {VALUES} from excerpts) as bars (ticker, date, {', '.join(FIELDS)})"
    query = "select ticker, date, message from model_doubtful_moves order by ticker, date"
    with registered(connection, "excerpts", rows):
        found = connection.execute(f"{with_models('doubtful_moves', bars)} {query}").fetchall()
    # The step from one part of an excerpt to the next is no move.
    days = {each.ticker: each.days for each in excerpts}
    return [DoubtfulMove(*row) for row in found if np.datetime64(row[1]) in days[row[0]]]


def declare_move(
    connection: Connection, ticker: str, day: date, kind: Kind, ratio: float = 1, *, is_real: bool = False
) -> str:
    """Record what the move into `day` was, and say what follows from that.

    A ratio must explain the closes. `is_real` says that whatever it leaves of the move is true.
    """
    keys = [ticker, day]
    if not connection.execute("from raw.daily_bars where ticker = ? and date = ?", keys).fetchall():
        raise InputError(f"{ticker} has no bar on {day}. Give the first day at the new price level.")
    connection.execute("delete from raw.declared_moves where ticker = ? and date = ?", keys)
    connection.execute("insert into raw.declared_moves values (?, ?, ?, ?)", [*keys, ratio, kind])
    if kind == "bad_bar":
        return "It is set aside."
    models = with_models("price_steps", f"from raw.daily_bars where ticker = {quote_text(ticker)}")
    query = f"{models} select fall, ratio, declared_as from model_price_steps where date = ?"
    steps = connection.execute(query, [day]).fetchall()
    if not steps:
        raise InputError(
            f"{ticker} has no move into {day}: that bar is its first, is set aside, or is no price."
        )
    [(fall, left, declared_as)] = steps
    size, outcome = abs(math.log(fall)), f"The day's return is {left - 1:+.1%}."
    if declared_as is None:
        if abs(math.log(fall * ratio)) < size / 2:
            advice = f"The ratio is the old price over the new: try --{kind} {1 / ratio:.4g}."
        elif size < math.log(LARGE_MOVE):
            return f"The closes do not show it, so it is not applied: check the day. {outcome}"
        else:
            advice = "Check the ratio and the day."
    elif ratio != 1 and not is_real and abs(math.log(left)) > math.log(LEFT_OVER):
        advice = "If the rest of the move was real, add --real."
    else:
        return "Its features start afresh." if kind == "new_series" else outcome
    raise InputError(
        f"--{kind} {ratio:g} does not explain {ticker} on {day}: the close before is {fall:.4g} times that "
        f"day's, which would leave a return of {ratio / fall - 1:+.0%}. {advice}"
    )


@cache
def _model(name: str) -> tuple[str, tuple[str, ...]]:
    """A daily model's SQL, in which other models and the bars are plain names, and the models that it reads."""
    parents: list[str] = []

    def ref(parent: str) -> str:
        parents.append(parent)
        return f"model_{parent}"

    def source(schema: str, table: str) -> str:
        return "judged_bars" if table == "daily_bars" else f"{schema}.{table}"

    [path] = PROJECT.glob(f"models/*/daily/{name}.sql")
    sql = _environment().from_string(path.read_text(encoding="utf-8")).render(ref=ref, source=source)
    return sql, tuple(parents)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    macros = "".join((PROJECT / f"macros/market/{name}.sql").read_text(encoding="utf-8") for name in MACROS)
    environment.globals.update(vars(environment.from_string(macros).module))
    return environment


def macro_sql(name: str, **arguments: str) -> str:
    """The SQL that one of the dbt macros in MACROS writes."""
    macro: Any = _environment().globals[name]
    return str(macro(**arguments))


def with_models(name: str, bars: str) -> str:
    """A `with` clause that builds the model `name`, as model_NAME, from the raw bars that the query `bars` gives."""
    steps = {"judged_bars": bars}

    def add(model: str) -> None:
        sql, parents = _model(model)
        for parent in parents:
            add(parent)
        steps[f"model_{model}"] = sql

    add(name)
    return "with " + ", ".join(f"{step} as materialized ({sql}\n)" for step, sql in steps.items())
