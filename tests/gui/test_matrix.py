import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_the_window_asks_for_the_number_of_cases(user, tmp_path):
    names = list("abcdefghi")
    matrix = pd.DataFrame(np.kron(np.eye(3), np.full((3, 3), 0.4)) + 0.1 + 0.5 * np.eye(9), names, names)
    matrix.where(np.tri(9) > 0).to_csv(tmp_path / "published.csv")
    user.drop(tmp_path / "published.csv")
    assert user.session.view == "loadings" and "KMO =" not in user.find("about_matrix").text()
    field = user.find("cases")
    field.selectAll()
    QTest.keyClicks(field, "200")
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.wait(checks=True)
    assert user.session.analysis.model.k == 3 and "KMO =" in user.find("about_matrix").text()
    user.press("Ctrl+Z")
    assert user.session.document.recipe.cases is None
