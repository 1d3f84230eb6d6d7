"""foldhouse calibrate"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from foldhouse.cli.console import print_rows
from foldhouse.errors import InputError

if TYPE_CHECKING:
    from foldhouse.flows.calibration import Result

# Models are trained on every market, which takes minutes a world.
WORLDS_FOR_MODELS = ["fat_tails", "planted_direction"]


def calibrate(
    worlds: Annotated[
        list[str] | None,
        typer.Option(
            "--world", help="Repeatable. [default: all; with --models, fat_tails and planted_direction]"
        ),
    ] = None,
    markets: Annotated[int, typer.Option(min=1, max=2000, help="Simulated markets in each world.")] = 400,
    days: Annotated[int, typer.Option(min=30, max=10_080, help="Test days in each market.")] = 2520,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="Also train these models, as run daily does, and judge them.")
    ] = "",
    horizons: Annotated[
        list[int] | None, typer.Option("--horizon", min=1, max=252, help="Repeatable. [default: 1, 5 and 21]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The random seed.")] = 42,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Worker processes. [default: one a core]")
    ] = None,
) -> Sequence[Any]:
    """Measure the verdicts' false alarms and power in simulated worlds. Your warehouse is not touched."""
    from foldhouse.flows import calibration
    from foldhouse.ml.calibration.worlds import WORLDS
    from foldhouse.ml.daily.registry import choose_models
    from foldhouse.settings.daily import DailySettings

    chosen = {"models": models, "horizons": horizons or [1, 5, 21], "seed": seed, "jobs": jobs}
    settings = DailySettings.model_validate(chosen)
    if models and all(recipe.kind == "baseline" for recipe in choose_models(settings.models)):
        raise InputError(f"--models {models}: baselines get no verdict. Add a model such as ridge.")
    if days < 30 * (longest := max(settings.horizons)):
        raise InputError(f"--days {days}: a verdict at horizon {longest} needs {30 * longest}. Raise it.")
    names = list(dict.fromkeys(name.lower() for name in worlds or (WORLDS_FOR_MODELS if models else WORLDS)))
    if unknown := [name for name in names if name not in WORLDS]:
        raise InputError(f"--world {unknown[0]}: choose from {', '.join(WORLDS)}.")
    results = calibration.calibrate(settings, names, markets, days)
    print(f"SIMULATED markets: {markets:,} in each world, {days:,} test days each, seed {seed}")
    if without_skill := [result for result in results if result.edge is None]:
        _print_false_alarms(without_skill, markets)
    if with_skill := [result for result in results if result.edge is not None]:
        _print_power(with_skill)
    return results


def _print_false_alarms(results: Sequence[Result], markets: int) -> None:
    from scipy.stats import binom

    from foldhouse.warehouse.results.evaluation import QUESTIONS

    counts = [[result.tallies[question].skill for question in QUESTIONS] for result in results]
    print(f"\nNo skill to be found: each count is of false alarms, and 5% would be {0.05 * markets:g}")
    print_rows(
        ["world", "horizon", "forecaster", *QUESTIONS, "fewest_tested"],
        [
            (
                result.world,
                result.horizon,
                result.forecaster,
                *own,
                min(t.tested for t in result.tallies.values()),
            )
            for result, own in zip(results, counts, strict=True)
        ],
    )
    cells = len(counts) * len(QUESTIONS)
    allowed = int(binom.isf(0.05 / cells, markets, 0.05))
    finding = "None is" if max(map(max, counts)) <= allowed else "TOO MANY: a count is"
    print(
        f"{finding} above {allowed}. At a true rate of 5%, one of these {cells} would be in 1 battery of 20."
    )


def _print_power(results: Sequence[Result]) -> None:
    from foldhouse.ml.calibration.worlds import WORLDS

    print(
        "\nAn edge of the size that a verdict calls detectable, or one three times as large that stops halfway"
    )
    rows = []
    for result in results:
        found = result.tallies[str(WORLDS[result.world].edge_in)]
        key = (result.world, result.horizon, result.forecaster)
        rows.append((*key, result.edge, found.skill, found.skill / found.markets, found.faded))
    print_rows(["world", "horizon", "forecaster", "edge", "skill", "power", "called_faded"], rows)
    print(
        "The rule knows the signal, so its power at the detectable size should be near 0.8. A model must learn it."
    )
