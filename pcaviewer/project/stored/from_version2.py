"""From the JSON of format 2 to that of format 3."""

import re
from pathlib import Path

from pcaviewer.project.stored.version3 import Fields

_MOST_FOLDERS = 3
_TRACES = ("Tr", "tr", "TR", "Tr.", "tr.", "trace", "Trace", "TRACE")
_OPTIONS = {"samples-in-columns": "transpose", "transpose-suggested": "transpose", "limits-as-gaps": "below_limit"}
_SHEET_KEY = re.compile(r", by its column (.*), for [\d,]+ of ")


def upgraded(index: Fields, folder: Path) -> Fields:
    # Rows were taken to be independent.
    options = {"subject": "none", "batch": "none", "time": "none", "weights": "none"} | index["options"]
    if options.get("components", "auto") == "auto":
        options = options | {"components": "variance"}
    if options.get("clusters") == "auto":
        options = options | {"clusters": "silhouette"}
    if any(notice["code"] == "below-limit" for notice in index["table"]["notices"]):
        options = options | {"keep_undetected": True}
    tables = {name: index[name] and _table(index[name], folder) for name in ("table", "new_rows")}
    if index["table"].get("checksum") is not None:
        analysed = (name for name in index["model"]["variables"] if name not in options.get("roles", {}))
        tables["table"]["roles"] = dict.fromkeys(analysed, "variable")
    return index | tables | {"options": options}


def _table(table: Fields, folder: Path) -> Fields:
    source, refers = table["source"], table.get("checksum") is not None
    given, found = ({"below_limit": "missing"} | options for options in (source["options"], table["read_as"]))
    given["as_is"], found["as_is"] = bool(given.get("as_is")), bool(found.get("as_is"))
    # Where no cell was below a limit, the window stored "missing" though it meant the usual half.
    if not refers and all(notice["code"] != "limits-as-gaps" for notice in table["notices"]):
        given["below_limit"] = found["below_limit"] = "half"
    # A table that is read again must get the same cells, whatever the reader has learned since.
    if refers:
        given |= dict.fromkeys(("find_codes", "estimates", "dash_is_zero", "magnitudes", "flags"), False)
        given |= {"transpose": bool(found.get("transpose")), "pivot": found.get("pivot") or False}
        given |= {"square": "none", "image_shape": "none"}
        given |= {"answers": found.get("answers") or ["none"], "block": found.get("block")}
        given |= {"missing_codes": [*given.get("missing_codes", ()), *_TRACES]}
        given |= {"below_limit": "each" if given["below_limit"] == "half" else "missing"}
    # A file that was read as it stood had a header of years taken for a row.
    if found["as_is"] and found.get("header_rows") == 0:
        given["header_rows"] = 0

    # A sheet could be joined by row numbers without being asked, and only the receipt names its key.
    joins = [notice["text"]["versions"]["en"] for notice in table["notices"] if notice["code"] == "sample-sheet"]
    if refers and len(joins) == 1 and (key := _SHEET_KEY.search(joins[0])):
        given["sheet_key"] = given.get("sheet_key") or key[1]
    found["earlier_decimal"] = "," if found.get("decimal") == "," else None

    def moved(path: str) -> str:
        return path if refers and _has_size(path, source.get("stamp")) else _nearest(path, folder)

    given["sample_sheet"], found["sample_sheet"] = list(map(moved, given.get("sample_sheet", ()))), []
    paths = {"path": source["path"] and moved(source["path"]), "more": list(map(moved, source.get("more", ())))}
    below = [notice for notice in table["notices"] if notice["code"] == "below-limit" and notice.get("rows")]
    return {name: value for name, value in table.items() if name not in ("notices", "read_as")} | {
        "source": source | paths | {"options": given},
        "plan": {"options": found, "entries": list(map(_entry, table["notices"]))},
        "non_detects": [{"rows": notice["rows"], "columns": notice["columns"]} for notice in below],
    }


def _entry(notice: Fields) -> Fields:
    """Only a notice's code said what it was about."""
    code = notice["code"]
    option = _OPTIONS.get(code, "")
    return {
        "topic": "roles" if code.endswith("-columns") and not option else "file",
        "notice": notice,
        "option": option,
    }


def _has_size(path: str, stamp: list[int] | None) -> bool:
    return stamp is not None and Path(path).is_file() and Path(path).stat().st_size == stamp[0]


def _nearest(path: str, folder: Path) -> str:
    """Paths were absolute. Where the project's folder has the same file, the two were copied or moved together."""
    if folder in Path(path).parents and Path(path).exists():
        return path
    parts = re.split(r"[/\\]", path)[1:][-_MOST_FOLDERS - 1 :]
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    places = [*tails, *(f"../{tail}" for tail in tails[:-1])]
    return next((place for place in places if (folder / place).exists()), path)
