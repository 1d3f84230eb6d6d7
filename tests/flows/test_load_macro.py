from datetime import date
from pathlib import Path

import duckdb
import pytest

from foldhouse.errors import InputError
from foldhouse.flows.load import load_macro, loading
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.ingest.files.macro import read_macro
from foldhouse.warehouse.ingest.macro import Observation, land_macro
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace
from tests.conftest import REAL_DATA

FILES = {
    "wide.csv": "DATE,X_20230510,X_20230314,X_20230412\n2023-02-01,99,99,99\n2023-03-01,101,.,100\n",
    "long.csv": "period_start_date,Y,realtime_start_date,realtime_end_date\n"
    "2023-01-01,1,2023-02-10,2023-03-09\n2023-01-01,2,2023-03-10,9999-12-31\n2023-02-01,3,2023-03-10,2023-03-19\n",
    "new_header.csv": "observation_date,GDP,X\n2025-04-01,1.5,7\n2025-07-01,2.5,\n",
    "old_header.csv": "DATE,DGS10\n2020-01-02,1.88\n2020-01-03,.\n2020-01-06,1.81\n",
}
PAYROLLS = REAL_DATA / "market" / "fred" / "alfred" / "PAYEMS_CHG_12_vintages.csv"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder, workspace = tmp_path_factory.mktemp("fred"), Workspace.at(tmp_path_factory.mktemp("workspace"))
    for name, text in FILES.items():
        (folder / name).write_text(text)
    assert not load_macro(workspace, [folder, *filter(Path.exists, [PAYROLLS])]).errors
    return workspace


def rows(workspace, query):
    with connect(workspace) as connection:
        return connection.sql(query).fetchall()


def seen(workspace, call, days):
    """What a user's feature file would see at New York's close on each day."""
    closes = f"(select unnest({days})::date + interval 20 hour as as_of) as bars"
    (workspace.features / "f.sql").write_text(f"select {{{{ {call} }}}} from {closes} order by as_of")
    with connect(workspace) as connection:
        [file] = read_user_features(workspace, connection)
    return [value for (value,) in rows(workspace, file.text)]


def test_a_value_is_seen_only_after_its_release_and_a_revision_only_after_its_own(loaded):
    days = ["2023-03-01", "2023-03-31", "2023-04-12", "2023-04-13", "2023-05-10", "2023-05-11"]
    assert seen(loaded, "macro_as_of('x', 'bars.as_of')", days) == [None, 99, 99, 100, 100, 101]


def test_a_value_past_its_maximum_age_is_missing(loaded):
    days = ["2023-04-13", "2023-06-30", "2023-12-01"]
    assert seen(loaded, "macro_as_of('X', 'bars.as_of')", days) == [100, 101, None]
    assert seen(loaded, "macro_as_of('X', 'bars.as_of', max_age_days=60)", days) == [100, None, None]


def test_a_withdrawn_value_is_gone_and_earlier_periods_come_from_the_same_vintage(loaded):
    days = ["2023-03-01", "2023-03-13", "2023-03-21"]
    assert seen(loaded, "macro_as_of('Y', 'bars.as_of')", days) == [1, 3, 2]
    assert seen(loaded, "macro_as_of('Y', 'bars.as_of', months_back=1)", days) == [None, 2, None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'GDP', 'bars.as_of'", "no vintages"),
        ("\"o'x\", 'bars.as_of'", "O'X is not loaded"),
        ("'X', 'as_of'", "table"),
    ],
)
def test_a_revised_or_unknown_series_cannot_be_a_feature(loaded, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        seen(loaded, f"macro_as_of({arguments})", ["2026-01-05"])


def test_without_vintages_a_series_is_marked_and_lagged_past_its_latest_release(loaded):
    query = (
        "select series, period::text, known_from::text from staging.macro_vintages where revised order by all"
    )
    assert rows(loaded, query) == [
        ("DGS10", "2020-01-02", "2020-01-13"),
        ("DGS10", "2020-01-06", "2020-01-17"),
        ("GDP", "2025-04-01", "2025-09-29"),
        ("GDP", "2025-07-01", "2025-12-29"),
    ]


@pytest.mark.usefixtures("real_data")
def test_payrolls_for_january_2021_read_49_then_166_then_233(loaded):
    query = "select value, vintage::text, known_from::text, known_to::text from staging.macro_vintages"
    assert rows(
        loaded, f"{query} where series = 'PAYEMS_CHG' and period = '2021-01-01' order by vintage"
    ) == [
        (49, "2021-02-05", "2021-02-06", "2021-03-06"),
        (166, "2021-03-05", "2021-03-06", "2021-04-03"),
        (233, "2021-04-02", "2021-04-03", None),
    ]


def test_the_download_that_reaches_later_wins_whatever_the_order(workspace):
    january, february, march = (date(2023, month, 1) for month in (1, 2, 3))
    with loading(workspace, "macro") as (draft, load):
        for values in ({january: 1}, {january: 2, february: 2, march: 2}, {january: 3, february: 3}):
            land_macro(draft, load, "f", "X", [Observation(p, None, v) for p, v in values.items()])
    assert rows(workspace, "select value from raw.macro_values") == [(2,)] * 3


def test_two_values_for_a_period_are_refused(tmp_path):
    (tmp_path / "x.csv").write_text("date,value\n2023-01-01,1\n2023-01-01,2\n")
    with pytest.raises(InputError, match=r"X is both 1\.0 and 2\.0 for 2023-01-01"):
        read_macro(tmp_path / "x.csv", ReadOptions())
