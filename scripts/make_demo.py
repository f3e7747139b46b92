"""Write the embedded example: fly promoters, and sequence far from any transcription start site.

python scripts/make_demo.py genome.fa.gz tss_refseq.bed

The inputs are chr2R of BDGP release 5 (dm3) and its RefSeq start sites as BED6.
"""

import gzip
import sys
from pathlib import Path

import numpy as np
from Bio.Seq import reverse_complement

from seqtell import read_sequences
from seqtell.formats.fasta import fasta_lines

UP, DOWN = 100, 50
EACH = 2_000
FAR = 1_000
DATA = Path(__file__).parents[1] / "src/seqtell/datasets/data"


def spaced(sites, distance):
    """Keep each site that is at least `distance` past the last one kept."""
    kept = []
    for site in sorted(sites):
        if not kept or site[0] - kept[-1][0] >= distance:
            kept.append(site)
    return kept


def write(name, chromosome, sites, rng):
    records = {}
    for position, strand in sites:
        start = position - (UP if strand == "+" else DOWN)
        text = chromosome[start : start + UP + 1 + DOWN]
        if len(text) == UP + 1 + DOWN and "N" not in text:
            records[f"chr2R:{start}-{start + len(text)}({strand})"] = (
                text if strand == "+" else reverse_complement(text)
            )
    ids = [list(records)[row] for row in np.sort(rng.permutation(len(records))[:EACH])]
    content = "".join(fasta_lines(ids, [records[name] for name in ids]))
    (DATA / f"{name}.fa.gz").write_bytes(gzip.compress(content.encode(), mtime=0))
    print(f"{name}: {len(ids)} of {len(records)}")


def main(genome, tss_bed):
    rng = np.random.default_rng(0)
    chromosome = read_sequences(genome)[0]
    rows = [line.split() for line in Path(tss_bed).read_text().splitlines()]
    starts = [(int(row[1]), row[5]) for row in rows]
    near = np.zeros(len(chromosome), bool)
    for position, _ in starts:
        near[max(0, position - FAR - UP) : position + FAR + UP + 1] = True
    drawn = rng.choice(np.flatnonzero(~near), 2 * EACH, replace=False)
    write("promoters", chromosome, spaced(starts, UP + 1 + DOWN), rng)
    write("background", chromosome, spaced(zip(drawn, rng.choice(["+", "-"], len(drawn)), strict=True), 2 * UP), rng)


if __name__ == "__main__":
    main(*sys.argv[1:])
