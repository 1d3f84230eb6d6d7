"""IC, quantile returns, long-short returns and turnover from Alphalens, with its default periods."""

import sys
from pathlib import Path

import pandas as pd
from alphalens import performance, utils

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    rows = pd.read_parquet(folder / "signal.parquet").set_index(["date", "ticker"])
    data = utils.get_clean_factor_and_forward_returns(rows["score"].dropna(), rows["close"].unstack())
    means, _ = performance.mean_return_by_quantile(data, by_date=True, demeaned=False)
    performance.factor_returns(data)
    figures = {"rank_ic": performance.factor_information_coefficient(data)["1D"]}
    for fifth in range(1, 6):
        figures[f"outcome_{fifth}"] = means["1D"].loc[fifth]
        figures[f"share_new_{fifth}"] = performance.quantile_turnover(data["factor_quantile"], fifth)
    pd.DataFrame(figures).dropna().to_parquet(folder / "alphalens.parquet")
