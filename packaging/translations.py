"""Bring resources/translations/ja.po in step with the source, and compile it. Run it after changing any text."""

import ast
import sys
from pathlib import Path

from babel.messages import Catalog, mofile, pofile

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "resources" / "translations" / "ja.po"
TEXT_ARGUMENTS = {"tr": 1, "say": 1, "mark": 1, "tr_n": 2, "say_n": 2}


def messages_in_source() -> list[str | tuple[str, ...]]:
    """Babel's own extractor misses calls inside f-strings."""
    found = {}
    for path in sorted((ROOT / "pcaviewer").rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            arguments = call.args[: TEXT_ARGUMENTS.get(getattr(call.func, "id", ""), 0)]
            if arguments and all(isinstance(own, ast.Constant) for own in arguments):
                texts = tuple(own.value for own in arguments)
                found[texts if len(texts) > 1 else texts[0]] = None
    return list(found)


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file, "ja")


def main() -> int:
    old = read_catalogue()
    new = Catalog("ja", header_comment="# Japanese for pcaviewer.", project="pcaviewer", version="ja", fuzzy=False)
    new.creation_date, new.revision_date = old.creation_date, old.creation_date
    new.last_translator = new.language_team = new.msgid_bugs_address = "pcaviewer"
    for message in messages_in_source():
        known = old.get(message)
        new.add(message, known.string if known else None)
    with CATALOGUE.open("wb") as file:
        pofile.write_po(file, new, width=0, no_location=True)
    with CATALOGUE.with_suffix(".mo").open("wb") as file:
        mofile.write_mo(file, new)
    missing = [own.id for own in new if own.id and not (own.string and all(own.string))]
    print("".join(f"Not translated: {message}\n" for message in missing), end="")
    return len(missing) > 0


if __name__ == "__main__":
    sys.exit(main())
