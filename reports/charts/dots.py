"""One row for each model, with its scores as dots on a shared scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory
from numpy.typing import ArrayLike

from foldhouse.reports.charts import canvas
from foldhouse.reports.charts.canvas import ACTUAL, BASELINE, EDGE, MODEL, MUTED, WIDTH, Key, widest
from foldhouse.reports.charts.scales import Floats, draw_ticks, floats, number_ticks, reach
from foldhouse.reports.units import Unit

# Multiples of this, modulo 1, spread evenly with no random numbers.
GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True)
class Dot:
    """With no colour of its own, it is blue for a model and grey where the row `is_baseline`."""

    column: str
    label: str = ""
    marker: str = "o"
    hollow: bool = False
    colour: str | None = None
    span: tuple[str, str] | None = None

    @property
    def key(self) -> Key:
        return Key(self.label, self.colour or MODEL, self.marker, "-" if self.span else "", self.hollow)


@dataclass(frozen=True)
class Dots:
    """`axis` may name columns in braces. A `cloud` column has many values a row, such as one for each ticker."""

    axis: str
    unit: Unit
    dots: Sequence[Dot]
    yardstick: float | str = 0
    yardstick_label: str = ""
    row: str = "model"
    cloud: Dot | None = None
    printed: tuple[str, Unit] | None = None
    in_view: Sequence[float] = ()
    prints_every_dot: bool = False  # where one number alone could be taken for that of another dot

    def draw(self, figure: Figure, rows: pd.DataFrame) -> None:
        rows = rows.assign(place=pd.factorize(rows[self.row])[0], is_baseline=rows.get("is_baseline", False))
        firsts = rows.drop_duplicates("place")
        names, numbers = [canvas.shortened(name) for name in firsts[self.row]], self._numbers(firsts)
        left = EDGE + widest(names) + 0.1
        width = WIDTH - EDGE - widest(numbers) - 0.14 - left
        axes = figure.add_subplot(ylim=(len(firsts) - 0.5, -0.5))
        keys = self._keys(rows, is_cut=self._set_limits(axes, rows))
        pitch = 0.32 if self.cloud and len(firsts) <= 15 else 0.22
        canvas.lay_out(figure, keys, self.axis.format_map(rows.iloc[0]), left, width, pitch * len(firsts))
        draw_ticks(axes.xaxis, number_ticks(axes.xaxis, self.unit, width))
        draw_ticks(axes.yaxis, dict(enumerate(names)), ACTUAL)
        right = blended_transform_factory(figure.transFigure, axes.transData)
        for place, number in enumerate(numbers):
            figure.text(
                1 - EDGE / WIDTH, place, number, transform=right, ha="right", va="center", color=MUTED
            )

        steps = np.repeat(floats(firsts.place), 2) + np.tile([-0.5, 0.5], len(firsts))
        axes.plot(np.repeat(self._yardsticks(firsts), 2), steps, color=ACTUAL, linewidth=0.9)
        if self.cloud:
            jitter = (np.arange(len(rows)) * GOLDEN_RATIO % 1 - 0.5) * 0.55
            crowd = len(rows) / len(firsts)
            size, alpha = (4.5, 0.75) if crowd <= 8 else (3.5, 0.55) if crowd <= 60 else (2.2, 0.35)
            _plot(axes, rows, self.cloud, jitter, markersize=size, alpha=alpha, markeredgewidth=0)
        share_a_row = firsts[[dot.column for dot in self.dots]].notna().sum(axis=1).max() > 1
        for turn, dot in enumerate(self.dots):
            shift = (turn - (len(self.dots) - 1) / 2) * 0.33 if share_a_row else 0
            _plot(axes, firsts, dot, shift)

    def _numbers(self, rows: pd.DataFrame) -> list[str]:
        """What stands at the right of each row: the first dot's value, unless another is `printed`."""
        if not self.dots:
            return [""] * len(rows)
        column, unit = self.printed or (self.dots[0].column, self.unit)
        columns = [dot.column for dot in self.dots] if self.prints_every_dot else [column]
        return [
            " / ".join(unit.cell(value) for value in values if not np.isnan(value))
            for values in zip(*(floats(rows[name]) for name in columns), strict=True)
        ]

    def _yardsticks(self, rows: pd.DataFrame) -> Floats:
        fixed = not isinstance(self.yardstick, str)
        return np.full(len(rows), float(self.yardstick)) if fixed else floats(rows[self.yardstick])

    def _set_limits(self, axes: Axes, rows: pd.DataFrame) -> bool:
        """Leave outliers off the scale, and say whether there are any."""
        dots = [*self.dots, *([self.cloud] if self.cloud else [])]
        values = np.array([floats(rows[name]) for dot in dots for name in (dot.column, *(dot.span or ()))])
        yardsticks = self._yardsticks(rows)
        gaps = values - yardsticks
        furthest = reach(gaps, np.broadcast_to(~rows.is_baseline.to_numpy(bool), gaps.shape))
        shown = np.concatenate([values[np.abs(gaps) <= furthest], yardsticks, self.in_view])
        axes.update_datalim(np.column_stack([shown, np.zeros_like(shown)]))
        axes.autoscale_view()
        low, high = axes.set_xlim(axes.get_xlim())
        return bool(((values < low) | (values > high)).any())

    def _keys(self, rows: pd.DataFrame, is_cut: bool) -> list[Key]:
        keys = [replace(self.cloud.key, marker=".", alpha=0.6)] if self.cloud else []
        keys += [dot.key for dot in self.dots if dot.label and rows[dot.column].notna().any()]
        if rows.is_baseline.any():
            keys += [*([] if keys else [Key("model", MODEL, "o")]), Key("baseline", BASELINE, "o")]
        if self.yardstick_label:
            keys.append(Key(self.yardstick_label, ACTUAL, "|"))
        return [*keys, Key("off the scale", MUTED, "<")] if is_cut else keys


def _plot(axes: Axes, rows: pd.DataFrame, dot: Dot, shifts: ArrayLike, **changes: float) -> None:
    low, high = axes.get_xlim()
    xs, ys = floats(rows[dot.column]), np.add(floats(rows.place), shifts)
    is_baseline = rows.is_baseline.to_numpy(bool)
    ends = np.array([floats(rows[name]) for name in dot.span or (dot.column,)])
    for colour, chosen in ((MODEL, ~is_baseline), (BASELINE, is_baseline)):
        key = replace(dot.key, colour=dot.colour or colour, line="")
        style: dict[str, Any] = (
            key.style | changes | {"clip_on": False, "rasterized": len(rows) > canvas.MOST_VECTOR_MARKS}
        )
        if dot.span and chosen.any():
            lows, highs = ends[:, chosen].clip(low, high)
            axes.hlines(ys[chosen], lows, highs, color=key.colour, linewidth=1.2)
        if (inside := chosen & (xs >= low) & (xs <= high)).any():
            axes.plot(xs[inside], ys[inside], **style)
        for marker, edge, beyond in (("<", low, ends < low), (">", high, ends > high)):
            if (cut := chosen & beyond.any(axis=0)).any():
                arrow: dict[str, Any] = style | {"marker": marker, "markersize": 5}
                axes.plot(np.full(cut.sum(), edge), ys[cut], **arrow)
