"""The whole study, on three years of the real S&P 500 and NASDAQ."""

import shutil
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import talib

from foldhouse.errors import GateError
from foldhouse.flows.studies import run_afresh
from foldhouse.ml.decomposition import bands
from foldhouse.settings.decomposition import DecompositionSettings
from foldhouse.warehouse import store
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.warehouse.ingest.demo_bars import index_bars
from foldhouse.workspace import Workspace

SMALL = {"preset": "quick", "tickers": "^GSPC", "window": 64, "epochs": 2, "jobs": 1, "device": "cpu"}


def study(workspace, **given):
    return run_afresh(workspace, DecompositionSettings(**SMALL | given))


def read(workspace, query, *parameters):
    with store.connect(workspace) as connection:
        return connection.execute(query, parameters).df()


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """A workspace with a whole-series run and its twin. BARE has closes alone, and SHORT a month of bars."""
    workspace = Workspace.at(tmp_path_factory.mktemp("decomposition"))
    bars = index_bars().filter(pc.field("date") >= date(2016, 1, 1))
    nasdaq = bars.filter(pc.field("ticker") == "^IXIC")
    with store.writing(workspace) as draft:
        land_bars(draft, bars.filter(pc.field("ticker") == "^GSPC"), source="test")
        for ticker, rows in {
            "BARE": nasdaq.select(["ticker", "date", "close"]),
            "SHORT": nasdaq[:21],
        }.items():
            land_bars(draft, rows.set_column(0, "ticker", pa.repeat(ticker, len(rows))), source="test")
    study(workspace, models="ssa_vmd_bigru,ridge", protocol="whole_series")
    return workspace


@pytest.fixture
def workspace(studied, tmp_path):
    copy = shutil.copytree(studied.root, tmp_path / "workspace")
    return Workspace.at(copy)


def test_indicators_equal_ta_lib(studied):
    ours = read(studied, "from features.decomposition_indicators where ticker = '^GSPC' order by date")
    bars = read(studied, "from staging.daily_bars where ticker = '^GSPC' order by date")
    o, h, low, c, v = (bars[name].astype(float) for name in ("open", "high", "low", "close", "volume"))
    upper, _, lower = talib.BBANDS(c, 20)
    expected = {
        "open": o,
        "high": h,
        "low": low,
        "ma_5": talib.SMA(c, 5),
        "ma_10": talib.SMA(c, 10),
        "ema_20": c.ewm(span=20, adjust=False).mean(),
        "bollinger_upper": upper,
        "bollinger_lower": lower,
        "wvad": talib.SUM(talib.BOP(o, h, low, c) * v, 24),
        "ad_line": talib.AD(h, low, c, v),
        "obv": talib.OBV(c, v),
        "tsf": talib.TSF(c),
        "cci": talib.CCI(h, low, c),
    }
    # TA-Lib starts these later, or from another value that it takes months to forget.
    settled = {
        "chaikin_oscillator": talib.ADOSC(h, low, c, v),
        "macd": talib.MACD(c)[0],
        "ema_20": talib.EMA(c, 20),
    }
    assert {*expected, *settled} == set(ours.columns[2:]) and len(ours.columns[2:]) == 15
    for name, values in expected.items():
        np.testing.assert_allclose(ours[name], values, rtol=1e-8, err_msg=name)
    for name, values in settled.items():
        np.testing.assert_allclose(ours[name][300:], values[300:], rtol=1e-6, err_msg=name)


def test_truncation_passes_the_causal_bands_and_catches_the_whole_series_ones(studied):
    checks = read(
        studied,
        "select leaky, passed from quality.checks join results.runs using (run_id) "
        "where check_name = 'truncation' and subject like '%ssa_vmd % band' order by run_id",
    )
    assert checks.values.tolist() == [[False, True]] * 2 + [[True, False]] * 2


def test_only_the_causal_twin_gets_a_verdict(studied):
    verdicts = read(studied, "select leaky, direction from metrics.verdicts where not is_baseline")
    assert len(verdicts) == 6
    assert verdicts["direction"].isna().tolist() == verdicts["leaky"].tolist()


def test_the_leak_is_measured_against_the_twin_on_the_same_days(studied):
    worth = read(studied, "from metrics.leak_worth").set_index("model")
    rows = read(
        studied,
        "select leaky, avg(abs(close_t * (exp(y_true) - exp(y_pred)))) as mae from results.predictions "
        "join results.runs using (run_id) where model = 'ssa_vmd_bigru' group by all order by leaky",
    )
    causal, whole = rows["mae"]
    closes = read(studied, "select close from staging.daily_bars where ticker = '^GSPC' order by date")[
        "close"
    ]
    naive = closes.diff().abs()[-151:].mean()
    row = worth.loc["ssa_vmd_bigru"]
    assert [row.causal_mae, row.whole_series_mae, row.naive_mae] == pytest.approx([causal, whole, naive])
    assert whole < naive
    assert row.leak_share == pytest.approx(min(1, (causal - whole) / (naive - whole)))
    assert row.error_hidden == pytest.approx(1 - whole / causal)
    assert worth.loc["ridge"].error_hidden == pytest.approx(0, abs=1e-12)
    assert read(studied, "select distinct data_fingerprint from results.runs").shape == (1, 1)


def test_stored_modes_sum_to_the_stored_low_band(studied):
    days = read(
        studied,
        "select run_id, date, low, sum(value) filter (band = 'low') as modes from results.modes "
        "join results.mode_bands using (run_id, ticker, decomposer, fold_id, mode) "
        "join results.bands using (run_id, ticker, decomposer, date) group by all",
    )
    assert len(days) == 754 + (754 - 63)
    np.testing.assert_allclose(days["modes"], days["low"])
    networks = read(studied, "select distinct model from results.epochs order by all")["model"].tolist()
    assert networks == ["ssa_vmd_bigru/high", "ssa_vmd_bigru/low", "ssa_vmd_bigru_stacked"]


def test_the_setting_alone_does_not_make_a_run_leaky(workspace, monkeypatch):
    monkeypatch.setitem(bands.PROTOCOLS, "whole_series", bands.causal)
    run_id = study(workspace, models="ssa_vmd_ridge", protocol="whole_series")
    assert not read(workspace, "select leaky from results.runs where run_id = ?", run_id)["leaky"].item()


def test_a_leak_in_the_causal_protocol_stops_the_run(workspace, monkeypatch):
    monkeypatch.setitem(bands.PROTOCOLS, "causal", bands.whole_series)
    with pytest.raises(GateError, match=r"`\^GSPC, ssa_vmd low band` uses future data"):
        study(workspace, models="ssa_vmd_ridge")
    assert read(workspace, "from results.predictions where model = 'ssa_vmd_ridge'").empty


def test_closes_alone_are_studied_and_a_short_ticker_is_named(foldhouse):
    outcome = foldhouse("run", "decomposition", "--preset", "quick", "--models", "ssa_svr")
    assert outcome.status == 0
    assert "SHORT is too short" in outcome.out
    assert "BARE: Left out open, high, low, wvad, ad_line, chaikin_oscillator, obv, cci" in outcome.out
    assert "Direction: no evidence. ssa_svr" in outcome.out


def test_a_run_repeats_exactly_without_the_cache(foldhouse):
    outcome = foldhouse("rerun", "latest", "--jobs", 1)
    assert outcome.status == 0 and "ssa_vmd_bigru_stacked" in outcome.out
