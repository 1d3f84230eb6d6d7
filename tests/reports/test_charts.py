import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.dates import date2num
from matplotlib.figure import Figure

from foldhouse.reports.charts.canvas import BASELINE, BELOW, MODEL
from foldhouse.reports.charts.dots import Dot, Dots
from foldhouse.reports.charts.grids import TIED, Grid
from foldhouse.reports.charts.scales import date_ticks, number_ticks
from foldhouse.reports.run_report import file_name
from foldhouse.reports.units import COUNT, FINE, PERCENT

SCORES = pd.DataFrame(
    {
        "model": ["trees", "ridge", "historical_mean", "zero", "random_sign"],
        "is_baseline": [False, False, True, True, True],
        "r2": [-0.116, 0.0012, 0, -0.0028, -0.8948],
        "fold": 1,
    }
)


def test_a_dot_lies_at_its_value_and_only_a_wild_baseline_leaves_the_scale():
    figure = Figure()
    Dots("", FINE, [Dot("r2")]).draw(figure, SCORES)
    [axes] = figure.axes
    dots = [line for line in axes.lines if line.get_marker() != "None"]
    marks = {(line.get_marker(), x, y) for line in dots for x, y in line.get_xydata()}
    left, _ = axes.get_xlim()
    assert -0.13 < left < -0.116
    assert marks == {("o", -0.116, 0), ("o", 0.0012, 1), ("o", 0, 2), ("o", -0.0028, 3), ("<", left, 4)}


def test_a_wild_baseline_does_not_wash_out_a_grid():
    figure = Figure()
    Grid("r2", FINE, "fold", "").draw(figure, SCORES)
    trees, ridge, _, _, wild = figure.axes[0].collections[0].get_array()[:, 0]
    assert trees.tolist() == wild.tolist()
    assert trees[:3].tolist() != ridge[:3].tolist()


def test_a_tie_in_a_grid_is_grey():
    figure = Figure()
    Grid("r2", FINE, "fold", "").draw(figure, SCORES.assign(r2=[0.1, -0.1, 0, 1e-6, -1e-6]))
    shades = [to_hex(colour[:3]) for colour in figure.axes[0].collections[0].get_array()[:, 0]]
    assert shades == [MODEL, BELOW, BASELINE, BASELINE, BASELINE]


def axes_holding(values, **options):
    axes = Figure().add_subplot(**options)
    axes.plot(values, values)
    return axes


@settings(max_examples=50)
@given(
    st.lists(st.floats(-1e12, 1e12), max_size=4), st.sampled_from([COUNT, FINE, PERCENT]), st.floats(0.8, 4)
)
def test_the_labels_of_an_axis_differ_and_say_where_they_stand(values, unit, inches):
    axes = axes_holding(values)
    ticks = number_ticks(axes.xaxis, unit, inches)
    low, high = axes.get_xlim()
    assert all(low <= value <= high for value in values)
    assert len(set(ticks.values())) == len(ticks)
    for tick, label in ticks.items():
        written = float(label.replace(",", "").removesuffix("%").replace("bn", "e9").replace("m", "e6"))
        assert written / unit.scale == pytest.approx(tick, abs=(high - low) / 100)


@settings(max_examples=50)
@given(st.floats(-6, 12), st.floats(0, 8))
def test_a_log_scale_has_ticks_inside_it(low, span):
    axes = axes_holding(10 ** np.array([low, low + span]), yscale="log")
    ticks = number_ticks(axes.yaxis, FINE, 0.85)
    bottom, top = axes.get_ylim()
    assert ticks
    assert all(bottom * 0.999 <= tick <= top * 1.001 for tick in ticks)


@pytest.mark.parametrize("inches", [1.7, 3.8])
@pytest.mark.parametrize("days", [0, 1, 2, 9, 45, 61, 200, 700, 800, 4000, 9000, 36000])
def test_dates_get_whole_days_months_or_years_as_labels(days, inches):
    ticks = date_ticks(
        axes_holding(date2num(np.datetime64("1960-03-17")) + np.array([0, days])).xaxis, inches
    )
    assert ticks
    for tick, label in ticks.items():
        assert date2num(np.datetime64(label)) == tick


@given(
    st.lists(st.text(min_size=1) | st.sampled_from(["..", "CON", "a", "A", "^A", "A.B", "A_B"]), unique=True)
)
def test_every_ticker_gets_a_plain_file_name_of_its_own(tickers):
    names = [file_name(ticker) for ticker in tickers]
    assert all(re.fullmatch(r"[\w-]{1,49}", name, re.ASCII) and name != "CON" for name in names)
    assert len({name.lower() for name in names}) == len(tickers)


def test_values_that_all_read_as_zero_are_not_shaded_as_if_they_differed():
    figure = Figure()
    Grid("r2", FINE, "fold", "").draw(figure, SCORES.assign(r2=SCORES.r2 * 1e-5))
    assert figure.axes[0].collections[0].get_array()[:, 0][:, 3].max() <= TIED
