"""Each hand-written solver and bootstrap beside the library call that it replaces, on simulated data.

python -m benchmarks.solvers
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

import numpy as np
from arch.bootstrap import MCS, SPA
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegressionCV, RidgeCV
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.common.measure import cpu_seconds
from foldhouse.ml import significance
from foldhouse.ml.core.sample import Sample
from foldhouse.ml.daily.models.linear import INVERSE_PENALTIES, PENALTIES, Logistic, Ridge
from foldhouse.ml.decomposition.entropy import approximate_entropy, sample_entropy
from foldhouse.ml.decomposition.ssa import denoise

DAYS, FEATURES, MODELS = 2500, 31, 8


@dataclass(frozen=True)
class Race:
    name: str
    ours: Callable[[], ArrayLike]
    library: Callable[[], ArrayLike]


def linear_models(random: np.random.Generator) -> Iterator[Race]:
    """One fold: a search over the penalties, and a year of forecasts."""
    x = random.standard_t(4, (DAYS + 252, FEATURES)) + random.standard_normal((DAYS + 252, 1))
    y = 0.01 * (0.03 * x[:, 0] + random.standard_t(4, len(x)))
    train = Sample(x, np.arange(DAYS), y[:DAYS], y, y, 1)
    test = replace(train, rows=np.arange(DAYS, len(x)), y=np.empty(0))
    ridge = make_pipeline(StandardScaler(), RidgeCV(PENALTIES))
    yield Race(
        "ridge", lambda: Ridge().fit(train).predict(test), lambda: ridge.fit(train.x, train.y).predict(test.x)
    )
    search = {
        "alphas": 1 / INVERSE_PENALTIES,
        "cv": TimeSeriesSplit(5),
        "scoring": "neg_log_loss",
        "l1_ratios": [0],
    }
    for solver in ("lbfgs", "newton-cholesky"):
        model = make_pipeline(StandardScaler(), LogisticRegressionCV(solver=solver, **search))
        yield Race(
            f"logistic, {solver}",
            lambda: Logistic().fit(train).chance_of_up(test),
            lambda model=model: model.fit(train.x, train.y > 0).predict_proba(test.x)[:, 1],
        )


def bootstraps(random: np.random.Generator) -> Iterator[Race]:
    """One ticker. Both sides resample the 250 sums of adjacent days that a run would make of its losses."""
    losses = 10 + random.standard_normal((250, MODELS))
    options = {"reps": significance.DRAWS, "block_size": 7, "seed": 0}

    def computed(test: MCS | SPA) -> ArrayLike:
        test.compute()
        return test.pvalues["Pvalue"].sort_index() if isinstance(test, MCS) else test.pvalues["consistent"]

    yield Race(
        "model confidence set",
        lambda: significance.confidence_set_p(losses, 0),
        lambda: computed(MCS(losses, size=0.05, **options)),
    )
    yield Race(
        "SPA",
        lambda: significance.superior_ability_p(losses[:, 0], losses[:, 1:], 0),
        lambda: computed(SPA(losses[:, 0], losses[:, 1:], **options)),
    )


def signals(random: np.random.Generator) -> Iterator[Race]:
    """SSA of one day's window, and the entropy of one mode over a fold."""
    import antropy
    from pyts.decomposition import SingularSpectrumAnalysis

    closes = 100 + random.standard_normal(DAYS).cumsum()
    ssa = SingularSpectrumAnalysis(window_size=10, groups=[[0, 1, 2]])
    yield Race("SSA", lambda: denoise(closes[:512], 10, 3), lambda: ssa.transform(closes[None, :512]).ravel())
    yield Race("sample entropy", lambda: sample_entropy(closes), lambda: antropy.sample_entropy(closes))
    yield Race(
        "approximate entropy", lambda: approximate_entropy(closes), lambda: antropy.app_entropy(closes)
    )


def main() -> None:
    for library in ("antropy", "pyts.decomposition"):  # Both compile their functions as they are imported.
        print(f"import {library}: {cpu_seconds(partial(import_module, library)):.1f} s")
    print(f"{'':26}{'Foldhouse':>12}{'library':>12}{'ratio':>8}{'largest gap':>13}")
    random = np.random.default_rng(0)
    for race in (*linear_models(random), *bootstraps(random), *signals(random)):
        with threadpool_limits(1):
            gap = np.abs(np.subtract(race.ours(), race.library())).max()  # This also compiles both sides.
            ours, theirs = (1e3 * cpu_seconds(side, 5) for side in (race.ours, race.library))
        print(f"{race.name:26}{ours:9.2f} ms{theirs:9.2f} ms{theirs / ours:7.1f}x{gap:13.0e}")


if __name__ == "__main__":
    main()
