"""What `discover` writes, and the part of it that `fit` writes too."""

from pathlib import Path

from seqtell.datasets import Dataset
from seqtell.motifs.files.writing import meme_text
from seqtell.phrases import probability_text
from seqtell.report import wording
from seqtell.report.page import write_page
from seqtell.report.tables import Rows, share_labels, write_left_out, write_table
from seqtell.workflows.discover import DiscoverResult
from seqtell.workflows.findings import Findings


def write_discovery(result: DiscoverResult, folder: Path) -> None:
    write_findings(result.findings, result.dataset, folder)
    write_page(
        folder / "report.html",
        "discover.html",
        result=result,
        dataset=result.dataset,
        findings=result.findings,
        wording=wording,
        labels=share_labels(result.dataset),
        notes=result.dataset.notes,
    )


def write_findings(findings: Findings, dataset: Dataset, folder: Path) -> None:
    write_left_out(dataset, folder)
    text = meme_text(
        [finding.motif for finding in findings.motifs],
        dataset.sequences.alphabet,
        both_strands=findings.discovery.both_strands,
        background=findings.discovery.background,
        p_values=[probability_text(finding.support.log_p) for finding in findings.motifs],
    )
    (folder / "motifs.meme").write_text(text, encoding="utf-8")
    write_table(folder / "motifs.tsv", _rows(findings, share_labels(dataset)))


def _rows(findings: Findings, labels: tuple[str, ...]) -> Rows:
    yield [
        "id",
        "consensus",
        "width",
        "class",
        "p_value",
        "folds_found",
        "folds",
        *(f"share_{label}" for label in labels),
        "known_match",
        "known_id",
        "known_family",
        "known_p_value",
        "known_q_value",
        "known_alike",
        "position",
        "position_p_value",
        "importance",
        "importance_low",
        "importance_high",
        "site_cutoff",
        "low_complexity",
    ]
    for finding in findings.motifs:
        motif, support, importance = finding.motif, finding.support, finding.importance
        known: list[object] = [None] * 6
        if finding.known:
            family, best = finding.known[0], finding.known[0].matches[0]
            known = [
                best.motif.title,
                best.motif.id,
                family.family,
                best.p_value,
                best.q_value,
                ",".join(family.names[1:]),
            ]
        yield [
            motif.id,
            motif.consensus,
            motif.width,
            finding.label,
            probability_text(support.log_p),
            finding.folds_found,
            len(support.twins),
            *(support.shares.get(label) for label in labels),
            *known,
            f"from {finding.profile.preferred}" if finding.profile.is_significant else None,
            probability_text(finding.profile.log_p),
            *((importance.value, importance.low, importance.high) if importance else [None] * 3),
            findings.discovery.cutoffs[finding.index],
            "yes" if motif.is_low_complexity else "no",
        ]
