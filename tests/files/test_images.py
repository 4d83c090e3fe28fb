import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from support import analysis_of, said

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.files.formats.images import read_picture
from pcaviewer.outputs.augmenting import AugmentJob, augment_files

PIXELS = (
    (np.random.default_rng(0).standard_normal((24, 32, 3)) @ [[50, 25, 3], [0, 15, 2], [0, 0, 5]] + 120)
    .clip(0, 255)
    .astype(np.uint8)
)


def saved(path, pixels=PIXELS, **options):
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(path, **options)
    return path


def png_header(width, height, bits):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 2, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


def expected_shifts(rows, count, strength, seed, scale="none", form="deviation"):
    covariance = np.cov(rows.T.astype(float))
    values, vectors = np.linalg.eigh(np.corrcoef(rows.T) if scale == "standard" else covariance)
    values, vectors = values[::-1], vectors[:, ::-1]
    centred = np.linalg.eigh(covariance)[1][:, ::-1]
    vectors = vectors * np.sign((vectors * centred).sum(axis=0) * centred[np.abs(centred).argmax(axis=0), range(3)])
    lengths = np.sqrt(values) if form == "deviation" else values / 255**2 * 255
    common = np.sqrt(covariance.diagonal().mean()) if scale == "standard" else 1
    return np.random.default_rng(seed).normal(0, strength, (count, 3)) * lengths @ vectors.T * common


def test_an_image_is_a_centred_table_of_its_visible_pixels(tmp_path):
    alpha = np.where(np.arange(32) < 8, 0, 200) * np.ones((24, 1))
    analysis = analysis_of(saved(tmp_path / "a.png", np.dstack([PIXELS, alpha]).astype(np.uint8)))
    np.testing.assert_allclose(
        analysis.model.principal.eigenvalues, np.linalg.eigvalsh(np.cov(PIXELS[:, 8:].reshape(-1, 3).T))[::-1]
    )
    assert "192 transparent" in said(analysis, "transparent-pixels")


def test_orientation_palette_and_grey(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    for name in ("turned.png", "turned.tif"):
        np.testing.assert_array_equal(read_picture(saved(tmp_path / name, exif=exif))[0].pixels, np.rot90(PIXELS, -1))
    palette = Image.fromarray(PIXELS).quantize(16)
    np.testing.assert_array_equal(read_picture(saved(tmp_path / "p.png", palette))[0].pixels, palette.convert("RGB"))
    deep = PIXELS[..., 0].astype(np.uint16) * 200
    analysis = analysis_of(saved(tmp_path / "g.png", deep))
    assert analysis.model.principal.eigenvalues == pytest.approx([3 * deep.var(ddof=1)])


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (png_header(11_000, 10_000, 8), "100 megapixels"),
        (png_header(50_000, 50_000, 8), "100 megapixels"),
        (png_header(4, 4, 16), "16-bit colour"),
    ],
)
def test_images_are_refused_before_decoding(tmp_path, header, cause):
    (tmp_path / "a.png").write_bytes(header)
    with pytest.raises(InputError, match=cause):
        read_picture(tmp_path / "a.png")


@pytest.mark.parametrize(("scale", "form"), [("none", "deviation"), ("standard", "deviation"), ("none", "krizhevsky")])
def test_written_pixels_follow_the_formula(tmp_path, scale, form):
    job = AugmentJob((saved(tmp_path / "a.png"),), tmp_path / "out", 4, 0.8, 5, scale, form)
    shifts = expected_shifts(PIXELS.reshape(-1, 3), 4, 0.8, 5, scale, form)
    for path, shift in zip(augment_files(job).images[0].files, shifts, strict=True):
        np.testing.assert_array_equal(Image.open(path), np.rint(PIXELS + shift).clip(0, 255))
    np.testing.assert_array_equal(
        pcaviewer.augment(PIXELS, strength=0.8, seed=5, scale=scale, form=form),
        np.rint(PIXELS + shifts[0]).clip(0, 255),
    )


def test_a_folder_goes_on_past_a_bad_file_and_never_overwrites_a_source(tmp_path):
    rgba = np.dstack([PIXELS // 2, np.full((24, 32), 77, np.uint8)])
    before = [saved(tmp_path / "a.png").read_bytes(), saved(tmp_path / "a_pca001.png", rgba).read_bytes()]
    (tmp_path / "b.jpg").write_text("not a picture")
    outcome = augment_files(AugmentJob((tmp_path,), tmp_path, 1, 0.5, 2, pooled=True))
    assert [(tmp_path / name).read_bytes() for name in ("a.png", "a_pca001.png")] == before
    assert "b.jpg" in said(outcome, "image-unreadable")
    pooled = np.concatenate([PIXELS, PIXELS // 2]).reshape(-1, 3)
    np.testing.assert_allclose(outcome.images[0].shifts, expected_shifts(pooled, 1, 0.5, 2))
    assert (np.asarray(Image.open(outcome.images[1].files[0]))[..., 3] == 77).all()


def test_the_same_seed_gives_the_same_files(tmp_path):
    source = saved(tmp_path / "a.png")
    runs = [augment_files(AugmentJob((source,), tmp_path / str(i), 1, seed=seed)) for i, seed in enumerate((1, 1, 2))]
    first, again, other = (run.images[0].files[0].read_bytes() for run in runs)
    assert first == again != other


def test_arrays_of_floats_and_flat_pictures():
    floats = (PIXELS / 255).astype(np.float32)
    result = pcaviewer.augment(floats, seed=1)
    assert result.dtype == np.float32
    np.testing.assert_allclose(result * 255, pcaviewer.augment(PIXELS, seed=1), atol=0.51)
    assert (pcaviewer.augment(np.full((4, 4, 3), 9, np.uint8), scale="standard") == 9).all()
    with pytest.raises(InputError, match="floats from 0 to 1"):
        pcaviewer.augment(PIXELS.astype(float))
