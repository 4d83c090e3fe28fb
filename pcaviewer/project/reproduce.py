"""Keywords spelled out as a command, or as Python."""

import json
import shlex
import sys
from collections.abc import Iterator, Sequence

from msgspec import inspect

from pcaviewer.project.keywords import KEYWORDS, Given, checked


def _words(given: Given) -> Iterator[str]:
    for name, value in checked(given).items():
        keyword = KEYWORDS[name]
        if isinstance(value, bool):
            yield keyword.flag if value else keyword.flag.replace("--", "--no-")
        elif keyword.option.spell is not None:
            yield f"{keyword.flag}={keyword.option.spell(value)}"
        elif isinstance(value, dict):
            yield f"{keyword.flag}={json.dumps(value, ensure_ascii=False)}"
        elif keyword.shape.allows(inspect.TupleType):
            yield from (keyword.flag, *map(str, value))
        else:
            yield from (f"{keyword.flag}={item}" for item in (value if isinstance(value, tuple) else [value]))


def _powershell_word(word: str) -> str:
    """PowerShell takes curly single quotes as quotes too."""
    return "'" + "".join(2 * char if char in "'‘’‚‛" else char for char in word) + "'"


def _quoted(words: list[str], platform: str) -> str:
    return " ".join(map(_powershell_word if platform == "win32" else shlex.quote, words))


def as_flags(given: Given) -> str:
    return _quoted(list(_words(given)), sys.platform)


def as_command(paths: Sequence[str], given: Given, platform: str = sys.platform) -> str:
    """For a POSIX shell, or on Windows for PowerShell."""
    return "pcaviewer fit " + _quoted(
        [*("./" * path.startswith("-") + path for path in paths), *_words(given)], platform
    )


def as_python(paths: Sequence[str], given: Given) -> str:
    lines = [f"    {name}={list(value) if isinstance(value, tuple) else value!r},\n" for name, value in given.items()]
    data = list(paths) if len(paths) > 1 else paths[0]
    return f"import pcaviewer\n\nresult = pcaviewer.fit(\n    {data!r},\n{''.join(lines)})\nprint(result.variance)\n"
