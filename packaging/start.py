"""Set up an environment of this clone's own, then run the program or its tests in it.

python packaging/start.py [WORDS FOR PCAVIEWER]
python packaging/start.py --test [WORDS FOR PYTEST]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = Path(os.environ.get("PCAVIEWER_ENVIRONMENT") or ROOT / ".environment").resolve()
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extras: str) -> None:
    """Again only if the requirements have changed or the clone has moved, so later starts need no network."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = f"{ROOT}\n{sys.version}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The libraries could not be installed. Check the network, and run this again.")
    stamp.write_bytes(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pcaviewer needs Python 3.11 or later.")
    if words[:1] == ["--test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *words[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "pcaviewer", *words])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
