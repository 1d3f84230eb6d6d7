"""The daily networks beside their textbook versions: how well they learn, and how fast.

python -m benchmarks.networks learning [--textbook-device cuda] [--folds N] [--most-epochs N]
python -m benchmarks.networks gpu ROWS.csv EPOCHS.json
python -m benchmarks.networks cpu ROWS.csv (--scaled-by EPOCHS.json | --full)

ROWS.csv holds one ticker's features and `y`, a day a row; docs/studies/networks.md has the query that writes it.
Every measurement has a fresh process, so none inherits another's allocator or threads.
"""

import argparse
import json
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.signal import lfilter

from benchmarks.plain.textbook_networks import DailyModel
from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.daily.models.networks import FULL, BiLstm, Network, Recipe, Transformer

OURS = {"bilstm": BiLstm, "transformer": Transformer}
CUTS = [1008 + 252 * fold for fold in range(12)]
CORES = os.cpu_count() or 1
TIMED_EPOCHS = 3
PLANTED_FEATURES = 4  # among 31, a few thousand rows are too few for the Transformer to find the signal


@dataclass(frozen=True)
class Run:
    seconds: float
    epochs: list[int]
    r2: float


def read_series(path: Path) -> Sample:
    table = pd.read_csv(path)
    y = table.pop("y").to_numpy()
    return as_series(table.fillna(table[: CUTS[0]].mean()).to_numpy(np.float64), y)


def planted_series(seed: int) -> Sample:
    """Simulated. Half the target's variance is noise; the rest is lagged, and mostly beyond a linear model."""
    random = np.random.default_rng(seed)
    x = lfilter([0.6], [1, -0.8], random.normal(size=(CUTS[-1] + 4000, PLANTED_FEATURES)), axis=0)
    signal = np.abs(np.roll(x[:, 0], 1)) + np.tanh(2 * np.roll(x[:, 1], 3)) / 2
    return as_series(x, 0.01 * ((signal - signal.mean()) / signal.std() + random.normal(size=len(x))))


def as_series(x: FloatArray, y: FloatArray) -> Sample:
    known_mean = np.concatenate([[0], np.cumsum(y)[:-1] / np.arange(1, len(y))])
    return Sample(x, np.arange(len(y)), y, returns=np.concatenate([[0], y[:-1]]), benchmark=known_mean)


def new_model(name: str, version: str, device: str, seed: int, most_epochs: int) -> DailyModel | Network:
    """`version` is a preset, or `textbook`."""
    if version == "textbook":
        return DailyModel(name, seed, device, most_epochs)
    model = OURS[name](seed, version, device)
    cold, warm = model.recipe.cold, model.recipe.warm
    model.recipe = Recipe(replace(cold, epochs=most_epochs), warm and replace(warm, epochs=most_epochs))
    return model


def walk(build: Callable[[], DailyModel | Network], series: Sample, cuts: Sequence[int]) -> list:
    """One fitted model for each cut."""
    trains, models = [series.take(slice(cut)) for cut in cuts], [build() for _ in cuts]
    if isinstance(models[0], DailyModel):
        return [model.fit(train) for model, train in zip(models, trains, strict=True)]
    if not models[0].warm_starts:
        models[0].fit_together(models, trains)
        return models
    for fold, (model, train) in enumerate(zip(models, trains, strict=True)):
        if fold:
            model.start_from(models[fold - 1])
        model.fit(train)
    return models


def r2(test: Sample, forecast: FloatArray) -> float:
    return float(1 - np.sum((test.y - forecast) ** 2) / np.sum((test.y - test.benchmark[test.rows]) ** 2))


def twelve_folds(name: str, version: str, device: str, series: Sample) -> Run:
    """R2 is pooled over folds 2 to 11, as in the published run."""
    build = partial(new_model, name, version, device, 42, FULL.epochs)
    walk(build, series, [20])  # loads the libraries
    start = time.perf_counter()
    models = walk(build, series, CUTS)
    forecasts = [m.predict(series.take(slice(cut, cut + 252))) for m, cut in zip(models, CUTS, strict=True)]
    seconds = time.perf_counter() - start
    scored = series.take(slice(CUTS[2], CUTS[-1] + 252))
    return Run(seconds, [len(model.epochs) for model in models], r2(scored, np.concatenate(forecasts[2:])))


def epoch_seconds(name: str, version: str, series: Sample) -> float:
    """One epoch of the middle fold on the CPU, validation included."""
    model = new_model(name, version, "cpu", 42, TIMED_EPOCHS)
    model.fit(series.take(slice(71)))  # loads the libraries
    start = time.perf_counter()
    model.fit(series.take(slice(CUTS[6])))
    return (time.perf_counter() - start) / TIMED_EPOCHS


def planted_r2(name: str, version: str, device: str, seed: int, folds: int, most_epochs: int) -> float:
    """The last fold's model on 4,000 later rows. `standard` reaches it through a warm start a fold."""
    series, cuts = planted_series(seed), CUTS[:folds]
    build = partial(new_model, name, version, device, seed, most_epochs)
    model = walk(build, series, cuts if version == "standard" else cuts[-1:])[-1]
    test = series.take(slice(CUTS[-1], None))
    score = r2(test, model.predict(test))
    print(f"{name} {version}, seed {seed}: {score:.3f} after {len(model.epochs)} epochs", file=sys.stderr)
    return score


def in_workers[Result](jobs: Sequence[Callable[[], Result]], threads: int) -> list[Result]:
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(CORES // threads, spawn, torch.set_num_threads, (threads,)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def learning(textbook_device: str, device: str, folds: int, most_epochs: int) -> None:
    devices = {"textbook": textbook_device, "reference": device, "standard": device}
    cases = [(name, version, seed) for version in devices for name in OURS for seed in (1, 2, 3)]
    jobs = [
        partial(planted_r2, name, version, devices[version], seed, folds, most_epochs)
        for name, version, seed in cases
    ]
    index = pd.MultiIndex.from_tuples(cases, names=["network", "version", "seed"])
    table = pd.Series(in_workers(jobs, threads=1), index).unstack()
    table["mean"] = table.mean(axis=1)
    table["of textbook"] = table["mean"].div(table["mean"].xs("textbook", level="version"), level="network")
    print(f"Out-of-sample R2, simulated series; trained on {devices}\n{table.round(3)}")


def gpu(rows: Path, epochs: Path) -> None:
    series, counts = read_series(rows), {}
    print(f"12 folds on {torch.cuda.get_device_name()}")
    for name in OURS:
        runs = {}
        for version in ("textbook", "reference", "standard"):
            (runs[version],) = in_workers([partial(twelve_folds, name, version, "cuda", series)], CORES)
            show(name, version, runs[version], runs["textbook"].seconds)
        counts[name] = runs["textbook"].epochs
    epochs.write_text(json.dumps(counts))


def cpu(rows: Path, scaled_by: Path | None, full: bool) -> None:
    series, textbook = read_series(rows), {}
    print(f"Seconds an epoch of {CUTS[6]} rows, on {CORES} cores")
    for name in OURS:
        (plain,) = in_workers([partial(epoch_seconds, name, "textbook", series)], CORES)
        ours = max(in_workers([partial(epoch_seconds, name, "reference", series)] * CORES, threads=1))
        print(
            f"{name:12}textbook {plain:.2f} on all cores; reference {ours:.2f} on one core "
            f"({plain / ours:.1f}x), with a fold on each core {CORES * plain / ours:.1f}x"
        )
        if scaled_by:
            textbook[name] = plain * np.dot(json.loads(scaled_by.read_text())[name], CUTS) / CUTS[6]
            print(f"{name:12}textbook {textbook[name]:.0f} s for 12 folds: SCALED by {scaled_by}, not run")
        if full:
            (run,) = in_workers([partial(twelve_folds, name, "textbook", "cpu", series)], CORES)
            textbook[name] = run.seconds
            show(name, "textbook", run, run.seconds)
    print("12 folds, each network on one core, both at once")
    runs = in_workers([partial(twelve_folds, name, "standard", "cpu", series) for name in OURS], threads=1)
    for name, run in zip(OURS, runs, strict=True):
        show(name, "standard", run, textbook[name])
    print(f"Both networks: {sum(textbook.values()) / max(run.seconds for run in runs):.1f}x")


def show(name: str, version: str, run: Run, textbook_seconds: float) -> None:
    ratio = textbook_seconds / run.seconds
    print(f"{name:12}{version:10}{run.seconds:7.1f} s {ratio:5.1f}x  R2 {run.r2:+.4f}  epochs {run.epochs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {command: commands.add_parser(command.__name__) for command in (learning, gpu, cpu)}
    parsers[learning].add_argument("--textbook-device", default="cpu")
    parsers[learning].add_argument("--device", default="cpu", help="where ours train")
    parsers[learning].add_argument("--folds", type=int, default=12, choices=range(1, 13))
    parsers[learning].add_argument("--most-epochs", type=int, default=FULL.epochs)
    parsers[gpu].add_argument("rows", type=Path)
    parsers[gpu].add_argument("epochs", type=Path, help="receives the textbook's epochs in each fold")
    parsers[cpu].add_argument("rows", type=Path)
    textbook = parsers[cpu].add_mutually_exclusive_group(required=True)
    textbook.add_argument("--scaled-by", type=Path, help="estimate the textbook's folds from these epochs")
    textbook.add_argument("--full", action="store_true", help="run the textbook's folds: most of an hour")
    for command, own in parsers.items():
        own.set_defaults(command=command)
    arguments = vars(parser.parse_args())
    arguments.pop("command")(**arguments)


if __name__ == "__main__":
    main()
