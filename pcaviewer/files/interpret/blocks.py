"""The block of columns that holds the measurements, found by the parts that their names share."""

import re
from collections import defaultdict

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table

_FEWEST = 3
# In the order in which an analyst would choose among them.
_QUANTITIES = (
    "lfq intensity|intensity corrected|abundances? .?normali[sz]ed.?|normali[sz]ed abundance|maxlfq intensity",
    "intensity|abundances?|(peak )?area|quantity|tpm|[fr]pkm|signal",
    "(peak )?height|ibaq|reads|(intensity |ms/ms |spectral )?counts?",
    "peptides|psms?|sequence coverage|detection pval|p.?value",
)
_QUANTITY = "|".join(sorted(_QUANTITIES, key=lambda words: "count" not in words))
_BEFORE = re.compile(rf"((?:[a-z+ ]+ )?(?:{_QUANTITY}))[ _.:]+(?!count)\w.*", re.IGNORECASE)
_AFTER = re.compile(rf".+?[ _.]((?:unique |total |avg_)?(?:{_QUANTITY}))", re.IGNORECASE)
FILE_NAME = re.compile(
    r".+\.(bam|sam|cram|mzml|mzxml|raw|wiff|cdf|cel|fastq|fq|spc|spa|jdx|txt|csv)\b.*", re.IGNORECASE
)
_OF_FEATURES = re.compile(
    r"(.*[\W_])?(start|end|stop|length|width|chr|chrom\w*|pos|position|strand|gc|entrez\w*|m/?z|rt|ri|retention.*|mass|mw"
    r"|weight.*|charge|ccs|score|[pq].?val\w*|padj|fdr|log2?f\w*|fold.?change|basemean|total|cluster|id)([\W_].*)?",
    re.IGNORECASE,
)


class Block(Struct, frozen=True):
    columns: list[int]
    name: str | None = None
    """The part that the columns' names share."""

    def corrected(self, table: Table, options: ImportOptions) -> "Block":
        """With the columns that the user put in, and without those taken out."""
        joining, leaving = by_hand(table, options)
        return replace(self, columns=sorted({*self.columns, *joining} - {*leaving}))


def by_hand(table: Table, options: ImportOptions) -> tuple[list[int], list[int]]:
    """The columns that the user calls measurements, and annotations. Other data may lack some."""
    joining, leaving = (
        [table.positions[name] for name in names if name in table.positions]
        for names in (options.measurements, options.annotations)
    )
    for index in joining:
        if table.columns[index].slot is None:
            raise InputError(
                say("Column “{name}” holds no numbers, so it cannot be analysed.", name=table.columns[index].name)
            )
    return joining, leaving


def named_blocks(table: Table) -> dict[str, list[int]]:
    """The best first."""
    blocks = defaultdict(list)
    for index in table.variables:
        name = table.columns[index].name
        if found := _BEFORE.fullmatch(name) or _AFTER.fullmatch(name):
            blocks[found[1]].append(index)

    def rank(name: str) -> tuple[int, int]:
        kinds = (re.search(f"({words})$", name, re.IGNORECASE) for words in _QUANTITIES)
        return next(place for place, kind in enumerate(kinds) if kind), -len(blocks[name])

    return {name: blocks[name] for name in sorted(blocks, key=rank) if len(blocks[name]) >= _FEWEST}


def chosen_block(table: Table, text: str) -> Block:
    blocks = named_blocks(table)
    holding = [index for index in table.variables if text.casefold() in table.columns[index].name.casefold()]
    if len(columns := blocks.get(text, holding)) < 2:
        raise InputError(
            say(
                "Fewer than two columns of numbers have “{text}” in their names. The columns are {names}.",
                text=text,
                names=listing(list(table.positions)),
            )
        )
    return Block(columns, text)


def likely_block(table: Table) -> Block:
    """The columns that would be the samples, if the rows were features."""
    if blocks := named_blocks(table):
        best = next(iter(blocks))
        return Block(blocks[best], best)
    variables = table.variables
    files = [index for index in variables if FILE_NAME.fullmatch(table.columns[index].name)]
    if len(files) >= _FEWEST:
        return Block(files)
    rest = [index for index in variables if not _OF_FEATURES.fullmatch(table.columns[index].name)]
    runs = np.split(np.array(rest, dtype=int), np.flatnonzero(np.diff(rest) > 1) + 1)
    return Block(max(runs, key=len).tolist())
