"""What a study declares. flows/studies/flow.py does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from foldhouse.expectations.check import Check
from foldhouse.flows.run.record import Run
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.settings.section import StudySettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.store import Draft
from foldhouse.workspace import Workspace


class Contender(NamedTuple):
    name: str
    is_baseline: bool
    identity: str  # what its forecasts depend on, besides the study's settings and rows


class Study[Settings: StudySettings](ABC):
    tables: ClassVar[tuple[str, ...]] = ()  # every suite about one of these gates it, built-in or the user's
    forecasts: ClassVar[ForecastTable]  # where in `results` they go
    # Settings that choose what is scored or where it runs. A change in any other is a new trial.
    # So is a change of features, by way of the run's `trial_inputs`.
    not_a_trial: ClassVar[set[str]] = {"models", "jobs", "device", "preset", "features", "try_features"}
    can_use_cluster: ClassVar[bool] = True

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def contenders(self) -> list[Contender]:
        """Every model of the run. This is asked first, so it is where an unknown name is refused."""

    @abstractmethod
    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows | None:
        """Under the writers' lock: call `dbt.build`, pass further checks to `run.gate`, and freeze the rows."""

    @abstractmethod
    def probe(self, rows: FrozenRows) -> Probe | None:
        """A small slice of the rows, on which the gate tries the training code. None if nothing is fitted."""

    def check_rows(self, run: Run, rows: FrozenRows) -> Iterable[Check]:
        """Further checks that need only the frozen rows, and so hold no lock."""
        return ()

    @abstractmethod
    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        """With no lock: write `<table>/<part>.parquet` in `folder` for each of its tables in `results`."""

    @abstractmethod
    def finish(self, run: Run, draft: Draft) -> None:
        """The results are in the draft. Pass their checks to `run.gate`, and add what is derived from them."""

    def declares(self, check: Check) -> bool:
        """Whether these settings reproduce a known look-ahead that fails this check. Such a run is stored as leaky."""
        return False

    def honest_twin(self) -> Self | None:
        """A study to run first on the same rows, and to show beside this one."""
        return None

    @classmethod
    def demo(cls, workspace: Workspace) -> Settings | None:
        """Load what the demo needs, with no network, and give the settings that it runs."""
        return None

    @classmethod
    def after_demo(cls, workspace: Workspace) -> None:
        """Take out again whatever of that would be in a user's way."""
        return
