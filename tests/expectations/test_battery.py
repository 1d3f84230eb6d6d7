"""One seed of benchmarks/gate on simulated stocks, and what the gate says of what it finds."""

import shutil

import pytest

from benchmarks.gate import battery, first_leaks, honest, market, second_leaks
from benchmarks.gate.in_pandas import battery as in_pandas
from benchmarks.gate.in_pandas import leaks as pandas_leaks
from benchmarks.gate.in_pandas.frames import frame_of
from benchmarks.gate.queries import over_days
from foldhouse.errors import InputError
from foldhouse.expectations.feature_files.checks import check_files
from foldhouse.expectations.feature_files.constructs import constructs_of
from foldhouse.expectations.feature_files.parse_tree import parse
from foldhouse.expectations.findings import findings
from foldhouse.warehouse.build.sandbox import Sandbox
from foldhouse.warehouse.results.notes import no_note
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

STOCKS = ["S00", "S01", "S02"]
LEAKS = first_leaks.LEAKS | second_leaks.LEAKS


@pytest.fixture(scope="module")
def staged(built_market, tmp_path_factory):
    workspace = Workspace.at(shutil.copytree(built_market.root, tmp_path_factory.mktemp("battery") / "copy"))
    market.stage_simulated(workspace, stocks=16, days=800, series=[])
    with connect(workspace) as connection:
        yield connection


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as box:
        yield box


@pytest.fixture
def said(staged):
    def messages(sql, sample=STOCKS, note=no_note):
        checks = check_files(staged, [battery.file_of(sql, "S00")], sample, 0, note)
        return " ".join(findings([check for check in checks if check.rows_failed or not check.rows_examined]))

    return messages


def test_every_leak_is_caught(staged, sandbox):
    panels = market.panels_of(staged, STOCKS, 0)
    missed = battery.missed(sandbox, LEAKS, panels, "S00", seed=0)
    # The simulated bars lack a few events, such as a spike in the VIX. Then no row leaks.
    assert len(missed) <= 3
    for name in missed:
        assert battery.active_share(sandbox, battery.file_of(LEAKS[name], "S00"), panels.sample) == 0, name


@pytest.mark.parametrize("file", honest.FILES, ids=lambda file: file.file)
def test_every_honest_feature_passes(staged, sandbox, file):
    assert battery.false_alarms(sandbox, file, market.panels_of(staged, STOCKS, 0), seed=0) == []


def test_check_leaks_catches_the_same_leaks_in_pandas_and_passes_the_same_honest_features(staged):
    frame = frame_of(staged, STOCKS).query("date >= '2024-05-01'")
    assert pandas_leaks.LEAKS.keys() == LEAKS.keys()
    for name in list(LEAKS)[::6]:
        leak = pandas_leaks.LEAKS[name]
        report = in_pandas.report_on(leak, frame, "S00", seed=0)
        assert report.calls <= 200
        assert not (report.passed and in_pandas.leaks_at_all(leak, frame, "S00")), name
    reports = list(in_pandas.honest_reports(frame, seed=0))
    assert all(report.passed and report.calls <= 200 for report in reports)
    assert sum(len(report.columns) for report in reports) == honest.COLUMNS


def test_windows_that_look_back_and_the_calendars_next_day_need_few_cuts(sandbox):
    assert [file.file for file in honest.FILES if constructs_of(parse(sandbox.connection, file.text))] == [
        "features/joined.sql"
    ]


def test_a_leak_on_one_day_of_a_ticker_outside_the_sample_is_named(said):
    message = said(over_days("if(ticker = 'S11' and date = '2025-06-11', lead(r) over days, r)"))
    assert message.startswith(
        "Your feature `x` (features/mine.sql) uses future data: its value for S11 on 2025-06-11"
    )
    assert "`lead(r)` reads a later row" in message


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (LEAKS["centred mean"], "`avg(close)` takes in following rows"),
        (LEAKS["whole-history z-score"], "Give it `order by date`"),
        (LEAKS["the month's mean, joined back"], "The join to `m`"),
        (LEAKS["a gap that is filled within a week"], "The subquery on `l`"),
        (LEAKS["returns dated a day early"], "`feature_date` is not the day of its own bar"),
        (LEAKS["the day's VIX, before it closes"], "bar of ^VIX, which closes later"),
        (over_days("r + random()"), "changes from one run to the next"),
        (over_days("close > 5"), "the prices as traded in staging.traded_bars"),
        (over_days("if(volume > 1e4, r, 0)"), "if the stock later splits"),
        (over_days("1e4 + ln(close)"), "if the stock later splits"),
        (over_days("close - last_close"), "if the stock later splits"),
    ],
)
def test_a_stop_names_its_cause(said, sql, cause):
    assert cause in said(sql)


def test_adjusted_dollar_volume_passes_with_a_word_on_dividends(said):
    notes = []
    assert said(over_days("ln(close * volume)"), note=lambda kind, message: notes.append(message)) == ""
    assert "dollar_volume in staging.traded_bars" in notes[0]


def test_a_file_with_no_day_to_cut_fails(said):
    assert "had no rows to examine" in said(over_days("r"), sample=["NONE"])


def test_a_file_that_breaks_on_other_data_is_refused_with_the_reason(said):
    with pytest.raises(InputError, match=r"features/mine\.sql cannot be checked.*out of range"):
        said(over_days("(volume * 10)::integer > 0"))
