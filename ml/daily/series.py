"""From a ticker's frozen rows to the layouts that a daily run trains on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import compress

import numpy as np
import pandas as pd

from foldhouse.features import ALWAYS_FROZEN, UNSEEN
from foldhouse.ml.core.folds import SHORTEST_TEST, FoldPlan, days_before, walk_forward
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.daily.panel import Panel, settle
from foldhouse.ml.daily.registry import Recipe
from foldhouse.ml.daily.scheduling import Layout
from foldhouse.settings.daily import REFIT_ROWS, DailySettings

# A fold uses a feature if this many of its training rows have it, as a share of the first training window.
COVER = 0.2
VIX_COVER = 0.95  # of the first training window, for VIX to scale the intervals


@dataclass(frozen=True, eq=False)
class Series:
    """One ticker at one horizon."""

    ticker: str
    days: pd.DataFrame  # feature_date, target_date, close_t, y, y_overnight: a row for each of the panel's
    panel: Panel
    left_out: tuple[str, ...]
    unseen: Mapping[str, FloatArray] = field(default_factory=dict)  # features that are not for the models

    def feature(self, name: str) -> FloatArray:
        """Whether the models see it or not. NaN if too few days have it."""
        if name in self.panel.features:
            return self.panel.x[:, self.panel.features.index(name)]
        return self.unseen.get(name, np.full(len(self.days), np.nan))

    @property
    def dates(self) -> list[date]:
        return list(self.days["feature_date"].dt.date)

    @property
    def newest(self) -> int | None:
        """The newest day, unless the ticker had left the universe by then."""
        return len(self.days) - 1 if np.isfinite(self.days["close_t"].iloc[-1]) else None


def make_series(
    ticker: str, features: pd.DataFrame, targets: pd.DataFrame, horizon: int, train_rows: int
) -> Series:
    days = targets[targets["horizon"] == horizon].set_index("feature_date")
    days = days.reindex(features["feature_date"]).reset_index()
    names = [name for name in features if name not in ("ticker", "feature_date")]
    values = features[names].to_numpy(np.float64, na_value=np.nan)
    is_seen = np.array([name not in [UNSEEN + each for each in ALWAYS_FROZEN] for name in names])
    names = [name if seen else name.removeprefix(UNSEEN) for name, seen in zip(names, is_seen, strict=True)]
    y = days["y"].to_numpy(np.float64)
    has_target = np.isfinite(y)
    first_window = np.flatnonzero(has_target)[:train_rows]
    fewest_values = max(1, int(COVER * len(first_window)))
    is_kept = (~np.isnan(values[has_target])).sum(axis=0) >= fewest_values
    kept = list(compress(names, is_kept))
    x = settle(values[:, is_kept], first_window[-1] + 1 if len(first_window) else 0)
    has_vix = "vix" in kept and np.mean(~np.isnan(x[first_window, kept.index("vix")])) >= VIX_COVER
    # A volatility that ends early stays at its last reading; the first rows may have none to carry.
    volatility = (
        pd.Series(x[:, kept.index("vix" if has_vix else "volatility_20")] if kept else y).ffill().fillna(0)
    )
    # A doubtful move has no return, and as a lag it counts as none.
    returns = np.nan_to_num(values[:, names.index("log_return")])
    seen = is_seen[is_kept]
    unseen = dict(zip(compress(kept, ~seen), x[:, ~seen].T, strict=True))
    # A ticker that has none of the chosen features is forecast from a constant.
    panel = Panel(
        tuple(compress(kept, seen)) or ("constant",),
        np.ascontiguousarray(x[:, seen]) if seen.any() else np.zeros((len(y), 1)),
        y,
        returns,
        volatility.to_numpy(),
        bool(has_vix),
        horizon,
        fewest_values,
    )
    return Series(ticker, days, panel, tuple(compress(names, ~is_kept & is_seen)), unseen)


def fold_plan(series: Series, settings: DailySettings, offset: int = 0) -> FoldPlan:
    test_rows, rows = REFIT_ROWS[settings.refit], series.panel.rows
    # The folds that are stored but not scored come before `test_start`.
    earlier = rows[rows < days_before(series.days["feature_date"], settings.test_start)]
    earlier = earlier[: max(0, len(earlier) - settings.first_scored_fold * test_rows)]
    return FoldPlan(
        train_rows=settings.train_rows,
        test_rows=test_rows,
        rolling=settings.window == "rolling",
        offset=offset,
        shortest_test=SHORTEST_TEST if settings.short_last_fold else test_rows,
        last_folds=None if settings.test_start else settings.last_folds,
        earliest_test=int(earlier[-1]) + 1 if len(earlier) else 0,
    )


def seeded(recipes: Sequence[Recipe], settings: DailySettings, seed: int) -> list[Recipe]:
    shared = {"preset": settings.preset, "device": settings.device}
    return [
        replace(recipe, seed=seed, tune=settings.tune, price_target=settings.target == "price", **shared)  # type: ignore[arg-type]
        for recipe in recipes
    ]


def layouts(
    series: Series, recipes: Sequence[Recipe], settings: DailySettings
) -> Iterator[tuple[int, Layout, list[Recipe]]]:
    """Every seed on the main grid of folds, and the first seed on each shifted grid."""
    step = REFIT_ROWS[settings.refit]
    for offset in (round(index * step / settings.offsets) for index in range(settings.offsets)):
        plan = fold_plan(series, settings, offset)
        if len(series.panel.rows) < plan.rows_needed(series.panel.rows):
            return
        newest = None if offset else series.newest
        folds = walk_forward(series.panel.rows, series.panel.horizon, plan, newest)
        seeds = range(settings.seed, settings.seed + (1 if offset else settings.seeds))
        yield (
            offset,
            Layout(series.panel, folds, newest),
            [r for s in seeds for r in seeded(recipes, settings, s)],
        )
