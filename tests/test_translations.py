import argparse
import ast
import re
import runpy
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QHeaderView,
    QInputDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QScrollBar,
    QTabBar,
    QWidget,
)
from support import lab_frame

import pcaviewer
from pcaviewer.base.abridge import columns_of
from pcaviewer.base.language import set_language, tr, tr_n
from pcaviewer.cli.commands import run
from pcaviewer.cli.start import COMMANDS, command_first, window_arguments
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.project.keywords import KEYWORDS

ROOT = Path(__file__).parents[1]
TOOL = runpy.run_path(str(ROOT / "packaging" / "translations.py"))
NAMES = {"sample": "試料", "site": "地点", "nitrate": "硝酸", "pH": "酸度", "conductivity": "導電率", "redox": "電位"}
# Names of programs, formats and units, and words to type, which Japanese leaves as they are.
BORROWED = re.compile(
    r"pcaviewer|prcomp|scikit-learn|FactoMineR|Python|Parquet|Excel|Shift|Ctrl|English|Language|Savitzky|Golay|Krizhevsky|Welch|dpi"
    r"|Benjamini|Hochberg|Hedges|Bray|Curtis|Jaccard|log[₁₂]|log1\w|utf|csv|cos|none|Noto Sans|Stata|NumPy"
)


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_string_is_translated_compiled_and_keeps_its_fields():
    catalogue = TOOL["read_catalogue"]()
    messages = TOOL["messages_in_source"]()
    assert len(messages) == len(catalogue), "run packaging/translations.py"
    set_language("ja_JP.UTF-8")
    for message in messages:
        english, entry = message if isinstance(message, str) else message[0], catalogue.get(message)
        japanese = entry.string if isinstance(entry.string, str) else entry.string[0]
        assert japanese, english
        assert fields(japanese) == fields(english), english
        values = dict.fromkeys(fields(english), "2")
        shown = tr(english, **values) if isinstance(message, str) else tr_n(*message, 2, **values)
        assert shown == japanese.format(**values)


def test_no_sentence_of_the_interface_bypasses_translation():
    translated = {text for own in TOOL["messages_in_source"]() for text in ([own] if isinstance(own, str) else own)}
    found = []
    for path in (
        path
        for folder in ("engine", "results", "project", "files", "figures", "outputs", "gui")
        for path in (ROOT / "pcaviewer" / folder).rglob("*.py")
    ):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        found += [
            node.value
            for node in nodes
            if isinstance(node, ast.Constant)
            and id(node) not in docstrings
            and re.match(r"[A-Z][a-z]+ [a-z]+ ", str(node.value))
        ]
    assert set(found) - translated == set()


def english_in(texts):
    return {text for text in texts if re.search(r"[a-z]{3}", BORROWED.sub("", re.sub(r"<[^>]*>", "", text)))}


def texts_of(window):
    widgets = [
        widget for widget in window.findChildren(QWidget) if not widget.objectName().startswith(("qt_", "Scroll"))
    ]
    texts = [own for widget in widgets for own in (widget.toolTip(), widget.accessibleName())]
    texts += [
        own.text()
        for own in (*widgets, *window.findChildren(QAction))
        if isinstance(own, QLabel | QAbstractButton | QAction)
    ]
    texts += [own.currentText() for own in widgets if isinstance(own, QComboBox)]
    texts = [text for text in texts if "水質.csv" not in text]
    return texts + [bar.tabText(i) for bar in window.findChildren(QTabBar) for i in range(bar.count())]


@pytest.fixture
def japanese_file(tmp_path):
    frame = lab_frame().replace({"north": "北", "south": "南", "coast": "海岸"}).rename(columns=NAMES)
    frame.iloc[3, 3] = None
    frame.to_csv(tmp_path / "水質.csv", index=False)
    return tmp_path / "水質.csv"


def test_the_switch_translates_the_whole_window_and_keeps_the_work(user, japanese_file):
    user.drop(japanese_file)
    user.choose("scale", "Centre only")
    user.window.findChild(QAction, "choose_ja").trigger()
    user.wait(checks=True)
    assert (user.find("scale").currentText(), user.session.history.can_undo) == ("中心化のみ", True)
    texts = [notice.message for notice in user.session.fit.receipt]
    for name in (name for name, view in VIEWS.items() if view.applies(user.session.analysis)):
        # Not every view that applies is listed.
        user.window.editor.show_view(name)
        user.wait()
        assert user.workspace.stage.shown_view == name
        figure = user.plot.figure
        texts += [
            *texts_of(user.window),
            figure.lead,
            *figure.verdicts,
            *figure.notes,
            *(entry.text for entry in figure.legend.entries),
        ]
        texts += [own for panel in figure.panels for own in (panel.title, panel.subtitle, panel.x.title, panel.y.title)]
    for name in ("export_figure", "import_options"):
        user.window.commands[name].trigger()
        user.wait()
        texts += texts_of(user.window)
        user.window.findChild(QDialog).reject()
        user.wait()
    assert english_in(texts) == set()


def test_the_report_is_in_japanese(japanese_file, tmp_path):
    set_language("ja")
    pcaviewer.fit(japanese_file).save("report", tmp_path / "r.html")
    body = (tmp_path / "r.html").read_text("utf-8").partition("<body>")[2].partition('<p class="code">')[0]
    assert english_in(re.split(r"<[^>]*>", body)) == set()
    assert all(
        term in body for term in ("主成分得点", "主成分負荷量", "固有ベクトル", "累積寄与率", "標準化", "相関行列")
    )


def test_every_control_has_a_name_for_screen_readers(user, japanese_file):
    def has_name(widget):
        forms = user.window.findChildren(QFormLayout)
        own = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
        return own or any(form.labelForField(widget) for form in forms)

    user.drop(japanese_file)
    kinds = QAbstractButton | QComboBox | QLineEdit | QAbstractSpinBox | QAbstractSlider | QAbstractItemView
    for name in ("scores", "axes", "reconstruction"):
        user.show(name)
        controls = [own for own in user.window.findChildren(QWidget) if isinstance(own, kinds) and own.isVisible()]
        inner = [
            own for own in controls if isinstance(own, QScrollBar | QHeaderView) or isinstance(own.parent(), kinds)
        ]
        assert [own for own in controls if own not in inner and not has_name(own)] == []


@pytest.fixture
def printed(capsys, monkeypatch):
    """What a line prints that ends in help or in a complaint."""
    monkeypatch.setenv("COLUMNS", "80")

    def start(line):
        words = command_first(line.split())
        with pytest.raises(SystemExit):
            (run if words[0] in COMMANDS else window_arguments)(words)
        return "".join(capsys.readouterr())

    return start


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_in_japanese_and_fits_the_terminal(printed, command):
    english = printed(f"{command} --help")
    japanese = printed(f"{command} --help --language ja")
    usage, _, body = japanese.partition("\n\n")
    assert usage.startswith("使い方: pcaviewer")
    assert all(line.startswith(" " * columns_of("使い方: pcaviewer ")) for line in usage.splitlines()[1:])
    assert re.findall(r"\b(?:the|of|and|an?|default|arguments|options)\b[ :]", body) == []
    assert set(re.findall(r"--[a-z-]+", japanese)) >= set(re.findall(r"^  (--[a-z-]+)", english, re.MULTILINE))
    prose = [line.rstrip() for line in japanese.splitlines() if not line.isascii()]
    assert [line for line in prose if columns_of(line) > 80 or line.lstrip()[0] in "、。）」ー"] == []
    for line in (f"--language ja {command} -h", f"{command} --language=ja -h"):
        set_language("en")
        assert printed(line) == japanese
    assert printed(f"{command} -h") == japanese
    assert printed(f"{command} -h --language en") == english
    assert argparse._.__module__ == "gettext"


def test_english_help_says_what_the_api_says(printed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    text = printed("fit --help all")
    assert [own.name for own in KEYWORDS.values() if own.description not in text] == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("fit", "いずれかが必要です"),
        ("apply", "次の引数が必要です"),
        ("fit a.csv --nonsense", "不明な引数です"),
        ("fit a.csv --alpha 2", "0 超、1 未満"),
        ("fit a.csv --axes 1", "値が 2 個必要です"),
        ("fit --sample nonsense", "から選んでください"),
    ],
)
def test_wrong_usage_is_explained_in_japanese(printed, line, complaint):
    last = printed(f"{line} --language ja").splitlines()[-1]
    assert "エラー" in last
    assert complaint in last


def test_the_dialogs_of_qt_follow_the_language(user, tmp_path):
    def texts_in(ask):
        texts = []

        def read():
            dialog = QApplication.activeModalWidget()
            try:
                dialog.activateWindow()
                user.qtbot.waitUntil(dialog.isActiveWindow)
                shown = [own for own in dialog.findChildren(QWidget) if own.isVisible()]
                texts.extend(own.text() for own in shown if isinstance(own, QLabel | QAbstractButton))
            finally:
                dialog.reject()

        QTimer.singleShot(0, read)
        ask()
        return texts

    buttons = QMessageBox.StandardButton
    choices = buttons.Save | buttons.Discard | buttons.Cancel | buttons.Yes | buttons.No
    questions = (
        lambda: QMessageBox.question(user.window, "", "", choices),
        lambda: QInputDialog.getText(user.window, "", ""),
        lambda: QColorDialog.getColor(parent=user.window),
        lambda: QFileDialog.getOpenFileNames(user.window, "", str(tmp_path)),
        lambda: QFileDialog.getSaveFileName(user.window, "", str(tmp_path)),
        lambda: QFileDialog.getExistingDirectory(user.window, "", str(tmp_path)),
    )
    for code, cancel, paste in (("ja", "キャンセル", "貼り付け"), ("en", "Cancel", "Paste")):
        user.application.choose_language(code)
        user.wait()
        menu = [own.text() for own in QLineEdit(user.window).createStandardContextMenu().actions()]
        assert any(paste in text for text in menu)
        for texts in map(texts_in, questions):
            assert any(cancel in text for text in texts)
            assert code == "en" or english_in(texts) == set()


def test_the_frozen_build_keeps_the_japanese_of_qt():
    spec = ast.parse((ROOT / "packaging" / "pcaviewer.spec").read_text("utf-8"))
    unused = next(
        node.value.args[0].value
        for node in spec.body
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == "UNUSED_FILES"
    )
    assert not re.search(unused, "PySide6/Qt/translations/qtbase_ja.qm")
    assert re.search(unused, "PySide6/Qt/translations/qtbase_de.qm")


@pytest.mark.parametrize("page", ["first-analysis-ja.md", "scaling-ja.md"])
def test_the_japanese_manual_quotes_the_window(page):
    known = {re.sub(r"\(&.\)|…", "", own.string) for own in TOOL["read_catalogue"]() if isinstance(own.string, str)}
    quoted = re.findall(r"「(.+?)」", (ROOT / "docs" / page).read_text("utf-8"))
    assert {part for text in quoted for part in text.split(" → ")} - known <= {"Language / 言語"}
