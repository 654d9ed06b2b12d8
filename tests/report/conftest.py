import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a copy of a page that has no other file beside it, with no network."""
    page, faults = browser.new_context(offline=True).new_page(), []
    for event in "pageerror", "console", "dialog", "requestfailed":
        page.on(event, lambda fault: faults.append(fault))

    def visit(path):
        page.goto(Path(shutil.copy(path, tmp_path / "alone.html")).as_uri())
        page.on("request", lambda request: faults.append(request))
        return page

    yield visit
    page.context.close()
    assert not faults
