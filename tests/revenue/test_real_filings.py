import pytest

from foldhouse.flows.sec import load_sec

APPLE, UNDER_ARMOUR, RED_RIVER = 320193, 1336917, 1071236


@pytest.fixture(scope="module")
def sql(built, real_data):
    files = [real_data / "sec" / folder for folder in ("fsds/old_layout", "companyfacts", "submissions")]
    run = built("quality.sec_audit", files=files)
    return lambda query: run(query).fetchall()


def revenue_on(sql, cik, month_end, day):
    [(revenue,)] = sql(
        f"select revenue from staging.firm_years where cik = {cik} and month_end = '{month_end}' "
        f"and known_from <= '{day}' and '{day}' < known_to"
    )
    return revenue


def test_apples_2009_revenue_changes_on_the_day_of_the_amendment(sql):
    assert revenue_on(sql, APPLE, "2009-09-30", "2010-01-24") == 36_537e6
    assert revenue_on(sql, APPLE, "2009-09-30", "2010-01-25") == 42_905e6


def test_under_armours_transition_quarter_is_never_a_year(sql):
    ends = sql(
        f"select distinct month_end::varchar from staging.firm_years where cik = {UNDER_ARMOUR} order by 1"
    )
    assert [end for (end,) in ends if "2021" < end < "2024"] == ["2021-12-31", "2023-03-31"]


def test_a_figure_from_the_notes_under_the_totals_tag_is_not_revenue(sql):
    assert revenue_on(sql, UNDER_ARMOUR, "2013-12-31", "2014-04-30") == 2_332_051_000


def test_the_bank_gets_a_revenue(sql):
    assert revenue_on(sql, RED_RIVER, "2023-12-31", "2024-04-30") == 86_438_000 + 21_114_000
    assert sql(f"from staging.firm_years where cik = {RED_RIVER} and revenue is null") == []


def test_93_percent_of_the_us_10ks_of_2010q1_get_a_revenue(sql):
    [(filings, with_revenue)] = sql(
        "select count(*), count(*) filter (accession in (select accession from staging.firm_years "
        "where revenue is not null and month_end > known_from - 300)) from staging.sec_filers "
        "where form = '10-K' and is_us and filed between '2010-01-01' and '2010-03-31'"
    )
    assert filings == 379 and with_revenue >= 0.93 * filings


def test_the_audit_finds_that_real_balance_sheets_balance(sql):
    [(totals, parts, revenue)] = sql(
        "select totals_agree, parts_add_up, has_revenue from quality.sec_audit where year = 2010"
    )
    assert totals == 1 and 0.9 < parts < 1 and revenue > 0.93


def test_both_layouts_of_2010q1_agree_wherever_both_hold_a_fact(workspace, real_data):
    load = load_sec(
        workspace, [real_data / "sec/fsds" / layout / "2010q1.zip" for layout in ("old_layout", "rebuilt")]
    )
    second = load.entries[1]
    assert second.replaced == 0 and second.unchanged > 35_000
