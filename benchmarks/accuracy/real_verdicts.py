"""The verdicts on real stocks: false alarms of useless forecasts, and ordinary rules dated rightly and wrongly.

python -m benchmarks.accuracy.real_verdicts WORKSPACE

The workspace needs built prices of at least 400 stocks. It is only read.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.signal import lfilter
from sklearn.linear_model import Ridge

from foldhouse.cli.console import print_rows
from foldhouse.ml.outside.forecasts import as_calls
from foldhouse.ml.outside.timing import saw_outcome
from foldhouse.settings.score import Kind
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.results.evaluation import QUESTIONS
from foldhouse.warehouse.results.evaluation.calibration import tally_markets
from foldhouse.warehouse.results.evaluation.scoring import days_of
from foldhouse.warehouse.store import Connection, connect, writing
from foldhouse.workspace import Workspace

WARM_UP, FEWEST_BARS, DRAWS, STOCKS = 504, 1500, 400, 100
Rule = Callable[[pd.DataFrame], pd.Series]


def price(days: pd.DataFrame) -> pd.Series:
    return np.exp(days.log_return.cumsum())


def mean_of(days: pd.DataFrame, length: int) -> pd.Series:
    return price(days).rolling(length).mean()


def rsi(days: pd.DataFrame) -> pd.Series:
    change = price(days).diff()
    return change.clip(lower=0).ewm(alpha=1 / 14).mean() / change.abs().ewm(alpha=1 / 14).mean()


def fitted(days: pd.DataFrame) -> pd.Series:
    """Ridge on past returns and the bar's shape, fitted again each year."""
    x = pd.concat(
        [
            *(days.log_return.rolling(n).sum() for n in (1, 2, 5, 20, 60)),
            days[["volatility", "range", "gap"]],
        ],
        axis=1,
    ).fillna(0)
    forecast = pd.Series(np.nan, days.index)
    for start in range(WARM_UP - 1, len(days), 252):
        model = Ridge(0.1).fit(x[: start - 1].to_numpy(), days.y[: start - 1].fillna(0))
        forecast[start : start + 252] = model.predict(x[start : start + 252].to_numpy())
    return forecast


# Each value uses the close of its own day.
RULES: dict[str, tuple[Kind, Rule]] = {
    "close over its 200-day mean": (Kind.returns, lambda days: (price(days) / mean_of(days, 200) - 1) / 100),
    "20-day over 50-day mean": (Kind.signal, lambda days: mean_of(days, 20) / mean_of(days, 50)),
    "RSI": (Kind.signal, rsi),
    "60-day momentum": (Kind.signal, lambda days: price(days).pct_change(60)),
    "ridge, refitted yearly": (Kind.returns, fitted),
    "long above the 200-day mean": (Kind.position, lambda days: 1.0 * (price(days) > mean_of(days, 200))),
    "long in a golden cross": (Kind.position, lambda days: 1.0 * (mean_of(days, 50) > mean_of(days, 200))),
    "one-day reversal": (Kind.returns, lambda days: -0.05 * days.log_return),
}


def with_planted_edge(days: pd.DataFrame) -> pd.Series:
    """A correlation of 0.1 with the outcome: about four points of hit rate."""
    noise = np.random.default_rng(len(days)).standard_normal(len(days))
    return 0.01 * (days.y.fillna(0) + 10 * days.y.std() * noise)


def judged(scratch: Connection, forecasts: list[pd.DataFrame], horizon: int) -> list[tuple[int, int]]:
    """For each question, the forecasts that could be tested and those that got `skill`, each as a run of its own."""
    if not forecasts:
        return [(0, 0)] * len(QUESTIONS)
    rows = pd.concat(days.assign(market=number, model="rule") for number, days in enumerate(forecasts))
    rows = rows.rename(columns={"y": "y_true"}).astype(
        dict.fromkeys(["feature_date", "target_date"], "date32[pyarrow]")
    )
    names = [
        "market",
        "model",
        "feature_date",
        "target_date",
        "close_t",
        "y_true",
        "y_overnight",
        "y_pred",
        "benchmark",
    ]
    tallies = tally_markets(scratch, pa.Table.from_pandas(rows[names], preserve_index=False), horizon)
    return [(tallies[question].tested, tallies[question].skill) for question in QUESTIONS]


def scored(days: pd.DataFrame, y_pred: pd.Series | np.ndarray, horizon: int = 1) -> pd.DataFrame:
    days = days.assign(y_pred=y_pred, benchmark=days.y.expanding().mean().shift(horizon))
    return days[WARM_UP:].dropna(subset=["y", "y_pred"])


def useless(warehouse: Connection, scratch: Connection, tickers: list[str]) -> Iterator[tuple[object, ...]]:
    random = np.random.default_rng(0)
    for horizon in (1, 5, 21):
        stocks = [days_of(warehouse, ticker, horizon) for ticker in tickers[:DRAWS]]
        for name, kept in (("noise", 0), ("persistent noise", 0.993)):
            forecasts = []
            for days in stocks:
                noise = lfilter([np.sqrt(1 - kept**2)], [1, -kept], random.standard_normal(len(days)))
                forecasts.append(scored(days, days.y.mean() + 0.02 * days.y.std() * noise, horizon))
            yield name, horizon, *(skill for _, skill in judged(scratch, forecasts, horizon))


def datings(warehouse: Connection, scratch: Connection, tickers: list[str]) -> Iterator[tuple[object, ...]]:
    stocks = [days_of(warehouse, ticker, 1) for ticker in tickers[:STOCKS]]

    def passed(kind: Kind, rule: Rule, days_early: int) -> list[pd.DataFrame]:
        kept = []
        for days in stocks:
            rows = scored(days, rule(days).shift(-days_early))
            rows = rows if kind is Kind.returns else as_calls(rows, kind, "")
            if not saw_outcome(rows.y_pred.to_numpy(), rows.index.to_numpy(), days, 1):
                kept.append(rows)
        return kept

    for name, (kind, rule) in RULES.items():
        missed = passed(kind, rule, days_early=1)
        skills = sum(skill for _, skill in judged(scratch, missed, 1))
        yield name, STOCKS - len(passed(kind, rule, days_early=0)), STOCKS - len(missed), skills
    yield "a planted edge", STOCKS - len(passed(Kind.returns, with_planted_edge, days_early=0)), None, None


def main(folder: str) -> None:
    with (
        connect(folder) as warehouse,
        tempfile.TemporaryDirectory() as empty,
        writing(Workspace.at(empty)) as draft,
    ):
        dbt.build(draft, ["daily_metrics"])
        long_enough = (
            "select ticker from staging.stock_bars group by ticker having count(*) >= ? order by md5(ticker)"
        )
        tickers = [ticker for (ticker,) in warehouse.execute(long_enough, [FEWEST_BARS]).fetchall()]
        print(f"Rules on {STOCKS} stocks. Skill is summed over the three questions")
        print_rows(
            ["rule", "honest_called_leaky", "misdated_called_leaky", "misdated_skill"],
            list(datings(warehouse, draft.connection, tickers)),
        )
        print(f"\nUseless forecasts of {DRAWS} stocks: counts of skill, where 5% would be {DRAWS // 20}")
        print_rows(["forecast", "horizon", *QUESTIONS], list(useless(warehouse, draft.connection, tickers)))


if __name__ == "__main__":
    main(sys.argv[1])
