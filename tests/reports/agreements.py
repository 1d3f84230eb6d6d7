"""How each figure that shares a section with a table must agree with it. Both are the frames that their SQL gives."""

import numpy as np
import pandas as pd

KEYS = ("ticker", "model", "fold_id")


def equal(left, right):
    left, right = left.dropna().align(right, join="left")
    return len(left) > 0 and np.allclose(left.astype(float), right.astype(float), atol=1e-9)


def same(*columns, where="model == model"):
    def check(figure, table):
        keys = [key for key in KEYS if key in figure and key in table]
        drawn, listed = figure.set_index(keys), table.query(where).set_index(keys)
        return all(equal(drawn[column], listed[column]) for column in columns)

    return check


def summed_up(column, how, listed, where="model == model"):
    """The table holds the mean or the like of each model's points."""

    def check(figure, table):
        return equal(figure.groupby("model")[column].agg(how), table.query(where).set_index("model")[listed])

    return check


def spans(column, listed):
    """The table's pooled score lies among each model's parts."""

    def check(figure, table):
        parts = figure.groupby("model")[column].agg(["min", "max"]).join(table.set_index("model")[listed])
        return parts[listed].between(parts["min"] - 1e-9, parts["max"] + 1e-9).all()

    return check


def after(change, check):
    return lambda figure, table: check(change(figure), table)


def deepest_fall(equity):
    return (1 - equity / equity.cummax().clip(lower=1)).max()


def pays_as_listed(figure, table):
    """A dot is right of the cost exactly where the table has a net gain."""
    both = figure.merge(table[["model", "net_bps", "delayed_net_bps"]])
    return same("break_even_bps", "cost_bps")(figure, table) and all(
        ((both[f"{late}break_even_bps"] > both.cost_bps) == (both[f"{late}net_bps"] > 0)).all()
        for late in ("", "delayed_")
    )


def leads_reversal(figure, table):
    accuracy = table.pivot(index="ticker", columns="model", values="accuracy")
    lead = accuracy.sub(accuracy["reversal"], axis=0).stack()
    return equal(figure.set_index(["ticker", "model"]).edge_over_reversal, lead)


def no_fold_leads_less_than_the_whole(figure, table):
    """Each fold meets its own majority class, which is at least as hard to beat as that of the whole test."""
    listed = table.set_index("model")
    return (figure.groupby("model").edge.min() - (listed.hit_rate - listed.majority_rate) < 1e-9).all()


def top_tenth(figure):
    return figure.query("top_percent == 10").assign(
        model=pd.col("ranking").str.removesuffix(" (baseline)"), top10_precision=pd.col("precision")
    )


def top_tenths(figure):
    return figure.assign(model=figure.ranking.str.extract(r"top 10%: (.*)")[0])


def top_less_bottom(fifths):
    return fifths.iloc[-1] - fifths.iloc[0]


def beats_all_stocks_as_listed(figure, table):
    """The line ends above that of all stocks for the portfolio with the highest excess return."""
    best = table.loc[table.active_return.idxmax()]
    end = figure[figure.model == best.model].iloc[-1]
    return best.active_return > 0 and end[best.portfolio] > end.all_stocks


LONG_FLAT = "strategy == 'long_flat'"

# For each figure: its table, and the check.
AGREEMENTS = {
    "daily/skill/hit_rate": ("scores", same("hit_rate", "majority_rate")),
    "daily/skill/r2": ("scores", same("r2_oos")),
    "daily/skill/hit_rate_by_fold": ("scores", no_fold_leads_less_than_the_whole),
    "daily/skill/r2_by_fold": ("scores", spans("r2_oos", "r2_oos")),
    "daily/money/alpha": ("economics", same("alpha", where=LONG_FLAT)),
    "daily/money/beta": ("economics", same("beta", where=LONG_FLAT)),
    "daily/money/equity": ("economics", summed_up("equity", deepest_fall, "max_drawdown", LONG_FLAT)),
    "daily/money/cost_stress": (
        "economics",
        lambda figure, table: spans("alpha", "alpha")(
            figure[~figure.trade.str.endswith(", late")].rename(columns={"trade": "model"}),
            table.query(LONG_FLAT),
        ),
    ),
    "daily/robustness/seeds": (
        "seed_gaps",
        lambda figure, table: equal(
            table.query("metric == 'r2_oos'").groupby("model")["mean"].first(),
            figure.groupby("model").r2_oos.mean(),
        ),
    ),
    "tickers/hit_rate_strip": ("summary", summed_up("edge", "median", "edge_median")),
    "tickers/r2_strip": ("summary", summed_up("r2_oos", "median", "r2_median")),
    "tickers/alpha_strip": ("summary", summed_up("alpha", "median", "alpha_median")),
    "tickers/shift": (
        "shift_effect",
        lambda figure, table: equal(
            figure.groupby("model").apply(lambda folds: np.polyfit(folds.ks_stat, folds.r2_oos, 1)[0]),
            table.query("metric == 'r2_oos'").set_index("model").slope,
        ),
    ),
    "decomposition/leak": ("leak_worth", same("causal_mae", "whole_series_mae", "naive_mae")),
    "decomposition/leak_hit_rate": ("leak_worth", same("causal_hit_rate", "whole_series_hit_rate")),
    "decomposition/price_error": ("price_errors", same("mae")),
    "minute/accuracy": ("scores", same("accuracy", "majority_rate")),
    "minute/gain_against_cost": ("scores", pays_as_listed),
    "minute/by_time_of_day": ("scores", spans("accuracy", "accuracy")),
    "minute/edge_strip": ("scores", leads_reversal),
    "minute/net_strip": ("scores", same("delayed_net_bps")),
    "minute/training/class_balance": ("folds", lambda figure, table: equal(figure.up_rate, table.up_rate)),
    "ranking/skill/rank_ic": ("scores", same("rank_ic", "sector_rank_ic")),
    "ranking/skill/quantiles": ("scores", summed_up("excess_return", top_less_bottom, "spread")),
    "ranking/skill/rank_ic_over_time": ("scores", spans("mean_rank_ic", "rank_ic")),
    "ranking/skill/decay": ("scores", after(lambda figure: figure.query("delay == 0"), same("rank_ic"))),
    "ranking/money/long_short_equity": ("long_short", summed_up("net", deepest_fall, "max_drawdown")),
    "ranking/money/drawdown": (
        "long_short",
        summed_up("drawdown", lambda falls: -falls.min(), "max_drawdown"),
    ),
    "ranking/money/long_only_equity": ("long_only", beats_all_stocks_as_listed),
    "ranking/money/turnover": ("long_short", spans("long_short", "turnover")),
    "ranking/money/costs": (
        "long_short",
        after(lambda figure: figure.query("bps == 10"), same("net_return")),
    ),
    "ranking/money/alpha": ("exposures", same("alpha")),
    "volatility/gain": ("scores", same("gain_over_mean")),
    "volatility/total_gain": (
        "scores",
        lambda figure, table: summed_up("total_gain", "last", "total")(
            figure, table.assign(total=table.gain_over_mean * table.n)
        ),
    ),
    "volatility/gain_strip": (
        "every_ticker",
        lambda figure, table: same("effect")(
            figure.query("model == 'ewma'").assign(effect=pd.col("gain_over_mean")), table
        ),
    ),
    "search/ratios": ("leaders", lambda figure, table: equal(table.sharpe, figure.sharpe)),
    "search/gain": (
        "answer",
        lambda figure, table: np.sign(figure.total_gain.iloc[-1]) == np.sign(table.sharpe[0]),
    ),
    "added_value/gain": (
        "scores",
        lambda figure, table: summed_up("gain", "last", "gain")(
            figure,
            table.assign(gain=(table.with_score - table.without_score) * (-1) ** (table.measure == "QLIKE")),
        ),
    ),
    "revenue/auc_by_cohort": ("scores", summed_up("auc", "mean", "auc")),
    "revenue/precision_by_cohort": ("scores", after(top_tenths, spans("precision", "top10_precision"))),
    "revenue/precision_by_rank": ("scores", after(top_tenth, same("top10_precision", "base_rate"))),
}

# These show a quantity that no table of their section holds or implies.
APART = {
    *(
        "daily/robustness/boundaries",
        "tickers/seed_strip",
        "tickers/boundary_strip",
        "revenue/history_weights",
    ),
    *("decomposition/forecasts", "decomposition/denoised", "decomposition/bands", "decomposition/modes"),
    *("decomposition/factors", "minute/calibration", "minute/training/loss", "minute/training/learning_rate"),
    *("minute/training/validation_accuracy", "ranking/coverage/features"),
}
