"""The last step of a ranking run: reduce its scores to the figures by date that the views read."""

import json
import logging
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.ml.exposures import regress
from foldhouse.ml.portfolios import PORTFOLIOS, Books, Market, Rule, trade
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.live import record_rankings
from foldhouse.warehouse.results.notes import AddNote, no_note
from foldhouse.warehouse.results.runs import insert_rows, stored_run
from foldhouse.warehouse.store import Connection, Draft

log = logging.getLogger(__name__)

SQL = Queries.beside(__file__)
FACTORS = ["market", "size", "value", "profitability", "investment", "momentum"]
WITH_HOLDINGS = ("long_short", "top_k")
# Another market's factors explain nothing, so every return would pass for alpha.
LEAST_MARKET_CORRELATION = 0.7


def judge_ranking(draft: Draft, run_id: str, note: AddNote = no_note) -> None:
    """Call once, when the run's record, models, outcomes and scores are in the draft."""
    dbt.build(draft, ["ranking_metrics", "live_metrics"])
    log.info("Testing the rankings and trading their portfolios")
    evaluate(draft.connection, run_id, note)
    if recorded := record_rankings(draft.connection, run_id):
        note("live", recorded)


def evaluate(connection: Connection, run_id: str, note: AddNote = no_note) -> None:
    settings = json.loads(stored_run(connection, run_id).settings)
    SQL.run(connection, "store_periods", run_id=run_id)
    connection.execute("set variable judged_run = ?", [run_id])
    SQL.run(connection, "number_rows")
    panel = _Panel(connection, run_id)
    market = panel.market()
    factors = _fitting_factors(panel, market, note)
    rule = Rule(settings["top_k"], settings["buffer"])
    models = connection.execute("select model from results.models where run_id = ?", [run_id]).fetchall()
    for (model,) in sorted(models, key=lambda row: row != ("composite",)):
        for step in ("rank_scores", "store_correlations", "store_fifths"):
            SQL.run(connection, step, run_id=run_id, model=model)
        _store_stock_variance(connection, run_id, model)
        scores, fifths = panel.grids("judged_ranks", "score", "fifth")
        if not fifths.any():
            note("no_ranking", f"{model} never gave 10 stocks scores that differ, so it was not tested.")
            continue
        books = trade(market, scores, fifths, rule)
        panel.store_returns(model, books)
        panel.store_holdings(model, books)
        if not factors.empty:
            panel.store_regressions(model, books, factors, settings["cost_bps"])
    connection.execute("drop view if exists judged_parts")
    for table in ("dates", "stocks", "sectors", "outcomes", "ranks", "composite"):
        connection.execute(f"drop table if exists judged_{table}")


def _store_stock_variance(connection: Connection, run_id: str, model: str) -> None:
    """Composite comes first, as the others' gains are over its parts."""
    SQL.run(connection, "stock_parts")
    connection.execute("create temp table if not exists judged_composite as from judged_parts limit 0")
    has_composite = bool(connection.sql("from judged_composite limit 1").fetchall())
    SQL.run(connection, "store_stock_variance", run_id=run_id, model=model, has_composite=has_composite)
    if model == "composite":
        connection.execute("insert into judged_composite from judged_parts")


class _Panel:
    """Between the rows of a run and arrays of dates by stocks."""

    def __init__(self, connection: Connection, run_id: str) -> None:
        self.connection, self.run_id = connection, run_id
        dates = connection.sql("from judged_dates order by period").fetchnumpy()
        self.dates = dates["decision_date"].astype("datetime64[D]")
        self.has_outcomes = np.asarray(dates["has_outcomes"])
        self.tickers = pa.array(connection.sql("from judged_stocks order by stock").fetchnumpy()["ticker"])

    def grids(self, table: str, *columns: str) -> list[Any]:
        """A stock with no row on a date gets 0."""
        query = f"select period, stock, {', '.join(columns)} from {table}"
        period, stock, *values = self.connection.sql(query).fetchnumpy().values()
        grids = [np.zeros((len(self.dates), len(self.tickers)), value.dtype) for value in values]
        for grid, value in zip(grids, values, strict=True):
            grid[period, stock] = value
        return grids

    def market(self) -> Market:
        returns, is_blocked, is_lost, is_tradable, vanished = self.grids(
            "judged_outcomes", "coalesce(outcome, 0)", "is_blocked", "is_lost", "is_tradable", "vanished"
        )
        is_blocked[1:] &= ~vanished[:-1]  # it was sold at its last close
        return Market(returns, is_blocked, is_lost, is_tradable)

    def store_returns(self, model: str, books: Books) -> None:
        known = books.is_open & self.has_outcomes
        for number, portfolio in enumerate(PORTFOLIOS):
            rows = {name: figure[known, number] for name, figure in books.figures.items()}
            self._store("returns", model, portfolio, rows | {"decision_date": self.dates[known]})

    def store_holdings(self, model: str, books: Books) -> None:
        for portfolio in WITH_HOLDINGS:
            held = books.holdings(portfolio)
            rows = {
                "decision_date": self.dates[held.period],
                "ticker": pa.DictionaryArray.from_arrays(held.stock, self.tickers),
                "weight": held.weight,
                "is_new": held.is_new,
                "is_stuck": held.is_stuck,
            }
            self._store("holdings", model, portfolio, rows)

    def store_regressions(self, model: str, books: Books, factors: pd.DataFrame, cost_bps: float) -> None:
        covered = books.is_open & factors.notna().all(axis="columns").to_numpy()
        for portfolio, returns in books.net_of_benchmark(cost_bps).items():
            if fit := regress(returns[covered], factors.to_numpy()[covered]):
                row = fit._asdict() | {"factors": list(factors), "days": self.dates[covered].tolist()}
                self._store("regressions", model, portfolio, {name: [cell] for name, cell in row.items()})

    def _store(self, table: str, model: str, portfolio: str, columns: dict[str, Any]) -> None:
        rows = pa.table(columns)
        for name, value in {"model": model, "portfolio": portfolio}.items():
            rows = rows.append_column(
                name, pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int8), [value])
            )
        insert_rows(self.connection, f"results.ranking_{table}", self.run_id, rows)


def _fitting_factors(panel: _Panel, market: Market, note: AddNote) -> pd.DataFrame:
    """The factors' returns by period, or none if they are not those of this market."""
    connection = panel.connection
    if not connection.sql("from raw.factor_returns limit 1").fetchall():
        return pd.DataFrame()
    rows = SQL.run(connection, "factor_returns", run_id=panel.run_id, factors=FACTORS).df()
    factors = rows.pivot(index="decision_date", columns="factor", values="value")
    factors = factors.reindex(panel.dates).filter(FACTORS)
    if "market" not in factors:
        note(
            "factors",
            "The loaded factors have no market return for these holding periods, so there is no alpha. "
            "Weekly and daily rankings need the daily files.",
        )
        return pd.DataFrame()
    correlation = factors["market"].corr(pd.Series(market.mean_returns(), factors.index))
    if not correlation >= LEAST_MARKET_CORRELATION:
        note(
            "factors",
            f"The loaded market factor has a correlation of {correlation:.2f} with these stocks, so there is "
            "no alpha. Load the factors of their own market.",
        )
        return pd.DataFrame()
    return factors
