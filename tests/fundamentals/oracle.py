"""Trailing figures in pandas, one firm and day at a time, by the periods' exact dates."""

import numpy as np

TAGS = {
    "net_income": ["NetIncomeLoss", "ProfitLoss"],
    "operating_cash_flow": [
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
    ],
}


def versions_of(facts, metric):
    """One firm's flows, oldest filing first. Within a filing, the preferred tag comes last."""
    own = facts[facts.tag.isin(TAGS[metric]) & facts.form.str.match("10-[KQ]") & facts.period_start.notna()]
    own = own[own.period_end <= own.filed].assign(
        choice=-own.tag.map(TAGS[metric].index), days=(own.period_end - own.period_start).dt.days
    )
    is_annual = own.form.isin(["10-K", "10-K/A"])
    return own[np.where(is_annual, own.days.between(350, 380), own.days.between(75, 295))].sort_values(
        ["filed", "form", "choice"]
    )


def trailing(versions, day):
    """NaN where the newest period lacks a part."""
    known = versions[versions.filed < day].drop_duplicates(["period_start", "period_end"], keep="last")
    if known.empty:
        return np.nan
    newest = known[known.period_end == known.period_end.max()].nlargest(1, "days").iloc[0]
    if newest.days >= 350:
        return newest.value
    year = known[(known.days >= 350) & ((newest.period_start - known.period_end).dt.days.abs() <= 7)]
    earlier = known[
        (newest.period_end - known.period_end).dt.days.between(350, 380)
        & ((known.days - newest.days).abs() <= 10)
    ]
    return (
        np.nan if year.empty or earlier.empty else year.value.iloc[-1] + newest.value - earlier.value.iloc[-1]
    )
