"""The figures of Alphalens's summary tear sheet, for its default periods, with nothing drawn."""

import sys
from pathlib import Path

import pandas as pd
from alphalens import performance, utils

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    rows = pd.read_parquet(folder / "signal.parquet").set_index(["date", "ticker"])
    # By default it drops returns beyond 20 standard deviations, which takes knowing the future.
    data = utils.get_clean_factor_and_forward_returns(
        rows["score"].dropna(), rows["close"].unstack(), filter_zscore=None
    )
    means, _ = performance.mean_return_by_quantile(data, by_date=True, demeaned=False)
    performance.mean_return_by_quantile(data)
    performance.factor_alpha_beta(data)
    for period in (1, 5, 10):
        performance.factor_rank_autocorrelation(data, period)
    figures = {"rank_ic": performance.factor_information_coefficient(data)["1D"]}
    for fifth in range(1, 6):
        figures[f"outcome_{fifth}"] = means["1D"].loc[fifth]
        turnovers = [
            performance.quantile_turnover(data["factor_quantile"], fifth, period) for period in (1, 5, 10)
        ]
        figures[f"share_new_{fifth}"] = turnovers[0]
    pd.DataFrame(figures).dropna().to_parquet(folder / "alphalens.parquet")
