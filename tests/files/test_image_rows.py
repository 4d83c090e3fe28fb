"""Folders of images and tables of pixel columns."""

import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.projection import project
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.scene import Scene
from pcaviewer.files.reading import read_table
from pcaviewer.project.new_rows import read_new_rows
from pcaviewer.project.opening import analyse_file
from pcaviewer.project.stored.archive import open_project, save_project


def blobs(*shape, seed=0):
    noise = np.random.default_rng(seed).normal(size=shape)
    smooth = gaussian_filter(noise, (0, 1.2, 1.2, 1)[: len(shape)])
    return np.clip(100 + 70 * smooth / smooth.std(), 0, 255).astype(np.uint8)


def write(folder, images):
    for i, pixels in enumerate(images):
        (folder / "ab"[2 * i // len(images)]).mkdir(exist_ok=True)
        Image.fromarray(pixels).save(folder / "ab"[2 * i // len(images)] / f"{i}.png")


@pytest.mark.parametrize("shape", [(12, 7, 9), (12, 7, 9, 3)])
def test_a_folder_is_centred_only_and_all_components_rebuild_an_image(tmp_path, shape):
    images = blobs(*shape)
    images[:, 0, 0] = 200
    images[0, 1, 0], images[0, 1, 1] = 0, 255
    write(tmp_path, images)
    analysis = analyse_file(tmp_path, {}).analysis
    flat = images.reshape(12, -1).astype(float)
    singular = np.linalg.svd(flat - flat.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(analysis.model.principal.eigenvalues, singular[:11] ** 2 / 11)
    assert list(analysis.table.labels(analysis.table.find("folder")).strings()) == ["a"] * 6 + ["b"] * 6
    *_, rebuilt, original = _pictures(tmp_path)
    step = len(original) // 7
    np.testing.assert_array_equal(rebuilt, original)
    np.testing.assert_array_equal(original[::step, ::step, 0], np.atleast_3d(images[0])[..., 0])
    one = project(analysis.model, read_new_rows([tmp_path / "a" / "3.png"], {}, analysis))
    np.testing.assert_allclose(one.scores()[0], analysis.fitted.scores()[0][3])
    assert not VIEWS["biplot"].suits(analysis)


def test_images_keep_their_8_bits_also_in_a_project(tmp_path):
    (folder := tmp_path / "images").mkdir()
    write(folder, images := blobs(70, 80, 80))
    save_project(analyse_file(folder, {"components": 3}), tmp_path / "images.pcav")
    analysis = open_project(tmp_path / "images.pcav").analysis
    np.testing.assert_array_equal(analysis.source.values, images.reshape(70, -1), strict=True)
    centred = images.reshape(70, -1) - images.reshape(70, -1).mean(axis=0)
    _, singular, axes = np.linalg.svd(centred, full_matrices=False)
    np.testing.assert_allclose(analysis.model.principal.singular_values, singular[:69], rtol=1e-12)
    np.testing.assert_allclose(np.abs(analysis.fitted.scores()), np.abs(axes[:3] @ centred.T), atol=1e-7)


@pytest.mark.skipif(sys.platform == "win32", reason="Making a link needs special rights.")
def test_a_link_that_leads_nowhere_is_no_file_of_its_folder(tmp_path):
    write(tmp_path, blobs(4, 8, 8))
    (tmp_path / "a" / "round.png").symlink_to("round.png")
    assert read_table(tmp_path, ImportOptions()).n_rows == 4


def _pictures(folder):
    figure = VIEWS["eigenimages"].figure(Scene(analyse_file(folder, {"components": 11}).analysis))
    return [panel.marks[0].pixels for panel in figure.panels]


def test_other_sizes_and_damaged_files_are_named_and_a_sheet_is_joined(tmp_path):
    write(tmp_path, blobs(6, 8, 8))
    Image.new("L", (5, 4)).save(tmp_path / "a" / "small.png")
    (tmp_path / "b" / "cut.png").write_bytes((tmp_path / "a" / "0.png").read_bytes()[:60])
    (tmp_path / "ages.csv").write_text(
        "file,age\n" + "".join(f"{'ab'[i // 3]}/{i}.png,{20 + i * i}\n" for i in range(6))
    )
    table = read_table(tmp_path, ImportOptions())
    told = {notice.code: str(notice.text) for notice in table.notices}
    assert table.n_rows == 6
    assert "a/small.png (5 × 4)" in told["images-left-out"]
    assert "b/cut.png" in told["file-unreadable"]
    assert table.numbers(table.find("age"))[5] == 45


def test_large_images_are_refused(tmp_path):
    write(tmp_path, np.zeros((2, 500, 500), np.uint8))
    with pytest.raises(InputError, match="Scale them down"):
        read_table(tmp_path, ImportOptions())


def test_a_table_beside_its_figures_stays_the_data(tmp_path):
    write(tmp_path, blobs(4, 8, 8))
    pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), columns=list("pqr")).to_csv(tmp_path / "t.csv")
    assert read_table(tmp_path, ImportOptions()).n_rows == 9


@pytest.mark.parametrize(("shape", "header"), [((8, 8), True), ((8, 8), False), ((12, 9), True), ((8, 8, 3), True)])
def test_pixel_columns_are_recognised_and_can_be_declined(tmp_path, shape, header):
    frame = pd.DataFrame(blobs(60, *shape).reshape(60, -1)).add_prefix("pixel").assign(target=np.arange(60) % 10)
    frame.to_csv(path := tmp_path / "digits.csv", index=False, header=header)
    table = read_table(path, ImportOptions())
    assert table.image_shape == ImageShape(shape[1], shape[0], *shape[2:])
    assert table.variables == list(range(np.prod(shape)))
    assert table.columns[-1].role == "group"
    assert read_table(path, ImportOptions(image_shape="none")).image_shape is None


def test_curves_and_noise_are_no_images_unless_a_size_is_given(tmp_path):
    random, path = np.random.default_rng(1), tmp_path / "t.csv"
    for values in (random.integers(256, size=(50, 64)), random.integers(4, size=(50, 64)).cumsum(axis=1)):
        pd.DataFrame(values).add_prefix("pixel").to_csv(path, index=False)
        assert read_table(path, ImportOptions()).image_shape is None
    assert read_table(path, ImportOptions(image_shape="16x4")).image_shape == ImageShape(16, 4)
    with pytest.raises(InputError, match="81 columns of pixels"):
        read_table(path, ImportOptions(image_shape="9x9"))
