"""What every figure shares: its colours, its width, its heading and key, and how it is saved.

Margins are measured here, in inches, because matplotlib's layout engines triple the time that a figure takes.
"""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

# Okabe and Ito's colours, one meaning each. A page swaps each for the variable of page.css that is named here.
MODEL = "#0072b2"  # a model; in a grid, above the yardstick
BASELINE = "#8a939d"  # a baseline
ACTUAL = "#1b1f24"  # what really happened, or the yardstick to beat
BELOW = "#e69f00"  # below the yardstick
DERIVED = "#009e73"  # a series that was worked out or made up, and never traded
LEAKY = "#cc79a7"  # saw the future
MUTED, LINE, PAPER = "#59636e", "#d8dee4", "#ffffff"
VARIABLES = {MODEL: "good", ACTUAL: "ink", MUTED: "muted", LINE: "line", PAPER: "paper"}

# Narrow enough that its text can be read on a phone.
WIDTH = 4.4
EDGE = 0.06
FONT = 8.5
TEXT_LINE = 0.17
LONGEST_NAME = 1.7
STYLE: dict[Any, Any] = {
    "font.size": FONT,
    "text.color": ACTUAL,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.edgecolor": LINE,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "lines.linewidth": 1.1,
    "path.simplify_threshold": 0.3,
    "svg.fonttype": "none",
}


class Chart(Protocol):
    def draw(self, canvas: "Canvas", rows: pd.DataFrame) -> None: ...


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    label: str
    colour: str
    marker: str = ""
    line: str = ""
    hollow: bool = False
    alpha: float = 1

    @property
    def style(self) -> dict[str, Any]:
        face = PAPER if self.hollow else self.colour
        marks = {
            "marker": self.marker,
            "markerfacecolor": face,
            "markersize": 8 if self.marker == "|" else 5,
        }
        return marks | {"color": self.colour, "linestyle": self.line or "none", "alpha": self.alpha}


class Canvas:
    """A figure whose coordinates are inches from its top left corner."""

    def __init__(self, heading: Sequence[str]) -> None:
        self.figure = Figure(figsize=(WIDTH, 1))
        self._heading = [line for text in heading for line in textwrap.wrap(text, 62)]
        self._heading_height = 0.1 + TEXT_LINE * len(self._heading)
        self.top = self._heading_height + 0.04
        self.height = 1.0

    def begin(self, keys: Sequence[Key], body_height: float) -> None:
        """Write the heading and the legend. The body lies between `top` and `height`."""
        places, x, y = [], EDGE, self.top + TEXT_LINE / 2
        for key in keys:
            width = 0.27 + width_of(key.label)
            if x + width > WIDTH - EDGE:
                x, y = EDGE, y + TEXT_LINE
            places.append((x, y))
            x += width + 0.12
        self.top = y + TEXT_LINE if keys else self.top
        self.height = self.top + body_height
        self.figure.set_figheight(self.height)
        for number, line in enumerate(self._heading):
            self.text(EDGE, 0.14 + number * TEXT_LINE, line, gid=f"heading{number}")
        for key, (x, y) in zip(keys, places, strict=True):
            self.line([x, x + 0.1, x + 0.2], [y] * 3, markevery=[1], **key.style)
            self.text(x + 0.26, y, key.label, color=MUTED)

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        """`y` is the middle of the line."""
        if text:
            self.figure.text(x / WIDTH, 1 - (y + 0.04) / self.height, text, **style)

    def line(self, xs: Sequence[float], ys: Sequence[float], **style: Any) -> None:
        self.figure.add_artist(Line2D([x / WIDTH for x in xs], [1 - y / self.height for y in ys], **style))

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        box = (left / WIDTH, 1 - (top + height) / self.height, width / WIDTH, height / self.height)
        axes = self.figure.add_axes(box)
        axes.set_axis_off()
        return axes

    def save(self, stem: Path) -> str:
        """Write a PNG and an SVG, and return the SVG as a page holds it: themed, and without the heading."""
        stem.parent.mkdir(parents=True, exist_ok=True)
        self.figure.savefig(f"{stem}.png", dpi=170, pil_kwargs={"compress_level": 2})
        text = io.StringIO()
        self.figure.savefig(
            text, format="svg", dpi=170, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
        Path(f"{stem}.svg").write_text(text.getvalue(), encoding="utf-8")
        body = text.getvalue().partition("<svg ")[2].partition(">")[2]
        body = re.sub(r'<g id="heading\d+">.*?</g>', "", body, flags=re.DOTALL)
        body = re.sub(r"<[^>]+>", lambda tag: _themed(tag[0]), re.sub(r">\s+<", "><", body))
        cut = 72 * self._heading_height
        return f'<svg viewBox="0 {cut:.2f} {72 * WIDTH:.2f} {72 * self.height - cut:.2f}">{body}'


def draw(chart: Chart, rows: pd.DataFrame, heading: Sequence[str], stem: Path) -> str:
    with _style(stem.name):
        canvas = Canvas(heading)
        chart.draw(canvas, rows)
        return canvas.save(stem)


@lru_cache(maxsize=4096)
def width_of(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=FONT), ismath=False)[0] / 72


def shortened(name: object, width: float = LONGEST_NAME) -> str:
    """Cut in the middle, since long names mostly differ at their ends."""
    text = shown = "".join(c if c.isprintable() else " " for c in str(name))
    kept = min(len(text), 60)
    while kept > 2 and width_of(shown) > width:
        kept -= 1
        shown = f"{text[: (kept + 1) // 2]}…{text[-(kept // 2) :]}"
    return shown


@contextmanager
def _style(salt: str) -> Iterator[None]:
    """The same figure whatever the user's matplotlibrc says."""
    defaults: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    with matplotlib.rc_context(defaults | STYLE | {"svg.hashsalt": salt}), warnings.catch_warnings():
        # The browser has the letters that matplotlib's own font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _themed(tag: str) -> str:
    if tag.startswith("<g id="):
        return "<g>"
    for colour, variable in VARIABLES.items():
        tag = tag.replace(f": {colour}", f": var(--{variable})")
    return re.sub(r"font-family: [^;\"]+;? ?", "", tag)
