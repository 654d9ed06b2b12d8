import numpy as np
import pytest
from scipy import stats

from rsp_core.kernel.streams import pairing_counts


@pytest.mark.parametrize("mean", [0.01, 1, 7.5, 1250, 1e6, 1e9])
def test_counts_are_poisson(mean):
    counts = np.concatenate(list(pairing_counts(3, mean, 20_000)))
    assert len(counts) == 20_000
    edges = np.unique(stats.poisson.ppf(np.linspace(0.01, 0.99, 20), mean))
    expected = np.diff(stats.poisson.cdf(edges, mean), prepend=0, append=1) * len(counts)
    observed = np.bincount(edges.searchsorted(counts), minlength=len(expected))
    assert stats.chisquare(observed, expected).pvalue > 1e-3
