"""The files of spectrometers, R and SAS."""

import gzip
from struct import pack, pack_into

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from instrument_files import write_omnic, write_opus, write_opus_folder, write_spc, write_wdf

from pcaviewer.base.notices import InputError
from pcaviewer.base.process import sharing_one_process
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats import guarded
from pcaviewer.files.reading import read_table

VALUES = np.random.default_rng(0).random((6, 31)).astype(np.float32)
AXIS = [str(place) for place in range(4000, 999, -100)]


@pytest.fixture(scope="module", autouse=True)
def one_process():
    with sharing_one_process():
        yield


def read(path, **options):
    return read_table(path, ImportOptions(**options))


def variables(table):
    return {column.name: column.numbers for column in table.columns if column.role == "variable"}


def texts(table, name):
    return table.labels([column.name for column in table.columns].index(name)).strings().tolist()


@pytest.mark.parametrize(
    ("name", "write", "rows", "unit"),
    [
        ("t.spc", write_spc, 6, "absorbance"),
        ("t.SPG", write_omnic, 6, "absorbance"),
        ("t.spa", write_omnic, 1, "absorbance"),
        ("t.wdf", write_wdf, 6, "counts"),
        ("folder", write_opus_folder, 6, "absorbance"),
    ],
)
def test_spectra_keep_their_values_axis_and_units(tmp_path, name, write, rows, unit):
    write(tmp_path / name, VALUES[:rows])
    table = read(tmp_path / name)
    assert list(variables(table)) == AXIS
    assert np.array_equal(list(variables(table).values()), VALUES[:rows].T)
    assert (table.plan.options.axis_unit, table.columns[table.variables[0]].unit) == ("cm-1", unit)


def test_numbered_extensions_tell_measurements_apart(tmp_path):
    for number in range(3):
        write_opus(tmp_path / f"soil.{number}", VALUES[number])
    assert texts(read(tmp_path), "file") == ["soil.0", "soil.1", "soil.2"]


def test_the_old_layout_of_spc(tmp_path):
    wholes = np.arange(-15, 16) * 100_003
    header = pack("<BchfffBB", 0, b"M", 30, 31, 4000, 1000, 1, 2).ljust(256, b"\0")
    (tmp_path / "t.spc").write_bytes(header + b"".join(pack("<hH", *divmod(whole, 2**16)) for whole in wholes))
    assert [numbers[0] for numbers in variables(read(tmp_path / "t.spc")).values()] == (wholes / 4).tolist()


def test_the_single_beam_of_opus_is_a_sheet(tmp_path):
    write_opus(tmp_path / "t.0", VALUES[0])
    _, beam = read(tmp_path / "t.0").sheets
    assert (read(tmp_path / "t.0", sheet=beam).values == 1).all()


@pytest.mark.parametrize(("name", "write"), [("t.wdf", write_wdf), ("t.spc", lambda *given: write_spc(*given, 2))])
def test_stage_positions_are_coordinates(tmp_path, name, write):
    write(tmp_path / name, VALUES)
    found = [(c.name, c.unit, c.numbers.tolist()) for c in read(tmp_path / name).columns if c.type == "coordinate"]
    assert found == [("x", "µm", [0, 2, 4, 0, 2, 4]), ("y", "µm", [0, 0, 0, 3, 3, 3])]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.spc", write_spc),
        ("t.spg", write_omnic),
        ("t.wdf", write_wdf),
        ("t.0", lambda path, values: write_opus(path, values[0])),
        ("t.xpt", lambda path, values: pyreadstat.write_xport(pd.DataFrame(values).add_prefix("v"), path)),
    ],
)
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, write):
    write(path := tmp_path / name, VALUES)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        read(path)


def test_a_block_of_no_size_cannot_hold_the_reader_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(guarded, "_SECONDS", 0.3)
    write_wdf(path := tmp_path / "t.wdf", VALUES)
    pack_into("<Q", data := bytearray(path.read_bytes()), 520, 0)
    path.write_bytes(data)
    with pytest.raises(InputError, match="claims more data"):
        read(path)


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"a": [1.5, None, 3.25], "b": [4.5, 1.0, 2.5]}), tmp_path / "t.xpt")
    np.testing.assert_equal(variables(read(tmp_path / "t.xpt")), {"a": [1.5, np.nan, 3.25], "b": [4.5, 1, 2.5]})


def r_chain(items):
    links = (pack(">ii", 0x402, 1) + r_text(name) + item for name, item in items.items())
    return b"".join(links) + pack(">i", 254)


def r_text(text):
    return pack(">ii", 0x8009, len(text.encode())) + text.encode()


def r_vector(values, **attributes):
    """As R serialises texts, whole numbers, real numbers, or a list of such vectors."""
    kind, write = {
        str: (16, r_text),
        int: (13, lambda value: pack(">i", value)),
        float: (14, lambda value: pack(">d", value)),
        bytes: (19, bytes),
    }[type(values[0])]
    head = pack(">ii", kind | 0x200 * bool(attributes), len(values))
    return head + b"".join(map(write, values)) + (r_chain(attributes) if attributes else b"")


def write_r(path, item, start=b""):
    path.write_bytes(gzip.compress(start + b"X\n" + pack(">iii", 2, 0x40200, 0x20300) + item))
    return path


R_NAMES = r_vector([r_vector(["p", "q", "r"]), r_vector(["a", "b"])])
R_MATRIX = r_vector([1.5, 2.5, 0.5, 7.5, 4.5, 6.5], dim=r_vector([3, 2]), dimnames=R_NAMES)
R_COLUMNS = {
    "site": r_vector([2, 1, 2], levels=r_vector(["北", "南"]), **{"class": r_vector(["factor"])}),
    "day": r_vector([0.0, 1.0, 31.0], **{"class": r_vector(["Date"])}),
    "n": r_vector([5, -(2**31), 2]),
    "both": R_MATRIX,
}
R_FRAME = r_vector(list(R_COLUMNS.values()), names=r_vector(list(R_COLUMNS)), **{"class": r_vector(["data.frame"])})


def test_a_data_frame_of_r_keeps_factors_dates_gaps_and_matrices(tmp_path):
    table = read(write_r(tmp_path / "t.rds", R_FRAME))
    np.testing.assert_equal(variables(table), {"n": [5, np.nan, 2], "a": [1.5, 2.5, 0.5], "b": [7.5, 4.5, 6.5]})
    assert texts(table, "site") == ["南", "北", "南"]
    assert texts(table, "day") == ["1970-01-01", "1970-01-02", "1970-02-01"]


def test_a_workspace_offers_its_tables_and_names_the_rest(tmp_path):
    held = {"note": r_vector(["x"]), "fit": r_vector([R_MATRIX], names=r_vector(["x"])), "frame": R_FRAME}
    path = write_r(tmp_path / "t.RData", r_chain(held), b"RDX2\n")
    table = read(path)
    assert (table.plan.options.sheet, table.sheets) == ("frame", ("fit$x", "frame"))
    assert any("note" in str(notice.text) for notice in table.notices)
    assert texts(read(path, sheet="fit$x"), "row") == ["p", "q", "r"]


def test_refusals_of_r_files(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no data frame or matrix"):
        read(write_r(tmp_path / "t.rds", r_vector([1.0])))
    with pytest.raises(InputError, match="damaged"):
        read(write_r(tmp_path / "t.rds", R_FRAME[:-30]))
    monkeypatch.setattr(limits, "MOST_R_BYTES", 1_000_000)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(write_r(tmp_path / "t.rds", bytes(2_000_000)))
