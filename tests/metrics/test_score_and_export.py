import csv
import shutil
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import load_workbook

from foldhouse.errors import InputError
from foldhouse.flows.score import score
from foldhouse.ml.outside.forecasts import as_log_returns, lay_out
from foldhouse.ml.simulation import Market, simulate_bars
from foldhouse.settings.score import Units
from foldhouse.warehouse import store
from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.workspace import Workspace

FORMULA = "=1+1"
BARS = simulate_bars(Market(), 700, np.random.default_rng(0))
SESSIONS = sessions_of(NEW_YORK, date(2017, 1, 1), date(2020, 1, 1)).days
DATES = SESSIONS[np.datetime64("2017-01-01") < SESSIONS][:700]
Y = np.diff(np.log(BARS.close), prepend=np.nan)
NOISE = np.random.default_rng(1).normal(0, 0.002, 700)


def forecasts(model, y_pred, first=400):
    return pd.DataFrame({"ticker": "sim", "target_date": DATES, "y_pred": y_pred, "model": model})[first:]


@pytest.fixture(scope="module")
def scored(draft, tmp_path_factory):
    """A workspace with simulated prices and one scored file."""
    workspace = Workspace.at(tmp_path_factory.mktemp("scored"))
    shutil.copy(draft.workspace.database, workspace.database)
    with store.writing(workspace) as loading:
        land_bars(
            loading,
            pa.table({"ticker": ["SIM"] * 700, "date": DATES} | vars(BARS)),
            source="",
            simulated=True,
        )
    strays = pd.DataFrame(
        {
            "ticker": ["SIM", "SIM", "OTHER"],
            "target_date": pd.to_datetime(["2018-12-25", "2040-01-03", "2018-12-26"]),
        }
    )
    models = [forecasts(FORMULA, NOISE, 380), forecasts("perfect", Y), forecasts("zero", np.r_[Y[1:], 0])]
    file = workspace.root / "forecasts.csv"
    pd.concat([strays.assign(y_pred=0.0, model="perfect"), *models]).to_csv(file, index=False)
    score(workspace, file)
    return workspace


@pytest.fixture
def workspace(scored):
    return scored


def read(workspace, relation):
    with store.connect(workspace) as connection:
        return connection.sql(f"from {relation}").df()


def test_forecasts_meet_the_return_that_ends_on_their_date_beside_the_baselines(scored):
    scores = read(scored, "metrics.model_comparison").set_index("model")
    assert (len(scores), set(scores.n)) == (8, {300})
    assert (scores.hit_rate["perfect"], scores.r2_oos["perfect"]) == pytest.approx((1, 1))
    known_mean = pd.Series(Y).expanding().mean().shift()[400:]
    expected = 1 - ((Y - NOISE)[400:] ** 2).sum() / ((Y[400:] - known_mean) ** 2).sum()
    assert scores.r2_oos[FORMULA] == pytest.approx(expected, abs=1e-10)
    assert scores.r2_oos["historical_mean"] == 0
    assert scores.simulated.all()


def test_a_scored_file_is_told_what_is_wrong_with_it(scored):
    notes = read(scored, "results.notes").groupby("kind").message.agg(" ".join)
    assert "cannot check how these forecasts were made" in notes["not_checked"]
    for named in ("no bar on that day: line 2 (SIM 2018-12-25)", "last loaded bar: line 3", "ticker: line 4"):
        assert named in notes["unmatched_rows"]
    assert "The forecasts of zero (file) saw their outcome" in notes["saw_outcome"]
    assert "300 of 320 days" in notes["common_window"]
    assert notes["leaky"].startswith("perfect saw its outcome on SIM") and "--dated made" in notes["leaky"]
    verdicts = read(scored, "metrics.verdicts")
    assert verdicts.leaky.all() and verdicts.direction.isna().all()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("SIM,2018-12-26,0.001,a\nSIM,2018-12-26,0.002,a", "line 3: a second, different forecast of SIM"),
        ("SIM,2018-12-26,0.001,a\nSIM,2018-12-27,0.002,b", "no day of SIM is forecast by every model"),
        ("SIM,2018-12-26,0.001,a\nSIM,2018-12-27,0.002,", "line 3: the model is empty"),
        ("SIN,2018-12-26,0.001,a", "no prices are loaded for the ticker: line 2"),
        ("SIM,2018-12-26,0.3,a", "line 2: y_pred 0.3 is no return"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused_and_leaves_no_run(
    foldhouse, scored, tmp_path, rows, message
):
    (tmp_path / "bad.csv").write_text(f"ticker,target_date,y_pred,model\n{rows}\n")
    outcome = foldhouse("score", tmp_path / "bad.csv")
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert len(read(scored, "results.runs")) == 1


DAYS = pd.DataFrame({"feature_date": DATES, "y": np.roll(Y, -1), "log_return": Y, "volatility": 0.01})
ROWS = DAYS[400:-1].assign(ticker="SIM", line=2, close_t=BARS.close[400:-1], y_lower=np.nan, y_upper=np.nan)
SERIES, _ = lay_out("SIM", 1, DAYS, ROWS.feature_date)


@pytest.mark.parametrize(
    ("units", "scale", "looks"),
    [(Units.percent, 100, "a percentage"), (Units.price, 1, "a price"), (Units.price, 4, "a price")],
)
def test_prices_and_percentages_are_refused_unless_named_and_then_give_the_same_returns(units, scale, looks):
    wanted = NOISE[400:-1]
    y_pred = scale * (ROWS.close_t * np.exp(wanted) if units is Units.price else np.expm1(wanted))
    rows = ROWS.assign(y_pred=y_pred, delivered_close=4 * ROWS.close_t, traded_close=np.nan)
    with pytest.raises(InputError, match=f"looks like {looks}"):
        as_log_returns(rows, None, SERIES.panel, "f.csv")
    assert as_log_returns(rows, units, SERIES.panel, "f.csv").y_pred.to_numpy() == pytest.approx(wanted)


def test_todays_close_as_traded_is_a_forecast_of_zero_and_an_unknown_basis_is_refused():
    traded = ROWS.close_t * np.exp(np.linspace(0.08, 0, len(ROWS)))  # dividends lowered the earlier prices
    rows = ROWS.assign(
        y_pred=traded.astype("float32").astype(float), delivered_close=ROWS.close_t, traded_close=traded
    )
    assert not as_log_returns(rows, Units.price, SERIES.panel, "f.csv").y_pred.any()
    with pytest.raises(InputError, match="adjusted for other dividends"):
        as_log_returns(rows.assign(traded_close=np.nan), Units.price, SERIES.panel, "f.csv")


def test_a_date_alone_is_asked_about_and_either_dating_scores_the_same(foldhouse, scored, tmp_path):
    copy = shutil.copytree(scored.root, tmp_path / "copy")
    for dated, dates in (("target", DATES[401:]), ("made", DATES[400:-1])):
        pd.DataFrame({"date": dates, "y_pred": 0.01 + NOISE[401:]}).to_csv(tmp_path / "SIM.csv", index=False)
        asked = foldhouse("-w", copy, "score", tmp_path / "SIM.csv")
        assert asked.status == 2 and "Pass --dated made" in asked.err
        said = foldhouse("-w", copy, "score", tmp_path / "SIM.csv", "--dated", dated).out
    assert "No test was possible" in said and "--kind signal" in said
    tries = read(copy, "metrics.trial_counts").sort_values("run_id").trials_so_far
    assert tries.diff().to_list()[1:] == [1, 0]


def test_export_to_parquet_holds_each_view_as_it_is(foldhouse, scored, tmp_path):
    assert foldhouse("export", "--format", "parquet", "--out", tmp_path).status == 0
    found = pd.read_parquet(tmp_path / "economics.parquet")
    pd.testing.assert_frame_equal(found, read(scored, "metrics.economics"), check_dtype=False)
    assert pd.read_parquet(tmp_path / "run.parquet").simulated.item()
    aligned = pd.read_parquet(tmp_path / "aligned_predictions.parquet")
    assert aligned["forecasts.perfect"].to_numpy() == pytest.approx(aligned.y_true.to_numpy())


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(foldhouse, tmp_path):
    for out in (tmp_path, tmp_path / "book.xlsx"):
        assert foldhouse("export", "--view", "model_comparison", "--view", "run", "--out", out).status == 0
    with (tmp_path / "model_comparison.csv").open() as file:
        row = next(csv.DictReader(file))
    assert (row["model"], float(row["r2_oos"]) < 0) == ("'=1+1", True)
    header, first, *_ = load_workbook(tmp_path / "book.xlsx")["model_comparison"]
    cells = {name.value: (cell.value, cell.data_type) for name, cell in zip(header, first, strict=True)}
    assert (cells["model"], cells["n"]) == ((FORMULA, "s"), (300, "n"))


def test_export_of_an_unknown_view_offers_the_nearest_and_writes_nothing(foldhouse, tmp_path):
    outcome = foldhouse("export", "--view", "verdict", "--out", tmp_path / "out")
    assert (outcome.status, "Did you mean verdicts?" in outcome.err) == (2, True)
    assert not (tmp_path / "out").exists()
