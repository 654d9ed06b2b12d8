import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from rsp_core import pennies
from tests.files.stored import assert_file

NAMES = ["007", "<img src=x onerror=alert(1)>{{ 7*7 }}$\\x$", "=1+1", "{=SUM(1)}", "李"]
CONDITION = "@<b>late</b>"


@pytest.fixture(scope="module")
def trials():
    games = pennies.simulate(pairs=5, turns=80)[::2]
    return games.assign(
        player=np.repeat(NAMES, 80), condition=np.where(games.trial > 40, CONDITION, "early")
    )


def first_column(page):
    return page.locator("#condition-0 .players tbody td:first-child").all_text_contents()


def test_the_analysis(show, trials, tmp_path):
    results = pennies.analyse(trials, surrogates=99)
    page = show(pennies.write_analysis(results, tmp_path))
    assert sorted(first_column(page)) == sorted(NAMES)
    assert page.locator("h2").all_text_contents()[:3] == ["all conditions", CONDITION, "early"]
    assert "all 5 players are models" in page.inner_text(".banner")
    assert page.locator("#condition-0 .tests tbody tr").count() == 10
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 27
    long = page.locator("#curves path.of-30").first
    assert not long.is_visible()
    page.check("#length-30")
    assert long.is_visible()
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    for link in page.locator("nav a:not([href^='#'])").all():
        assert (tmp_path / link.get_attribute("href")).is_file()

    assert_file(tmp_path / "analysis.nc", results)
    summary = pd.read_csv(tmp_path / "summary.csv", dtype={"player": str})
    assert sorted(summary.player) == sorted(name.replace("=1", "'=1") for name in NAMES)
    assert summary.stay_after_win.tolist() == results.stay_after_win[:, 0].values.tolist()
    assert f"'{CONDITION}" in set(pd.read_csv(tmp_path / "group.csv").condition)
    book = CalamineWorkbook.from_path(tmp_path / "analysis.xlsx")
    sheet = book.get_sheet_by_name("summary", load_merged_cells=False)
    assert sorted(row[0] for row in sheet.to_python()[1:]) == sorted(NAMES)


def test_the_fits(show, trials, tmp_path):
    fits = pennies.fit(trials, models=["coin", "memory", "accumulating"], starts=3, folds=2)
    page = show(pennies.write_fit(fits, tmp_path))
    assert sorted(first_column(page)) == sorted(NAMES)
    assert page.locator("#condition-0 .models .finding").count() == 3
    assert_file(tmp_path / "fit.nc", fits)
    estimates = pd.read_csv(tmp_path / "estimates.csv").query("model == 'memory'")
    np.testing.assert_allclose(
        estimates.lapse_high, fits.high.sel(model="memory", parameter="lapse").values.ravel()
    )
    totals = pd.read_csv(tmp_path / "comparison.csv")
    np.testing.assert_allclose(totals.bic, fits.bic.sum("player").values.ravel())


def test_players_with_next_to_nothing(show, tmp_path):
    trials = pd.DataFrame(
        {
            "player": ["absent", "once", *["stuck"] * 40],
            "condition": ["a", "b", *["c"] * 40],
            "choice": [None, 0, *[1] * 40],
            "opponent": 1,
            "reward": 1,
        }
    )
    pennies.write_fit(pennies.fit(trials, starts=2, folds=0, intervals=False), tmp_path)
    page = show(pennies.write_analysis(pennies.analyse(trials, surrogates=99), tmp_path))
    assert first_column(page) == ["absent", "once", "stuck"]
    assert not page.locator(".banner").count()
    assert "nan" not in page.inner_text("body").split()
    assert pd.read_csv(tmp_path / "summary.csv").findings.fillna("").tolist() == ["", "", "bias"]
