"""What is written tells no more than it should, and a refusal or a signal leaves nothing behind."""

import os
import re
import signal
import stat
import sys

import pandas as pd
import pytest
from support import WINE, lab_frame, python

import pcaviewer
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.files import writing
from pcaviewer.files.atomic import replacing
from pcaviewer.outputs import saving
from pcaviewer.outputs.saving import save
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import analyse_file, analyse_table

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither modes nor these signals")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
@pytest.mark.parametrize(
    ("umask", "before", "after"), [(0o022, None, 0o644), (0o007, None, 0o660), (0o022, 0o640, 0o640)]
)
def test_a_draft_is_private_and_the_file_gets_its_usual_mode(tmp_path, umask, before, after):
    path, old = tmp_path / "a.csv", os.umask(umask)
    try:
        if before:
            path.touch(before)
        with replacing(path):
            assert [mode(draft) for draft in tmp_path.glob(".*")] == [0o600]
    finally:
        os.umask(old)
    assert mode(path) == after


@posix
def test_a_terminated_command_leaves_no_draft(tmp_path):
    script = """import os, signal
from pcaviewer.__main__ import main
from pcaviewer.files import writing
writing._fill_sheet = lambda *_: os.kill(os.getpid(), signal.SIGTERM)
main()"""
    ended = python("-c", script, "fit", WINE, f"--save=scores={tmp_path / 's.xlsx'}", TMPDIR=str(tmp_path))
    assert (ended.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


@posix
def test_a_terminated_window_leaves_no_draft(tmp_path):
    script = """import os, pathlib, signal, sys, threading, time
from pcaviewer.__main__ import main
from pcaviewer.files.atomic import replacing
from pcaviewer.gui.application import Application
def write(path=pathlib.Path(sys.argv.pop())):
    with replacing(path):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(60)
Application.offer_recovery = lambda _: threading.Thread(target=write).start()
main()"""
    (out := tmp_path / "out").mkdir()
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(tmp_path))
    ended = python("-c", script, out / "p.pcav", QT_QPA_PLATFORM="offscreen", **homes)
    assert (ended.returncode, list(out.iterdir())) == (-signal.SIGTERM, [])


@pytest.mark.parametrize(
    ("limit", "name"), [("SHEET_COLUMNS", "d.xlsx"), ("SHEET_ROWS", "d.xlsx"), ("MOST_HTML_CELLS", "d.html")]
)
def test_a_table_past_its_format_leaves_every_target_untouched(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(writing, limit, 10)
    (old := tmp_path / "s.csv").write_text("old")
    with pytest.raises(InputError, match="CSV or Parquet"):
        save(Work(analyse_file(WINE, {})), [("scores", old), ("all", tmp_path / "all"), ("data", tmp_path / name)])
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_a_late_refusal_within_all_leaves_nothing(qapp, tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError(say("Leave out"))

    monkeypatch.setattr(saving, "write_table", refuse)
    monkeypatch.setattr(Work, "views", lambda _: ["scree"])
    with pytest.raises(InputError, match="Leave out"):
        save(Work(analyse_table(analyse_file(WINE, {}).document.table, {})), [("all", tmp_path / "new" / "all")])
    assert list(tmp_path.iterdir()) == []


def test_a_workbook_holds_a_text_whole_or_is_refused(tmp_path):
    def saved(text):
        pcaviewer.fit(lab_frame().replace({"S05": text})).save("data", tmp_path / "d.xlsx")
        return pd.read_excel(tmp_path / "d.xlsx", engine="calamine")["sample"][4]

    assert saved("x" * 32_767) == "x" * 32_767
    for text in ("x" * 32_768, "😀" * 16_384):
        with pytest.raises(InputError, match=r"sample.*32,767"):
            saved(text)


@pytest.mark.parametrize("code", ["a-new-code", "analysed"])
def test_the_page_quotes_no_entry_of_the_reader(tmp_path, code):
    table = analyse_file(WINE, {}).document.table
    table = table.noting("file", Notice(code, say("Column “{name}” is both excluded and included.", name="Sato")))
    save(Work(analyse_table(table, {})), [("explorer", tmp_path / "e.html")])
    page = (tmp_path / "e.html").read_text("utf-8")
    assert ("Sato" in page, "Entries withheld" in page, "Analysed 178 of 178" in page) == (False, True, True)


def test_titles_footnotes_and_unmatched_names_stay_out_of_the_page(tmp_path):
    frame = lab_frame()
    (tmp_path / "a.csv").write_text(f"Study of Tanaka\n\n{frame.to_csv(index=False)}\nNote: Suzuki withdrew\n")
    sheet = pd.DataFrame({"sample": [*frame["sample"][1:], "Yamada"], "arm": ["a", "b"] * 15})
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    opened = analyse_file(tmp_path / "a.csv", {"sample_sheet": [str(tmp_path / "sheet.csv")], "exclude": ["sample"]})
    save(Work(opened), [("explorer", tmp_path / "e.html")])
    assert "Yamada" in " ".join(notice.message for notice in opened.notices)
    assert re.findall("Tanaka|Suzuki|Yamada", (tmp_path / "e.html").read_text("utf-8")) == []


def test_neither_page_nor_report_names_a_folder(qapp, tmp_path, monkeypatch):
    frame, paths = lab_frame(), [tmp_path / "secret one" / "a.csv", tmp_path / "secret two" / "b.csv"]
    for path, part in zip(paths, (frame[:15], frame[15:]), strict=True):
        path.parent.mkdir()
        part.to_csv(path, index=False)
    frame[["sample"]].assign(arm=["a", "b"] * 15).to_csv(sheet := paths[0].with_name("sheet.csv"), index=False)
    monkeypatch.setattr(Work, "views", lambda _: ["scores"])
    work = Work(analyse_file(paths[0], {"sample_sheet": [str(sheet)]}, more=paths[1:]))
    paths[1].unlink()
    save(work, [("explorer", tmp_path / "e.html"), ("report", tmp_path / "r.html")])
    page, report = ((tmp_path / name).read_text("utf-8") for name in ("e.html", "r.html"))
    assert re.findall(f"secret (?:one|two)|{tmp_path.name}", page + report) == []
    assert "this command gives other numbers" in report
