import numpy as np
import pandas as pd
import pytest

from foldhouse.errors import InputError
from foldhouse.settings.score import Asked
from foldhouse.warehouse.ingest.forecasts.reading import read_forecasts
from foldhouse.warehouse.ingest.tables.table import NO_OPTIONS

LOADED = ["KO", "T", "600096.SS"]
DAYS = pd.to_datetime(["2024-03-04", "2024-03-05"])
NIXTLA = """unique_id,ds,cutoff,y,ARIMA,ARIMA-lo-95,ARIMA-hi-95,ARIMA-lo-80,ARIMA-median,Naive
KO,2024-03-04,2024-03-01,0,1,0,9,0,0,2
KO,2024-03-05,2024-03-01,0,3,0,9,0,0,4
KO,2024-03-05,2024-03-04,0,5,0,9,0,0,6
"""


@pytest.fixture
def read(tmp_path):
    def reading(source, **asked):
        if isinstance(source, str):
            (file := tmp_path / "KO.csv").write_text(source)
            source = file
        given, kind, dated = read_forecasts(source, NO_OPTIONS, Asked.of(**asked), LOADED)
        rows = pd.concat(given.forecasting(given.models))
        return (
            {(row.ticker, row.model, row.date.day): row.y_pred for row in rows.itertuples()},
            kind,
            dated,
            given,
        )

    return reading


def test_long_wide_and_frames_hold_the_same_forecasts(read):
    wide = pd.DataFrame({"ma_1_110": [1.0, 0.0], "ma_11_10": [np.nan, 1.0]}, DAYS)
    long = wide.rename_axis("date").reset_index().melt("date", var_name="model", value_name="y_pred")
    expected = {("KO", "ma_1_110", 4): 1, ("KO", "ma_1_110", 5): 0, ("KO", "ma_11_10", 5): 1}
    flags = "date,close,ma_1_110,ma_11_10\n2024-03-04,60,True,\n2024-03-05,61,False,True\n"
    for source in (wide, long, wide.to_csv(), long.to_csv(), wide.to_csv(sep=";", decimal=","), flags):
        assert read(source, ticker="ko", dated="made")[0] == expected


def test_columns_that_are_loaded_tickers_are_tickers(read):
    wide = pd.DataFrame({"KO": [1, 2], "T": [3, None]}, DAYS)
    expected = {("KO", "forecast", 4): 1, ("KO", "forecast", 5): 2, ("T", "forecast", 4): 3}
    for source in (wide, wide.to_csv(), wide.stack().to_frame("signal")):
        assert read(source, dated="made")[0] == expected


def test_qlibs_scores_are_signals_dated_on_the_day_made(read):
    found = read("datetime,instrument,score\n2024-03-04,SH600096,0.25\n")
    assert found[:3] == ({("600096.SS", "forecast", 4): 0.25}, "signal", "made")


def test_nixtlas_returns_come_from_the_latest_cutoff_and_its_prices_from_one_step(read):
    values, _, dated, given = read(NIXTLA)
    assert (list(values.values()), given.models, dated) == ([1, 5, 2, 6], ["ARIMA", "Naive"], "target")
    assert given.of_model("ARIMA").y_upper.tolist() == [9, 9]
    values, *_, given = read(NIXTLA, units="price", horizon=2)
    assert (list(values.values()), given.keys.horizon.tolist()) == ([3, 4], [2])


def test_the_files_that_qlib_and_nixtla_saved_are_read(read, real_data):
    assert read(real_data / "forecasts/nixtla_cv_df.csv")[3].models == ["AutoNHITS", "AutoTFT", "AutoDeepAR"]
    assert read(real_data / "forecasts/qlib_pred_model_2.csv")[0]["600096.SS", "forecast", 2] != 0


@pytest.mark.parametrize(
    ("source", "asked", "message"),
    [
        ("ds,a,b\n2024-03-04,1,2\n2024-03-04,1,3\n", {}, "line 3: a second, different forecast of KO"),
        ("ds,a,a\n2024-03-04,1,2\n", {}, "two columns are called a"),
        ("ds,close\n2024-03-04,1\n", {}, "no y_pred column"),
        ("ds,y_pred\n2024-03-04,1\n", {"units": "annual"}, "--units annual is not for --kind return"),
        ("ds,y_pred\n2024-03-04,1\n", {"kind": "alpha"}, "--kind alpha"),
        (pd.DataFrame({"y_pred": [1, 2]}, DAYS), {"dated": "made"}, "no ticker column"),
        (pd.DataFrame({"ticker": ["KO"], "y_pred": [1]}), {}, "no target_date column"),
        (pd.DataFrame(np.ones((2, 5001)), DAYS), {"ticker": "KO", "dated": "made"}, "the limit is 5,000"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, source, asked, message):
    with pytest.raises(InputError, match=message):
        read(source, **asked)
