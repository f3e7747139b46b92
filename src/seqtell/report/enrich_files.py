"""What `enrich` writes."""

from pathlib import Path

from seqtell.phrases import count_of, probability_text
from seqtell.report import wording
from seqtell.report.page import write_page
from seqtell.report.tables import Rows, write_left_out, write_table
from seqtell.workflows.enrich import Enrichment, EnrichResult


def write_enrichment(result: EnrichResult, folder: Path) -> None:
    write_left_out(result.dataset, folder)
    write_table(folder / "enrichment.tsv", _rows(result))
    write_page(
        folder / "report.html",
        "enrich.html",
        result=result,
        dataset=result.dataset,
        families=families(result),
        answer=enrich_answer(result),
        wording=wording,
        notes=result.dataset.notes,
    )


def families(result: EnrichResult) -> list[list[Enrichment]]:
    grouped: dict[tuple[str, str], list[Enrichment]] = {}
    for enrichment in result.significant:
        grouped.setdefault((enrichment.label, enrichment.leader), []).append(enrichment)
    return list(grouped.values())


def enrich_answer(result: EnrichResult) -> str:
    tested = len({enrichment.motif.id for enrichment in result.enrichments})
    if not (found := families(result)):
        return f"None of the {count_of(tested, 'motif')} is enriched at a false discovery rate of 5%."
    enriched = len({enrichment.motif.id for enrichment in result.significant})
    best = [f"{own[0].motif.title} in {wording.favoured(own[0].label, result.dataset)}" for own in found[:3]]
    return (
        f"{enriched:,} of {count_of(tested, 'motif')} {'is' if enriched == 1 else 'are'} enriched at a false discovery "
        f"rate of 5%, in {count_of(len(found), 'family', 'families')} of look-alikes, led by {wording.listing(best)}."
    )


def _rows(result: EnrichResult) -> Rows:
    yield [
        "id",
        "name",
        "consensus",
        "class",
        "p_value",
        "q_value",
        "odds_ratio" if result.dataset.classes else "rank_difference",
        "share",
        "share_outside",
        "least_sites",
        "position",
        "position_q_value",
        "raw_score",
        "looks_like",
    ]
    for each in result.enrichments:
        yield [
            each.motif.id,
            each.motif.name,
            each.motif.consensus,
            each.label,
            probability_text(each.log_p),
            probability_text(each.log_q),
            each.effect,
            each.share,
            each.share_outside,
            each.least_sites,
            f"from {each.profile.preferred}" if each.has_position else None,
            probability_text(each.position_log_q),
            each.raw_score,
            each.leader,
        ]
