"""Gathering the licences of everything that a frozen build contains."""

import json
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
_NOT_BUNDLED = {"pandas", "xarray"}
_NOTE = """
Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3. They are separate shared
libraries, which you may replace. Their source is published by the Qt Project at code.qt.io, and the notices of the
components inside Qt in full at doc.qt.io/qt-6/licenses-used-in-qt.html. Through Qt, this software is based in part on
the work of the FreeType Team and of the Independent JPEG Group.

spcfile is used under the same licence. It is kept as source files, which you may replace. OMNIC's files are read with
spectrochempy-omnic, by the SpectroChemPy developers, under the CeCILL-B licence.

Each package's own notices are in its folder, and the text of each licence of a component is in texts/.
"""
Component = tuple[str, str, str]
"""Its name, its licence as an SPDX expression, and who holds the copyright."""


def _with_dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    own = found[name] = metadata.distribution(name)
    for requirement in map(Requirement, own.requires or []):
        applies = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if applies and requirement.name not in {*found, *_NOT_BUNDLED}:
            _with_dependencies(requirement.name, found)
    return found


def _crates(package: metadata.Distribution) -> list[Component]:
    """A wheel that is built from Rust lists them in a bill of materials."""
    bills = [file.read_text() for file in package.files or [] if file.name.endswith(".cyclonedx.json")]
    if not bills:
        sys.exit(f"{package.name} {package.version} does not list its crates. Upgrade it.")
    return [
        (
            f"{crate['name']} {crate['version']}",
            crate["licenses"][0]["expression"],
            crate.get("author", f"the authors of {crate['name']}"),
        )
        for crate in json.loads(bills[0])["components"]
    ]


def _inside(title: str, components: list[Component]) -> list[str]:
    """Stops the build where a licence is named whose text would not go with it."""
    texts = {path.stem for path in (HERE / "licence-texts").iterdir()}
    for name, terms, _ in components:
        if not all(texts & set(re.findall(r"[\w.-]+", choices)) for choices in terms.split(" AND ")):
            sys.exit(f"packaging/licence-texts lacks the text of {terms}, for {name}.")
    return ["", f"Inside {title}:", "", *(f"{name}: {terms}. Copyright {holder}" for name, terms, holder in components)]


def gather_python_licences(folder: Path) -> None:
    shutil.copytree(HERE / "licence-texts", folder / "texts")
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
    qt = [tuple(line.split(" | ")) for line in (HERE / "qt-components.txt").read_text("utf-8").splitlines()]
    lines += _inside("Qt", qt) + _inside("python-calamine", _crates(packages["python-calamine"]))
    # conda calls it LICENSE_PYTHON.txt.
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    shutil.copy(next(path for place in places for path in place.glob("LICENSE*.txt")), folder / "python.txt")
    shutil.copy(HERE.parent / "resources" / "samples" / "README.md", folder / "samples.md")
    (folder / "README.txt").write_text("\n".join(["This program contains:", "", *lines, _NOTE]), "utf-8")


def gather_debian_licences(folder: Path, binaries: list[str]) -> None:
    """For the libraries that were copied from the system."""
    patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    (folder / "system").mkdir()
    for package in {line.split(":")[0] for line in owners.splitlines()}:
        if (source := Path("/usr/share/doc") / package / "copyright").exists():
            shutil.copy(source, folder / "system" / f"{package}.txt")
