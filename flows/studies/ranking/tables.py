"""A ranking run's scores, folds, reasons and coverage, as the tables of `results` hold them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from foldhouse.flows.studies.ranking.rows import RankedRows
from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import as_fractions, spans
from foldhouse.warehouse.build.ranking import FEWEST_STOCKS

REASONS = 5


def scores(
    rows: RankedRows, model: str, given: NDArray[np.floating], since: np.datetime64, within_sectors: bool
) -> pa.Table:
    """A date on which too few stocks have a value gets no ranking."""
    values = given.astype(np.float32)
    for start, stop in spans(rows.decided):
        if np.isfinite(values[start:stop]).sum() < FEWEST_STOCKS:
            values[start:stop] = np.nan
    if within_sectors:
        values = _within_sectors(rows.stocks, values)
    table = rows.stocks.select(["decision_date", "ticker"])
    table = table.append_column("score", pa.array(values, mask=np.isnan(values)))
    table = table.slice(np.searchsorted(rows.decided, since))
    return table.append_column("model", pa.repeat(model, len(table)))


def _within_sectors(stocks: pa.Table, values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Stocks with no sector are one more."""
    frame = stocks.select(["decision_date", "sector"]).to_pandas(date_as_object=False).assign(score=values)
    groups = frame.groupby(["decision_date", "sector"], dropna=False)["score"]
    return np.asarray((groups.rank() - 0.5) / groups.transform("count") - 0.5, np.float32)


def folds(panel: Panel, walked: Sequence[Fold]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {
                "fold": fold.fold_id,
                "train_start": panel.decided[fold.train[0]].item(),
                "train_end": panel.decided[fold.train[-1]].item(),
                "labels_known_on": panel.known[fold.train].max().item(),
                "test_start": panel.decided[fold.test[0]].item(),
                "test_end": panel.decided[fold.test[-1]].item(),
                "n_train": len(fold.train),
            }
            for fold in walked
        ]
    )


def reasons(
    rows: RankedRows, model: str, features: Sequence[str], contributions: FloatArray | None
) -> pa.Table:
    """The features that moved each stock's newest score most. A signal has no contributions, and is its own reason."""
    values, ranks = rows.newest(features)
    moved = as_fractions(ranks) if contributions is None else contributions
    chosen = np.argsort(-np.abs(moved), axis=1, kind="stable")[:, :REASONS]
    stock, feature = np.repeat(np.arange(len(moved)), chosen.shape[1]), chosen.ravel()
    return pa.table(
        {
            "model": pa.repeat(model, len(stock)),
            "ticker": rows.stocks["ticker"][-len(moved) :].take(stock),
            "feature": np.array(features)[feature],
            "value": pa.array(values[stock, feature], from_pandas=True),
            "percentile": as_fractions(ranks[stock, feature]) + 0.5,
            "contribution": moved[stock, feature].astype(np.float64),
        }
    )


def coverage(rows: RankedRows) -> pa.Table:
    cohorts, sizes = np.unique(rows.cohorts, return_counts=True)
    common = {"year": rows.first_year + cohorts // 2, "leaves": cohorts % 2 == 1, "n_rows": sizes}
    parts = (
        pd.DataFrame(common | {"feature": name, "n_present": own[cohorts]})
        for name, own in sorted(rows.present.items())
    )
    return pa.Table.from_pandas(pd.concat(parts), preserve_index=False)
