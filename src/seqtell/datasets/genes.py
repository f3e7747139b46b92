"""From the names that people give genes to the genes."""

import re
from collections.abc import Iterable

from seqtell.formats.annotation import Gene

# What Excel turns into dates, under old and new symbols.
_MONTH_GENES = {
    "mar": ("march", "marc", "marchf", "mtarc"),
    "sep": ("sept", "sep", "septin"),
    "oct": ("oct",),
    "dec": ("dec", "delec"),
}


class GeneIndex:
    def __init__(self, genes: Iterable[Gene]) -> None:
        self.genes = [gene for gene in genes if gene.strand]
        # From the surest way of matching to the loosest.
        self._tiers: list[dict[str, list[Gene]]] = [{}, {}, {}]
        for gene in self.genes:
            keys = set(gene.names), set(map(_loose, gene.names)), set(map(_loose, gene.aliases))
            for tier, own in zip(self._tiers, keys, strict=True):
                for key in own:
                    tier.setdefault(key, []).append(gene)

    def find(self, name: str) -> list[Gene]:
        """Every gene that the name may mean: by symbol or id, then in any case and version, then by alias."""
        keys = name, _loose(name), _loose(name)
        found = next(filter(None, (tier.get(key) for tier, key in zip(self._tiers, keys, strict=True))), [])
        if not found and (date := as_date(name)):
            found = [gene for stem in _MONTH_GENES[date[0]] for gene in self._tiers[1].get(stem + date[1], [])]
        if not found and (versioned := re.fullmatch(r"(.+)\.[0-9]+", name.casefold())):
            found = [gene for gene in self._tiers[1].get(versioned[1], []) if gene.id.casefold().endswith(versioned[1])]
        # Copies on alternative haplotypes, and on Y in the pseudoautosomal regions, give way.
        primary = [gene for gene in found if "_" not in gene.contig.removeprefix("NC_")] or found
        return [gene for gene in primary if gene.contig not in ("Y", "chrY")] or primary


def _loose(name: str) -> str:
    """Only accessions have versions: in a symbol such as Nkx2.5 the dot is part of the name."""
    return re.sub(r"(?<=[0-9]{5})\.[0-9]+$", "", name).casefold()


def as_date(name: str) -> tuple[str, str] | None:
    """Month and day, if a spreadsheet may have made this of a gene symbol."""
    text = name.lower()
    if iso := re.fullmatch(r"[0-9]{4}-(03|09|10|12)-([0-9]{2})( 00:00:00)?", text):
        return {"03": "mar", "09": "sep", "10": "oct", "12": "dec"}[iso[1]], iso[2].lstrip("0")
    month, day = re.findall("[a-z]+", text), re.findall("[0-9]+", text)
    if re.fullmatch(r"\w+[-. ]+\w+", text) and len(month) == len(day) == 1 and month[0] in _MONTH_GENES:
        return month[0], day[0].lstrip("0")
    return None
