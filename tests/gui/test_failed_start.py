"""A window that cannot open says why."""

import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLibraryInfo

from pcaviewer.gui.failed_start import not_loaded, why_platform_failed


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-icccm.so.4", "libxcb-icccm4"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    text = not_loaded(ImportError(f"{library}: cannot open shared object file: No such file or directory"))
    assert library in text and text.endswith(f"apt install {package}")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no xcb plugin.")
def test_a_plugin_that_lacks_a_library_does_not_blame_the_display(tmp_path):
    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    (broken := tmp_path / plugin.name).write_bytes(plugin.read_bytes().replace(b"libQt6XcbQpa.so", b"libQt6Absent.so"))
    assert "libQt6Absent.so.6 is missing" in why_platform_failed(broken)
