"""Keywords spelled out as a command, or as Python."""

import json
import sys
from collections.abc import Iterator, Sequence

from msgspec import inspect

from pcaviewer.base.shell import quoted
from pcaviewer.engine.data.source import Source
from pcaviewer.project.keywords import KEYWORDS, Given, checked


def is_as_read(source: Source) -> bool:
    """Whether its files are known to give the same table again."""
    return source.path is not None and source.stamp is not None and source.stamp == source.stamp_now()


def flag_words(given: Given) -> Iterator[str]:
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


def as_flags(given: Given) -> str:
    return quoted(list(flag_words(given)), sys.platform)


def as_command(paths: Sequence[str], given: Given, platform: str = sys.platform) -> str:
    """For a POSIX shell, or on Windows for cmd.exe and PowerShell alike."""
    return "pcaviewer fit " + quoted(
        [*("./" * path.startswith("-") + path for path in paths), *flag_words(given)], platform
    )


def as_python(paths: Sequence[str], given: Given) -> str:
    lines = [f"    {name}={list(value) if isinstance(value, tuple) else value!r},\n" for name, value in given.items()]
    data = list(paths) if len(paths) > 1 else paths[0]
    return f"import pcaviewer\n\nresult = pcaviewer.fit(\n    {data!r},\n{''.join(lines)})\nprint(result.variance)\n"
