"""Write the packaged copy of JASPAR CORE (CC BY 4.0). Needs `pip install pyjaspar`.

A line a matrix: id, name, taxon, family, and the counts of A, C, G and T at each position in turn.
"""

import lzma
from pathlib import Path

from pyjaspar import jaspardb

TARGET = Path(__file__).parents[1] / "src/seqtell/motifs/data/jaspar.tsv.xz"


def line(motif):
    family = next(filter(None, [*(motif.tf_family or []), *(motif.tf_class or [])]), "")
    counts = " ".join(f"{motif.counts[letter][at]:.7g}" for at in range(motif.length) for letter in "ACGT")
    return "\t".join([motif.matrix_id, motif.name, motif.tax_group, family.strip(), counts]) + "\n"


if __name__ == "__main__":
    motifs = jaspardb(release="JASPAR2026").fetch_motifs(collection="CORE")
    TARGET.write_bytes(lzma.compress("".join(sorted(map(line, motifs))).encode(), preset=9))
