import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldhouse.ml.portfolios import PORTFOLIOS, Market, Rule, trade


def traded(scores, returns, blocked, rule):
    scores, blocked = np.array(scores, np.float32), np.array(blocked, bool)
    places = np.argsort(np.argsort(scores))
    fifths = np.where(blocked, 0, 1 + 5 * places // scores.shape[1]).astype(np.int8)
    market = Market(np.array(returns, float), blocked, np.zeros_like(blocked), ~blocked)
    return trade(market, scores, fifths, rule), fifths


def in_money(sides, returns, blocked):
    """An account that keeps each position in money. `sides` gives each date's chosen stocks by their sign."""
    capital, positions, rows = 1.0, {}, []
    for date, chosen in enumerate(sides):
        wanted = {stock: value for stock, value in positions.items() if blocked[date][stock]}
        for sign, stocks in chosen.items():
            free = capital - sum(abs(value) for value in wanted.values() if value * sign > 0)
            wanted |= {stock: sign * max(free, 0) / len(stocks) for stock in stocks}
        trades = sum(abs(wanted.get(stock, 0) - positions.get(stock, 0)) for stock in {*wanted, *positions})
        gain = sum(value * returns[date][stock] for stock, value in wanted.items())
        rows.append((trades / capital, gain / capital))
        positions = {stock: value * (1 + returns[date][stock]) for stock, value in wanted.items()}
        capital += gain
    return np.array(rows)


@given(st.integers(0, 10**6))
def test_returns_and_trades_equal_those_of_an_account_kept_in_money(seed):
    random, shape = np.random.default_rng(seed), (12, 25)
    returns, blocked = random.uniform(-0.2, 0.2, shape), random.random(shape) < 0.15
    books, fifths = traded(random.normal(size=shape), returns, blocked, Rule(5, 0))
    sides = {
        "long_short": [{1: np.flatnonzero(row == 5), -1: np.flatnonzero(row == 1)} for row in fifths],
        "top_fifth": [{1: np.flatnonzero(row == 5)} for row in fifths],
        "all_stocks": [{1: np.flatnonzero(row > 0)} for row in fifths],
    }
    for name, chosen in sides.items():
        ours = np.column_stack(
            [books.figures[key][:, PORTFOLIOS.index(name)] for key in ("traded", "gross_return")]
        )
        np.testing.assert_allclose(ours, in_money(chosen, returns, blocked), atol=1e-12)


def test_top_k_keeps_a_stock_within_its_buffer_and_one_that_cannot_be_sold():
    scores = [[5, 4, 3, 2, 1], [5, 3, 4, 2, 1], [5, 2, 4, 3, 1], [1, 2, 3, 4, 5], [1, 2, 3, 4, 5]]
    blocked = np.zeros((5, 5))
    blocked[3, 0] = 1
    books, _ = traded(scores, np.zeros((5, 5)), blocked, Rule(2, 0.5))
    held = [np.flatnonzero(row).tolist() for row in books.weights["top_k"]]
    assert held == [[0, 1], [0, 1], [0, 2], [0, 2], [2, 4]]


def test_a_ruined_long_short_portfolio_is_still_measured():
    returns = [[3, 0, 0, 0, 0], [0, 0, 0, 0, 0.1]]
    books, _ = traded([range(5)] * 2, returns, np.zeros((2, 5)), Rule(1, 0))
    assert books.figures["gross_return"][:, 0] == pytest.approx([-3, 0.1])
