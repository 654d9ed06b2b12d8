"""The manual's examples run as they are printed, and print what it shows."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import rsp_core as rsp
from rsp_core.sweep.config import read_config
from tests.cli.commands import BIN

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# These need a keyboard, a cluster, somebody's data, or an installation, as in .ci/check-install.
ELSEWHERE = re.compile(r"make |pip install|config/|--profile|pennies play|lab/|sub-\*|figure_10")
TOGETHER = "docs/tutorial.md", "docs/query.md"
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def blocks(page):
    text = (ROOT / page).read_text()
    for found in BLOCK.finditer(text):
        saved = re.search(r"`(\S+\.yaml)`:\s*$", text[: found.start()])
        yield found[2], textwrap.dedent(found[3]), saved[1] if saved else "example.yaml"


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
@pytest.mark.parametrize(
    "pages",
    [TOGETHER, *([page] for page in PAGES if page not in TOGETHER and any(blocks(page)))],
    ids=" ".join,
)
def test_examples(pages, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    plt.switch_backend("agg")
    names, printed = {"rsp": rsp}, ""
    examples = [each for page in pages for each in blocks(page) if not ELSEWHERE.search(each[1])]
    for language, code, file in examples:
        match language:
            case "python":
                exec(code, names)
                plt.close("all")
            case "yaml":
                Path(file).write_text(code)
                assert read_config(Path(file)).requests
            case "sh":
                assert subprocess.run(["bash", "-ec", code]).returncode == 0, code
            case _:
                assert printed == code
        printed = capfd.readouterr().out


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
