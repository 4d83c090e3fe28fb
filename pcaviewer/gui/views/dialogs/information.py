"""Windows that only tell: the help page, About, and the details of an unexpected error."""

import platform
import traceback
from html import escape

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTextBrowser, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.base.version import VERSION
from pcaviewer.gui.views.widgets.basics import button, column, label, resize_within_screen, row, with_properties

_HELP = (
    (
        mark("Why this axis?"),
        mark(
            "Draw a line through a cloud of points, and drop each point onto it. As the line turns, the dropped "
            "points spread out and bunch up again. PC1 is the line on which they spread the most. It is also the line "
            "that the points lie closest to, because spread along the line and distance from it always add up to the "
            "same total. Try it: open the Axes view and switch on “Turn a line”. Help → The derivation gives the "
            "mathematics."
        ),
    ),
    (
        mark("Centring and standardising"),
        mark(
            "The data is always centred; otherwise PC1 would merely point from the origin to the mean. Standardising "
            "also divides each variable by its standard deviation. That stops one large-valued variable from taking "
            "over, but it erases real differences in spread and gives noise a full voice. The Compare and Stability "
            "views show what it does to your data."
        ),
    ),
    (
        mark("Signs"),
        mark(
            "An axis and its opposite are the same line, so programs disagree about signs. Here each component’s "
            "largest weight is made positive, and a refit keeps each axis pointing the way it did. Click an axis "
            "title to flip it. A flip changes no distance and no reconstruction."
        ),
    ),
    (
        mark("Conventions"),
        mark(
            "R divides variances by n − 1. scikit-learn standardises with n, but divides eigenvalues by n − 1. "
            "FactoMineR uses n for both. Axes and shares of variance are the same in all three. Three things go by "
            "the name “loadings”: weights (unit eigenvectors), loadings (weights × √λ), and correlations between "
            "variables and scores. Every table and plot here says which it shows."
        ),
    ),
    (
        mark("In the plots"),
        mark(
            "Drag to select; Shift adds and Ctrl subtracts. The wheel zooms, the right button moves the plot, and a "
            "double click shows everything again. Drag a label to move it. Click a legend entry to select its group. "
            "Every change to the analysis can be undone."
        ),
    ),
)
_CREDITS = mark(
    "Built on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, pandas and Apache Arrow. Samples: Wine (Aeberhard and "
    "Forina, UCI Machine Learning Repository, CC BY 4.0) and Palmer penguins (Horst, Hill and Gorman, CC0). The "
    "others are generated."
)


def _show(
    parent: QWidget | None, title: str, size: tuple[int, int], *widgets: QWidget, extra: QWidget | None = None
) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLayout(
        column(
            *widgets,
            row(*([extra] if extra else []), None, button(tr("Close"), dialog.accept)),
            margins=(14,),
            spacing=10,
        )
    )
    resize_within_screen(dialog, *size)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
    return dialog


def show_page(parent: QWidget, title: str, text: str) -> tuple[QDialog, QTextBrowser]:
    page = with_properties(QTextBrowser(openLinks=False), accessibleName=title)
    page.document().setDocumentMargin(16)
    page.setHtml(text)
    return _show(parent, title, (680, 640), page), page


def show_help(parent: QWidget) -> QDialog:
    parts = (f'<h3>{escape(tr(title))}</h3><p style="line-height:125%">{escape(tr(text))}</p>' for title, text in _HELP)
    return show_page(parent, tr("How PCA works"), "".join(parts))[0]


def show_about(parent: QWidget) -> QDialog:
    summary = label(
        tr(
            "Principal component analysis that you can trust, understand and publish. MIT licence. It never uses the "
            "network."
        ),
        wrap=True,
    )
    return _show(
        parent,
        tr("About pcaviewer"),
        (460, 240),
        label(f"pcaviewer {VERSION}", "title"),
        summary,
        label(tr(_CREDITS), "muted", wrap=True),
    )


def show_unexpected(parent: QWidget | None, error: BaseException) -> QDialog:
    versions = f"pcaviewer {VERSION}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}\n\n"
    details = with_properties(QPlainTextEdit(readOnly=True), accessibleName=tr("Details"))
    details.setPlainText(versions + "".join(traceback.format_exception(error)))
    message = label(
        tr("Something went wrong inside pcaviewer. Your analysis is still open. These details will help to mend it."),
        wrap=True,
    )
    copy = button(tr("Copy the details"), lambda: QApplication.clipboard().setText(details.toPlainText()))
    dialog = _show(parent, tr("Unexpected error"), (680, 380), message, details, extra=copy)
    dialog.setObjectName("unexpected")
    return dialog
