"""foldhouse calibrate"""

from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import print_rows
from foldhouse.errors import InputError

if TYPE_CHECKING:
    from foldhouse.warehouse.evaluation.calibration import Tally


def calibrate(
    markets: Annotated[
        int, typer.Option(min=1, max=2000, help="Simulated markets in each experiment.")
    ] = 200,
    days: Annotated[int, typer.Option(min=30, max=10_080, help="Test days in each market.")] = 2520,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="The models to judge, as in run daily.")
    ] = "ridge",
    horizons: Annotated[
        list[int] | None, typer.Option("--horizon", min=1, max=252, help="Repeatable. [default: 1 and 21]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The random seed.")] = 42,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Worker processes. [default: one a core]")
    ] = None,
) -> None:
    """Measure the verdicts' false alarms and power on simulated markets. Your warehouse is not touched."""
    from foldhouse.flows import calibration
    from foldhouse.ml.registry import choose_models
    from foldhouse.settings.daily import DailySettings

    chosen = {"models": models, "horizons": horizons or [1, 21], "seed": seed, "jobs": jobs}
    settings = DailySettings.model_validate(chosen)
    if all(recipe.kind == "baseline" for recipe in choose_models(settings.models)):
        raise InputError(f"--models {models}: baselines get no verdict. Add a model such as ridge.")
    if days < 30 * (longest := max(settings.horizons)):
        raise InputError(f"--days {days}: a verdict at horizon {longest} needs {30 * longest}. Raise it.")
    tallies = calibration.calibrate(settings, markets, days)
    print(f"SIMULATED markets with fat tails and clustered volatility, {days:,} test days each, seed {seed}")
    _print_false_alarms([tally for tally in tallies if not tally.planted], markets)
    _print_power([tally for tally in tallies if tally.planted])


def _print_false_alarms(tallies: list["Tally"], markets: int) -> None:
    from scipy.stats import binom

    allowed = int(binom.ppf(0.99, markets, 0.05))
    print("\nNo signal: every `skill` is a false alarm")
    print_rows(
        ["horizon", "models", "question", "markets", "skill", "false_alarm_rate"],
        [(t.horizon, t.models, t.question, t.markets, t.skill, t.skill / t.markets) for t in tallies],
    )
    finding = "None is" if all(tally.skill <= allowed for tally in tallies) else "TOO MANY: a count is"
    print(f"{finding} above {allowed}, which a true rate of 5% exceeds less than once in 100.")


def _print_power(tallies: list["Tally"]) -> None:
    print("\nA planted edge in direction, of the size that a verdict calls detectable")
    print_rows(
        ["horizon", "models", "question", "markets", "skill", "power", "mean_effect", "detectable"],
        [
            (t.horizon, t.models, t.question, t.markets, t.skill, t.skill / t.markets, t.effect, t.detectable)
            for t in tallies
        ],
    )
    print(
        "PlantedRule knows the signal, so its power in direction should be near 0.8. The others must learn it."
    )
