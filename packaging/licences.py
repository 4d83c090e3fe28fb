"""Gathering the licences of everything that a frozen build contains."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
_NOT_BUNDLED = {"pandas"}
_QT_NOTE = """
Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3 (see qt/). They are separate
shared libraries, which you may replace. Their source is published by the Qt Project at code.qt.io, and the notices of
the components inside Qt are at doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def _with_dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    own = found[name] = metadata.distribution(name)
    for requirement in map(Requirement, own.requires or []):
        applies = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if applies and requirement.name not in {*found, *_NOT_BUNDLED}:
            _with_dependencies(requirement.name, found)
    return found


def gather_python_licences(folder: Path) -> None:
    shutil.copytree(HERE / "qt-licences", folder / "qt")
    lines = []
    packages = _with_dependencies("pcaviewer", {}) | {"pyinstaller": metadata.distribution("pyinstaller")}
    for name, own in sorted(packages.items()):
        terms = (
            own.metadata.get("License-Expression") or (own.metadata.get("License") or "see its folder").splitlines()[0]
        )
        lines.append(f"{name} {own.version}: {terms}")
        for file in own.files or []:
            if "-info" in file.parts[0] and _LICENCE_FILE.search("/".join(file.parts[1:])):
                target = folder / name / Path(*file.parts[1:])
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(str(file.locate()), target)
    python = [Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", Path(sys.base_prefix) / "LICENSE.txt"]
    shutil.copy(next(path for path in python if path.exists()), folder / "python.txt")
    shutil.copy(HERE.parent / "resources" / "samples" / "README.md", folder / "samples.md")
    (folder / "README.txt").write_text("\n".join(["This program contains:", "", *lines, _QT_NOTE]), "utf-8")


def gather_debian_licences(folder: Path, binaries: list[str]) -> None:
    """For the libraries that were copied from the system."""
    patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    (folder / "system").mkdir()
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        if (source := Path("/usr/share/doc") / package / "copyright").exists():
            shutil.copy(source, folder / "system" / f"{package}.txt")
