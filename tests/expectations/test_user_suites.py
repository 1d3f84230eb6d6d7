"""A suite in the workspace gates its runs, as a built-in one does."""

import json

import pytest

from foldhouse.errors import InputError
from foldhouse.expectations.suite import suites_of
from foldhouse.warehouse.db import batches
from foldhouse.warehouse.store import connect, writing
from tests.expectations.test_sql_leaks import FEATURES, edited

RUN = ("run", "daily", "--ticker", "A", "--models", "historical_mean")
FAILED = (
    "select check_name, subject, rows_failed, first_failure from quality.checks "
    "where not passed and on_failure = 'stop'"
)


def expect(kind, more=None, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs} | (more or {})


def save(workspace, *expectations, table="features.daily"):
    suite = {"name": "mine", "meta": {"table": table}, "expectations": expectations}
    (workspace.expectations / "mine.json").write_text(json.dumps(suite))


def checks_of(workspace):
    with connect(workspace) as connection:
        suites = [suite for suite in suites_of(workspace, ["features.daily"]) if suite.file]
        return [check for suite in suites for check in suite.check(connection, ticker=["A"])]


def newest_page(workspace):
    return max(workspace.reports.glob("*/quality.html")).read_text()


def test_a_fault_that_a_built_in_suite_finds_stops_the_run_and_shows_in_the_report(market, foldhouse, query):
    with writing(market) as draft:
        edited(FEATURES, " as rsi_14", " * 2 as rsi_14")(draft.connection)
    [(count, first)] = query(
        "select count(*), min(feature_date) from features.daily where ticker = 'A' and abs(rsi_14 - 50) > 50.01"
    )
    stopped = foldhouse(*RUN)
    assert stopped.status == 3 and f"(rsi_14 is from 0 to 100), first for A on {first}" in stopped.err
    assert query(FAILED) == [("row_contract", "features.daily (rsi_14 is from 0 to 100)", count, first)]
    assert "Stopped: rows that fail" in newest_page(market) and 'data-column="rsi_14"' in newest_page(market)


def test_a_new_suite_stops_a_run_that_stood_and_is_kept_by_a_backup(market, foldhouse, query, tmp_path):
    assert foldhouse(*RUN).status == 0 and "Nothing has changed" in foldhouse(*RUN).err
    text = {"description": "<script>small</script> {{ 7 * 7 }}"}
    save(
        market,
        expect("column_values_to_be_between", text, column="y_pred", max_value=-1),
        table="results.predictions",
    )
    [(count, first)] = query("select count(*), min(feature_date) from results.predictions")
    stopped = foldhouse(*RUN)
    assert stopped.status == 3 and f"Your suite failed on {count} of {count} rows" in stopped.err
    subject = f"results.predictions ({text['description']}) in expectations/mine.json"
    assert query(FAILED) == [("user_suite", subject, count, first)]
    assert query("select count(*) from results.predictions") == [(count,)]
    assert "&lt;script&gt;small&lt;/script&gt; {{ 7 * 7 }}" in newest_page(market)
    [(run_id,)] = query("select max(run_id) from results.runs")
    assert foldhouse("report", run_id, "--data-docs").status == 0
    pages = [page.read_text() for page in (market.reports / run_id).rglob("*.html")]
    assert sum("user_suite failed" in page for page in pages) and not any(
        "<script>small" in page for page in pages
    )

    assert foldhouse("backup", tmp_path / "copy").status == 0
    assert (tmp_path / "copy/expectations/mine.json").read_text() == (
        market.expectations / "mine.json"
    ).read_text()


def test_a_suite_gates_score_and_refresh(market, foldhouse, query, tmp_path):
    days = query("select feature_date from features.daily where ticker = 'A' order by 1")[-60:]
    (tmp_path / "f.csv").write_text(
        "ticker,date,y_pred\n" + "".join(f"A,{day},{(n % 3 - 1) / 999}\n" for n, (day,) in enumerate(days))
    )
    only_baselines = expect(
        "column_values_to_be_in_set", column="model", value_set=["zero", "historical_mean"]
    )
    save(market, only_baselines, table="results.predictions")
    assert foldhouse("score", tmp_path / "f.csv", "--dated", "made").status == 3
    save(market, only_baselines, table="results.forecasts")
    assert foldhouse("score", tmp_path / "f.csv", "--dated", "made").status == 0
    market.settings_file.write_text(
        '[daily]\ntrain_rows = 150\njobs = 1\ntickers = ["A"]\nmodels = ["ridge"]\n[schedule]\nfetch = false\n'
    )
    stopped = foldhouse("refresh")
    assert stopped.status == 3 and "from model ridge" in stopped.err


def test_a_suite_that_great_expectations_saved_sees_every_row_at_once(market, query, monkeypatch):
    import great_expectations as gx
    from great_expectations import expectations as e
    from great_expectations.expectations.row_conditions import Column

    monkeypatch.setattr(batches, "BATCH_ROWS", 100)
    [(count, mean, of_b, mondays)] = query(
        "select count(*), avg(rsi_14), count(*) filter (ticker = 'B'), count(*) filter (day_of_week = 0) "
        "from features.daily"
    )
    suites_of(market, ["features.daily"])  # Great Expectations needs a context
    suite = gx.ExpectationSuite(
        "features.daily",
        [
            e.ExpectTableRowCountToEqual(value=count),
            e.ExpectColumnMeanToBeBetween(column="rsi_14", min_value=mean - 1e-9, max_value=mean + 1e-9),
            e.ExpectCompoundColumnsToBeUnique(column_list=["ticker", "feature_date"]),
            e.ExpectColumnValuesToBeBetween(column="feature_date", min_value="2001-01-01"),
            e.ExpectColumnValuesToBeBetween(column="day_of_week", min_value=1, mostly=0.7),
            e.ExpectColumnValuesToBeBetween(column="day_of_week", min_value=1, result_format="BOOLEAN_ONLY"),
            e.ExpectColumnValuesToBeNull(column="macd", row_condition=Column("ticker") == "B"),
            e.ExpectColumnValuesToBeNull(column="macd", row_condition=Column("ticker") == "nobody"),
            e.ExpectColumnMaxToBeBetween(column="day_of_week", max_value=3, severity="warning"),
            e.ExpectTableColumnCountToEqual(value=2),
        ],
    )
    (market.expectations / "mine.json").write_text(json.dumps(suite.to_json_dict()), encoding="utf-8-sig")
    checks = checks_of(market)
    assert [(check.rows_examined, check.rows_failed) for check in checks] == [
        *[(count, 0)] * 5, (count, mondays), (of_b, of_b), (0, 0), (count, count), (count, count)
    ]  # fmt: skip
    assert [check.on_failure for check in checks[-3:]] == ["stop", "report", "stop"]
    assert checks[-2].samples == ({"observed": 4},) and not checks[-3].passed


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"expectations": [', "is not a valid suite: Expecting value: line 1"),
        ("[]", "is not a valid suite"),
        ('{"name": "features.daily"}', "it lacks 'expectations'"),
        ([], "has no expectations"),
        ([expect("magic", column="macd")], "expect_magic"),
        ([expect("column_values_to_be_between", column="macd", most=1)], "most"),
        ([expect("column_values_to_be_null", column="rsi")], "there is no column 'rsi'"),
        ([expect("column_values_to_be_between", column="ticker", min_value=1)], "cannot be run"),
        (
            [
                expect(
                    "column_values_to_be_null",
                    column="macd",
                    row_condition="rsi > 1",
                    condition_parser="pandas",
                )
            ],
            "rsi",
        ),
        (
            [{"type": "unexpected_rows_expectation", "kwargs": {"unexpected_rows_query": "from {batch}"}}],
            "cannot be run",
        ),
        (
            json.dumps({"name": "features.dayly", "expectations": [expect("column_to_exist", column="x")]}),
            "'features.dayly', which no run checks",
        ),
    ],
)
def test_a_mistaken_suite_gets_one_line_that_names_its_file(market, content, words):
    if isinstance(content, str):
        (market.expectations / "mine.json").write_text(content)
    else:
        save(market, *content)
    with pytest.raises(InputError, match=r"\Aexpectations/mine\.json.*\Z") as error:
        checks_of(market)
    assert words in str(error.value)
