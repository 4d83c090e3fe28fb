import ctypes
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WINE, lab_frame

from pcaviewer.base.language import language
from pcaviewer.base.shell import quoted, unescaped
from pcaviewer.cli import start
from pcaviewer.cli.commands import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("display", "variable", "wanted"), [(0x411, "", "ja"), (0x409, "", "en"), (0x411, "C", "en")])
def test_windows_display_language_counts_unless_a_variable_is_set(monkeypatch, display, variable, wanted):
    windows = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: display))
    monkeypatch.setattr(ctypes, "windll", windows, raising=False)
    monkeypatch.setattr(start, "sys", SimpleNamespace(platform="win32", stdout=None, stderr=None))
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variable)
    start.start_console()
    assert language() == wanted


def test_json_in_a_pipe_is_ascii(capsys):
    lab_frame().rename(columns={"pH": "気温𠮷"}).to_csv("lab.csv", index=False)
    assert run(["fit", "lab.csv", "--json", "--language", "ja"]) == 0
    out = capsys.readouterr().out
    assert out.isascii()
    assert "気温𠮷" in json.loads(out)["variables"]


def test_the_work_is_done_though_nobody_listens():
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "pcaviewer", "fit", WINE, "--save", "scores=s.csv"]
    status = subprocess.call(words, stdout=writing, stderr=writing)
    os.close(writing)
    assert (status, len(Path("s.csv").read_bytes().splitlines())) == (0, 179)


def test_wildcards_are_expanded(capsys):
    Path("run [1]").mkdir()
    for name in ("a.csv", "b.csv", "c.txt"):
        lab_frame().dropna().to_csv(f"run [1]/{name}", index=False)
    assert run(["fit", "run [1]/*.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["n_rows"] == 2 * len(lab_frame().dropna())
    assert run(["fit", "*.xlsx"]) == 1
    assert "no file" in capsys.readouterr().err


def test_a_file_that_another_program_holds_is_named_and_kept(capsys, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Access is denied")

    Path("s.csv").write_text("kept")
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", denied)
    with Path("s.csv").open():
        assert run(["fit", str(WINE), "--save", "scores=s.csv"]) == 1
    assert "“s.csv” seems to be open in another program, such as Excel. Close it" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"s.csv": "kept"}


@given(st.lists(st.text("a2F=-~\"'%!$`“”\\ \n\t&|<>^(){};,気"), min_size=1))
def test_words_for_windows_hold_nothing_that_a_shell_would_change(words):
    line = quoted(words, "win32")
    assert not re.search(r'[%!$`“”\n\t]|\\"', line)
    assert '""' not in line
    split = re.findall(r'"[^"]*"|[\w=-]+', line)
    assert " ".join(split) == line
    assert unescaped([word.strip('"') for word in split]) == words
