"""The last step of a daily run: store what the metrics views cannot work out in SQL."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.stats import ks_2samp

from foldhouse.ml.significance import confidence_set_p, correlated_null, superior_ability_p
from foldhouse.warehouse.evaluation.queries import query
from foldhouse.warehouse.evaluation.verdicts import QUESTIONS
from foldhouse.warehouse.loads import append
from foldhouse.warehouse.store import Connection, Draft

MODEL_KEY = ["run_id", "model", "horizon", "seed", "fold_offset"]


def analyse(draft: Draft, run_id: str) -> None:
    """Call once, when the run's record and results are in the draft and the views are built."""
    connection = draft.connection
    query(connection, "record_trials", run_id=run_id)
    _store_shifts(connection, run_id)
    _store_confidence_sets(connection, run_id)
    _store_correlated_nulls(connection, run_id)


def _store_shifts(connection: Connection, run_id: str) -> None:
    folds = query(connection, "fold_returns", run_id=run_id).df()
    tests = [ks_2samp(train, test) for train, test in zip(folds.pop("train"), folds.pop("test"), strict=True)]
    shifts = folds.assign(ks_stat=[t.statistic for t in tests], ks_p=[t.pvalue for t in tests])
    _store(connection, "results.fold_shifts", shifts)


def _store_confidence_sets(connection: Connection, run_id: str) -> None:
    for _, models in query(connection, "losses", run_id=run_id).df().groupby(["ticker", "horizon"]):
        seed = int(models.seed.iloc[0])
        losses = np.column_stack(models.pop("loss"))
        contenders = losses[:, ~models.pop("is_baseline").to_numpy()]
        spa_p = superior_ability_p(models.pop("benchmark_loss").iloc[0], contenders, seed)
        rows = models.assign(mcs_p=confidence_set_p(losses, seed), spa_p=spa_p)
        _store(connection, "results.confidence_sets", rows)


def _store_correlated_nulls(connection: Connection, run_id: str) -> None:
    rows = []
    for key, sums in query(connection, "block_sums", run_id=run_id).df().groupby(MODEL_KEY):
        if sums.ticker.nunique() == 1:
            continue
        blocks = sums.pivot(index="block", columns="ticker", values=QUESTIONS)
        for question in QUESTIONS:
            null = correlated_null(blocks[question].to_numpy(), int(sums.seed.iloc[0]))
            rows.append((*key, question, null.hits_tail, null.max_t_draws))
    columns = [*MODEL_KEY, "question", "hits_tail", "max_t_draws"]
    _store(connection, "results.correlated_nulls", pd.DataFrame(rows, columns=columns))


def _store(connection: Connection, table: str, rows: pd.DataFrame) -> None:
    if len(rows):
        append(connection, table, pa.Table.from_pandas(rows, preserve_index=False))
