import shutil

import numpy as np
import pandas as pd

from foldhouse.warehouse import store
from tests.metrics.oracle import assert_views_match


def test_views_equal_their_oracles_on_real_forecasts(foldhouse, workspace, draft, real_data, tmp_path):
    workspace.create()
    shutil.copy(draft.workspace.database, workspace.database)
    prices = real_data / "market" / "daily" / "AAPL.csv.gz"
    bars = pd.read_csv(prices)
    momentum = np.log(bars.Close).diff().rolling(20).mean()
    frames = [
        pd.DataFrame({"target_date": bars.Date.str[:10], "forecast": momentum.shift(h) / 5, "horizon": h})[
            1600:
        ]
        for h in (1, 21)
    ]
    pd.concat(frames).to_csv(tmp_path / "AAPL.csv", index=False)
    assert foldhouse("load", "prices", prices).status == 0

    outcome = foldhouse("score", tmp_path / "AAPL.csv")

    assert "No evidence of skill." in outcome.out
    with store.connect(workspace) as connection:
        said = str(connection.sql("select sentence from metrics.verdicts").fetchall())
        assert "AAPL, forecast: no evidence of skill in 2,584 days. An edge under 2." in said
        predictions = connection.sql(
            "from results.predictions join results.models using (run_id, model)"
        ).df()
        assert_views_match(lambda view: connection.sql(f"from metrics.{view}").df(), predictions)
