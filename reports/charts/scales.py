"""The range and the ticks of an axis, and the frame that carries two of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from foldhouse.reports.charts.canvas import EDGE, LINE, MUTED, WIDTH, Canvas, width_of
from foldhouse.reports.units import Unit

Floats = NDArray[np.float64]

AnyScale = TypeVar("AnyScale", bound="Scale")

DAY = pd.Timedelta(days=1)
EPOCH = pd.Timestamp(0)
DATE_STEPS = {
    "%Y-%m-%d": ["D", "W-MON", "SMS"],
    "%Y-%m": ["MS", "2MS", "QS", "2QS"],
    "%Y": ["YS", "2YS", "3YS", "5YS", "10YS", "25YS", "100YS"],
}
# A score this many times further from the yardstick than the typical one would flatten the rest.
OUTLIER = 10


def floats(column: pd.Series) -> Floats:
    """NULL becomes NaN, and a date its number of days."""
    if pd.api.types.is_datetime64_any_dtype(column):
        column = (column - EPOCH) / DAY
    return column.to_numpy(dtype=float, na_value=np.nan)


def reach(gaps: Floats, protected: NDArray[np.bool_]) -> float:
    """How far from the yardstick a scale goes: past the typical gap, and past nearly all that are `protected`."""
    sizes = np.abs(gaps)
    seen = sizes > 1e-12
    if not seen.any():
        return 1e-12
    typical = np.quantile(sizes[seen], 0.5, method="lower")
    needed = np.quantile(sizes[seen & protected], 0.95, method="higher") if (seen & protected).any() else 0
    return float(sizes[sizes <= max(OUTLIER * typical, 1.5 * needed)].max())


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: dict[float, str]

    @classmethod
    def linear(cls, values: ArrayLike, unit: Unit, inches: float, across: bool = True) -> Self:
        low, high = _padded(values)
        choices = _even_ticks(low, high, unit)
        return _finest(
            (cls(low, high, {t: unit.tick(t) for t in ticks}) for ticks in choices), inches, across
        )

    @classmethod
    def logarithmic(cls, logs: ArrayLike, unit: Unit, inches: float) -> Self:
        """An upright scale for values whose log10 is drawn."""
        low, high = _padded(logs)
        decades = 10.0 ** np.arange(np.floor(low), high)
        multiples = [np.outer(decades, steps).ravel() for steps in ([1, 2, 5], [1, 3])]
        wide = [*multiples, *(decades[::step] for step in range(1, len(decades) + 1))]
        scales = (
            cls(low, high, {np.log10(t): unit.tick(t) for t in ticks if 10**low <= t <= 10**high})
            for ticks in (_even_ticks(10**low, 10**high, unit) if high - low < 0.7 else wide)
        )
        return _finest(scales, inches, across=False)

    @classmethod
    def dates(cls, days: ArrayLike, inches: float) -> Self:
        low, high = _padded(days, 0.015)
        first, last = (EPOCH + round(day) * DAY for day in (low + 0.5, high - 0.5))
        for spelling, steps in DATE_STEPS.items():
            for step in steps if high - low < 2000 or spelling == "%Y" else ():
                ticks = pd.date_range(first, last, freq=step)
                scale = cls(low, high, {(tick - EPOCH) / DAY: tick.strftime(spelling) for tick in ticks[:12]})
                if len(ticks) > 1 and scale.fits(inches):
                    return scale
        ends = (round(low + share * (high - low)) for share in (0.22, 0.78))
        return cls(low, high, {day: f"{EPOCH + day * DAY:%Y-%m-%d}" for day in ends})

    def fits(self, inches: float, across: bool = True) -> bool:
        if len(self.ticks) < 2:
            return True
        needed = self.label_width + 0.16 if across else max(0.19, inches / 8)
        return bool(np.diff(list(self.ticks)).min() / (self.high - self.low) * inches >= needed)

    @property
    def label_width(self) -> float:
        return max(map(width_of, self.ticks.values()), default=0)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    def frame(self, canvas: Canvas, x: Scale, y: Scale) -> Axes:
        """Axes with a grid line and a label for each tick."""
        right, bottom = self.left + self.width, self.top + self.height
        xs, ys = [self.left, right, np.nan], [bottom, bottom, np.nan]
        for tick, label in x.ticks.items():
            place, half = self.left + x.share(tick) * self.width, width_of(label) / 2
            xs, ys = [*xs, place, place, np.nan], [*ys, self.top, bottom + 0.03, np.nan]
            if place + half <= min(WIDTH - EDGE / 2, right + 0.2) and place - half >= EDGE / 2:
                canvas.text(place, bottom + 0.14, label, ha="center", color=MUTED)
        for tick, label in y.ticks.items():
            place = bottom - y.share(tick) * self.height
            xs, ys = [*xs, self.left, right, np.nan], [*ys, place, place, np.nan]
            middle = min(max(place, self.top + 0.02), bottom - 0.02)
            canvas.text(self.left - 0.05, middle, label, ha="right", color=MUTED)
        canvas.line(xs, ys, color=LINE, linewidth=0.5, zorder=-1)
        axes = canvas.axes(self.left, self.top, self.width, self.height)
        axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
        return axes


def _even_ticks(low: float, high: float, unit: Unit) -> Iterator[Floats]:
    """Round ticks between `low` and `high`, from the finest to the coarsest."""
    smallest = 10 ** np.floor(np.log10((high - low) / 10))
    for step in np.outer([smallest, 10 * smallest, 100 * smallest], [1, 2, 5]).ravel():
        if unit.digits or step * unit.scale >= 1 or step > high - low:
            yield np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _finest(scales: Iterator[AnyScale], inches: float, across: bool) -> AnyScale:
    return next(scale for scale in scales if len(scale.ticks) <= 10 and scale.fits(inches, across))


def _padded(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    known = np.asarray(values, dtype=float)
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if known.size else (0.0, 0.0)
    margin = share * (high - low) if high - low > 1e-8 * max(1, abs(high)) else max(abs(high) * 0.01, 0.01)
    return float(low - margin), float(high + margin)
