"""The rebuilds of the gate are spared only while their SQL and rows are the same, and only after a pass."""

import pytest

from foldhouse.expectations.check import Check
from foldhouse.expectations.remembered import remembered
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.daily import daily_rebuilder
from foldhouse.warehouse.store import writing

PASSED, FAILED = [Check("truncation", "macd", 9)], [Check("truncation", "macd", 9, 1)]


def test_only_a_pass_on_the_same_inputs_is_remembered(workspace):
    assert remembered(workspace, "rows", lambda: FAILED) == FAILED
    assert remembered(workspace, "rows", lambda: PASSED) == PASSED
    assert remembered(workspace, "rows", lambda: pytest.fail("it ran again")) == PASSED
    assert remembered(workspace, "other rows", lambda: FAILED) == FAILED


def test_a_bar_a_model_or_a_setting_changes_what_a_rebuild_stands_for(market):
    def fingerprint(statement="checkpoint", **settings):
        draft.connection.execute(statement)
        return repr(daily_rebuilder(draft.connection, DailySettings(**settings), [], ["A"]).fingerprint())

    with writing(market) as draft:
        first = fingerprint()
        assert fingerprint("update raw.daily_bars set volume = 1 where ticker = 'B'") == first
        others = [
            fingerprint(same_day_market=True),
            fingerprint(target="price"),
            fingerprint("update raw.daily_bars set volume = 1 where ticker = 'A' and date = '2025-06-03'"),
            fingerprint("update meta.models set compiled_sql = compiled_sql || ' ' where tag = 'daily'"),
        ]
    assert len({first, *others}) == 5
