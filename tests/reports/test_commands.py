"""foldhouse report, and what the end of a run leaves behind."""

import numpy as np
import pytest
from scipy.stats import ttest_rel

from foldhouse.cli.studies.summary import print_run
from foldhouse.flows.run.record import Run, carry_out
from foldhouse.reports import run_report
from foldhouse.reports.exhibits import Renderer
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.store import writing
from tests.reports.conftest import PAIRED


@pytest.fixture
def no_exhibits(monkeypatch):
    monkeypatch.setattr(Renderer, "show", lambda *_: [])


def finish_a_run(workspace):
    """A run whose forecasts are those of the stored run `one`."""

    def copy_forecasts(run):
        with writing(workspace) as draft:
            for table in ("predictions", "models", "trials", "folds"):
                rows = f"select * replace ($run as run_id) from results.{table} where run_id = 'one'"
                insert(draft.connection, f"results.{table}", rows, run=run.run_id)
            run.note("held_back", "B is held back.")
            run.save(draft, "finished")
            draft.connection.execute(
                "insert into quality.checks values (?, 'truncation', 'x', true, 'stop', 7, 0, null, null)",
                [run.run_id],
            )
        return run

    return carry_out(Run.new(workspace, "daily", DailySettings(seed=0)), [copy_forecasts]).run_id


def test_a_run_draws_its_page_unless_drawing_is_off(workspace, monkeypatch, no_exhibits):
    undrawn = finish_a_run(workspace)
    assert [page.name for page in (workspace.reports / undrawn).iterdir()] == ["quality.html"]
    monkeypatch.delenv("FOLDHOUSE_REPORTS__DRAW")
    drawn = finish_a_run(workspace)
    page = (workspace.reports / drawn / "index.html").read_text()
    assert "No evidence of skill" in page
    assert "B is held back." in page
    listed = (workspace.reports / "index.html").read_text()
    assert f"{drawn}/index.html" in listed
    assert f"{undrawn}/index.html" not in listed


def test_a_failure_to_draw_loses_no_run(workspace, monkeypatch, query):
    monkeypatch.delenv("FOLDHOUSE_REPORTS__DRAW")
    monkeypatch.setattr(run_report, "write_run_report", lambda *_: 1 / 0)
    warnings = []
    monkeypatch.setattr(
        "foldhouse.flows.run.reporting.log.warning", lambda text, *parts: warnings.append(text % parts)
    )
    run_id = finish_a_run(workspace)
    assert query("select status from results.runs where run_id = ?", run_id) == [("finished",)]
    assert [("ZeroDivisionError" in text, f"foldhouse report {run_id}" in text) for text in warnings] == [
        (True, True)
    ]
    assert run_id in (workspace.reports / "index.html").read_text()


def test_a_flow_run_carries_the_verdict_and_the_checks_as_artifacts(workspace, prefect_api):
    from prefect import flow

    state = flow(lambda: finish_a_run(workspace), name="artifacts")(return_state=True)
    artifacts = prefect_api.read_artifacts()
    attached = {a.key: str(a.data) for a in artifacts if a.flow_run_id == state.state_details.flow_run_id}
    assert attached["foldhouse-verdict"].startswith("# No evidence of skill")
    assert "Of 1 check, 1 passed." in attached["foldhouse-verdict"]
    assert "The report is the file" in attached["foldhouse-verdict"]
    assert r"\<b\>x\</b\>" in attached["foldhouse-verdict"]
    assert all(part in attached["foldhouse-quality"] for part in ("truncation", "passed", "7"))


def test_report_draws_a_named_ticker_and_links_it_from_the_front_page(
    foldhouse, workspace, monkeypatch, no_exhibits
):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    done = foldhouse("report", "man", "--ticker", "O'$run", "--open")
    front = workspace.reports / "many" / "index.html"
    assert (done.status, opened) == (0, [front.as_uri()])
    assert f"Report: {front}" in done.out
    [page] = (front.parent / "tickers").iterdir()
    assert f'href="tickers/{page.name}"' in front.read_text()


def test_compare_names_what_differed(foldhouse):
    said = foldhouse("report", "--compare", "level", "one").out
    assert said.startswith("No verdict: a run that saw the future cannot be compared")
    assert "models added: ../x, <b>x</b>; target from price to return." in said


def test_a_comparison_names_the_added_feature_and_tests_the_change_as_scipy_does(foldhouse, workspace, query):
    with writing(workspace) as draft:
        draft.connection.execute(
            "update results.runs set leaky = false where run_id = 'whole';"
            "insert into quality.checks values ('whole', 'truncation', 'gap', true, 'stop', 7, 0, null, null)"
        )
    said = foldhouse("report", "--compare", "causal", "whole").out
    assert said.startswith("The second run is better in ridge's")
    assert "What changed: features added: gap." in said
    forecasts = (
        "select y_true, y_pred from results.predictions where run_id = ? and model = 'ridge' order by y_true"
    )
    (y, first), (_, second) = (np.array(query(forecasts, run)).T for run in ("causal", "whole"))
    tests = "select measure, p from metrics.run_changes where run_id = 'causal' and other_run_id = 'whole'"
    expected = {
        "hit rate": ttest_rel(1.0 * ((first > 0) == (y > 0)), 1.0 * ((second > 0) == (y > 0))).pvalue,
        "squared error": ttest_rel((y - first) ** 2, (y - second) ** 2).pvalue,
    }
    assert dict(query(tests)) == pytest.approx(expected, rel=1e-3, abs=0)
    assert foldhouse("report", "--compare", "whole", "causal").out.startswith("The second run is worse in")
    assert foldhouse("report", "--compare", "causal", "one").out.startswith(
        "The models that both runs have scored"
    )
    assert "The second run is better" in (workspace.reports / "index.html").read_text()


def test_a_summary_is_one_screen_with_the_answer_first(workspace, capsys):
    for run_id in ("one", "many", "whole", *PAIRED):
        print_run(workspace, run_id)
        _, question, answer, *rest = capsys.readouterr().out.splitlines()
        assert question.endswith("?") and "on simulated data" in answer, run_id
        assert len(rest) <= 30, run_id


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("report nothing", "No runs match nothing"),
        ("report many --ticker Z", "no ticker Z"),
        ("report revenue --ticker A", "no pages for tickers"),
        ("report --compare one one", "Name two runs"),
        ("report --compare one revenue", "no score in common"),
        ("report --compare one stopped", "has no results"),
        ("report many --compare one level", "no other run"),
        ("run daily --set reports.draw=false", "FOLDHOUSE_REPORTS__DRAW"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_with_its_cause(foldhouse, arguments, words):
    refused = foldhouse(*arguments.split())
    assert (refused.status, words in refused.err) == (2, True)
