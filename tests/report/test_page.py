"""The report in headless Chromium, with no network."""

from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
import xarray as xr

from rsp_core.claims import sources
from rsp_core.claims.table import write_claims
from rsp_core.figures.draw import draw
from rsp_core.report.page import with_error, write_report

MARKUP = "</script><img src=x onerror=\"alert(1)\"><!-- {{ 7 * 7 }} & 'ε'"
SWEEP = {
    "memory": [8, 11],
    "epsilon_m2": [12, 3, 20, 7],
    "payoffs": [[1, 1, 1], {"matrix": [[0, 2, -1], [-2, 0, 1], [1, -1, 0]], "name": MARKUP}],
    "agents": 100,
    "seed": [5, 6],
    "periods": 100,
}
ONE_RUN = {"memory": 5, "epsilon": 0.1, "payoffs": [2, 1, 1], "agents": 5, "duration": 3}


@pytest.fixture
def open_report(show, run_config):
    """Make a config's report, and open a copy that has no other file beside it."""

    def visit(**keys):
        config = run_config(**keys).config
        for name in config.requests:
            draw(config, name)
        if sources.names(config):
            write_claims(config)
        write_report(config)
        return show(config.layout.report)

    return visit


def points(page, selector):
    pairs = page.get_attribute(selector, "points").split()
    return np.array([pair.split(",") for pair in pairs], float)


def test_moving_along_epsilon_shows_the_stored_run(open_report):
    page = open_report(sweeps={"mine": SWEEP})
    results = xr.load_dataset("results/mine.nc")
    page.select_option("select[name=memory]", "11")
    page.select_option("select[name=game]", index=1)
    page.press("#rate", "Home")
    markers = []
    for rate in 3, 7, 12, 20:
        runs = results.sel(memory=11, game=MARKUP, epsilon_m2=rate)
        assert f"ε = {rate / 121:.3g}," in page.inner_text("#readout")
        assert f"amplitude {runs.amplitude.mean().item():.3g} " in page.inner_text("#readout")
        markers.append(points(page, "#marker")[0, 0])
        assert float(page.get_attribute("#curve circle[r='7']", "cx")) == markers[-1]

        _, heights = points(page, "#trajectory .scissors").T
        weight = runs.weight.sel(seed=5).values[-len(heights) :]
        assert np.corrcoef(heights, weight[:, 1])[0, 1] < -0.99999
        x, y = points(page, "#orbit .orbit").T
        assert np.corrcoef(x, weight[:, 1] - weight[:, 0])[0, 1] > 0.99999
        assert np.corrcoef(y, weight[:, 2])[0, 1] < -0.99999
        page.press("#rate", "ArrowRight")
    np.testing.assert_allclose(np.diff(markers) / [4, 5, 8], np.ptp(markers) / 17)
    page.click("#curve circle >> nth=0")
    assert page.input_value("#rate") == "0"


def test_text_from_the_config_stays_text(open_report):
    page = open_report(sweeps={"ε-1.0": {**SWEEP, "periods": 2}})
    assert page.locator("select[name=game] option").all_text_contents() == ["1,1,1", MARKUP]
    assert "</script><img src=x" in page.inner_text("figure dl")
    assert (page.locator("img").count(), page.locator("script").count()) == (1, 2)
    assert page.locator("#claims").count() == 0


def test_the_page_has_its_figures_claims_links_and_versions(open_report):
    figure_6 = {"memory": 20, "p0": 0.2, "p1": 0.3, "sequences": 100_000}
    page = open_report(estimators={"figure_06": figure_6, "figure_05": figure_6})
    assert page.locator("figure h3").all_inner_texts() == ["figure_05", "figure_06"]
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 1000)")
    assert page.locator("td .verdict").all_inner_texts() == ["untested"] + 6 * ["holds"]
    assert xr.__version__ in page.inner_text("#versions")
    assert page.locator("#explorer").count() == 0
    for link in page.locator("a").all():
        target = unquote(link.get_attribute("href"))
        found = (
            page.locator(target).count() if target[0] == "#" else Path("results", target).exists()
        )
        assert found, target


def test_every_shape_of_sweep_can_be_explored(open_report):
    rates = {"from": 1e-4, "to": 1, "points": 200, "scale": "log"}
    mix = {"memory": None, "agents": None, "population": [{2: 3, 4: 3}, {2: 9}], "rho": 0.1}
    sweeps = {
        "one": ONE_RUN,
        "still": {**ONE_RUN, "epsilon": [0], "seed": [2**63 - 1], "memory": [5], "duration": 500},
        "bare": {**ONE_RUN, "epsilon": [0.1, 0.2], "duration": 500, "trajectories": False},
        "large": {
            **ONE_RUN,
            "epsilon": rates,
            "agents": {"from": 2, "to": 40},
            "trajectories": False,
        },
        "mixes": {**ONE_RUN, **mix, "kappa": [0, 0.1], "duration": 500},
    }
    page = open_report(sweeps=sweeps)
    notes = {}
    for name in sweeps:
        page.select_option("#sweep", name)
        assert "NaN" not in page.inner_html("#explorer")
        assert page.is_visible("#trajectory") == sweeps[name].get("trajectories", True)
        notes[name] = page.inner_text("#notes")
    assert "40 of 200 values of epsilon" in notes["large"]
    assert "24 of 39 values of agents" in notes["large"]
    assert f"seed {2**63 - 1}" in notes["still"]


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [("1368.27", "5.5", "1368.3 ± 5.5"), ("0.0446012", "0", "0.044601"), ("nan", "nan", "nan")],
)
def test_values_are_rounded_to_their_errors(value, error, text):
    assert with_error(value, error) == text
