import sys

import pytest
import xarray as xr

from rsp_core.kernel import loader


@pytest.fixture(autouse=True)
def fresh_cache():
    loader.compiled.cache_clear()


@pytest.mark.parametrize("name", sorted({build.instructions for build in loader.usable_builds()}))
def test_instruction_sets_agree(simulate, monkeypatch, name):
    sweep = {"epsilon": [1e-6, 2e-6, 3e-6, *(k / 40 for k in range(1, 20))], "duration": 1000}
    expected = simulate(**sweep)
    monkeypatch.setenv("RSP_INSTRUCTIONS", name)
    assert loader.usable_builds()[-1].instructions == name
    xr.testing.assert_identical(simulate(**sweep), expected)


def test_an_unknown_instruction_set_is_refused(simulate, monkeypatch):
    monkeypatch.setenv("RSP_INSTRUCTIONS", "mmx")
    with pytest.raises(ValueError, match=r"'mmx'.*portable"):
        simulate()


def test_a_stale_kernel_says_how_to_rebuild(simulate, monkeypatch):
    monkeypatch.setattr(loader, "source_digest", lambda: "edited")
    with pytest.raises(loader.KernelError, match=r"stale.*make install"):
        simulate()


def test_a_missing_kernel_says_how_to_build(simulate, monkeypatch):
    monkeypatch.setitem(sys.modules, f"rsp_core.kernel.{loader.BUILDS[0].module}", None)
    with pytest.raises(loader.KernelError, match=r"not compiled.*make install"):
        simulate()
