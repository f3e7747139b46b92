"""Motif discovery on real data, through the whole command."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import SEQTELL, read_quietly, run_sections, timed_command
from sklearn.metrics import roc_auc_score

from seqtell.formats.fasta import fasta_lines
from seqtell.motifs import read_motifs
from seqtell.motifs.best_sites import best_sites
from seqtell.sequences import SequenceSet

FACTORS = ("CTCFL", "GABPA", "MYC", "REST", "SRF", "TEAD4")


def discover(folder, *inputs):
    _, cpu, _ = timed_command(*SEQTELL, "discover", *inputs, "-o", folder, "--force", "-q")
    with Path(folder, "motifs.tsv").open() as stream:
        return list(csv.DictReader(stream, delimiter="\t")), cpu


def named(row):
    return f"{row['id']} = {row['known_match']}, {','.join(row['known_alike'].split(',')[:4])} ({row['known_family']})"


def chip(data):
    """The first 3,000 peaks against their shuffles; the top motif's test AUC by its best log odds"""
    results = []
    for factor in FACTORS:
        with TemporaryDirectory() as folder:
            peaks = read_quietly(data / f"chip/{factor}/train/positive.fa.gz")[:3000]
            Path(folder, "peaks.fa").write_text("".join(fasta_lines(peaks.ids, peaks)))
            rows, cpu = discover(folder, Path(folder, "peaks.fa"))
            scores = np.log2(4 * (read_motifs(Path(folder, "motifs.meme"))[0].probabilities + 0.01))
        test = [read_quietly(data / f"chip/{factor}/test/{name}.fa.gz") for name in ("positive", "negative")]
        best = best_sites([scores], SequenceSet.concatenate(test), both_strands=True).score[0]
        results.append((roc_auc_score(np.repeat([1, 0], list(map(len, test))), best), cpu))
        print(f"{factor:6} AUC {results[-1][0]:.3f}  {cpu:.1f} CPU s  {len(rows)} motifs  {named(rows[0])}")
    print(f"mean AUC {np.mean(results, axis=0)[0]:.3f}, {np.sum(results, axis=0)[1]:.0f} CPU s in all")


def yeast(data):
    """Yeast promoters: one small class against its shuffles, both against each other, then with all other genes"""
    files = sorted((data / "yeast_gene_classes").iterdir(), reverse=True)
    for inputs in (files[:1], files[:2], files):
        with TemporaryDirectory() as folder:
            rows, cpu = discover(folder, *inputs, "--known", "jaspar:fungi")
        print(
            f"{len(inputs)} classes, {cpu:.1f} CPU s",
            *(f"{row['class']}  p {row['p_value']}  {named(row)}" for row in rows),
            sep="\n  ",
        )


if __name__ == "__main__":
    run_sections(__doc__, [chip, yeast])
