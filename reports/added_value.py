"""The part of a page that answers --try. It comes before all else, whatever the study."""

import json

from foldhouse.reports.charts.panels import Layer, Panels
from foldhouse.reports.exhibits import Figure, Section, Table
from foldhouse.reports.units import FINE
from foldhouse.warehouse.results.runs import StoredRun

ADDED_VALUE = Section(
    "What did it add?",
    [
        Table("added_value/scores"),
        Figure(
            "added_value/gain", Panels("date", "gain so far", FINE, [Layer("gain")], by="model", yardstick=0)
        ),
    ],
)


def tries_features(run: StoredRun) -> bool:
    return run.study != "refresh" and bool(json.loads(run.settings).get("try_features"))
