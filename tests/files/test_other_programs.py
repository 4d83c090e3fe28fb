"""JCAMP-DX, SPSS, and formats that are only named."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import analysis_of, said, variables_of

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.formats.jcamp_values import ordinates
from pcaviewer.files.reading import read_source, read_table


def packed(value, zero, positive, negative):
    digits = str(abs(value))
    return (zero if not value else (positive if value > 0 else negative)[int(digits[0]) - 1]) + digits[1:]


@given(st.lists(st.tuples(st.integers(-3000, 3000), st.booleans()), min_size=1, max_size=30))
def test_values_and_differences_decode_in_any_mixture(points):
    values, line = [7], "1 G"
    for value, as_difference in points:
        difference = packed(value - values[-1], "%", "JKLMNOPQR", "jklmnopqr")
        line += difference if as_difference else packed(value, "@", "ABCDEFGHI", "abcdefghi")
        values.append(value)
    assert ordinates([line], len(values)).tolist() == values


def test_repeats_and_the_check_value_are_followed():
    assert ordinates(["1 A0JU", "4 A3B0T"], 6).tolist() == [10, 11, 12, 13, 20, 20]
    with pytest.raises(ValueError, match="Y check"):
        ordinates(["1 A0JU", "4 A4B0T"], 6)


def block(values, unit="ABSORBANCE", more=""):
    head = f"##TITLE=s\n##XUNITS=1/CM\n##YUNITS={unit}\n##FIRSTX=900\n##LASTX=1010\n##NPOINTS=12\n{more}"
    return f"{head}##XYDATA=(X++(Y..Y))\n900 {' '.join(map(str, values))}\n##END=\n"


SPECTRA = np.random.default_rng(0).integers(1, 99, (4, 12))


def test_every_block_is_read_with_its_factor_and_the_unit_of_its_axis(tmp_path):
    (path := tmp_path / "a.jdx").write_text("".join(block(row, more="##Y_FACTOR=0.5\n") for row in SPECTRA))
    analysis = analysis_of(path)
    assert np.array_equal(analysis.source.values, SPECTRA / 2) and analysis.wavelengths.unit == "cm-1"


def test_transmittance_is_never_merged_with_absorbance(tmp_path):
    blocks = [*map(block, SPECTRA[:3]), block(SPECTRA[3], "TRANSMITTANCE")]
    (tmp_path / "folder").mkdir()
    for number, text in enumerate(blocks):
        (tmp_path / "folder" / f"{number}.jdx").write_text(text)
    (tmp_path / "all.jdx").write_text("".join(blocks))
    for name, code in (("folder", "file-unreadable"), ("all.jdx", "other-sheets")):
        table = read_source(Source(tmp_path / name))
        assert table.n_rows == 3 and "transmittance" in said(table, code)


def test_spss_labels_decide_between_items_groups_and_gaps(tmp_path):
    items = pd.DataFrame(np.random.default_rng(1).integers(1, 4, (30, 3)), columns=["q1", "q2", "q3"])
    frame = items.assign(party=[1, 2, 3] * 10, q1=items.q1.mask(items.index == 0, 8))
    scale = {1: "low", 2: "middle", 3: "high", 8: "Don't know"}
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        variable_value_labels=dict.fromkeys(items, scale) | {"party": {1: "red", 2: "green", 3: "blue"}},
        variable_measure={"party": "nominal"},
    )
    table = read_table(path, ImportOptions())
    assert np.array_equal(variables_of(table)[1:], items[1:]) and np.isnan(table.values[0, 0])
    assert "Don't know" in said(table, "missing-codes") and table.cell_text(1, table.find("party")) == "green"


@pytest.mark.parametrize(("start", "name"), [(b"\x89HDF\r\n\x1a\n", "HDF5"), (b"%PDF-1.7", "PDF")])
def test_a_format_that_is_not_read_is_named(tmp_path, start, name):
    (tmp_path / "a.bin").write_bytes(start + bytes(64))
    with pytest.raises(InputError, match=f"{name}.*CSV"):
        read_table(tmp_path / "a.bin", ImportOptions())


def test_a_sheet_of_one_column_does_not_stop_another_from_being_transposed(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame(SPECTRA.T, columns=list("abcd")).rename_axis("spot").to_excel(book, sheet_name="data")
        pd.DataFrame({"spot": range(12)}).to_excel(book, sheet_name="key", index=False)
    assert np.array_equal(variables_of(read_table(path, ImportOptions(transpose=True))), SPECTRA)
