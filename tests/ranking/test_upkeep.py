"""A ranking run once it is stored: its lists in the live record, and the commands that look after it."""

from datetime import UTC

import pandas as pd
import pytest

from foldhouse import clock
from foldhouse.flows.studies import run_afresh
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.store import writing
from tests.ranking.conftest import land, load

MOMENTUM = RankingSettings(signals=["momentum_12_1"], jobs=1)
LISTS = "select decision_date::varchar, status from metrics.live_rankings order by 1"
RECORDED = "from results.live_rankings order by all"


def test_a_list_is_recorded_once_scored_as_in_the_back_test_and_outlasts_the_warehouse(
    stock_market, workspace, foldhouse, query, monkeypatch
):
    bars, members = stock_market

    def run_on(new_york_time, settings=MOMENTUM):
        instant = pd.Timestamp(new_york_time, tz="America/New_York").to_pydatetime().astimezone(UTC)
        monkeypatch.setattr(clock, "now", lambda: instant)
        return run_afresh(workspace, settings)

    # SIM001 is halted within this list's holding period.
    load(workspace, bars[bars["date"] <= "2016-04-29"], members)
    first = run_on("2016-05-02 15:59")
    assert query(LISTS) == [("2016-04-29", "waiting")]
    assert query("select message from results.notes where kind = 'live'") == [
        ("The list of 2016-04-29 went into the live record, for momentum_12_1.",)
    ]
    recorded = query(RECORDED)

    land(workspace, bars[bars["date"].between("2016-04-30", "2016-06-01")])
    second = run_on("2016-06-01 16:00")
    assert query(LISTS) == [("2016-04-29", "scored"), ("2016-05-31", "late")]
    [(back_test,)] = query(
        "select rank_ic from metrics.ranking_by_date where run_id = ? and decision_date = '2016-04-29'",
        second,
    )
    assert query("select n_scored, n_late, rank_ic from metrics.live_ranking_record") == [
        (1, 1, pytest.approx(back_test))
    ]
    assert set(recorded) < set(recorded := query(RECORDED))
    run_on("2016-06-01 17:00", MOMENTUM.model_copy(update={"neutral": "sector"}))
    assert query(RECORDED) == recorded
    assert "Live record: 2 lists, 1 of them late, the newest for 2016-05-31" in foldhouse("status").out

    assert foldhouse("prune", "--run", first).status == 0
    assert query(RECORDED) == recorded
    workspace.database.unlink()
    for copy in workspace.root.glob("*spare*"):
        copy.unlink()
    with writing(workspace):
        pass
    assert query("select count(*) from results.runs") == [(0,)]
    assert query(RECORDED) == recorded


def test_a_run_is_exported_repeated_and_pruned(ranked, foldhouse, query, tmp_path):
    [(run_id,)] = query("select run_id from results.runs where study = 'ranking'")
    assert foldhouse("export", "--out", tmp_path / "csv").status == 0
    summary = pd.read_csv(tmp_path / "csv" / "ranking_summary.csv")
    stored = query("select rank_ic from metrics.ranking_summary order by model")
    assert summary.sort_values("model").rank_ic.to_list() == pytest.approx([value for (value,) in stored])
    reasons = pd.read_csv(tmp_path / "csv" / "ranking_list.csv").query("model == 'momentum_12_1'").reasons
    assert reasons.iloc[0].startswith("helped by momentum_12_1 (top ")
    assert reasons.iloc[-1].startswith("held back by momentum_12_1 (bottom ")
    assert foldhouse("rerun", run_id, "--jobs", 1).status == 0

    assert foldhouse("prune", "--run", run_id).status == 0
    tables = query(
        "select table_name from duckdb_tables() where schema_name = 'results' and table_name like 'ranking%'"
    )
    assert len(tables) > 10
    assert {query(f"select count(*) from results.{table}")[0] for (table,) in tables} == {(0,)}
