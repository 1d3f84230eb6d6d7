"""Judge forecasts made elsewhere. The file is read before the slow libraries are imported."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from foldhouse.errors import InputError
from foldhouse.settings.score import Asked, ScoreSettings
from foldhouse.warehouse.build.listings import loaded_tickers
from foldhouse.warehouse.ingest.forecasts.reading import FRAME, read_forecasts
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import NO_OPTIONS
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace


def score(
    workspace: Workspace,
    source: str | PathLike[str] | pd.DataFrame | pd.Series,
    options: ReadOptions = NO_OPTIONS,
    **choices: Any,
) -> str:
    """Store the forecasts as a run, and return its id. `choices` are the fields of `Asked`."""
    asked = Asked.of(**choices)
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name or "y_pred")
    elif isinstance(source, str | PathLike):
        source = Path(source).expanduser()
    elif not isinstance(source, pd.DataFrame):
        raise InputError(f"Cannot score a {type(source).__name__}. Pass a pandas DataFrame or a path.")
    with connect(workspace) as connection:
        loaded = loaded_tickers(connection)
    given, kind, dated = read_forecasts(source, options, asked, loaded)
    settings = ScoreSettings(
        file=str(source if isinstance(source, Path) else FRAME),
        units=asked.units,
        kind=kind,
        dated=dated,
        horizons=sorted(given.keys.horizon.unique().tolist()),
        test_start=asked.test_start,
    )

    from foldhouse.flows.score.flow import score_flow, with_its_judge

    return score_flow(workspace, given, with_its_judge(workspace, given, settings, asked.cost_bps))
