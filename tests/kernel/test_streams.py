import numpy as np
import pytest
from scipy import stats

from rsp_core.kernel import loader, poisson


@pytest.mark.parametrize("mean", [0.01, 1, 7.5, 1250, 1e6, 1e9])
def test_counts_are_poisson(mean):
    draw = loader.compiled(loader.BUILDS[0].module).Counts(3, poisson.table(mean))
    counts = np.array([draw() for _ in range(20_000)])
    edges = np.unique(stats.poisson.ppf(np.linspace(0.01, 0.99, 20), mean))
    expected = np.diff(stats.poisson.cdf(edges, mean), prepend=0, append=1) * len(counts)
    observed = np.bincount(edges.searchsorted(counts), minlength=len(expected))
    assert stats.chisquare(observed, expected).pvalue > 1e-3


@pytest.mark.parametrize("seed", [0, 2**32 - 1, 2**32, 2**63 - 1])
def test_a_large_count_sums_quantiles_of_numpys_own_stream(seed):
    draw = loader.compiled(loader.BUILDS[0].module).Counts(seed, poisson.table(3e7))
    generator = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(2,))))
    expected = stats.poisson.ppf(generator.random((5, 2)), 1.5e7).sum(axis=1)
    assert [draw() for _ in range(5)] == expected.tolist()
