"""What a firm's peers show on the features that moved its rank."""

import pandas as pd

from foldhouse.ml.revenue.cohorts import Cohorts

FEWEST_PEERS = 5


def with_peer_values(reasons: pd.DataFrame, cohorts: Cohorts, firms: pd.DataFrame) -> pd.DataFrame:
    """Add each feature's median over the firm's cohort and 2-digit industry. `firms` has cohort, cik and sic."""
    firm = ["cohort", "cik"]
    values = pd.DataFrame(
        cohorts.x,
        pd.MultiIndex.from_arrays([cohorts.cohort, cohorts.cik], names=firm),
        list(cohorts.features),
    )
    industries = firms.set_index(firm)["sic"] // 100
    peers = values.reindex(industries.index).groupby(["cohort", industries])
    medians = peers.transform("median").where(peers.transform("count") >= FEWEST_PEERS)
    return reasons.join(medians.stack().rename("peer_value"), on=[*firm, "feature"])
