"""Run studies, judge forecasts, and read the results."""

from datetime import date
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from foldhouse.cli.results.sql import answering
from foldhouse.cli.studies.forecast import LONGEST_PATH, run_with_paths
from foldhouse.cli.studies.run import fetch_for
from foldhouse.errors import FoldhouseError, InputError
from foldhouse.flows.studies import run_study
from foldhouse.lab.arguments import Names, checked, listed, read_options
from foldhouse.lab.base import Commands
from foldhouse.lab.estimators import model_names
from foldhouse.lab.run import Run
from foldhouse.settings.loading import Settings, load_settings
from foldhouse.studies import STUDIES
from foldhouse.warehouse.results.runs import find_run
from foldhouse.warehouse.store import connect
from foldhouse.wording import suggestion

# The options that the command line spells otherwise than their settings.
OPTIONS = {"ticker": "tickers", "horizon": "horizons", "signal": "signals"}


class StudyCommands(Commands):
    """`settings` are the keys of the study's section of foldhouse.toml, which they override."""

    @checked
    def run(self, study: str, /, *, fetch: bool = False, **settings: Any) -> Run:
        """Build, gate, train, store and report. `models` takes names, estimators, and dicts of estimators by name."""
        if study not in STUDIES:
            raise InputError(f"Unknown study {study}. {suggestion(study, STUDIES)}")
        chosen = self._settings(study, settings)
        if fetch:
            fetch_for(self.workspace, study, chosen)
        return Run(self.workspace, run_study(self.workspace, getattr(chosen, study)))

    @checked
    def forecast(
        self, *, path: Annotated[int, Field(ge=1, le=LONGEST_PATH)] | None = None, **settings: Any
    ) -> pd.DataFrame:
        """The daily study's next forecasts. With `path`, `find_run().illustrative_paths` has that many made-up days."""
        run_id = run_with_paths(self.workspace, self._settings("daily", settings).daily, path)
        return Run(self.workspace, run_id).view("forecasts")

    @checked
    def score(
        self,
        forecasts: Any,
        *,
        kind: str | None = None,
        units: str | None = None,
        dated: str | None = None,
        horizon: int | None = None,
        ticker: str | None = None,
        cost_bps: float | None = None,
        test_start: date | None = None,
        **reading: Any,
    ) -> Run:
        """Judge forecasts made elsewhere: a DataFrame or a Series, long or wide, or a path."""
        from foldhouse.flows.score import score

        asked = {"kind": kind, "units": units, "dated": dated, "horizon": horizon, "ticker": ticker}
        run_id = score(
            self.workspace,
            forecasts,
            read_options(**reading),
            **asked,
            cost_bps=cost_bps,
            test_start=test_start,
        )
        return Run(self.workspace, run_id)

    @checked
    def refresh(self, **settings: Any) -> Run | None:
        """Take in new bars, score the last forecasts and record the next. None if nothing was new."""
        from foldhouse.flows.refresh import refresh

        done = refresh(self.workspace, self._settings("daily", settings))
        if done.failures:
            raise FoldhouseError("\n".join(["The rest was used, but these failed:", *done.failures]))
        return Run(self.workspace, done.run_id) if done.run_id else None

    @checked
    def rerun(self, run: Run | str = "latest", *, jobs: int | None = None) -> pd.DataFrame:
        """Repeat a run on its frozen rows. A model matched if none of its predictions is `differing`."""
        from foldhouse.flows.studies.rerun import repeat_run

        return pd.DataFrame(repeat_run(self.workspace, self.find_run(run).record, jobs).models)

    @checked
    def build(self, tickers: Names | None = None, **settings: Any) -> None:
        """Build the features and targets, and check them for leaks, without training."""
        assignments = [f"{key}={','.join(map(str, listed(value)))}" for key, value in settings.items()]
        self._command("build", ticker=tickers, set=assignments)

    def demo(self) -> None:
        """Run every study at the quick preset, in a workspace that holds none of your data."""
        self._command("demo")

    @checked
    def calibrate(
        self,
        worlds: Names | None = None,
        *,
        markets: int | None = None,
        days: int | None = None,
        models: Any = None,
        horizons: int | list[int] | None = None,
        seed: int | None = None,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """The verdicts' false alarms and power in simulated worlds."""
        names = ",".join(model_names(self.workspace, listed(models)))
        sizes = {"markets": markets, "days": days, "horizon": horizons}
        return pd.DataFrame(
            {"world": each.world, "horizon": each.horizon, "forecaster": each.forecaster, "edge": each.edge}
            | {"question": question, **vars(tally)}
            for each in self._command("calibrate", world=worlds, models=names, seed=seed, jobs=jobs, **sizes)
            for question, tally in each.tallies.items()
        )

    @checked
    def find_run(self, run: Run | str = "latest") -> Run:
        """A stored run, by its id or the start of it."""
        if isinstance(run, Run):
            return run
        with connect(self.workspace) as connection:
            return Run(self.workspace, find_run(connection, run).run_id)

    @checked
    def sql(self, query: str, params: list[Any] | dict[str, Any] | None = None) -> pd.DataFrame:
        """Query the warehouse, read-only. `params` stand for ? or $name."""
        with answering(self.workspace, query, params) as answer:
            return pd.DataFrame() if answer is None else answer.df()

    def _settings(self, study: str, given: dict[str, Any]) -> Settings:
        values = {
            OPTIONS.get(key, key): value.tolist() if isinstance(value, pd.Series) else value
            for key, value in given.items()
        }
        for key, value in values.items():
            if key != "models" and getattr(value, "ndim", 0) > 1:
                raise InputError(f"{key} takes no table. Load data first, with load_prices or load_table.")
        values["models"] = model_names(self.workspace, listed(values.get("models")))
        return load_settings(self.workspace, study, values)
