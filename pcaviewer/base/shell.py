"""Words on a command line: quoted for this system's shells, and read back."""

import re
import shlex
from collections.abc import Sequence

ESCAPED = "--escaped"
"""Says that in the other words `~25` stands for the UTF-8 byte 0x25, and so on, and `~` alone for nothing."""
# No quoting brings these through both cmd.exe and PowerShell 5.1. A final backslash would escape the closing quote,
# and PowerShell drops an empty word.
_LOST_ON_WINDOWS = r'["%!$`“”„\x00-\x1f]|\\\Z|\A\Z'


def quoted(words: Sequence[str], platform: str) -> str:
    if platform != "win32":
        return shlex.join(words)
    if any(re.search(_LOST_ON_WINDOWS, word) for word in words):
        words = [*(re.sub(f"~|{_LOST_ON_WINDOWS}", _escape, word) or "~" for word in words), ESCAPED]
    return " ".join(word if re.fullmatch(r"[\w=-]+", word) else f'"{word}"' for word in words)


def unescaped(words: list[str]) -> list[str]:
    if ESCAPED not in words:
        return words
    return [re.sub(r"(~[0-9A-F]{2})+|\A~\Z", _unescape, word) for word in words if word != ESCAPED]


def _escape(found: re.Match[str]) -> str:
    return "".join(f"~{byte:02X}" for byte in found[0].encode())


def _unescape(found: re.Match[str]) -> str:
    return bytes.fromhex(found[0].replace("~", "")).decode(errors="replace")
