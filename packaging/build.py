"""Build dist/pcaviewer/, which runs without Python, and this system's installer. Needs the `bundle` extra."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from licences import gather_debian_licences, gather_python_licences
from PIL import Image
from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader
from slim import slim

from pcaviewer.base.version import VERSION

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True, cwd=ROOT)


def make_icons() -> None:
    reader, buffer = QImageReader(str(ROOT / "resources" / "icons" / "app.svg")), QBuffer()
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(buffer, "PNG")
    (BUILD / "icons").mkdir(parents=True)
    image = Image.open(io.BytesIO(buffer.data().data()))
    for suffix in ("ico", "icns"):
        image.save(BUILD / "icons" / f"pcaviewer.{suffix}")
    image.resize((256, 256)).save(BUILD / "icons" / "pcaviewer.png")


def freeze() -> None:
    # PyInstaller cannot follow the mapping of resources/ to its package name, so it gets a copy under that name.
    resources = BUILD / "modules" / "pcaviewer_resources"
    shutil.copytree(ROOT / "resources", resources, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    gather_python_licences(BUILD / "licences")
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", HERE / "pcaviewer.spec")
    if sys.platform == "linux":
        slim(DIST / "pcaviewer" / "_internal")
    licences = DIST / "pcaviewer" / "licences"
    shutil.copytree(BUILD / "licences", licences)
    shutil.copy(BUILD / "icons" / "pcaviewer.png", DIST / "pcaviewer")
    if shutil.which("dpkg"):
        binaries = (BUILD / "binaries.txt").read_text("utf-8").splitlines()
        kept = {path.name for path in (DIST / "pcaviewer").rglob("*.so*")}
        gather_debian_licences(licences, [path for path in binaries if Path(path).name in kept])


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def make_deb() -> None:
    tree = BUILD / "deb"
    shutil.copytree(DIST / "pcaviewer", tree / "opt" / "pcaviewer", symlinks=True)
    for source, target in (
        (HERE / "linux" / "pcaviewer.desktop", "usr/share/applications/pcaviewer.desktop"),
        (HERE / "linux" / "pcaviewer.xml", "usr/share/mime/packages/pcaviewer.xml"),
        (ROOT / "resources" / "icons" / "app.svg", "usr/share/icons/hicolor/scalable/apps/pcaviewer.svg"),
        (BUILD / "icons" / "pcaviewer.png", "usr/share/icons/hicolor/256x256/apps/pcaviewer.png"),
        (ROOT / "LICENSE", "usr/share/doc/pcaviewer/copyright"),
    ):
        (tree / target).parent.mkdir(parents=True)
        shutil.copy(source, tree / target)
    for folder in ("usr/bin", "DEBIAN"):
        (tree / folder).mkdir()
    (tree / "usr" / "bin" / "pcaviewer").symlink_to("/opt/pcaviewer/pcaviewer")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    glibc = subprocess.check_output(["getconf", "GNU_LIBC_VERSION"], text=True).split()[1]
    control = (HERE / "linux" / "control").read_text("utf-8")
    fields = {"version": VERSION, "architecture": architecture, "glibc": glibc, "size": round(megabytes(tree) * 1000)}
    (tree / "DEBIAN" / "control").write_text(control.format(**fields), "utf-8")
    run("dpkg-deb", "--root-owner-group", "-Zgzip", "--build", tree, DIST / f"pcaviewer_{VERSION}_{architecture}.deb")


def make_disk_image() -> None:
    tree = BUILD / "dmg"
    shutil.copytree(DIST / "pcaviewer.app", tree / "pcaviewer.app", symlinks=True)
    shutil.copytree(DIST / "pcaviewer" / "licences", tree / "Licences")
    (tree / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", "pcaviewer", "-srcfolder", tree, DIST / f"pcaviewer-{VERSION}.dmg")


def make_installer() -> None:
    if sys.platform == "darwin":
        make_disk_image()
    elif sys.platform == "win32" and shutil.which("iscc"):
        run("iscc", f"/DVersion={VERSION}", HERE / "windows" / "pcaviewer.iss")
    elif shutil.which("dpkg-deb"):
        make_deb()
    else:
        print("No installer was made: that needs Inno Setup's iscc on Windows, or dpkg-deb on Linux.")


if __name__ == "__main__":
    for old in (BUILD, DIST):
        shutil.rmtree(old, ignore_errors=True)
    make_icons()
    freeze()
    make_installer()
    print(f"dist/pcaviewer: {megabytes(DIST / 'pcaviewer'):.0f} MB")
