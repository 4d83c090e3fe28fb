"""Cubes and maps in every form give the same rows, at the same places."""

import numpy as np
import pytest
from scipy.io import savemat

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.places import Places, layout_of, places_in
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.reading import read_source, read_table

CUBE = np.random.default_rng(0).integers(100, 900, (4, 5, 14))
AXIS = np.arange(500, 556, 4)
ROWS = CUBE.reshape(20, 14)


def read(path):
    return read_table(path, ImportOptions())


def envi(folder, order="bsq", kind=">i2", more=""):
    turned = CUBE.transpose({"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}[order])
    (folder / "a.img").write_bytes(b"PAR1\x15" + turned.astype(kind).tobytes())
    (folder / "a.hdr").write_text(
        f"ENVI\nsamples = 5\nlines = 4\nbands = 14\nheader offset = 5\ninterleave = {order}\n"
        f"data type = {2 if 'i' in kind else 4}\nbyte order = {int('>' in kind)}\nwavelength units = Nanometers\n"
        "wavelength = {" + ",\n".join(map(str, AXIS)) + "}\n" + more
    )
    return folder / "a.hdr"


def check(table, lines=slice(None), names=AXIS):
    assert table.names(table.variables) == list(map(str, names))
    np.testing.assert_array_equal(table.matrix(table.variables).take()[layout_of(table).rows], CUBE[lines])


@pytest.mark.parametrize(("order", "kind"), [("bsq", ">i2"), ("bil", "<f4"), ("bip", "<i2")])
def test_envi_by_either_file_or_both(tmp_path, order, kind):
    header = envi(tmp_path, order, kind)
    data = header.with_suffix(".img")
    for table in (read(header), read(data), read_source(Source(header, more=(data,)))):
        check(table)
        assert table.plan.options.axis_unit == "nm"


def test_envi_gaps_bad_bands_and_ground(tmp_path):
    more = f"data ignore value = {ROWS[0, 1]}\nbbl = {{0{', 1' * 13}}}\nmap info = {{UTM, 1, 1, 1000, 5000, 30, 30}}"
    table = read(envi(tmp_path, more=more))
    np.testing.assert_array_equal(table.values, np.where(ROWS[0, 1] == ROWS, np.nan, ROWS)[:, 1:])
    assert (layout_of(table).extent, layout_of(table).unit) == ((1000, 1150, 4880, 5000), "m")
    assert {"ignored-value", "bad-bands"} <= {notice.code for notice in table.notices}


@pytest.mark.parametrize(
    ("more", "words"), [("lines = 5", "cut short"), ("lines = 9999999999", "limit"), ("bands = x", "damaged")]
)
def test_bad_envi_is_refused(tmp_path, more, words):
    with pytest.raises(InputError, match=words):
        read(envi(tmp_path, more=more))


def test_wavelengths_say_which_axis_is_the_spectrum(tmp_path):
    saved = {"cube": CUBE.transpose(2, 0, 1), "wavelengths": AXIS, "x": np.arange(5)}
    savemat(tmp_path / "a.mat", saved)
    np.savez(tmp_path / "a.npz", **saved)
    check(read(tmp_path / "a.mat"))
    check(read(tmp_path / "a.npz"))


def test_numpy_arrays_but_no_pickles(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, np.asfortranarray(CUBE))
    check(read(path), names=[f"V{j + 1}" for j in range(14)])
    np.save(path, ROWS)
    np.testing.assert_array_equal(read(path).values, ROWS)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        read(path)
    np.save(path, np.array([[{}, 1]], dtype=object))
    with pytest.raises(InputError, match="Python objects"):
        read(path)


@pytest.mark.parametrize("corner", ["\t\t", "X (um)\tY (um)\t"])
def test_wide_text(tmp_path, corner):
    lines = ["\t".join(map(str, [2.5 * (i % 5), i // 5, *row])) for i, row in enumerate(ROWS)]
    (tmp_path / "a.txt").write_text("\n".join([corner + "\t".join(map(str, AXIS)), *lines]))
    check(read(tmp_path / "a.txt"), slice(None, None, -1))


@pytest.mark.parametrize("header", ["", "#X\t#Y\t#Wave\t#Intensity\n", "#X\t\t#Y\t\t#Wave\t\t#Intensity\n"])
def test_long_text(tmp_path, header):
    lines = [f"{500 + 4 * (i % 5)}\t{i // 5}\t{AXIS[j]}\t{ROWS[i, j]}" for i in range(20) for j in range(13, -1, -1)]
    (tmp_path / "a.txt").write_text(header + "\n".join(lines))
    table = read(tmp_path / "a.txt")
    check(table, slice(None, None, -1))
    check(read_table(tmp_path / "a.txt", table.reading_again), slice(None, None, -1))


def test_a_stage_that_misses_a_little_still_makes_pixels():
    random = np.random.default_rng(1)
    y, x = np.indices((9, 30)).reshape(2, -1) * 0.7 + random.uniform(-0.02, 0.02, (2, 270))
    np.testing.assert_array_equal(Places(x, y, "").lattice.rows[::-1].ravel(), np.arange(270))
    assert Places(*random.uniform(0, 9, (2, 270)), "").lattice is None


def test_degrees_become_equal_distances_across_the_date_line(tmp_path):
    (tmp_path / "a.csv").write_text("latitude,longitude,a,b\n59.5,179.5,1,5\n60.5,-179.5,4,2\n60,179.9,2,7\n")
    places = places_in(read(tmp_path / "a.csv"))
    assert (np.ptp(places.x), np.ptp(places.y)) == pytest.approx((55.6, 111.2), abs=0.1)
