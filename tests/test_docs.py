"""The manual's commands run, and its lists match the program."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import lab_frame

from pcaviewer.cli.commands import run
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.keywords import KEYWORDS
from pcaviewer.results.catalogue import TABLES

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize(
    "page", [path for path, text in PAGES.items() if "```sh\npcaviewer " in text], ids=lambda path: path.name
)
def test_documented_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab_frame().to_csv("measurements.csv", index=False)
    lab_frame(5, seed=3).to_csv("next-week.csv", index=False)
    shutil.copy(SAMPLES["sunset"].path, "photo.png")
    for line in (
        line for block in blocks(PAGES[page], "sh") for line in block.splitlines() if line.startswith("pcaviewer ")
    ):
        assert run(shlex.split(line)[1:]) == 0, line
        assert all(Path(name).stat().st_size for name in re.findall(r"--save \w+=(\S+)", line))
    for block in blocks(PAGES[page], "python"):
        exec(block, {})


def test_links_lead_somewhere():
    links = [path.parent / link for path, text in PAGES.items() for link in re.findall(r"\]\(([^)#:]+)[)#]", text)]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_option_and_result_is_in_the_manual(capsys):
    for command in ("fit", "augment"):
        with pytest.raises(SystemExit):
            run([command, "--help"])
    page = PAGES[ROOT / "docs" / "command-line.md"]
    flags = set(re.findall(r"--(?!no-)[a-z][a-z-]+[a-z]", capsys.readouterr().out))
    of_views = {keyword.flag for keyword in KEYWORDS.values() if keyword.section == "figure"}
    assert {flag for flag in flags - of_views if flag not in page} == set()
    assert {name for name in (*VIEWS, *TABLES, *SAMPLES) if f"`{name}`" not in page} == set()
