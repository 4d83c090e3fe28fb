import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pcaviewer
from pcaviewer.results.ranks import standing

FUNCTIONS = {
    "LOG10": np.log10,
    "LN": np.log,
    "SQRT": np.sqrt,
    "LOG": lambda x, base: np.log(x) / np.log(base),
    "IF": np.where,
    "ISBLANK": np.isnan,
    "MMULT": np.dot,
    "SUMPRODUCT": np.sum,
}


def answers(n=200, each=4):
    random = np.random.default_rng(3)
    signs = np.resize([1, 1, 1, -1], 2 * each)
    values = np.repeat(random.normal(size=(n, 2)), each, axis=1) * signs + 0.7 * random.normal(size=(n, 2 * each))
    return pd.DataFrame(np.clip(np.round(values + 3), 1, 5)).add_prefix("q")


def amounts():
    return pd.DataFrame(np.random.default_rng(1).lognormal(2, 1, (20, 4)).round(2), columns=list("abcd"))


def alpha(covariances):
    return len(covariances) / (len(covariances) - 1) * (1 - np.trace(covariances) / covariances.sum())


@pytest.mark.parametrize(("n", "each", "weighted"), [(200, 4, False), (200, 4, True), (20, 12, True)])
def test_scales_match_their_definitions(n, each, weighted):
    data, weights = answers(n, each), np.random.default_rng(0).uniform(0.5, 3, n) if weighted else None
    given = {"weights": "w"} if weighted else {}
    result = pcaviewer.fit(data.assign(w=weights) if weighted else data, components=2, rotate="varimax", **given)
    items, scores = result.table("items"), result.table("scale_scores")
    for scale in result.table("reliability").itertuples():
        keyed = data[scale.items.split(", ")].copy()
        keyed[scale.reversed.split(", ")] = 6 - keyed[scale.reversed.split(", ")]
        covariances = np.cov(keyed.T, aweights=weights)
        assert scale.alpha == pytest.approx(alpha(covariances)) and scale.alpha > 0.7
        np.testing.assert_allclose(scores[f"{scale.component} mean"], keyed.mean(axis=1))
        for item in items[items.component == scale.component].itertuples():
            rest = keyed.drop(columns=item.variable)
            pair = np.cov(keyed[item.variable], rest.sum(axis=1), aweights=weights)
            assert item.r_with_rest == pytest.approx(pair[0, 1] / np.sqrt(pair[0, 0] * pair[1, 1]))
            assert item.alpha_without == pytest.approx(alpha(np.cov(rest.T, aweights=weights)))


def test_the_table_for_a_paper_has_bold_loadings_without_leading_zeros(tmp_path):
    pcaviewer.fit(answers(), components=2, rotate="promax").save("summary", tmp_path / "t.html")
    bold = re.findall(r"font-weight:bold[^>]*>([^<]*)<", (tmp_path / "t.html").read_text("utf-8"))
    assert len(bold) == 8 and all(re.fullmatch(r"-?\.\d\d", text) for text in bold)


def test_ranks_share_ties_and_the_rest_follows_weights():
    scores = np.random.default_rng(0).integers(0, 30, 100).astype(float)
    weights = np.random.default_rng(1).integers(1, 5, 100)
    found, repeated = standing(scores, weights.astype(float)), np.repeat(scores, weights)
    np.testing.assert_array_equal(found.ranks, stats.rankdata(-scores, "min"))
    np.testing.assert_allclose(np.repeat(found.t_scores, weights), 50 + 10 * stats.zscore(repeated))
    np.testing.assert_array_equal(found.quintiles, stats.percentileofscore(repeated, scores, "mean") // 20 + 1)


def worked_out(path):
    """The cells of the sheet Data, from their formulas and never from the stored results."""
    with zipfile.ZipFile(path) as book:
        names = re.findall(r'<sheet name="(\w+)"', book.read("xl/workbook.xml").decode())
        sheets = [ElementTree.fromstring(book.read(f"xl/worksheets/sheet{i + 1}.xml")) for i in range(len(names))]
    cells = {(n, c.get("r")): c for n, sheet in zip(names, sheets, strict=True) for c in sheet.findall(".//{*}c")}

    def value(sheet, first, last=""):
        if last:
            columns, rows = range(ord(first[0]), ord(last[0]) + 1), range(int(first[1:]), int(last[1:]) + 1)
            return [value(sheet, f"{chr(column)}{row}") for column in columns for row in rows]
        if (cell := cells.get((sheet, first))) is None:
            return np.nan
        if (formula := cell.findtext("{*}f")) is None:
            return float(cell.findtext("{*}v"))
        code = re.sub(
            r"(?:(\w+)!)?\b([A-Z]\d+)(?::([A-Z]\d+))?",
            lambda found: f"value{found[1] or sheet, found[2], found[3]}",
            formula.replace("$", "").replace("=", "=="),
        )
        return eval(code, {**FUNCTIONS, "value": value})

    return lambda place: value("Data", place)


@pytest.mark.parametrize(
    "steps", [[], ["floor:0.5", "add:-0.1", "log2"], ["zero-gaps", "vst", "add:9", "log1p", "sqrt", "log10", "top:3"]]
)
def test_the_workbooks_formulas_give_the_scores(steps, tmp_path):
    data = amounts()
    if steps:
        data.iloc[2, 1], data.iloc[4, 0] = np.nan, 0
    result = pcaviewer.fit(data, transforms=steps, components=2, rotate="promax", missing="mean")
    result.save("formula", tmp_path / "f.xlsx")
    value = worked_out(tmp_path / "f.xlsx")
    live = [[value(f"{column}{row}") for column in "ABCD"] for row in range(2, 22)]
    np.testing.assert_allclose(live, result.scores[["PC1", "PC2", "RC1", "RC2"]], atol=1e-9)


def test_a_step_that_reads_whole_rows_is_refused_by_name():
    with pytest.raises(pcaviewer.InputError, match="cell by cell: snv"):
        pcaviewer.fit(amounts(), transforms=["log10", "snv"]).table("formula")
