"""SSA, VMD and the entropies against other people's programs."""

import math

import numpy as np
import pytest
from arch.data import sp500
from hypothesis import given
from hypothesis import strategies as st
from vmdpy import VMD

from foldhouse.ml.decomposition.entropy import approximate_entropy, sample_entropy
from foldhouse.ml.decomposition.ssa import denoise
from foldhouse.ml.decomposition.vmd import TOLERANCE, centre_frequencies, vmd

CLOSES = sp500.load()["Close"].to_numpy()
seeds = st.integers(0, 2**32 - 1)


def walk(seed, length):
    return 100 * np.exp(np.cumsum(np.random.default_rng(seed).normal(0, 0.01, length)))


def by_vmdpy(values, count):
    modes, _, centres = VMD(values, 2000, 0, count, 0, 1, TOLERANCE)
    return modes[np.argsort(centres[-1])]


@given(seeds, st.integers(32, 128), st.integers(2, 6), st.booleans())
def test_vmd_equals_vmdpy_on_even_lengths(seed, half, count, is_noise):
    values = np.random.default_rng(seed).normal(size=2 * half) if is_noise else walk(seed, 2 * half)
    values = values / values.std()
    # vmdpy returns the last round but one, which its own rule puts within this sum of squares of the last.
    assert np.sum((vmd(values, count, 2000) - by_vmdpy(values, count)) ** 2) < 2 * TOLERANCE


@pytest.mark.parametrize("count", [2, 5, 7])
def test_vmd_equals_vmdpy_on_real_prices_at_their_own_scale(count):
    window = CLOSES[-512:]
    np.testing.assert_allclose(vmd(window, count, 2000), by_vmdpy(window, count), atol=2e-3 * window.std())


@pytest.mark.parametrize("length", [500, 501])
def test_vmd_recovers_known_tones_on_their_own_days(length):
    frequencies = np.array([0.01, 0.1, 0.3])
    tones = np.array([[1], [0.5], [0.25]]) * np.cos(2 * np.pi * np.outer(frequencies, np.arange(length)))
    modes = vmd(tones.sum(axis=0), 3, 2000)
    np.testing.assert_allclose(modes[:, 60:-60], tones[:, 60:-60], atol=0.005)
    np.testing.assert_allclose(centre_frequencies(modes), frequencies, atol=0.001)


def test_vmd_keeps_the_newest_sample_of_an_odd_length():
    window = CLOSES[-511:]
    jumped = np.append(window[:-1], window[-1] + 100)
    response = vmd(jumped, 5, 10).sum(axis=0) - vmd(window, 5, 10).sum(axis=0)
    assert len(response) == 511
    assert response[-1] > 80 and np.abs(response[:-1]).max() < 20


@given(seeds, st.integers(64, 200), st.sampled_from([1e-9, 1e-3, 7.3, 1e9]))
def test_vmd_gives_the_same_modes_at_any_price_scale(seed, length, scale):
    values = walk(seed, length)
    np.testing.assert_allclose(vmd(scale * values, 4, 2000) / scale, vmd(values, 4, 2000), atol=1e-8)


@pytest.mark.parametrize("level", [0.0, 0.1, 1234.5])
def test_a_constant_series_is_its_own_first_mode_and_has_no_entropy(level):
    values = denoise(np.full(101, level), 10, 3)
    modes = vmd(values, 3, 2000)
    np.testing.assert_allclose(modes, np.outer([level, 0, 0], np.ones(101)), atol=1e-9)
    assert np.isfinite(centre_frequencies(modes)).all()
    assert sample_entropy(values) == approximate_entropy(values) == 0


@given(seeds, st.integers(64, 200), st.integers(3, 30), st.integers(1, 3))
def test_ssa_equals_pyts(seed, length, lags, components):
    from pyts.decomposition import SingularSpectrumAnalysis

    values = walk(seed, length)
    oracle = SingularSpectrumAnalysis(window_size=lags).transform([values])[0]
    np.testing.assert_allclose(denoise(values, lags, components), oracle[:components].sum(axis=0), rtol=1e-8)


@given(seeds, st.integers(100, 400), st.booleans())
def test_entropies_equal_antropy(seed, length, is_noise):
    import antropy

    values = np.random.default_rng(seed).normal(size=length) if is_noise else walk(seed, length)
    assert sample_entropy(values) == pytest.approx(antropy.sample_entropy(values), rel=1e-12)
    assert approximate_entropy(values) == pytest.approx(antropy.app_entropy(values), rel=1e-9)


def test_sample_entropy_is_infinite_where_no_match_goes_on():
    assert sample_entropy(np.array([0.0, 1, 5, 0, 1, -5])) == math.inf
