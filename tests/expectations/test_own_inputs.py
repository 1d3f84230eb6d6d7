"""Python files and the user's tables, under the gate."""

import numpy as np
import pandas as pd
import pytest

from foldhouse.errors import InputError
from foldhouse.expectations.feature_files.checks import check_files
from foldhouse.expectations.findings import findings
from foldhouse.flows.load import load_table
from foldhouse.warehouse.build.user_features import read_user_features, user_columns
from foldhouse.warehouse.results.notes import no_note
from foldhouse.warehouse.store import connect

ASOF = """
    select bars.ticker, bars.date as feature_date, x as mine from staging.daily_bars as bars
    asof join staging.my_news as news on bars.ticker = news.ticker and {}
"""
MERGED = """
import pandas as pd

def features(bars, my_news):
    known = my_news[["ticker", "known_at", "x"]].rename(columns={"known_at": "as_of", "x": "mine"})
    return pd.merge_asof(bars.sort_values("as_of"), known.sort_values("as_of"), on="as_of", by="ticker")
"""


@pytest.fixture
def said(market):
    """What the gate says of one file, with A alone as its sample."""

    def messages(name, text):
        (market.features / name).write_text(text)
        with connect(market) as connection:
            files = read_user_features(market, connection)
            user_columns(connection, files, "select ticker, feature_date from features.daily", ["rsi_14"])
            checks = check_files(connection, files, ["A"], 0, no_note)
        (market.features / name).unlink()
        return " ".join(findings([check for check in checks if not check.passed]))

    return messages


def test_a_python_files_columns_reach_the_features_and_an_edited_helper_is_read_again(market, gate, query):
    (market.features / "mine.py").write_text(
        "from _days import DAYS\n\n"
        "def features(stock_bars):\n"
        "    return stock_bars.assign(gain=stock_bars.groupby('ticker').close.pct_change(DAYS), "
        "up=lambda b: b.gain > 0)"
    )
    for days in (5, 21):
        (market.features / "_days.py").write_text(f"DAYS = {days}")
        assert gate() == {}
        gaps = f"select max(abs(gain - return_{days})) < 1e-6, bool_and(up = (gain > 0)::int), count(gain) > 1400"
        assert query(f"{gaps} from features.daily") == [(True, True, True)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("bars.groupby('ticker').close.pct_change(-1)", "`mine` (features/mine.py) uses future data"),
        ("bars.close > 100", "if the stock later splits"),
        ("(bars.close / bars.last_close).groupby(bars.date).rank()", "if its argument is called stock_bars"),
        ("(bars.ticker == 'C') & (bars.close.shift(-1) > 1.02 * bars.close)", "its value for C on"),
    ],
)
def test_a_leaky_function_is_named_with_its_cause(said, body, cause):
    assert cause in said("mine.py", f"def make(bars):\n    return {body}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def features(bars)\n", "SyntaxError"),
        ("import nowhere", "line 1: the file raised ModuleNotFoundError"),
        ("DAYS = 5", "no function called features"),
        ("def features(bars, targets): ...", "targets is no staged relation"),
        ("def features(bars):\n    return bars.clos", "line 2: features raised AttributeError"),
        ("def features(bars):\n    bars['x'] = 1", "returned NoneType"),
        ("def features(bars):\n    return bars", "gives no feature"),
        ("def features(bars):\n    return bars.assign(x='text')", "a feature is a number"),
        ("def features(bars):\n    return bars.assign(rsi_14=1)", "rsi_14 is taken"),
        ("def features(bars):\n    return bars.assign(x=1, ticker='A')", "several rows for A"),
    ],
)
def test_a_broken_python_file_is_named_with_its_cause(said, text, cause):
    with pytest.raises(InputError, match=f"features/mine.py.*{cause}"):
        said("mine.py", text)


def test_reading_one_late_row_of_a_table_by_its_date_is_caught(market, said):
    days = pd.date_range("2024-06-03", "2025-12-01", freq="W-TUE")
    rows = pd.DataFrame({"ticker": "C", "date": days, "x": np.random.default_rng(0).random(len(days))})
    late = pd.to_timedelta(np.where(days == "2025-03-11", 22, 12), unit="h")
    rows.assign(known_at=days.tz_localize("UTC") + late).to_parquet(market.root / "news.parquet")
    load_table(market, "news", [market.root / "news.parquet"])

    assert said("mine.sql", ASOF.format("bars.as_of >= news.known_at")) == said("mine.py", MERGED) == ""
    message = said("mine.sql", ASOF.format("bars.date >= news.date"))
    assert "for C on 2025-03-11" in message and "staging.my_news before its known_at" in message
    by_date = (
        "def features(bars, my_news):\n    return my_news.assign(mine=my_news.x)[['ticker', 'date', 'mine']]"
    )
    assert "for C on 2025-03-11" in said("mine.py", by_date)
    with pytest.raises(InputError, match=r"no such table is loaded. Did you mean staging.my_news"):
        said("mine.sql", "from staging.my_new")
