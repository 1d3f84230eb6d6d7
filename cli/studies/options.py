"""The options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import workspace_of

if TYPE_CHECKING:
    from foldhouse.settings.loading import Settings

Tickers = Annotated[
    list[str] | None, typer.Option("--ticker", help="Repeat it for more. [default: all loaded]")
]
Models = Annotated[str | None, typer.Option("--models", metavar="A,B", help="The models to train.")]
Start = Annotated[
    str | None, typer.Option("--start", metavar="YYYY-MM-DD", help="Use no bar before this day.")
]
End = Annotated[str | None, typer.Option("--end", metavar="YYYY-MM-DD", help="Use no bar after this day.")]
TestStart = Annotated[
    str | None,
    typer.Option(
        "--test-start",
        metavar="YYYY-MM-DD",
        help="Score the forecasts made from this day on, and train on all before it.",
    ),
]
Seed = Annotated[int | None, typer.Option("--seed", help="The random seed. [default: 42]")]
Preset = Annotated[
    str | None, typer.Option("--preset", metavar="quick|standard|reference", help="[default: standard]")
]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Any setting. Repeatable.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", help="Worker processes. [default: one for each core]")]
Device = Annotated[
    str | None, typer.Option("--device", metavar="auto|cpu|cuda", help="Where networks train.")
]
Horizons = Annotated[
    list[str] | None, typer.Option("--horizon", metavar="DAYS", help="Repeatable. [default: 1]")
]
Signals = Annotated[
    list[str] | None,
    typer.Option("--signal", metavar="NAME", help="Rank by this feature, or by each of a set. Repeatable."),
]
Try = Annotated[
    list[str] | None,
    typer.Option(
        "--try",
        metavar="NAME",
        help="Run with and without a feature, a set or TABLE.COLUMN, and test the difference.",
    ),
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


def given_settings(context: typer.Context, section: str) -> "Settings":
    """A command's options are named after the settings of `section` that they set."""
    from foldhouse.settings.loading import load_settings, settings_class

    names = settings_class(section).flags
    flags = {name: value for name, value in context.params.items() if name in names and value != ()}
    return load_settings(workspace_of(context), section, flags, context.params["assignments"] or ())
