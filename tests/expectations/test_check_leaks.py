"""`foldhouse.check_leaks`, on frames as researchers have them. The bars are simulated."""

import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest

import foldhouse
from benchmarks.common.markets import random_bars
from foldhouse.errors import InputError

BARS = random_bars(["A", "B", "C"], days=300)


def returns(bars):
    return bars.groupby("ticker").close.pct_change()


def test_the_leaky_columns_alone_are_named_with_their_first_days_in_200_calls():
    calls = []

    def features(bars):
        calls.append(len(bars))
        r = returns(bars)
        after = r.groupby(bars.ticker).shift(-1)
        bars["r"] = r  # it may change its frame
        return bars.assign(
            tomorrow=after,
            from_june=after.where(bars.date >= "2025-06-02", r),
            one_day=r.mask((bars.ticker == "B") & (bars.date == "2025-08-13"), after),
            warm_up=r.groupby(bars.ticker).transform(lambda own: own.rolling(20).std().bfill()),
            regime=np.where(r > r.median(), "high", "low"),
            **{
                f"mean_{n}": r.groupby(bars.ticker).transform(lambda own, n=n: own.ewm(span=n).mean())
                for n in (5, 90)
            },
        )

    report = foldhouse.check_leaks(features, BARS)
    first = {leak.column: leak.first_day for leak in report.leaks}
    assert first.pop("regime") < date(2024, 11, 15)
    start = BARS.date.min().date()
    assert first == {
        "tomorrow": start,
        "from_june": date(2025, 6, 2),
        "one_day": date(2025, 8, 13),
        "warm_up": start,
    }
    assert not report.passed and not report
    assert "`one_day` uses future data: its value for B on 2025-08-13" in repr(report)
    assert report.calls == len(calls) <= 200
    assert "r" not in BARS


def test_any_number_of_leaky_columns_takes_200_calls():
    def features(bars):
        return pd.DataFrame(
            {n: bars.close.shift(-1).where(bars.date.dt.day_of_year > 4 * n, 0) for n in range(60)}
        )

    report = foldhouse.check_leaks(features, BARS[BARS.ticker == "A"])
    assert len(report.leaks) == 60 and report.calls <= 200


@pytest.mark.parametrize(
    ("frame", "function", "names"),
    [
        (
            BARS.sample(frac=1, random_state=0),
            lambda b, n: b.sort_values("date").groupby("ticker").close.shift(n),
            {},
        ),
        (BARS.set_index(["date", "ticker"]), lambda b, n: b.close.unstack().shift(n).stack(), {}),
        (BARS.set_index("date"), lambda b, n: b.groupby("ticker").close.shift(n), {}),
        (BARS, lambda b, n: b.groupby("ticker").close.rolling(3, center=n < 0).mean(), {}),
        (BARS[:300].set_index("date")[["close"]].tz_localize("Asia/Tokyo"), lambda b, n: b.shift(n), {}),
        (
            BARS.astype({"date": str}).rename(columns={"ticker": "Symbol", "date": "Day"}),
            lambda b, n: b.assign(x=b.groupby("Symbol").close.shift(n)).dropna().reset_index(drop=True),
            {"ticker": "Symbol", "date": "Day"},
        ),
    ],
)
def test_every_usual_layout_is_understood(frame, function, names):
    assert foldhouse.check_leaks(lambda bars: function(bars, 1), frame, **names).passed
    assert not foldhouse.check_leaks(lambda bars: function(bars, -1), frame, **names).passed


def test_a_function_may_need_some_history_and_an_index_but_must_be_repeatable():
    def beta(bars):
        wide = bars.pivot(index="date", columns="ticker", values="close")
        assert len(wide) > 60
        return wide.rolling(60).corr(wide["A"]).stack().rename("beta")

    assert foldhouse.check_leaks(beta, BARS).passed
    [leak] = foldhouse.check_leaks(lambda bars: returns(bars) + np.random.default_rng().random(), BARS).leaks
    assert "not repeatable" in str(leak)


@pytest.mark.parametrize(
    ("function", "frame", "remedy"),
    [
        (returns, BARS.to_dict(), "a pandas DataFrame"),
        (BARS, returns, "check_leaks.make_features, bars"),
        (returns, BARS.drop(columns="date"), "date=NAME"),
        (returns, BARS.rename(columns={"ticker": "permno"}), "ticker=NAME"),
        (returns, pd.concat([BARS, BARS[:1]]), "several rows for A"),
        (returns, BARS.assign(date="soon"), "does not hold dates"),
        (returns, BARS.assign(date=np.arange(len(BARS))), "does not hold dates"),
        (returns, BARS[:2], "nothing to cut"),
        (lambda bars: None, BARS, "returned NoneType"),
        (lambda bars: bars.groupby("ticker").close.mean(), BARS, "cannot be matched"),
        (lambda bars: bars.close + np.zeros(len(BARS)), BARS, "cannot be checked"),
    ],
)
def test_a_wrong_call_is_told_the_remedy(function, frame, remedy):
    with pytest.raises(InputError, match=remedy):
        foldhouse.check_leaks(function, frame)


def test_importing_foldhouse_imports_no_library():
    code = "import sys, foldhouse; print('check_leaks' in dir(foldhouse), {'numpy', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True set()\n"
