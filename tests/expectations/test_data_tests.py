"""dbt's data tests are part of the gate, and start no dbt."""

import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse.expectations.data_tests import check_models
from foldhouse.warehouse.build import compiling, dbt
from foldhouse.warehouse.store import writing

OUTCOMES = "select subject, passed from quality.checks where run_id = (select max(run_id) from results.runs)"
KEY = "staging.daily_bars: one row per ticker, date"


@pytest.fixture(autouse=True)
def no_dbt(market, monkeypatch):
    monkeypatch.setattr(compiling, "invoke", lambda *arguments: pytest.fail("dbt was started"))


def edit(workspace, statement):
    with writing(workspace) as draft:
        draft.connection.execute(statement)


def double_a_bar(workspace):
    edit(
        workspace,
        "update meta.models set compiled_sql = 'select bars.* from (' || compiled_sql || ') as bars, range(2) "
        "where range = 0 or (ticker = ''B'' and date = ''2025-12-08'')' where relation = 'staging.daily_bars'",
    )


def test_a_planted_fault_stops_the_run_after_new_bars_and_shows_in_the_quality_report(
    market, foldhouse, query
):
    assert foldhouse("build").status == 0
    assert (KEY, True) in query(OUTCOMES)
    double_a_bar(market)
    land(market, random_bars(["E"], days=60, seed=2))
    stopped = foldhouse("run", "daily", "--models", "ridge")
    words = "in 1 case(s), such as ticker = B, date = 2025-12-08, copies = 2."
    assert stopped.status == 3
    assert f'staging.daily_bars fails its dbt test "one row per ticker, date" {words}' in stopped.err
    assert (KEY, False) in query(OUTCOMES)
    page = max(market.reports.glob("*/quality.html")).read_text()
    assert words in page and KEY in page
    assert query("from staging.daily_bars where ticker = 'E'") == query("from results.predictions") == []


def test_the_rows_of_a_run_with_its_own_dates_are_tested_too(market, foldhouse):
    double_a_bar(market)  # with no new bars, only a run's own database is built from this
    stopped = foldhouse("run", "daily", "--models", "ridge", "--end", "2025-12-15")
    assert stopped.status == 3 and "fails its dbt test" in stopped.err


def test_a_table_is_tested_once_until_it_is_built_again(market):
    def failed():
        with writing(market) as draft:
            dbt.build(draft, ["bars"])
            checks = check_models(draft.connection, draft.connection, ["bars"])
            return {(check.subject, check.on_failure) for check in checks if check.rows_failed}

    assert failed() == set()
    edit(
        market,
        "update meta.tests set compiled_sql = 'select 1', only_warns = true where rule = 'close not null'",
    )
    assert failed() == set()
    land(market, random_bars(["E"], days=60, seed=2))
    assert failed() == failed() == {("staging.daily_bars: close not null", "report")}
