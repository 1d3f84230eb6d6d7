"""foldhouse run: a command for each study, made from its settings as it is asked for."""

import pkgutil
import sys
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Annotated, Any, get_origin

import typer
from typer.core import TyperGroup

from foldhouse.cli.console import workspace_of
from foldhouse.cli.studies import options
from foldhouse.errors import InputError
from foldhouse.studies import STUDIES
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from foldhouse.settings.loading import Settings

FETCH = Annotated[bool, typer.Option("--fetch", help="First fetch the data that it lacks.")]
WATCH = Annotated[
    bool, typer.Option("--watch", help="Run again whenever a feature or the settings are saved.")
]


class StudyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(STUDIES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return _command(cmd_name) if cmd_name in STUDIES else None


app = typer.Typer(
    cls=StudyCommands,
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Build, gate, train, store and report.",
)


def _command(name: str) -> Any:
    from foldhouse.settings.loading import settings_class

    entry, model = STUDIES[name], settings_class(name)

    def run(context: typer.Context, watch: bool, fetch: bool = False, **_: object) -> None:
        from foldhouse.cli.studies.summary import print_run
        from foldhouse.cli.studies.watching import run_on_each_save
        from foldhouse.flows.studies import run_study

        def once() -> None:
            print_run(workspace, run_study(workspace, getattr(options.given_settings(context, name), name)))

        workspace, settings = workspace_of(context), options.given_settings(context, name)
        if fetch:
            fetch_for(workspace, name, settings)
        if watch:
            run_on_each_save(workspace, once)
        else:
            once()

    kinds = {
        flag: _option(flag, text, get_origin(model.model_fields[flag].annotation) is list)
        if text
        else options.SHARED[flag]
        for flag, text in model.flags.items()
    }
    switches: dict[str, Any] = {"watch": WATCH, "fetch": FETCH} if entry.fetch else {"watch": WATCH}
    kinds |= {"assignments": options.Assignments} | switches
    parameters = [Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)] + [
        Parameter(flag, Parameter.KEYWORD_ONLY, default=False if flag in switches else None, annotation=kind)
        for flag, kind in kinds.items()
    ]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(name, help=entry.question)(run)
    return typer.main.get_command(single)


def fetch_for(workspace: Workspace, study: str, settings: Settings) -> None:
    if not (fetch := STUDIES[study].fetch):
        raise InputError(f"The {study} study does not fetch its own data. Fetch or load that first.")
    for failure in pkgutil.resolve_name(fetch)(workspace, settings):
        print(failure, file=sys.stderr)


def _option(flag: str, text: str, is_list: bool) -> object:
    """The settings check every value, so the command line takes them as text."""
    name = f"--{flag.replace('_', '-')}"
    if is_list:
        return Annotated[list[str] | None, typer.Option(name, metavar="A,B", help=text)]
    return Annotated[str | None, typer.Option(name, metavar="VALUE", help=text)]
