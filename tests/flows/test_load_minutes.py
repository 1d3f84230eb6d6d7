import json
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from foldhouse.warehouse.store import connect

# The clocks change between these days.
DAYS = ["2024-03-08", "2024-03-11"]


def rows(workspace, query):
    with connect(workspace) as connection:
        return connection.sql(query).fetchall()


def bars(first="04:00", last="19:59"):
    days = [
        pd.date_range(f"{day} {first}", f"{day} {last}", freq="min", tz="America/New_York") for day in DAYS
    ]
    frame = pd.DataFrame({"close": 100.0, "volume": 100}, days[0].append(days[1]).rename("timestamp"))
    frame.iloc[frame.index.indexer_between_time("09:30", "15:59"), 1] = 10_000
    return frame


@pytest.fixture
def load(foldhouse, tmp_path):
    def save_and_load(frame, *flags):
        frame.to_csv(tmp_path / "spy.csv")
        return foldhouse("load", "minutes", tmp_path / "spy.csv", *flags)

    return save_and_load


def starts(workspace):
    return [start for (start,) in rows(workspace, "select starts_at from raw.minute_bars order by 1")]


@pytest.mark.parametrize("hours", [("04:00", "19:59"), ("09:30", "15:59")])
def test_times_without_a_zone_are_the_exchanges_only_if_the_hours_bear_that_out(load, workspace, hours):
    frame = bars(*hours)
    for zone in ("UTC", "America/Chicago", "Etc/GMT+5", "Asia/Kolkata"):
        result = load(frame.tz_convert(zone).tz_localize(None))
        assert result.status == 2 and "--timezone" in result.err, zone
    assert load(frame.tz_localize(None)).status == 0
    assert starts(workspace) == list(frame.index)
    assert load(frame.tz_convert("UTC").tz_localize(None), "--timezone", "UTC").status == 0
    assert starts(workspace) == list(frame.index)


def test_an_hour_that_fits_both_new_york_and_utc_is_refused(load):
    assert load(bars("14:40", "15:40").tz_localize(None)).status == 2


def test_longer_bars_are_refused_since_they_would_be_known_too_early(load):
    result = load(bars()[::5])
    assert result.status == 2 and "5 minutes apart" in result.err


def test_an_overlap_adds_only_what_is_new_and_another_basis_is_refused(load, workspace):
    frame = bars()
    load(frame[:1000])
    frame.iloc[950, 1] = 7
    load(pd.concat([frame[900:], frame[1500:1501].assign(volume=1)])[::-1])
    assert rows(workspace, "select added, replaced, unchanged from meta.loads order by load_id")[1] == (
        920,
        1,
        99,
    )
    refused = load(frame[1800:].assign(close=25))
    assert refused.status == 2 and "0.25 times the stored" in refused.err
    query = (
        "select list(volume order by starts_at), max(known_at - starts_at), min(close) from raw.minute_bars"
    )
    assert rows(workspace, query) == [(list(frame.volume), timedelta(seconds=60), 100)]
    load(frame[1800:].assign(close=25), "--replace")
    assert len(starts(workspace)) == 120


def test_a_saved_reply_with_no_bars_is_refused(foldhouse, tmp_path):
    (tmp_path / "x.json").write_text(json.dumps({"status": "OK", "results": None}))
    assert "holds no bars" in foldhouse("load", "minutes", tmp_path).err


def test_real_bars_load_as_they_are(foldhouse, workspace, real_data):
    folder = real_data / "market" / "minute"
    assert foldhouse("load", "minutes", folder).status == 0
    reply = pd.DataFrame(json.loads((folder / "polygon_aggs_VERU.json").read_text())["results"])
    columns = "epoch_ms(starts_at), open, high, low, close, volume, vwap, trade_count"
    stored = rows(workspace, f"select {columns} from raw.minute_bars where ticker = 'VERU' order by 1")
    np.testing.assert_array_equal(stored, reply[["t", "o", "h", "l", "c", "v", "vw", "n"]])
    assert rows(workspace, "select count(*) from raw.minute_bars where ticker = 'SPY'") == [(406_864,)]
