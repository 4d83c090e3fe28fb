"""A command, or Python, that gives an analysis's numbers again."""

import shlex
import sys
from dataclasses import asdict
from itertools import groupby

from msgspec import structs

from pcaviewer.base.document import ImportOptions
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.project.keywords import Choices

_FLAGS = {"transforms": "transform", "missing_codes": "na"}


def _options(analysis: Analysis | None, reading: ImportOptions) -> dict[str, object]:
    """With no analysis, the file is a project that holds them all."""
    if analysis is None:
        return {}
    usual = structs.asdict(ImportOptions())
    given = {name: value for name, value in structs.asdict(reading).items() if value != usual[name]}
    return given | {
        name: value for name, value in asdict(Choices.giving(analysis.source, analysis.recipe)).items() if value
    }


def _runs(rows: tuple[int, ...]) -> str:
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _powershell_word(word: str) -> str:
    """PowerShell takes curly single quotes as quotes too."""
    return "'" + "".join(2 * char if char in "'‘’‚‛" else char for char in word) + "'"


def as_command(path: str, analysis: Analysis | None, reading: ImportOptions, platform: str = sys.platform) -> str:
    """For a POSIX shell, or on Windows for PowerShell."""
    words = ["./" + path if path.startswith("-") else path]
    for name, value in _options(analysis, reading).items():
        flag = "--" + _FLAGS.get(name, name).replace("_", "-")
        if value is True:
            words.append(flag)
        elif name == "exclude_rows" and isinstance(value, tuple):
            words.append(f"{flag}={_runs(value)}")
        elif name == "delimiter" and value == "\t":
            words.append(f"{flag}=tab")
        else:
            words += [f"{flag}={item}" for item in (value if isinstance(value, tuple) else [value])]
    return " ".join(["pcaviewer fit", *map(_powershell_word if platform == "win32" else shlex.quote, words)])


def as_python(path: str, analysis: Analysis | None, reading: ImportOptions) -> str:
    options = {"na" if name == "missing_codes" else name: value for name, value in _options(analysis, reading).items()}
    lines = [f"    {name}={list(value) if isinstance(value, tuple) else value!r},\n" for name, value in options.items()]
    return f"import pcaviewer\n\nresult = pcaviewer.fit(\n    {path!r},\n{''.join(lines)})\nprint(result.variance)\n"
