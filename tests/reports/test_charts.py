import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldhouse.reports.charts.canvas import Canvas
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.grids import Grid
from foldhouse.reports.charts.scales import Scale
from foldhouse.reports.run_report import file_name
from foldhouse.reports.units import COUNT, FINE, PERCENT
from foldhouse.reports.verdict import Tally, headline_of

SCORES = pd.DataFrame(
    {
        "model": ["trees", "ridge", "historical_mean", "zero", "random_sign"],
        "is_baseline": [False, False, True, True, True],
        "r2": [-0.116, 0.0012, 0, -0.0028, -0.8948],
        "fold": 1,
    }
)


def test_a_dot_lies_at_its_value_and_only_a_wild_baseline_leaves_the_scale():
    canvas = Canvas([])
    Dots("", FINE, [Dot("r2")]).draw(canvas, SCORES)
    [axes] = canvas.figure.axes
    marks = {(line.get_marker(), x, y) for line in axes.lines[1:] for x, y in line.get_xydata()}
    left, _ = axes.get_xlim()
    assert -0.13 < left < -0.116
    assert marks == {("o", -0.116, 0), ("o", 0.0012, 1), ("o", 0, 2), ("o", -0.0028, 3), ("<", left, 4)}


def test_a_wild_baseline_does_not_wash_out_a_grid():
    canvas = Canvas([])
    Grid("r2", FINE, "fold", "").draw(canvas, SCORES)
    trees, ridge, _, _, wild = canvas.figure.artists[-1].get_facecolors()
    assert trees.tolist() == wild.tolist()
    assert trees[:3].tolist() != ridge[:3].tolist()


@given(
    st.lists(st.floats(-1e12, 1e12), max_size=4), st.sampled_from([COUNT, FINE, PERCENT]), st.floats(0.8, 4)
)
def test_a_scale_holds_its_values_and_its_labels_say_where_they_stand(values, unit, inches):
    scale = Scale.linear(values, unit, inches)
    assert all(scale.low < value < scale.high for value in values)
    assert len(set(scale.ticks.values())) == len(scale.ticks)
    for tick, label in scale.ticks.items():
        written = float(label.replace(",", "").removesuffix("%").replace("bn", "e9").replace("m", "e6"))
        assert written / unit.scale == pytest.approx(tick, abs=(scale.high - scale.low) / 100)


@given(st.floats(-6, 12), st.floats(0, 8))
def test_a_log_scale_has_ticks_inside_it(low, span):
    scale = Scale.logarithmic(np.array([low, low + span]), FINE, 0.85)
    assert all(scale.low <= tick <= scale.high for tick in scale.ticks)


@given(
    st.lists(st.text(min_size=1) | st.sampled_from(["..", "CON", "a", "A", "^A", "A.B", "A_B"]), unique=True)
)
def test_every_ticker_gets_a_plain_file_name_of_its_own(tickers):
    names = [file_name(ticker) for ticker in tickers]
    assert all(re.fullmatch(r"[\w-]{1,49}", name, re.ASCII) and name != "CON" for name in names)
    assert len({name.lower() for name in names}) == len(tickers)


def test_a_headline_names_where_skill_was_not_found_and_a_suspect_score_overrules_it():
    found = [Tally("direction", 8, 1, 0, False), Tally("money", 8, 0, 2, False)]
    assert headline_of(found, leaky=False)[0] == "Evidence of skill in direction (1 of 8); none in money"
    assert headline_of([*found, Tally("magnitude", 8, 8, 0, True)], leaky=False)[0].startswith("Too good")


def test_values_that_all_read_as_zero_are_not_shaded_as_if_they_differed():
    canvas = Canvas([])
    Grid("r2", FINE, "fold", "").draw(canvas, SCORES.assign(r2=SCORES.r2 * 1e-5))
    assert canvas.figure.artists[-1].get_facecolors()[:, 3].max() < 0.1
