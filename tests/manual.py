"""Following the manual's code blocks as a reader does, in a folder that holds the files that they name.

What installs, builds or takes minutes is taken as far as it can be without doing so.
"""

import ast
import builtins
import importlib
import pkgutil
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap
import tomllib
import warnings
from functools import cache
from pathlib import Path

import pandas as pd
from support import lab_frame, questionnaire

import pcaviewer
from pcaviewer.cli.commands import run
from pcaviewer.cli.start import COMMANDS, command_first, window_arguments
from pcaviewer.files.samples import SAMPLES

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
LONG_SCRIPTS = {
    "packaging/build.py",
    "packaging/smoke_test.py",
    "tests/benchmarks/peers.py",
    "tests/benchmarks/run.py",
    "tests/benchmarks/verdicts.py",
}
BRANDS = {"young": [52, 14, 9, 25], "middle": [20, 41, 18, 22], "old": [8, 19, 47, 21]}
FILES = {
    "measurements.csv": lambda name: lab_frame().to_csv(name, index=False),
    "next-week.csv": lambda name: lab_frame(5, seed=3).to_csv(name, index=False),
    "published.csv": lambda name: questionnaire().corr(numeric_only=True).round(2).to_csv(name),
    "brands.csv": lambda name: pd.DataFrame(BRANDS, pd.Index(list("ABCD"), name="brand")).to_csv(name),
    "photo.png": lambda name: shutil.copy(SAMPLES["sunset"].path, name),
    "faces/": lambda name: shutil.copytree(SAMPLES["faces"].path, name),
}


def blocks(text):
    return [(language, textwrap.dedent(block)) for language, block in FENCE.findall(text)]


def prose(text):
    return FENCE.sub("", text)


@cache
def inside_the_package():
    """For each of its modules, what it defines or imports."""
    modules = [importlib.import_module(found.name) for found in pkgutil.walk_packages(pcaviewer.__path__, "pcaviewer.")]
    return [vars(module) for module in modules]


class Reader:
    def __init__(self, folder, monkeypatch, capsys):
        self.monkeypatch, self.capsys, self.names = monkeypatch, capsys, {}
        monkeypatch.chdir(folder)

    def follow(self, language, block, sketch=False):
        for name, write in FILES.items():
            if name in block and not Path(name).exists():
                write(name)
        if language == "python":
            exec(block, self.surroundings_of(block) if sketch else self.names)
        elif sketch and "→" in block:
            self.check_diagram(block)
        else:
            assert language in ("sh", "bat", ""), f"Nothing runs a block of {language}."
            for line in (block.replace("\\", "/") if language == "bat" else block.replace("\\\n", "")).splitlines():
                self.type(shlex.split(line, comments=True))

    def type(self, words):
        match words:
            case []:
                pass
            case ["pcaviewer", *rest]:
                self.pcaviewer(rest)
            case ["sh", "packaging/start.sh", *rest]:
                assert (ROOT / "packaging/start.sh").read_text().endswith('"$here/start.py" "$@"\n')
                self.start(rest)
            case ["py" | "python", "packaging/start.py", *rest]:
                self.start(rest)
            case ["xvfb-run", "-s", _, *rest]:
                self.type(rest)
            case ["python", "-m", "pip", "install", *_, target] | ["pip", "install", *_, target]:
                extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
                assert set(re.findall(r"\w+", target.partition("[")[2])) <= set(extras)
            case ["python", "tests/benchmarks/by_design.py" as script, *rest]:
                self.capsys.readouterr()
                with warnings.catch_warnings(action="ignore"):
                    self.load(script, [*rest, "--tables", "0"], "__main__")
                rates = self.capsys.readouterr().out
                assert [word for word in rest if word[0].isalpha() and word not in rates] == []
            case ["python", script, *rest] if script in LONG_SCRIPTS:
                self.load(script, rest)
            case _:
                raise AssertionError(f"Nothing runs {shlex.join(words)}")

    def pcaviewer(self, words):
        words = command_first(words)
        try:
            if words and words[0] in COMMANDS:
                assert run(words) == 0, shlex.join(words)
            else:
                assert all(path.exists() for path in window_arguments(words)[0])
        except SystemExit as end:
            assert not end.code, shlex.join(words)
        assert all(Path(name).stat().st_size for name in re.findall(r"--save \w+=(\S+)", " ".join(words)))

    def start(self, words):
        """The starter's own work, up to the program that it would call."""
        calls = []
        with self.monkeypatch.context() as patch:
            main = self.load("packaging/start.py", words)["main"]
            patch.setitem(main.__globals__, "install", lambda extras: self.type(["pip", "install", f".{extras}"]))
            patch.setattr(subprocess, "call", lambda call, **_: calls.append(call))
            main(words)
        ((_, _, program, *rest),) = calls
        if "--test" in words:
            assert program == "pytest"
        else:
            self.type([program, *rest])

    def load(self, script, words, name=None):
        """Without the name `__main__`, a script only imports and defines."""
        with self.monkeypatch.context() as patch:
            patch.setattr(sys, "argv", [script, *words])
            patch.setattr(sys, "path", [str((ROOT / script).parent), *sys.path])
            return runpy.run_path(str(ROOT / script), run_name=name)

    def surroundings_of(self, sketch):
        """A sketch runs among the names of the module that knows most of its own. Every name in it must exist."""
        nodes = list(ast.walk(ast.parse(sketch)))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        names = {}
        for module in sorted(inside_the_package(), key=lambda module: len(used & set(module))):
            names |= {name: module[name] for name in used & set(module)}
        assert used - local - set(names) - set(vars(builtins)) == set()
        return names

    def check_diagram(self, diagram):
        known = {name for module in inside_the_package() for name in module}
        assert set(re.findall(r"\b[A-Z]\w+", diagram)) - known == set()
