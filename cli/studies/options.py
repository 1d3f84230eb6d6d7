"""The options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.flags import HELP

if TYPE_CHECKING:
    from foldhouse.settings.loading import Settings

Tickers = Annotated[list[str] | None, typer.Option("--ticker", help=f"Repeatable. {HELP['tickers']}")]
Models = Annotated[str | None, typer.Option("--models", metavar="A,B", help=HELP["models"])]
Start = Annotated[str | None, typer.Option("--start", metavar="YYYY-MM-DD", help=HELP["start"])]
End = Annotated[str | None, typer.Option("--end", metavar="YYYY-MM-DD", help=HELP["end"])]
TestStart = Annotated[
    str | None,
    typer.Option("--test-start", metavar="YYYY-MM-DD", help=HELP["test_start"]),
]
Seed = Annotated[int | None, typer.Option("--seed", help=HELP["seed"])]
Preset = Annotated[
    str | None, typer.Option("--preset", metavar="quick|standard|reference", help=HELP["preset"])
]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Any setting. Repeatable.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", help=HELP["jobs"])]
Device = Annotated[str | None, typer.Option("--device", metavar="auto|cpu|cuda", help=HELP["device"])]
Horizons = Annotated[
    list[str] | None, typer.Option("--horizon", metavar="DAYS", help=f"Repeatable. {HELP['horizons']}")
]
Signals = Annotated[
    list[str] | None,
    typer.Option("--signal", metavar="NAME", help=f"{HELP['signals']} Repeatable."),
]
Try = Annotated[
    list[str] | None,
    typer.Option("--try", metavar="NAME", help=HELP["try_features"]),
]
SHARED = {
    "try_features": Try,
    "signals": Signals,
    "tickers": Tickers,
    "models": Models,
    "start": Start,
    "end": End,
    "test_start": TestStart,
    "horizons": Horizons,
    "seed": Seed,
    "preset": Preset,
    "jobs": Jobs,
    "device": Device,
}


def given_settings(context: typer.Context, section: str) -> Settings:
    """A command's options are named after the settings of `section` that they set."""
    from foldhouse.settings.loading import load_settings, settings_class

    names = settings_class(section).flags
    flags = {name: value for name, value in context.params.items() if name in names and value != ()}
    return load_settings(workspace_of(context), section, flags, context.params["assignments"] or ())
