"""The start of a large file is split line by line and the rest by pyarrow. Nobody may be able to tell."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import table_of

from pcaviewer.files.formats import delimited, text_source

WORDS = ["on", "off", '"on"', '"a, b; c"', '"say ""x"""', '" on "', '5" disk', "", "NA", '""', '"x, ""y"""', "é"]
NUMBERS = ["1.5", "-2", '"3.25"', "1e3", "", "NA", "+4", ".5", "7.", "<5", "inf", '" 8"', "0x10", "1_0", "NAN"]


def cells(spellings):
    return st.tuples(st.sampled_from(["", " ", "  "]), st.sampled_from(spellings), st.sampled_from(["", "", " "])).map(
        "".join
    )


@settings(max_examples=150)
@given(
    st.lists(st.tuples(cells(NUMBERS), cells(WORDS), cells(WORDS)), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([1, 1000]),
)
def test_both_paths_read_the_same_table(rows, delimiter, arrow_columns):
    plain = [(f"{i}.5", "abc"[i % 3], "de"[i % 2]) for i in range(30)]
    lines = [("x", "g", "h"), *plain, *rows, *plain[:2]]
    text = "".join(delimiter.join([g, str(i % 7 / 2) if i else "y", x, h]) + "\n" for i, (x, g, h) in enumerate(lines))
    whole = table_of(text, delimiter=delimiter)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_source, "WHOLE_HEAD_BYTES", 0)
        patch.setattr(text_source, "HEAD_BYTES", 50)
        patch.setattr(delimited, "MOST_ARROW_COLUMNS", arrow_columns)
        in_slabs = table_of(text, delimiter=delimiter)
    np.testing.assert_array_equal(in_slabs.values, whole.values)
    for column in (0, 3):
        assert in_slabs.labels(column).strings().tolist() == whole.labels(column).strings().tolist()


def test_a_short_line_and_a_long_one_do_not_pass_for_two_rows_of_a_wide_table():
    def split(slab):
        return delimited.Splitter(",").regular(slab, np.array([1, 2]), 1001, frozenset(), ".")

    assert split(b"1," * 999 + b"1\n" + b"2," * 1001 + b"2\n") is None
    cells = split(b"," * 1000 + "é\n".encode() + b"23," * 1000 + b"\n").cells
    assert cells.to_pylist() == [""] * 1000 + ["é"] + ["23"] * 1000 + [""]
