"""Figures made of shaded cells. Shades are translucent, so they suit a light page and a dark one."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator

from foldhouse.reports.charts import canvas
from foldhouse.reports.charts.canvas import (
    ACTUAL,
    BASELINE,
    BELOW,
    EDGE,
    MODEL,
    MUTED,
    PAPER,
    WIDTH,
    Key,
    widest,
)
from foldhouse.reports.charts.scales import Floats, draw_labels, fitted_ticks, floats, reach
from foldhouse.reports.units import COUNT, Unit

PITCH = 0.21
FAINTEST, DEEPEST, TIED = 0.05, 0.65, 0.15
IN_CELL: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 7.5}


@dataclass(frozen=True)
class Grid:
    """A `value` for each `row` and `column`. Columns are in the order of `order`, if that is given."""

    value: str
    unit: Unit
    column: str
    axis: str
    row: str = "model"
    order: str | None = None
    yardstick: float = 0
    least_reach: float = 0  # the deepest shade needs at least this gap from the yardstick

    def draw(self, figure: Figure, rows: pd.DataFrame) -> None:
        places, names = pd.factorize(rows[self.row])
        steps, _ = pd.factorize(rows[self.order or self.column], sort=True)
        labels = [str(label) for label in rows[self.column].groupby(steps).first()]
        values = floats(rows[self.value])
        protected = ~np.broadcast_to(rows.get("is_baseline", False), len(rows)).astype(bool)
        gaps = values - self.yardstick
        sizes = np.abs(gaps)[np.abs(gaps) <= reach(gaps, protected)]
        furthest = max(
            self.least_reach, 5 * self.unit.step, float(np.quantile(sizes, 0.95)) if sizes.size else 0
        )
        shown = [canvas.shortened(name) for name in names]
        left = EDGE + widest(shown) + 0.08
        width = min(WIDTH - EDGE - 0.13 - left, 0.9 * len(labels))
        depths = np.full((len(names), len(labels)), np.nan)
        depths[places, steps] = np.where(np.abs(gaps) < self.unit.step / 2, 0, gaps / furthest)
        axes = _shade(figure, depths)
        canvas.lay_out(figure, self._keys(gaps, furthest), self.axis, left, width, PITCH * len(names))
        draw_labels(axes.yaxis, dict(enumerate(shown)), ACTUAL)
        draw_labels(
            axes.xaxis,
            fitted_ticks(axes.xaxis, FixedLocator(range(len(labels))), FixedFormatter(labels), width),
        )
        texts = {
            (steps[i], places[i]): self.unit.cell(values[i]) for i in np.flatnonzero(np.isfinite(values))
        }
        if all(0.88 * canvas.width_of(text) < width / len(labels) - 0.025 for text in texts.values()):
            for (x, y), text in texts.items():
                figure.text(x, y, text, transform=axes.transData, **IN_CELL)

    def _keys(self, gaps: Floats, furthest: float) -> list[Key]:
        keys = [Key(self.unit.tick(self.yardstick), BASELINE, "s", alpha=TIED)]
        for sign, colour, beyond in ((-1, BELOW, " or less"), (1, MODEL, " or more")):
            if (largest := np.nanmax([0, *(sign * gaps)])) > self.unit.step:
                gap = min(largest, furthest)
                label = self.unit.cell(self.yardstick + sign * gap) + beyond * bool(largest > gap)
                keys.insert(
                    len(keys) * (sign > 0), Key(label, colour, "s", alpha=float(_opacity(gap / furthest)))
                )
        return keys


class Confusion:
    """Two by two counts for each model, three models abreast."""

    def draw(self, figure: Figure, rows: pd.DataFrame) -> None:
        # Each model has a block of one grid: a row for its name, one for the outcomes, and two for the counts.
        depths = np.full((4 * ceil(len(rows) / 3), 8), np.nan)
        texts: list[tuple[float, float, str, dict[str, Any]]] = []
        for number, row in enumerate(rows.itertuples()):
            x, y = number % 3 * 3, number // 3 * 4
            counts = np.array([[row.true_up, row.false_up], [row.false_down, row.true_down]])
            depths[y + 2 : y + 4, x : x + 2] = counts / row.n * [[2, -2], [-2, 2]]
            texts.append((x + 0.5, y + 0.2, canvas.shortened(row.model, 1.15), {"size": None}))
            texts += [(x + i, y + 1, word, {"color": MUTED}) for i, word in enumerate(["rose", "fell"])]
            texts += [(x + i, y + 2 + j, COUNT.cell(count), {}) for (j, i), count in np.ndenumerate(counts)]
        axes = _shade(figure, depths)
        for across, down, text, style in texts:
            figure.text(across, down, text, transform=axes.transData, **IN_CELL | style)
        draw_labels(axes.yaxis, dict(enumerate(["", "", "called up", "called down"] * (len(depths) // 4))))
        keys = [Key("right", MODEL, "s", alpha=0.5), Key("wrong", BELOW, "s", alpha=0.5)]
        canvas.lay_out(figure, keys, "", 0.85, WIDTH - 1.05, 0.23 * len(depths))


def _opacity(depth: Floats | float) -> Floats:
    return np.round(FAINTEST + (DEEPEST - FAINTEST) * np.minimum(np.abs(depth), 1), 2)


def _shade(figure: Figure, depths: Floats) -> Axes:
    """A cell for each depth, from -1 (far below the yardstick) to 1. A tie is grey, and NaN is empty."""
    colours = to_rgba_array([BASELINE, MODEL, BELOW])[np.sign(np.nan_to_num(depths)).astype(int)]
    colours[..., 3] = np.where(depths == 0, TIED, np.nan_to_num(_opacity(depths)))
    is_large = depths.size > canvas.MOST_VECTOR_MARKS
    axes = figure.add_subplot(frameon=False, ylim=(len(depths) - 0.5, -0.5))
    edges = (np.arange(count + 1) - 0.5 for count in depths.shape[::-1])
    axes.pcolormesh(*edges, colours, edgecolors="none" if is_large else PAPER, rasterized=is_large)
    return axes
