"""The gate's small trial of the ranking models."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe, Swap
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.ranking.entrants import Entrant
from foldhouse.ml.ranking.panel import Panel, folds_from
from foldhouse.ml.ranking.ranks import centred_ranks, spans
from foldhouse.ml.ranking.walk import walk

DATES, STOCKS = 30, 20


def probe_of(panel: Panel, entrants: Collection[Entrant]) -> Probe:
    """Its last dates, with a few stocks of each. A cut on the first test date shows a label that came too soon."""
    dates = spans(panel.decided)[-DATES:]
    few = panel.take(np.concatenate([np.arange(start, min(stop, start + STOCKS)) for start, stop in dates]))
    [fold] = folds_from(few.decided, few.known, [len(dates) * 4 // 5])
    small = [replace(each, options=replace(each.options, preset="probe", device="cpu")) for each in entrants]

    def scores(swap: Swap) -> dict[str, FloatArray]:
        x = centred_ranks(swap.inputs(few.x.astype(np.float64), few.decided).T, few.decided)
        swapped = replace(few, x=x, y=swap.outcomes(few.y, few.known))
        walked = walk(swapped, [fold], small, FanOut())
        return {name: result.values for name, result in walked.items()}

    ends = [stop - 1 for start, stop in spans(few.decided) if start >= fold.test[0]]
    return Probe(scores, few.decided, few.decided.tolist(), sorted({ends[0], ends[len(ends) // 2]}))
