"""Figures made of shaded cells. Shades are translucent, so they suit a light page and a dark one."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from foldhouse.reports.charts.canvas import (
    BELOW,
    EDGE,
    MODEL,
    MUTED,
    TEXT_LINE,
    WIDTH,
    Canvas,
    Key,
    shortened,
    width_of,
)
from foldhouse.reports.charts.scales import Floats, floats, reach
from foldhouse.reports.units import COUNT, Unit

PITCH = 0.21
FAINTEST, DEEPEST = 0.05, 0.65


@dataclass(frozen=True)
class Cell:
    left: float
    top: float
    width: float
    height: float
    depth: float  # from -1, far below the yardstick, to 1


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
    least_reach: float = 0  # no smaller gap from the yardstick gets the deepest shade

    def draw(self, canvas: Canvas, rows: pd.DataFrame) -> None:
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
        canvas.begin(self._keys(gaps, furthest), PITCH * len(names) + 0.44)
        shown = [shortened(name) for name in names]
        left = EDGE + max(map(width_of, shown)) + 0.08
        width = min((WIDTH - EDGE - left) / len(labels), 0.9)
        for place, name in enumerate(shown):
            canvas.text(left - 0.06, canvas.top + (place + 0.5) * PITCH, name, ha="right")
        every = ceil((max(map(width_of, labels)) + 0.08) / width)
        for step, label in list(enumerate(labels))[::every]:
            if (middle := left + (step + 0.5) * width) + width_of(label) / 2 < WIDTH - EDGE / 2:
                canvas.text(middle, canvas.height - 0.32, label, ha="center", color=MUTED)
        canvas.text(WIDTH / 2, canvas.height - 0.13, self.axis, ha="center", color=MUTED)

        known = np.flatnonzero(np.isfinite(values))
        cells = [
            Cell(left + steps[i] * width, canvas.top + places[i] * PITCH, width, PITCH, gaps[i] / furthest)
            for i in known
        ]
        texts = [self.unit.cell(values[i]) for i in known]
        _shade(canvas, cells, texts if all(0.88 * width_of(text) < width - 0.025 for text in texts) else [])

    def _keys(self, gaps: Floats, furthest: float) -> list[Key]:
        keys = [Key(self.unit.tick(self.yardstick), MODEL, "s", alpha=FAINTEST)]
        for sign, colour, beyond in ((-1, BELOW, " or less"), (1, MODEL, " or more")):
            if (largest := np.nanmax([0, *(sign * gaps)])) > self.unit.step:
                gap = min(largest, furthest)
                label = self.unit.cell(self.yardstick + sign * gap) + beyond * bool(largest > gap)
                keys.insert(len(keys) * (sign > 0), Key(label, colour, "s", alpha=_opacity(gap / furthest)))
        return keys


class Confusion:
    """Two by two counts for each model, three models abreast."""

    def draw(self, canvas: Canvas, rows: pd.DataFrame) -> None:
        left, pitch, height = 0.85, 0.25, 2 * TEXT_LINE + 0.62
        across = (WIDTH - EDGE - left + 0.12) / 3
        width = (across - 0.12) / 2
        canvas.begin(
            [Key("right", MODEL, "s", alpha=0.5), Key("wrong", BELOW, "s", alpha=0.5)],
            height * ceil(len(rows) / 3),
        )
        cells, texts = [], []
        for number, row in enumerate(rows.itertuples()):
            x, y = left + number % 3 * across, canvas.top + number // 3 * height
            canvas.text(x + width, y + 0.08, shortened(row.model, 2 * width), ha="center")
            calls = {"called up": (row.true_up, row.false_up), "called down": (row.false_down, row.true_down)}
            for line, (call, counts) in enumerate(calls.items()):
                canvas.text(
                    x + (line + 0.5) * width, y + 0.25, ("rose", "fell")[line], ha="center", color=MUTED
                )
                top = y + 2 * TEXT_LINE + line * pitch
                if number % 3 == 0:
                    canvas.text(left - 0.06, top + pitch / 2, call, ha="right", color=MUTED)
                for step, count in enumerate(counts):
                    cells.append(
                        Cell(x + step * width, top, width, pitch, (2 if step == line else -2) * count / row.n)
                    )
                    texts.append(COUNT.cell(count))
        _shade(canvas, cells, texts)


def _opacity(depth: float) -> float:
    return round(FAINTEST + (DEEPEST - FAINTEST) * min(abs(depth), 1), 2)


def _shade(canvas: Canvas, cells: list[Cell], texts: list[str]) -> None:
    corners, colours = [], []
    for cell in cells:
        gap = min(0.008, cell.width / 20)
        xs = np.array([gap, cell.width - gap])[[0, 1, 1, 0]] + cell.left
        ys = np.array([0.008, cell.height - 0.008])[[0, 0, 1, 1]] + cell.top
        corners.append(np.column_stack([xs / WIDTH, 1 - ys / canvas.height]))
        colours.append(to_rgba(BELOW if cell.depth < -1e-9 else MODEL, _opacity(cell.depth)))
    shades = PolyCollection(corners, facecolors=colours, linewidths=0, rasterized=len(cells) > 400)
    canvas.figure.add_artist(shades)
    for cell, text in zip(cells, texts, strict=False):
        canvas.text(cell.left + cell.width / 2, cell.top + cell.height / 2, text, ha="center", size=7.5)
