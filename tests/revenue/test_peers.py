"""Peer medians against a computation that looks at every pair of firms."""

import statistics
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

END = date(2020, 12, 31)


def two_years(cik, growth, end=END, sic=2834, delay=20):
    """Rows of a long table. The base of 64 keeps every growth exact."""
    before = end - timedelta(365)
    return [
        (cik, before, before + timedelta(20), 64, sic),
        (cik, end, end + timedelta(delay), 64 * (1 + growth), sic),
    ]


def brute_force(table):
    years = [
        (cik, sic // 100, end, filed, value / base - 1)
        for cik, end, filed, value, sic in table
        for other, earlier, first_filed, base, _ in table
        if other == cik and 350 <= (end - earlier).days <= 380 and first_filed <= filed
    ]
    expected = {}
    for cik, industry, end, filed, growth in years:
        known_on = min(day for day in (date(filed.year + n, 4, 30) for n in (0, 1)) if day >= filed)
        votes = {}
        for other, theirs, their_end, their_filing, their_growth in years:
            gap = abs((their_end - end).days)
            if other != cik and theirs == industry and gap <= 92 and their_filing <= known_on:
                votes.setdefault(other, []).append((gap, their_end, their_growth))
        peers = [min(each)[2] for each in votes.values()]
        expected[cik, end] = (growth, len(peers), statistics.median(peers) if peers else None, known_on)
    return expected


@pytest.fixture(scope="module")
def labels(built):
    table = []
    for sic, firms in ((1000, 20), (2000, 21), (3000, 20), (4000, 22)):
        for number in range(firms):
            table += two_years(sic + number, 0 if sic == 4000 else number / 64, sic=sic)
    table += two_years(3092, 1, END - timedelta(92), sic=3099) + two_years(
        3093, 2, END + timedelta(93), sic=3000
    )
    run = built("targets.revenue", table=table)
    rows = run(
        "select cik, peer_count, peer_median, outperform from targets.revenue where growth is not null"
    )
    return {cik: tuple(rest) for cik, *rest in rows.fetchall()}


def test_19_peers_give_no_label_and_20_give_one(labels):
    assert labels[1000] == (19, None, None)
    assert labels[2000] == (20, 10.5 / 64, False)
    assert labels[2020] == (20, 9.5 / 64, True)


def test_a_year_end_92_days_away_is_a_peer_and_93_is_not(labels):
    assert labels[3000][0] == labels[3092][0] == 20
    assert labels[3093][0] == 0


def test_a_tie_with_the_median_does_not_outperform(labels):
    assert labels[4000] == (21, 0, False)
    assert labels[2010] == (20, 10 / 64, False)


@settings(max_examples=6)
@given(st.integers(0, 2**32 - 1))
def test_peer_medians_equal_brute_force_exactly(built, seed):
    random, table = np.random.default_rng(seed), []
    for cik in range(1, 90):
        end = END + timedelta(int(random.choice([-93, -92, -46, 0, 0, 0, 46, 92, 93])))
        sic, delay = (
            int(random.choice([2834, 2836, 3571, 100 * cik])),
            int(random.choice([20, 60, 120, 121, 200])),
        )
        table += two_years(cik, random.integers(-3, 4) / 8, end, sic, delay)
        if cik % 7 == 0:  # a second year in the same window
            table += two_years(cik, random.integers(-3, 4) / 8, end + timedelta(92), sic, delay)
    rows = built("staging.peer_growth", table=table)(
        "select cik, period_end, growth, peer_count, peer_median, known_on from staging.peer_growth"
    )
    assert {(cik, end): tuple(rest) for cik, end, *rest in rows.fetchall()} == brute_force(table)


def test_a_firm_with_two_periods_in_the_window_is_not_its_own_peer_and_votes_once(built):
    table = two_years(1, 1) + two_years(1, 2, END + timedelta(90)) + two_years(2, 0.5)
    rows = built("staging.peer_growth", table=table)(
        "select cik, peer_count, peer_median from staging.peer_growth"
    )
    assert sorted(rows.fetchall()) == [(1, 1, 0.5), (1, 1, 0.5), (2, 1, 1)]


def test_a_peer_counts_as_restated_by_known_on_and_no_later(built):
    restated = [(2, END, date(2021, 4, 30), 96), (2, END, date(2021, 5, 1), 128)]
    run = built("staging.peer_growth", table=two_years(1, 0) + two_years(2, 0.25) + restated)
    assert run("select peer_median from staging.peer_growth where cik = 1").fetchall() == [(0.5,)]
