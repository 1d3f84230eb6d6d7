"""Lines and points against an x axis, in one panel or in one for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foldhouse.reports.charts import canvas
from foldhouse.reports.charts.canvas import ACTUAL, BASELINE, EDGE, MODEL, WIDTH, Key, widest
from foldhouse.reports.charts.scales import date_ticks, draw_labels, draw_ticks, floats, number_ticks
from foldhouse.reports.units import ROUGH, Unit

RIGHT = WIDTH - EDGE - 0.13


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

    def draw(self, figure: Figure, rows: pd.DataFrame) -> None:
        parts = list(rows.groupby(self.by, sort=False)) if self.by else [("", rows)]
        abreast = min(self.abreast, len(parts))
        height = 2.0 if len(parts) == 1 else 1.15 if len(parts) <= 4 else 0.85
        lines = ceil(len(parts) / abreast)
        panels: list[Axes] = []
        for number, (_, part) in enumerate(parts):
            first = panels[0] if panels else None
            shared = {"sharex": None if self.own_x else first, "sharey": None if self.own_y else first}
            axes = figure.add_subplot(
                lines, abreast, number + 1, yscale="log" if self.log else "linear", **shared
            )
            if self.yardstick is not None:
                axes.axhline(self.yardstick, color=ACTUAL, linewidth=0.9)
            for layer in self.layers:
                self._plot(axes, part, layer)
            panels.append(axes)

        y_ticks = [number_ticks(axes.yaxis, self.unit, height) for axes in panels]
        margin = 0.07 + max(widest(ticks.values()) for ticks in y_ticks)
        across, down = 0.2 + (margin if self.own_y else 0.16), 0.5 if self.own_x else 0.32
        width = (RIGHT - EDGE - margin - across * (abreast - 1)) / abreast
        has_dates = pd.api.types.is_datetime64_any_dtype(rows[self.x])
        for number, (axes, ys) in enumerate(zip(panels, y_ticks, strict=True)):
            xs = date_ticks(axes.xaxis, width) if has_dates else number_ticks(axes.xaxis, self.x_unit, width)
            # A shared scale is labelled only under the lowest panels, and beside the leftmost.
            draw_ticks(
                axes.xaxis, xs if self.own_x or number + abreast >= len(panels) else dict.fromkeys(xs, "")
            )
            draw_ticks(axes.yaxis, ys if self.own_y or number % abreast == 0 else dict.fromkeys(ys, ""))
            axes.set_title(canvas.shortened(parts[number][0], width))
        figure.subplots_adjust(wspace=across / width, hspace=down / height)
        keys = [layer.key for layer in self.layers if layer.label and rows[layer.column].notna().any()]
        left = EDGE + margin
        canvas.lay_out(figure, keys, self.axis, left, RIGHT - left, lines * (height + down) - down)

    def _plot(self, axes: Axes, rows: pd.DataFrame, layer: Layer) -> None:
        rows = rows[rows[layer.column].notna()]
        if layer.colour == MODEL and "is_baseline" in rows and rows.is_baseline.all():
            layer = replace(layer, colour=BASELINE)
        xs, ys = floats(rows[self.x]), floats(rows[layer.column])
        if layer.band:
            lows, highs = (floats(rows[name]) for name in layer.band)
            axes.fill_between(xs, lows, highs, color=layer.colour, alpha=0.2, linewidth=0)
        style: dict[str, Any] = layer.key.style | {
            "markersize": 3.5,
            "linewidth": 0.8 if len(rows) > 150 else 1.2,
        }
        if layer.split:
            starts = np.flatnonzero(np.diff(pd.factorize(rows[layer.split])[0])) + 1
            xs, ys = np.insert(xs, starts, np.nan), np.insert(ys, starts, np.nan)
        if not layer.line and len(rows) > canvas.MOST_VECTOR_MARKS / 4:
            style |= {"markersize": 2.2, "alpha": 0.4, "markeredgewidth": 0, "rasterized": True}
        axes.plot(xs, ys, **style)


class FoldsOnPrices:
    """The closes, and under them one bar for each fold: its training window and then its test window."""

    def draw(self, figure: Figure, rows: pd.DataFrame) -> None:
        prices, folds = rows[rows.fold_id.isna()], rows[rows.fold_id.notna()]
        height, bars = 1.5, min(0.1 * len(folds) + 0.1, 1.2)
        upper, lower = figure.subplots(
            2, sharex=True, height_ratios=[height, bars], gridspec_kw={"hspace": 0.08}
        )
        upper.semilogy(floats(prices.feature_date), floats(prices.close_t), color=ACTUAL, linewidth=0.8)
        ids = floats(folds.fold_id)
        for window, colour in (("train", BASELINE), ("test", MODEL)):
            starts, ends = floats(folds[f"{window}_start"]), floats(folds[f"{window}_end"])
            lower.hlines(ids, starts, ends, color=colour, linewidth=0.7 * 72 * bars / (len(folds) + 1))
        lower.set(ylim=(ids.max() + 1, ids.min() - 1), xmargin=0.015)
        upper.set_xmargin(0.015)
        ys = number_ticks(upper.yaxis, ROUGH, height)
        left = EDGE + 0.07 + widest(["folds", *ys.values()])
        xs = date_ticks(lower.xaxis, RIGHT - left)
        draw_ticks(upper.yaxis, ys)
        draw_ticks(upper.xaxis, dict.fromkeys(xs, ""))
        draw_ticks(lower.xaxis, xs)
        draw_labels(lower.yaxis, {ids.mean(): "folds"})
        keys = [
            Key("adjusted close", ACTUAL, line="-"),
            Key("trained on", BASELINE, "s"),
            Key("tested on", MODEL, "s"),
        ]
        canvas.lay_out(figure, keys, "", left, RIGHT - left, height + bars + 0.08)
