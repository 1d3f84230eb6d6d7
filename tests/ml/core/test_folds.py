from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from foldhouse.ml.core.folds import FoldPlan, days_before, walk_forward
from foldhouse.ml.core.sample import inner_splits
from tests.ml.panels import random_panel


def spans(rows, horizon=1, newest=None, **plan):
    folds = walk_forward(np.arange(rows), horizon, FoldPlan(**plan), newest)
    return [(f.train[0], f.train[-1], *(f.test[[0, -1]] if len(f.test) else ())) for f in folds]


def test_windows_expand_by_a_year_of_rows():
    assert spans(1512) == [(0, 1007, 1008, 1259), (0, 1259, 1260, 1511)]


def test_a_rolling_window_keeps_its_length():
    assert spans(1512, rolling=True) == [(0, 1007, 1008, 1259), (252, 1259, 1260, 1511)]


def test_a_last_window_is_kept_from_21_rows():
    assert len(spans(1260 + 20)) == 1
    assert spans(1260 + 21)[-1] == (0, 1259, 1260, 1280)


def test_rows_whose_outcome_follows_the_first_test_day_are_purged():
    assert spans(1260, horizon=5) == [(0, 1003, 1008, 1259)]


def test_an_offset_moves_every_boundary():
    assert spans(1522, offset=10) == [(0, 1017, 1018, 1269), (0, 1269, 1270, 1521)]


def test_a_test_start_trains_on_all_before_it_and_never_shortens_the_first_window():
    assert spans(1600, earliest_test=1300) == [(0, 1299, 1300, 1551), (0, 1551, 1552, 1599)]
    assert spans(1400, earliest_test=1300, rolling=True, horizon=5) == [(292, 1295, 1300, 1399)]
    assert spans(1512, earliest_test=500) == spans(1512)


def test_a_test_start_on_a_weekend_means_the_next_trading_day():
    days = np.array(["2024-01-04", "2024-01-05", "2024-01-08"], "datetime64[ns]")
    assert [days_before(days, day) for day in (None, date(2024, 1, 5), date(2024, 1, 6))] == [0, 1, 2]


def test_the_newest_day_gets_the_fold_in_force_even_if_that_has_nothing_to_score():
    assert spans(1260, newest=1260) == [(0, 1007, 1008, 1259), (0, 1259)]
    assert spans(1270, newest=1270)[-1] == (0, 1259)
    assert spans(1290, newest=1290)[-1] == (0, 1259, 1260, 1289)


@given(st.integers(0, 999), st.integers(1, 21), st.integers(21, 63), st.booleans())
def test_no_fold_trains_on_an_outcome_that_was_still_to_come(seed, horizon, test_rows, rolling):
    rows = np.flatnonzero(np.random.default_rng(seed).random(500) < 0.9)
    folds = walk_forward(rows, horizon, FoldPlan(150, test_rows, rolling))
    tested = np.concatenate([fold.test for fold in folds])
    assert np.array_equal(tested, rows[150 : 150 + len(tested)])
    for fold in folds:
        known = rows[rows + horizon <= fold.test[0]]
        assert fold.train[-1] == known[-1]


def test_inner_splits_are_scikit_learns_with_the_purge_as_their_gap():
    train, _ = random_panel(400, horizon=5).samples(np.arange(300), np.arange(305, 320))
    expected = TimeSeriesSplit(5, gap=4).split(train.rows)
    for (earlier, later), (first, second) in zip(inner_splits(train, 5), expected, strict=True):
        assert np.array_equal(earlier.rows, first)
        assert np.array_equal(later.rows, second)
