"""Lines and points against an x axis, in one panel or in one for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from foldhouse.reports.charts.canvas import (
    ACTUAL,
    BASELINE,
    EDGE,
    MODEL,
    MUTED,
    TEXT_LINE,
    WIDTH,
    Canvas,
    Key,
    shortened,
)
from foldhouse.reports.charts.dots import MOST_VECTOR_POINTS
from foldhouse.reports.charts.scales import Box, Floats, Scale, floats
from foldhouse.reports.units import ROUGH, Unit

GUTTER = 0.2


@dataclass(frozen=True)
class Layer:
    """A line through `column`, or with line="" its points. Each value of `split` starts a new line."""

    column: str
    label: str = ""
    colour: str = MODEL
    line: str = "-"
    marker: str = ""
    band: tuple[str, str] | None = None
    split: str | None = None

    @property
    def key(self) -> Key:
        return Key(self.label, self.colour, self.marker, self.line)

    @property
    def columns(self) -> list[str]:
        return [self.column, *(self.band or ())]


@dataclass(frozen=True)
class Panels:
    """`x_unit` is not needed for dates. Panels share their scales unless `own_x` or `own_y`."""

    x: str
    axis: str
    unit: Unit
    layers: Sequence[Layer]
    x_unit: Unit = ROUGH
    by: str | None = None
    abreast: int = 2
    own_x: bool = False
    own_y: bool = False
    log: bool = False
    yardstick: float | None = None

    def draw(self, canvas: Canvas, rows: pd.DataFrame) -> None:
        parts = list(rows.groupby(self.by, sort=False)) if self.by else [("", rows)]
        abreast = min(self.abreast, len(parts))
        height = 2.0 if len(parts) == 1 else 1.15 if len(parts) <= 4 else 0.85
        title = TEXT_LINE + 0.03 if self.by else 0
        pitch = title + height + 0.28
        keys = [layer.key for layer in self.layers if layer.label and rows[layer.column].notna().any()]
        canvas.begin(keys, pitch * ceil(len(parts) / abreast) + 0.2)
        ys = [self._y_scale(part if self.own_y else rows, height) for _, part in parts]
        margin = max(y.label_width for y in ys) + 0.07
        gutter = GUTTER + (margin if self.own_y else 0.1)
        width = (WIDTH - 2 * EDGE - 0.08 - margin - gutter * (abreast - 1)) / abreast
        shared_x = self._x_scale(rows, width)
        for number, ((name, part), y) in enumerate(zip(parts, ys, strict=True)):
            line, step = divmod(number, abreast)
            box = Box(
                EDGE + margin + step * (width + gutter), canvas.top + line * pitch + title, width, height
            )
            if self.by:
                canvas.text(box.left, box.top - 0.12, shortened(name, width))
            if step and not self.own_y:
                y = Scale(y.low, y.high, dict.fromkeys(y.ticks, ""))
            axes = box.frame(canvas, self._x_scale(part, width) if self.own_x else shared_x, y)
            if self.yardstick is not None:
                axes.axhline(self.yardstick, color=ACTUAL, linewidth=0.9)
            for layer in self.layers:
                self._plot(axes, part, layer)
        canvas.text(WIDTH / 2, canvas.height - 0.13, self.axis, ha="center", color=MUTED)

    def _heights(self, column: pd.Series) -> Floats:
        values = floats(column)
        return np.log10(np.where(values > 0, values, np.nan)) if self.log else values

    def _y_scale(self, rows: pd.DataFrame, inches: float) -> Scale:
        columns = [self._heights(rows[name]) for layer in self.layers for name in layer.columns]
        values = np.concatenate([*columns, [] if self.yardstick is None else [self.yardstick]])
        if self.log:
            return Scale.logarithmic(values, self.unit, inches)
        return Scale.linear(values, self.unit, inches, across=False)

    def _x_scale(self, rows: pd.DataFrame, inches: float) -> Scale:
        if pd.api.types.is_datetime64_any_dtype(rows[self.x]):
            return Scale.dates(floats(rows[self.x]), inches)
        return Scale.linear(floats(rows[self.x]), self.x_unit, inches)

    def _plot(self, axes: Axes, rows: pd.DataFrame, layer: Layer) -> None:
        rows = rows[rows[layer.column].notna()]
        if layer.colour == MODEL and "is_baseline" in rows and rows.is_baseline.all():
            layer = replace(layer, colour=BASELINE)
        xs, ys = floats(rows[self.x]), self._heights(rows[layer.column])
        if layer.band:
            lows, highs = (self._heights(rows[name]) for name in layer.band)
            axes.fill_between(xs, lows, highs, color=layer.colour, alpha=0.2, linewidth=0)
        style = layer.key.style | {"markersize": 3.5, "linewidth": 0.8 if len(rows) > 150 else 1.2}
        if layer.split:
            starts = np.flatnonzero(np.diff(pd.factorize(rows[layer.split])[0])) + 1
            xs, ys = np.insert(xs, starts, np.nan), np.insert(ys, starts, np.nan)
        if not layer.line and len(rows) > MOST_VECTOR_POINTS / 4:
            style |= {"markersize": 2.2, "alpha": 0.4, "markeredgewidth": 0, "rasterized": True}
        axes.plot(xs, ys, **style)


class FoldsOnPrices:
    """The closes, and under them one bar for each fold: its training window and then its test window."""

    def draw(self, canvas: Canvas, rows: pd.DataFrame) -> None:
        prices, folds = rows[rows.fold_id.isna()], rows[rows.fold_id.notna()]
        height, bars = 1.5, min(0.1 * len(folds) + 0.1, 1.2)
        keys = [
            Key("adjusted close", ACTUAL, line="-"),
            Key("trained on", BASELINE, "s"),
            Key("tested on", MODEL, "s"),
        ]
        canvas.begin(keys, height + bars + 0.36)
        logs = np.log10(floats(prices.close_t))
        y = Scale.logarithmic(logs, ROUGH, height)
        left = EDGE + max(y.label_width, 0.3) + 0.07
        width = WIDTH - EDGE - 0.08 - left
        x = Scale.dates(floats(prices.feature_date), width)
        unlabelled = Scale(x.low, x.high, dict.fromkeys(x.ticks, ""))
        upper = Box(left, canvas.top, width, height).frame(canvas, unlabelled, y)
        upper.plot(floats(prices.feature_date), logs, color=ACTUAL, linewidth=0.8)
        ids = floats(folds.fold_id)
        lower = Box(left, canvas.top + height + 0.08, width, bars).frame(
            canvas, x, Scale(ids.max() + 1, ids.min() - 1, {})
        )
        canvas.text(left - 0.05, canvas.top + height + 0.08 + bars / 2, "folds", ha="right", color=MUTED)
        thickness = 0.7 * 72 * bars / (len(folds) + 1)
        for window, colour in (("train", BASELINE), ("test", MODEL)):
            starts, ends = floats(folds[f"{window}_start"]), floats(folds[f"{window}_end"])
            lower.hlines(ids, starts, ends, color=colour, linewidth=thickness, capstyle="butt")
