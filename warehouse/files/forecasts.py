"""Files of forecasts made elsewhere: ticker, target_date, y_pred."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from foldhouse.errors import InputError
from foldhouse.warehouse.files.columns import Column
from foldhouse.warehouse.files.options import ReadOptions
from foldhouse.warehouse.files.prices import with_tickers
from foldhouse.warehouse.files.synonyms import DATE_NAMES, TICKER_NAMES
from foldhouse.warehouse.files.table import LINE, read_table

MOST_MODELS, LONGEST_NAME, LONGEST_HORIZON = 100, 100, 252
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
KEY = ["ticker", "model", "horizon", "target_date"]
VALUES = ["y_pred", "p_up", "y_lower", "y_upper"]
FORECAST_NAMES = (
    "prediction",
    "forecast",
    "pred",
    "predicted",
    "yhat",
    "predicted return",
    "forecast return",
)
COLUMNS = (
    Column("target_date", "date", (*DATE_NAMES, "ds")),
    Column("y_pred", "number", FORECAST_NAMES),
    Column("ticker", "text", (*TICKER_NAMES, "unique_id"), required=False),
    Column("model", "text", ("model name",), required=False),
    *(Column(name, "number", required=False) for name in ("horizon", *VALUES[1:])),
)


def read_forecasts(path: Path, options: ReadOptions, ticker: str | None, horizon: int | None) -> pd.DataFrame:
    """One row for each KEY, with VALUES and `line`. A file with no model column is the model `forecast`."""
    rows = with_tickers(read_table(path, COLUMNS, options), path, ticker).to_pandas(date_as_object=False)
    rows = rows.rename(columns={LINE: "line"}).reindex(columns=[*KEY, *VALUES, "line"])
    if rows.model.isna().all():
        rows["model"] = "forecast"
    if rows.horizon.isna().all():
        rows["horizon"] = horizon or 1

    def refuse(wrong: pd.Series, problem: str) -> None:
        if wrong.any():
            row = rows[wrong].iloc[0]
            raise InputError(f"{path}, line {row.line}: {problem.format(row=row)}")

    refuse(rows.model.isna(), "the model is empty. Fill it in, or remove the row.")
    rows["model"] = rows.model.str.replace(r"\s+", " ", regex=True)
    names = rows.model.unique()
    if len(names) > MOST_MODELS:
        raise InputError(
            f"{path} names {len(names):,} models, and the limit is {MOST_MODELS}. Split the file."
        )
    unfit = [name for name in names if len(name) > LONGEST_NAME or CONTROL.search(name)]
    refuse(rows.model.isin(unfit), f"a model's name has 1 to {LONGEST_NAME} visible characters. Rename it.")
    refuse(
        ~rows.horizon.isin(np.arange(1, LONGEST_HORIZON + 1)),
        f"horizon {{row.horizon:g}} is not a whole number of days from 1 to {LONGEST_HORIZON}. Correct it.",
    )
    refuse(
        rows.horizon != (horizon or rows.horizon), "horizon {row.horizon:g} is not --horizon. Leave that out."
    )
    refuse((rows.p_up < 0) | (rows.p_up > 1), "p_up {row.p_up:g} is not from 0 to 1. Write it as a fraction.")
    refuse(rows.y_lower > rows.y_upper, "y_lower {row.y_lower:g} is above y_upper. Swap the columns.")
    rows = rows.astype({"horizon": int}).drop_duplicates([*KEY, *VALUES])
    refuse(
        rows.duplicated(KEY),
        "a second, different forecast of {row.ticker} for {row.target_date:%Y-%m-%d}. Keep one, or tell them "
        "apart in a model column.",
    )
    return rows
