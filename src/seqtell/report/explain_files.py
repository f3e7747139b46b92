"""What `explain` writes."""

from collections.abc import Sequence
from pathlib import Path

from seqtell.apply import Explanation
from seqtell.models.fitted import Model
from seqtell.report.page import write_page
from seqtell.report.tables import Rows, write_table

_MOST_DRAWN_LETTERS = 30_000


def write_explanations(explanations: Sequence[Explanation], model: Model, notes: Sequence[str], folder: Path) -> None:
    write_table(folder / "contributions.tsv", _letters(explanations))
    write_table(folder / "sites.tsv", _sites(explanations, model))
    drawn, letters = [], 0
    for explanation in explanations[:100]:
        if (letters := letters + len(explanation.sequence)) <= _MOST_DRAWN_LETTERS:
            drawn.append(explanation)
    write_page(folder / "report.html", "explain.html", drawn=drawn, total=len(explanations), model=model, notes=notes)


def _letters(explanations: Sequence[Explanation]) -> Rows:
    yield ["id", "class", "position", "letter", "contribution"]
    for each in explanations:
        for position, (letter, contribution) in enumerate(zip(each.sequence, each.contributions.tolist(), strict=True)):
            yield [each.id, each.explained, position, letter, contribution]


def _sites(explanations: Sequence[Explanation], model: Model) -> Rows:
    yield ["id", "start", "end", "strand", "motif", "name", "p_value", "text", "contribution"]
    for each in explanations:
        sites = each.sites
        for start, end, strand, index, p_value in zip(
            sites.start, sites.end, sites.strand, sites.motif, sites.p_value, strict=True
        ):
            motif = model.discovery.motifs[index]
            yield [
                each.id,
                start,
                end,
                "+" if strand > 0 else "-",
                motif.id,
                motif.name,
                p_value,
                each.sequence[start:end],
                each.contributions[start:end].sum(),
            ]
