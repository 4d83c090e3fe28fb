import re
import shlex

import pytest
from support import lab_frame

from pcaviewer.base.abridge import columns_of
from pcaviewer.cli.commands import run
from pcaviewer.project.keyword_help import TOPICS
from pcaviewer.project.keywords import KEYWORDS


@pytest.fixture
def ended(capsys, monkeypatch):
    def start(line, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        with pytest.raises(SystemExit) as end:
            run(shlex.split(line))
        return end.value.code, *capsys.readouterr()

    return start


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_first_page_is_short_and_leads_to_every_option(ended, language):
    status, first, _ = ended(f"fit --help --language {language}")
    assert status == 0
    assert len(first.splitlines()) <= 70
    assert len(re.findall(r"^  --(?!help)", first, re.MULTILINE)) == 15
    topics = [topic for topic in re.findall(r"^  --help (\w+)", first, re.MULTILINE) if topic != "all"]
    pages = "".join(ended(f"fit --help {topic} --language {language}")[1] for topic in topics)
    assert {keyword.flag for keyword in KEYWORDS.values()} <= set(re.findall(r"^  (--[a-z-]+)", pages, re.MULTILINE))
    assert [line for line in (first + pages).splitlines() if columns_of(line) > 80] == []


def test_every_keyword_is_in_one_topic():
    assert sorted(name for names in TOPICS.values() for name in names) == sorted(KEYWORDS)


@pytest.mark.parametrize(("language", "sentence"), [("en", r"[A-Z]\w+,?( \S+){2,}\."), ("ja", r".{6,}。")])
@pytest.mark.parametrize("line", ["fit --help all", "apply --help all", "augment --help"])
def test_every_option_has_a_whole_sentence(ended, line, language, sentence):
    text = re.sub(r"\n {4,}", "  ", ended(f"{line} --language {language}", columns=5000)[1])
    entries = [re.split(r" {2,}", entry.strip()) for entry in text.splitlines() if entry.startswith("  ")]
    assert len(entries) > 10
    assert [entry for entry in entries if len(entry) != 2 or not re.fullmatch(sentence, entry[1])] == []


def test_the_examples_are_accepted(ended, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab_frame().select_dtypes("number").abs().to_csv("data.csv", index=False)
    examples = re.findall(r"^  pcaviewer (.*)", ended("fit --help")[1], re.MULTILINE)
    assert [run(shlex.split(example)) for example in examples] == [0, 0, 0]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("a.csv --scale std", "'pareto' or 'range' or 'standard'"),
        ("a.csv --scale", "pareto|range|standard"),
        ("a.csv --color-by site", "--colour-by"),
        ("a.csv --zzz", "pcaviewer fit --help"),
        ("a.csv --transform log", "log10"),
        ("a.csv --save plot=a.png", "biplot"),
        ("--sample iris", "penguins"),
        ("--help colours", "figures"),
        ("", "FILE --sample"),
    ],
)
def test_a_usage_error_is_one_line_that_names_the_choices(ended, words, named):
    status, out, error = ended(f"fit {words}")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert named in error
