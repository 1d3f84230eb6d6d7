"""One warehouse of made-up results that fills every exhibit of every study, and a browser to read its pages."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.evaluation.made_up import noise_forecasts, outcomes, store_folds, store_run
from foldhouse.flows.studies.analysis import analyse
from foldhouse.flows.studies.ranking.evaluation import evaluate
from foldhouse.flows.studies.volatility.study import judge_volatility
from foldhouse.reports.comparison import write_comparison
from foldhouse.reports.quality import write_quality_report
from foldhouse.reports.reader import reading
from foldhouse.reports.run_list import write_run_list
from foldhouse.reports.run_report import write_run_report
from foldhouse.warehouse import store
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.results.added_value import record_added_value
from foldhouse.workspace import Workspace

# Each of these runs has a `second_` one to be compared with.
PAIRED = ("revenue", "minute", "ranking", "volatility", "search")
DRAWN = ("one", "many", "whole", "causal", "stopped", "thin", *PAIRED)
VIEWS = ("daily", "decomposition", "live", "added_value", *PAIRED)
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


def forecasts(rows, models, seed=0):
    made = noise_forecasts(rows, ["zero", "random_sign", *models], seed)
    wild = np.random.default_rng(seed).choice([-1, 1], len(made)) * made.y_true.std()
    return made.assign(y_pred=made.y_pred.mask(made.model == "random_sign", wild))


def store_daily(draft, run_id, tickers, models, repeated=False, foresight=0, **labels):
    rows = pd.concat([outcomes(ticker, 400) for ticker in tickers], ignore_index=True)
    made = [forecasts(rows, models)]
    made[0].loc[made[0].model.isin(models), "y_pred"] += foresight * made[0].y_true
    if repeated:
        made += [forecasts(rows, models, 1), forecasts(rows, models, 2).assign(seed=0, fold_offset=5)]
    store_run(draft.connection, run_id, pd.concat(made), **labels)
    draft.connection.execute("update results.models set is_baseline = true where model = 'random_sign'")
    store_folds(draft.connection, run_id, rows)
    analyse(draft, run_id)


@pytest.fixture(scope="package")
def stored(tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("reports") / "workspace")
    with store.writing(workspace) as draft:
        dbt.build(draft, ["bars", *(f"{study}_metrics" for study in VIEWS)])
        store_daily(draft, "level", ["A"], ["ridge"], leaky=True, target="price")
        store_daily(draft, "one", ["A"], ["ridge", "<b>x</b>", "../x"], repeated=True, target="return")
        store_daily(draft, "many", ["<b>x</b>", "../x", "O'$run"], ["ridge", "trees"], repeated=True)
        store_daily(draft, "causal", ["A"], ["ridge"])
        store_daily(draft, "whole", ["A"], ["ridge"], leaky=True, foresight=0.5)
        # Three days, five days ahead, with one absurd model and one that never moves.
        thin = noise_forecasts(outcomes("A", 3, horizon=5), ["zero", "absurd", "flat"])
        sizes = thin.model.map({"zero": 0, "absurd": 1e9, "flat": 0})
        store_run(draft.connection, "thin", thin.assign(y_pred=thin.y_pred.abs() * sizes), horizons=[5])
        for prefix in ("", "second_"):
            store_daily(draft, f"{prefix}search", ["A"], ["ridge"])
            store_folds(
                draft.connection, f"{prefix}volatility", pd.concat([outcomes("A", 400), outcomes("B", 400)])
            )
        for name in ("other", "ranking", "later"):
            draft.connection.execute((Path(__file__).parent / f"{name}_results.sql").read_text())
        for prefix in ("", "second_"):
            evaluate(draft.connection, f"{prefix}ranking")
            judge_volatility(draft, f"{prefix}volatility")
        record_added_value(
            draft.connection, "volatility_forecasts", "volatility", "second_volatility", ["gap"]
        )
    return workspace


@pytest.fixture(scope="package")
def drawn(stored):
    for run_id in DRAWN:
        with reading(stored, run_id) as reader:
            write_run_report(stored, reader, 1, ["../x", "<b>x</b>"] if run_id == "many" else [])
        write_quality_report(stored, run_id)
    write_comparison(stored, "level", "one")
    for study in PAIRED:
        write_comparison(stored, study, f"second_{study}")
    write_run_list(stored)
    return stored


@pytest.fixture
def workspace(stored, tmp_path):
    """The test's own copy, with no pages."""
    copy = Workspace.at(tmp_path / "workspace")
    copy.create()
    shutil.copy(stored.database, copy.database)
    return copy


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright's event loop must not be running when a flow starts."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
