"""F1 with 95% intervals from resampling pages."""

import numpy as np

N_RESAMPLES = 2000

Counts = list[list[int]]
"""For each page: how many were right, found and expected."""


def with_interval(counts: Counts) -> str:
    low, high = np.percentile(_resampled(counts), [2.5, 97.5])
    return f"{_f1(np.sum(counts, 0)):.2f} ({low:.1f} to {high:.1f})"


def difference(counts: Counts, baseline: Counts) -> str:
    """Both are resampled alike, so this is narrower than their own intervals suggest."""
    low, high = np.percentile(_resampled(counts) - _resampled(baseline), [2.5, 97.5])
    return f"{_f1(np.sum(counts, 0)) - _f1(np.sum(baseline, 0)):+.2f} ({low:+.1f} to {high:+.1f})"


def _resampled(counts: Counts) -> np.ndarray:
    n_pages = len(counts)
    times_drawn = np.random.default_rng(0).multinomial(n_pages, [1 / n_pages] * n_pages, N_RESAMPLES)
    return _f1((times_drawn @ np.array(counts)).T)


def _f1(totals: np.ndarray) -> np.ndarray:
    right, found, expected = totals
    return 200 * right / np.maximum(1, found + expected)
