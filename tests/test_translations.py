import ast
import re
import runpy
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)
from support import lab_frame

import pcaviewer
from pcaviewer.base.language import set_language, tr, tr_n
from pcaviewer.figures.catalogue import VIEWS

ROOT = Path(__file__).parents[1]
TOOL = runpy.run_path(str(ROOT / "packaging" / "translations.py"))
NAMES = {"sample": "試料", "site": "地点", "nitrate": "硝酸", "pH": "酸度", "conductivity": "導電率", "redox": "電位"}
# Names of programs, formats and units, which Japanese leaves as they are.
BORROWED = re.compile(
    r"pcaviewer|prcomp|scikit-learn|FactoMineR|Python|Parquet|Excel|Shift|Ctrl|English|Language|Savitzky|Golay|Krizhevsky|Welch|dpi|log1\w|utf|csv|cos"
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
        user.show(name)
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
