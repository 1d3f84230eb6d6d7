"""Made-up returns in the layout of French's files, and the real files where they are at hand."""

import io
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest

from foldhouse.warehouse.ingest.services.french import FILES
from tests.stand_ins import StandIn

ROWS = "select frequency, factor, date, value from raw.factor_returns order by all"
MONTHLY = (
    "Made up, with commas, and RF in the prose.\r\n\r\n,Mkt-RF,SMB,RF\r\n202401,   1.50,  -0.25,   0.40\r\n"
    "202402, -99.99,   0.10,   0.41\r\n\r\n Annual Factors: January-December\r\n,Mkt-RF,SMB,RF\r\n"
    "  2024,  20.00,   1.00,   5.00\r\n\r\nCopyright\r\n"
)


def momentum(seed=0, days=30, shift=0.0):
    percents = np.random.default_rng(seed).normal(0, 1, days) + shift
    dates = pd.bdate_range("2024-01-02", periods=days)
    return "Prose,,\n,,\n,Mom,\n" + "".join(
        f"{d:%Y%m%d},{p:.2f},\n" for d, p in zip(dates, percents, strict=True)
    )


def zipped(text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("factors.CSV", text)
    return content.getvalue()


@pytest.fixture
def load(foldhouse, tmp_path):
    def save_and_load(text, *flags):
        (tmp_path / "factors.csv").write_text(text)
        return foldhouse("load", "factors", tmp_path / "factors.csv", *flags)

    return save_and_load


@pytest.mark.parametrize("text", [MONTHLY, MONTHLY.replace(",", ";").replace(".", ",")])
def test_months_are_fractions_on_their_last_day_without_years_or_missing_values(load, query, text):
    assert load(text).status == 0
    january, february = date(2024, 1, 31), date(2024, 2, 29)
    assert query(ROWS) == [
        ("monthly", "market", january, 0.015),
        ("monthly", "risk_free", january, 0.004),
        ("monthly", "risk_free", february, 0.0041),
        ("monthly", "size", january, -0.0025),
        ("monthly", "size", february, 0.001),
    ]
    assert "Nothing changed" in load(text).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MONTHLY[: MONTHLY.index(",   0.41")], "line 5: expected a date"),
        ("date,close\n20240102,5\n", "none of French's factor files"),
        (",Mom\n" + "".join(f"{d:%Y%m%d},1\n" for d in pd.date_range("2024", periods=9, freq="W")), "weekly"),
    ],
)
def test_a_cut_or_foreign_file_is_refused(load, text, message):
    outcome = load(text)
    assert outcome.status == 2 and message in outcome.err


def test_a_new_release_revises_another_region_is_refused_and_undo_keeps_later_loads(load, foldhouse, query):
    first = load(momentum(days=40)).err.split()[-1]
    assert load(momentum(shift=0.05)).status == 0
    revised = query(ROWS)
    assert len(revised) == 40
    refused = load(momentum(seed=1))
    assert refused.status == 2 and "--replace" in refused.err and query(ROWS) == revised
    assert load(momentum(seed=1, days=20), "--replace").status == 0 and len(query(ROWS)) == 20
    assert foldhouse("undo").status == 0 and query(ROWS) == revised
    assert foldhouse("undo", first).status == 0 and query(ROWS) == revised[:30]


def test_fetch_loads_what_came_and_names_the_file_that_did_not(foldhouse, monkeypatch, query):
    class Library(StandIn):
        def answer(self, request):
            if request.path.endswith("Reversal_Factor_CSV.zip"):
                return 200, "<html>Down for maintenance</html>"
            return 200, zipped(momentum() if "daily" in request.path else MONTHLY)

    with Library() as library:
        monkeypatch.setenv("FOLDHOUSE_SERVICES__FRENCH_URL", library.url)
        monkeypatch.setenv("FOLDHOUSE_SERVICES__RETRY_SECONDS", "0")
        library.faults.append((503, ""))
        outcome = foldhouse("fetch", "factors")
    assert [request.path.split("/ken.french/ftp/")[1] for request in library.requests] == [FILES[0], *FILES]
    assert outcome.status == 1 and "F-F_ST_Reversal_Factor_CSV.zip: The answer is no ZIP" in outcome.err
    assert len(query(ROWS)) == 35


def test_the_real_files_equal_what_pandas_reads(real_data, foldhouse, query):
    assert foldhouse("load", "factors", real_data / "french").status == 0
    stored = pd.DataFrame(query(ROWS), columns=["frequency", "factor", "date", "value"])
    assert stored.groupby("frequency").factor.nunique().to_dict() == {"daily": 8, "monthly": 7}
    path = real_data / "french" / "F-F_Research_Data_5_Factors_2x3_daily_CSV.zip"
    expected = pd.read_csv(path, skiprows=4, index_col=0).dropna()
    value = stored.query("frequency == 'daily' and factor == 'value'")
    assert [f"{day:%Y%m%d}" for day in value.date] == list(expected.index)
    np.testing.assert_allclose(value.value, expected.HML / 100)
