"""Made-up firms. Each files 40 days after a quarter, with years to date and last year's beside them."""

import numpy as np
import pandas as pd

FIRMS = list(range(22))
QUARTERS = pd.period_range("2016Q1", "2021Q3", freq="Q")
SHARES = 1e8
# Two for one. The second comes between a quarter's end and its filing.
SPLITS = {1: "2020-06-15", 2: "2020-07-15"}
SPINS_OFF, STOPS_FILING, RESTATES, SLIPS, HAS_TWO_CLASSES = 3, 4, 5, 6, 7


def flows_of(firm):
    """By quarter."""
    step = np.arange(len(QUARTERS))
    revenue = pd.Series(1e8 * (10 + firm) + 1e7 * step, QUARTERS)
    income = revenue / 10 + 1e6 * np.random.default_rng(firm).integers(50, size=len(step))
    return pd.DataFrame(
        {
            "revenue": revenue,
            "cost_of_revenue": 0.6 * revenue,
            "net_income": income,
            "operating_cash_flow": 2 * income,
        }
    )


def assets_of(firm, quarter):
    return 1e9 * (5 + firm) + 1e8 * QUARTERS.get_loc(quarter)


def bars_of(firm, days, rng):
    split = pd.Series(1.0, days)
    if firm in SPLITS:
        split[SPLITS[firm]] = 2
    if firm == SPINS_OFF:
        split["2020-06-15"] = 1.327
    adjusted = 100 * np.exp(rng.normal(0, 0.01, len(days)).cumsum())
    bars = {"close": (adjusted / split.cumprod()).round(2), "split": split, "volume": 1e6}
    return pd.DataFrame(bars).rename_axis("date").reset_index().assign(ticker=f"F{firm:02}")


def facts_of(firm):
    flows, rows = flows_of(firm), []
    to_date = flows.groupby(flows.index.year).cumsum()
    for quarter in QUARTERS[4 : QUARTERS.get_loc("2019Q2") + 1 if firm == STOPS_FILING else None]:
        end = quarter.end_time.normalize()
        filed, form = end + pd.Timedelta(days=40), "10-K" if quarter.quarter == 4 else "10-Q"
        shares = SHARES * (2 if filed >= pd.Timestamp(SPLITS.get(firm, "2100")) else 1)
        on_cover = shares * (
            0.2 if firm == HAS_TWO_CLASSES else 1000 if (firm, quarter.year) == (SLIPS, 2020) else 1
        )
        facts = [
            ("EntityCommonStockSharesOutstanding", None, filed - pd.Timedelta(days=3), on_cover),
            ("assets", None, end, assets_of(firm, quarter)),
            ("equity", None, end, assets_of(firm, quarter) / 4),
        ]
        for shown, dilution in ((quarter, 1), (quarter - 4, 1 + firm / 100)):
            span = pd.Timestamp(shown.year, 1, 1), shown.end_time.normalize()
            facts += [(metric, *span, value) for metric, value in to_date.loc[shown].items()]
            facts.append(("diluted_shares", *span, shares * dilution))
        rows += [(firm, filed, form, *fact) for fact in facts]
    if firm == RESTATES:
        year = pd.Timestamp("2019-01-01"), pd.Timestamp("2019-12-31")
        rows.append((firm, pd.Timestamp("2020-06-30"), "10-K/A", "net_income", *year, 0))
    return pd.DataFrame(
        rows, columns=["cik", "filed", "form", "metric", "period_start", "period_end", "value"]
    )
