"""The manual's commands and code run, its links lead somewhere, and its lists match the program."""

import re
from urllib.parse import unquote

import pytest
from manual import ROOT, Reader, blocks, prose

from pcaviewer.cli.commands import run
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.keywords import KEYWORDS
from pcaviewer.results.catalogue import TABLES

PAGES = {path: path.read_text("utf-8") for path in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))}
GUIDES = "first-analysis", "scaling", "questionnaires", "omics", "spectroscopy", "ecology", "time-series", "teaching"
LINKS = [(path, unquote(link)) for path, text in PAGES.items() for link in re.findall(r"\]\(([^):]+)\)", prose(text))]


@pytest.mark.parametrize("page", [path for path, text in PAGES.items() if blocks(text)], ids=lambda path: path.name)
def test_every_block_runs(page, tmp_path, monkeypatch, capsys):
    reader = Reader(tmp_path, monkeypatch, capsys)
    for language, block in blocks(PAGES[page]):
        reader.follow(language, block, sketch=page.name == "architecture.md")


def anchors(text):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(text), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    def leads_somewhere(page, link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target.read_text("utf-8")))

    assert LINKS
    assert [(page.name, link) for page, link in LINKS if not leads_somewhere(page, link)] == []


def test_every_picture_is_shown_and_every_page_is_listed():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page, link in LINKS}
    assert set(ROOT.glob("docs/images/*")) - linked == set()
    assert [
        path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in PAGES[ROOT / "README.md"]
    ] == []


@pytest.mark.parametrize("page", [*GUIDES, "window", *sorted(path.stem for path in ROOT.glob("docs/*-ja.md"))])
def test_the_guides_name_the_windows_own_labels(page):
    """English pages set them in italics, and Japanese ones in corner brackets."""
    field, pattern = ("msgstr", r"「(.+?)」") if page.endswith("-ja") else ("msgid", r"(?<!\*)\*([^*]+)\*(?!\*)")
    catalogue = (ROOT / "resources/translations/ja.po").read_text("utf-8")
    labels = {re.sub(r"\(&\w\)|&|…", "", text) for text in re.findall(rf'^{field} "(.*)"', catalogue, re.MULTILINE)}
    named = re.findall(pattern, " ".join(prose(PAGES[ROOT / "docs" / f"{page}.md"]).split()))
    assert named
    assert {label for path in named for label in path.split(" → ")} - labels == set()


def test_every_option_and_result_is_in_the_manual(capsys):
    for words in ("fit --help all", "augment --help"):
        with pytest.raises(SystemExit):
            run(words.split())
    page = PAGES[ROOT / "docs" / "command-line.md"]
    flags = set(re.findall(r"--(?!no-)[a-z][a-z-]+[a-z]", capsys.readouterr().out))
    of_views = {keyword.flag for keyword in KEYWORDS.values() if keyword.section == "figure"}
    assert {flag for flag in flags - of_views if flag not in page} == set()
    assert {name for name in (*VIEWS, *TABLES, *SAMPLES) if f"`{name}`" not in page} == set()
