"""The last step of a daily run: store what the metrics views cannot work out in SQL, or only slowly."""

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.ml.significance import confidence_set_p, correlated_null, superior_ability_p
from foldhouse.progress import tracked
from foldhouse.warehouse.db.arrow import append
from foldhouse.warehouse.db.batches import batches_of_run
from foldhouse.warehouse.results import kept
from foldhouse.warehouse.results.evaluation import QUESTIONS, SQL
from foldhouse.warehouse.store import Connection, Draft

MODEL_KEY = ["run_id", "model", "horizon", "seed", "fold_offset"]


def analyse(draft: Draft, run_id: str) -> None:
    """Call once, when the run's final record and its results are in the draft and the views are built."""
    connection = draft.connection
    SQL.run(connection, "record_trials", run_id=run_id)
    batches = batches_of_run(connection, run_id)
    has_many, sums = batches and batches[0]["first"] != batches[-1]["last"], []
    for tickers in tracked(batches, "Testing the forecasts"):
        with kept.one_batch(connection, tickers) as batch:
            _store(connection, "results.fold_shifts", _shifts(batch.frame(SQL.text("fold_returns"))))
            _store(connection, "results.confidence_sets", _confidence_sets(batch.frame(SQL.text("losses"))))
            sums += [batch.frame("from metrics.block_sums")] if has_many else []
            batch.keep()
    kept.list_runs(connection)
    if sums:
        _store(connection, "results.correlated_nulls", _correlated_nulls(pd.concat(sums)))


def _shifts(folds: pd.DataFrame) -> pd.DataFrame:
    from scipy.stats import ks_2samp  # Great Expectations has imported it by now

    tests = [ks_2samp(train, test) for train, test in zip(folds.pop("train"), folds.pop("test"), strict=True)]
    return folds.assign(ks_stat=[t.statistic for t in tests], ks_p=[t.pvalue for t in tests])


def _confidence_sets(models: pd.DataFrame) -> pd.DataFrame:
    seeds = models.seed.to_numpy()
    loss, benchmark_loss, is_baseline = (
        models.pop(c).to_numpy() for c in ("loss", "benchmark_loss", "is_baseline")
    )
    mcs_p, spa_p = np.full((2, len(models)), np.nan)
    for rows in models.groupby(["ticker", "horizon"]).indices.values():
        losses, seed = np.column_stack(loss[rows]), int(seeds[rows[0]])
        mcs_p[rows] = confidence_set_p(losses, seed)
        spa_p[rows] = superior_ability_p(benchmark_loss[rows[0]], losses[:, ~is_baseline[rows]], seed)
    return models.assign(mcs_p=mcs_p, spa_p=spa_p)


def _correlated_nulls(block_sums: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for key, sums in block_sums.groupby(MODEL_KEY):
        if sums.ticker.nunique() == 1:
            continue
        blocks = sums.pivot(index="block", columns="ticker", values=QUESTIONS)
        for question in QUESTIONS:
            null = correlated_null(blocks[question].to_numpy(), int(sums.seed.iloc[0]))
            rows.append((*key, question, null.hits_tail, null.max_t_draws))
    return pd.DataFrame(rows, columns=[*MODEL_KEY, "question", "hits_tail", "max_t_draws"])


def _store(connection: Connection, table: str, rows: pd.DataFrame) -> None:
    if len(rows):
        append(connection, table, pa.Table.from_pandas(rows, preserve_index=False))
