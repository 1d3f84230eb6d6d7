"""The flows that Prefect starts: on a schedule, from its UI, or through a work pool.

There is `refresh`, and `<name>_study` for each study. Each reads foldhouse.toml as it starts, and a parameter that
is left empty keeps the value given there.
"""

import logging
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, Signature
from typing import Annotated, Any

import prefect
from prefect.logging.handlers import APILogHandler
from prefect.states import Completed, Failed, State
from pydantic import Field

from foldhouse.errors import FoldhouseError, NoDataYet
from foldhouse.flags import HELP
from foldhouse.flows import refresh as refreshing
from foldhouse.flows.studies import run_study
from foldhouse.reports.run_list import headline_of
from foldhouse.settings.loading import load_settings, settings_class
from foldhouse.studies import STUDIES
from foldhouse.warehouse.db.copies import Copies
from foldhouse.wording import some_of
from foldhouse.workspace import Workspace

Folder = Annotated[str, Field(description="The workspace's folder, on the machine that runs the flow.")]


def deployed[**Parameters](
    function: Callable[Parameters, State[Any]],
) -> prefect.Flow[Parameters, State[Any]]:
    """Progress goes to Prefect's log, and an error that the user can act on fails the run without a traceback."""

    @wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> State[Any]:
        with _logging_to_prefect():
            try:
                return function(*arguments, **keywords)
            except NoDataYet as reason:
                return Completed(name="Skipped", message=str(reason))
            except FoldhouseError as error:
                return Failed(message=str(error))

    return prefect.flow(persist_result=False)(call)


@deployed
def refresh(workspace: Folder) -> State[Any]:
    """Take in new bars, score the last forecasts and record the next ones."""
    place = Workspace.at(workspace)
    settings = load_settings(place)
    if not (settings.daily.tickers or place.inbox_files() or Copies.of(place).newest.exists()):
        raise NoDataYet(
            f"There is no data yet. Name tickers in {place.settings_file}, or drop files in {place.inbox}."
        )
    done = refreshing.refresh(place, settings)
    stale = f" No bar for the last close: {some_of(done.stale, 6)}." if done.stale else ""
    if done.run_id is None and not done.failures:
        return Completed(name="Skipped", message=f"Nothing is new since the last refresh.{stale}")
    return _ended(place, done.run_id, done.failures, stale)


def __getattr__(name: str) -> prefect.Flow[..., State[Any]]:
    """Prefect imports a deployment's flow from this module by its name."""
    if not name.endswith("_study") or name.removesuffix("_study") not in STUDIES:
        raise AttributeError(name)
    return deployed(_study_function(name.removesuffix("_study")))


def _study_function(name: str) -> Callable[..., State[Any]]:
    """Its parameters are the study's flags, so that Prefect's form has a field for each."""
    entry, model = STUDIES[name], settings_class(name)

    def study(
        workspace: str, fetch: bool = False, settings: list[str] | None = None, **flags: Any
    ) -> State[Any]:
        place = Workspace.at(workspace)
        given = load_settings(place, name, flags, settings or ())
        failures = pkgutil.resolve_name(entry.fetch)(place, given) if fetch and entry.fetch else []
        return _ended(place, run_study(place, getattr(given, name)), failures)

    fields = {
        flag: _optional(model.model_fields[flag].annotation, text or HELP.get(flag, ""))
        for flag, text in model.flags.items()
    }
    fields["settings"] = _optional(list[str], "Any other setting, each as key=value.")
    fetch = Annotated[bool, Field(description="First fetch the data that it lacks.")]
    parameters = [
        Parameter("workspace", Parameter.POSITIONAL_OR_KEYWORD, annotation=Folder),
        *(
            [Parameter("fetch", Parameter.KEYWORD_ONLY, default=False, annotation=fetch)]
            if entry.fetch
            else []
        ),
        *(
            Parameter(flag, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for flag, kind in fields.items()
        ),
    ]
    study.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    study.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    study.__name__ = study.__qualname__ = f"{name}_study"
    study.__doc__ = (
        f"{entry.question} A field that is left empty keeps its value in foldhouse.toml, or its default."
    )
    return study


def _optional(kind: Any, help: str) -> Any:
    return Annotated[kind | None, Field(description=help)]


def _ended(workspace: Workspace, run_id: str | None, failures: list[str], remark: str = "") -> State[Any]:
    stored = []
    if run_id:
        where = f"Run {run_id} is stored. Its pages are in {workspace.reports / run_id}.{remark}"
        stored = [". ".join(filter(None, [headline_of(workspace, run_id), where]))]
    return (Failed if failures else Completed)(message="\n".join([*failures, *stored]))


@contextmanager
def _logging_to_prefect() -> Iterator[None]:
    progress, handler = logging.getLogger("foldhouse"), APILogHandler()
    progress.setLevel(logging.INFO)
    progress.addHandler(handler)
    try:
        yield
    finally:
        progress.removeHandler(handler)
