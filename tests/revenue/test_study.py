"""The whole study from the command line, on simulated filers and on the real panel."""

import shutil

import pandas as pd
import pytest

from foldhouse.cli.main import app
from foldhouse.expectations.revenue import check_tables
from foldhouse.flows.sec import load_fundamentals, load_sec
from foldhouse.settings.revenue import RevenueSettings
from foldhouse.warehouse.build.revenue import build_revenue, coverage
from foldhouse.warehouse.ingest.sec.simulation import Filers, write_filers
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace
from tests.revenue.filings import Filing, fact, write_quarter

SETTINGS = """[revenue]
preset = "quick"
models = "ensemble"
train_cohorts = 2
rounds = 10
history_draws = 1
jobs = 1
"""
FAILED = "select distinct check_name from quality.checks where not passed"


@pytest.fixture(scope="module")
def studied(compiled, tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("studied"))
    shutil.copytree(compiled.root, workspace.root, dirs_exist_ok=True)
    load_sec(workspace, write_filers(workspace.sec, Filers(firms=150, years=5)))
    workspace.settings_file.write_text(SETTINGS)
    app(["-w", str(workspace.root), "run", "revenue"], standalone_mode=False)
    return workspace


@pytest.fixture
def filers(studied, workspace):
    shutil.copytree(studied.root, workspace.root)
    return workspace


def test_the_planted_signal_is_found_and_the_run_is_labelled_simulated(filers, query):
    auc = dict(query("select model, auc from metrics.revenue_summary where simulated and not leaky"))
    assert auc["ensemble"] > max(0.65, auc["growth"])
    [(reason,)] = query(
        "select feature from results.revenue_reasons group by feature order by sum(abs(effect)) desc limit 1"
    )
    assert reason.startswith(("firm_deferred", "firm_q", "firm_run_rate"))
    assert query(FAILED) == []
    assert query("select count(*) from metrics.revenue_history_weights") == [(2,)]


def test_each_firm_of_the_newest_list_has_reasons_in_words_beside_its_peers(filers, query):
    listed = query("select reasons, industry from metrics.revenue_candidates where is_newest")
    assert len(listed) > 100
    assert all(
        reasons and "firm_" not in reasons and not industry.startswith("SIC") for reasons, industry in listed
    )
    assert listed[-1][0].startswith("Against it: ")
    said = query(
        "with known as (select cik, cohort, firm_deferred_growth as own, "
        "median(own) over (partition by cohort, sic // 100) as peers from features.revenue) "
        "select reason, own, peers from results.revenue_reasons join known using (cik, cohort) "
        "where feature = 'firm_deferred_growth' and abs(own) >= 0.3 and peer_value is not null"
    )
    assert {own > 0 for _, own, _ in said} == {True, False}
    for reason, own, peers in said:
        assert (
            reason == f"Deferred revenue {'grew' if own > 0 else 'fell'} {abs(own):.0%} (peers {peers:.0%})"
        )


def test_the_simulated_filers_restate_file_late_and_change_their_year_ends(filers, query):
    assert query("select list_sort(list(distinct form)) from raw.sec_filings") == [
        (["10-K", "10-K/A", "10-KT", "10-Q"],)
    ]
    assert query("select max(filed - period_end) > 150 from features.revenue") == [(True,)]
    assert query("select min(totals_agree), min(parts_add_up) from quality.sec_audit") == [(1, 1)]


def test_a_run_ends_with_the_newest_candidates_and_can_be_repeated(filers, foldhouse, query):
    outcome = foldhouse("run", "revenue")
    assert "SIMULATED data" in outcome.out and "filings up to 2019-04-30" in outcome.out
    [(name,)] = query("select distinct name from metrics.revenue_candidates where is_newest and rank = 6")
    assert name in outcome.out
    assert "every prediction is identical" in foldhouse("rerun", "latest").out

    with writing(filers) as draft:
        draft.connection.execute(
            "update results.revenue_scores set probability = probability / 2 where score = 1"
        )
    changed = foldhouse("rerun", "latest")
    assert (changed.status, "did NOT match" in changed.out) == (1, True)


def test_the_reference_preset_trains_is_stored_as_leaky_and_leaves_honest_tables(filers, foldhouse, query):
    honest = query("select cik, cohort, decision_date from features.revenue order by all")
    outcome = foldhouse(
        "run", "revenue", "--preset", "reference", "--set", "seeds=1", "--set", "history_draws=0"
    )
    assert outcome.status == 0 and "LEAKY" in outcome.out and "Nobody could have acted" in outcome.out
    assert query("select verdict from metrics.revenue_summary where leaky and model = 'ensemble'") == [
        (None,)
    ]
    assert {("labels_known",), ("truncation",), ("filed_by_then",), ("future_swap",)} <= set(query(FAILED))
    assert query("select cik, cohort, decision_date from features.revenue order by all") == honest


def plant(workspace, relation, honest, leaky):
    with writing(workspace) as draft:
        update = "update meta.models set compiled_sql = replace(compiled_sql, $1, $2) where relation = $3"
        changed = draft.connection.execute(
            f"{update} and contains(compiled_sql, $1)", [honest, leaky, relation]
        )
        assert changed.fetchall() == [(1,)]


def test_a_feature_that_reads_later_filings_stops_the_run(filers, foldhouse, query):
    plant(filers, "staging.quarterly_path", "and years.as_of >= reported.filed", "")
    plant(filers, "features.revenue", "members.as_of < years.known_to", "years.known_to = '9999-12-31'")
    outcome = foldhouse("run", "revenue", "--seed", 1)  # the very same run would stand as it is
    assert outcome.status == 3 and "`firm_" in outcome.err
    assert query("select count(distinct run_id) from results.revenue_scores") == [(1,)]


def test_versions_that_overlap_fail_a_dbt_test_and_stop_the_run(filers, foldhouse):
    with writing(filers) as draft:
        draft.connection.execute("update staging.growth_versions set known_to = known_to + 1")
        draft.connection.execute("update meta.tests set rows_examined = null")  # as a build leaves them
    outcome = foldhouse("run", "revenue", "--seed", 1)
    assert outcome.status == 3
    assert (
        'staging.growth_versions fails its dbt test "one version at a time per cik, month_end"' in outcome.err
    )


def test_a_peer_counted_before_it_filed_fails_the_gate(filers):
    plant(filers, "staging.peer_growth", "peer.known_from <= windows.known_on", "true")
    with connect(filers) as connection:
        failed = {(c.name, c.subject) for c in check_tables(connection, seed=0, cuts=1) if c.rows_failed}
    assert ("label_truncation", "peer_median") in failed


def test_macro_descriptors_use_the_vintage_of_the_decision_date(filers, foldhouse, query, tmp_path):
    months = pd.date_range("2012-01-01", "2019-03-01", freq="MS")
    first = pd.DataFrame(
        {
            "date": months,
            "value": 100.0 + months.year - 2012,
            "realtime_start": months + pd.Timedelta(days=40),
        }
    )
    revised = first.assign(value=0.5, realtime_start=pd.Timestamp("2019-05-01"))
    for series in (
        "GDPC1",
        "CPIAUCSL",
        "INDPRO",
        "UNRATE",
        "FEDFUNDS",
        "DGS10",
        "T10Y2Y",
        "BAA10Y",
        "DCOILWTICO",
    ):
        pd.concat([first, revised]).to_csv(tmp_path / f"{series}.csv", index=False)
    assert foldhouse("load", "macro", *tmp_path.glob("*.csv")).status == 0
    assert foldhouse("run", "revenue", "--set", "macro=true", "--models", "logistic").status == 0
    values = dict(query("select descriptor, value from metrics.revenue_macro_backdrop where cohort = 2019"))
    assert len(values) == 29
    assert (values["macro_unemployment_level"], values["macro_unemployment_change"]) == (107, 1)
    assert values["macro_real_policy_rate"] == pytest.approx(107 - 0.93897, abs=1e-4)
    assert query("select distinct passed from quality.checks where check_name = 'whitelist'") == [(True,)]

    next_year = "lead(value) over (partition by descriptor order by cohort)"
    plant(
        filers,
        "features.revenue_macro",
        "select * from descriptors",
        f"select * replace ({next_year} as value) from descriptors",
    )
    with connect(filers) as connection:
        failed = {(c.name, c.subject) for c in check_tables(connection, seed=0, cuts=1) if c.rows_failed}
    assert failed == {("macro_truncation", "value")}


def test_one_quarter_builds_but_is_too_short_to_study(filers, foldhouse, query, tmp_path):
    with writing(filers) as draft:
        draft.connection.execute("truncate raw.sec_facts; truncate raw.sec_filings")
    assert "No filings are loaded" in foldhouse("run", "revenue").err
    foldhouse(
        "load",
        "sec",
        write_quarter(tmp_path / "q.zip", [Filing(1, 20210301, [fact("Revenues", 20201231, 1)])]),
    )
    assert foldhouse("build", "--set", "decision_day=02-28").status == 0
    assert query("select decision_date::varchar from features.revenue") == [("2022-02-28",)]
    assert query("select year, us_10ks, has_revenue, has_assets from quality.sec_audit") == [(2021, 1, 1, 0)]
    outcome = foldhouse("run", "revenue", "--set", "decision_day=02-28")
    assert outcome.status == 2 and "give 1 cohorts, 0 with labels" in outcome.err


def test_one_whole_quarter_does_not_hide_that_the_other_years_are_a_selection(compiled, workspace, tmp_path):
    def is_a_selection():
        with writing(workspace) as draft:
            build_revenue(draft, RevenueSettings())
            return coverage(draft.connection).is_a_selection

    shutil.copytree(compiled.root, workspace.root)
    quarter = [Filing(1, 20210301, [fact("Revenues", 20201231, 1)])]
    load_sec(workspace, [write_quarter(tmp_path / "q.zip", quarter)])
    assert not is_a_selection()
    (tmp_path / "mine.csv").write_text(
        "cik,period_end,filed,metric,value\n2,2018-12-31,2019-03-01,revenue,5\n"
    )
    load_fundamentals(workspace, [tmp_path / "mine.csv"])
    assert is_a_selection()


@pytest.mark.parametrize("assignment", ["decision_day=02-29", "decision_day=30.4.", "models=ridge"])
def test_a_bad_setting_is_named(foldhouse, assignment):
    outcome = foldhouse("run", "revenue", "--set", assignment)
    assert outcome.status == 2 and f"revenue.{assignment.partition('=')[0]}" in outcome.err


@pytest.mark.slow
def test_the_real_panel_has_skill_and_none_with_shuffled_labels(
    real_data, compiled, workspace, foldhouse, query
):
    shutil.copytree(compiled.root, workspace.root)
    load_fundamentals(workspace, [real_data / "sec/panel/annual_panel.parquet"])
    small = [
        "run",
        "revenue",
        "--models",
        "ensemble",
        "--jobs",
        1,
        "--set",
        "history_draws=0",
        "--set",
        "seeds=1",
    ]
    said = foldhouse(*small).out
    assert "84 of the 164 features are left out" in said and "firms are left off the list" in said
    assert query(
        "select count(*) > 500, bool_and(sic // 100 in (select sic // 100 from results.revenue_firms where "
        "outperform is not null)) from metrics.revenue_candidates where is_newest"
    ) == [(True, True)]
    foldhouse(*small, "--set", "shuffle_labels=true", "--preset", "quick")
    real, shuffled = query(
        "select auc, top10_precision from metrics.revenue_summary where model = 'ensemble' order by run_id"
    )
    assert real[0] > 0.66 and real[1] > 0.73
    assert shuffled[0] == pytest.approx(0.5, abs=0.025)
