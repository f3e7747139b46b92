"""A made-up genome with genes and peaks whose answers are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from simulate import reverse_complement

PEAK_WORD, GENE_WORD = "TGACGTCATC", "TTACCCGGAT"


@dataclass
class World:
    folder: Path
    contigs: dict
    summits: list  # (contig, position of the word's first base)
    genes: list  # (name, contig, start site, strand)

    def __getitem__(self, name):
        return self.folder / name


def make_world(folder):
    """Every 1,000 bases hold a gene, and every other 1,000 a peak. One gene in three has a word 40 bases upstream."""
    rng, world = np.random.default_rng(11), World(folder, {}, [], [])
    for contig in ("chr1", "chr2"):
        gc = np.repeat(rng.uniform(0.3, 0.65, 200), 1000)
        letters = np.where(rng.random(len(gc)) < gc, rng.choice(list("CG"), len(gc)), rng.choice(list("AT"), len(gc)))
        for block in range(200):
            tss, strand = 1000 * block + 300, "+-"[block % 2]
            world.genes.append((f"Gene{len(world.genes)}", contig, tss, strand))
            if len(world.genes) % 3 == 0:
                start = tss - 40 if strand == "+" else tss + 31
                letters[start : start + 10] = list(GENE_WORD if strand == "+" else reverse_complement(GENE_WORD))
            if block % 2:
                world.summits.append((contig, start := 1000 * block + int(rng.integers(700, 800))))
                letters[start : start + 10] = list(PEAK_WORD)
        text = "".join(letters)
        world.contigs[contig] = "".join(
            text[at : at + 500].lower() if at % 3500 == 0 else text[at : at + 500] for at in range(0, len(text), 500)
        )
    lines = (
        f">{name} test\n" + "".join(text[at : at + 70] + "\n" for at in range(0, len(text), 70))
        for name, text in world.contigs.items()
    )
    world["genome.fa"].write_text("".join(lines))
    world["peaks.narrowPeak"].write_text(
        "".join(
            f"{c}\t{at - 150}\t{at + 90}\tp{n}\t0\t.\t{n}.5\t-1\t-1\t{155 + n % 21 - 10}\n"
            for n, (c, at) in enumerate(world.summits)
        )
    )
    world["genes.gtf"].write_text(
        "".join(
            f"{contig}\ttest\tgene\t{tss + 1 if strand == '+' else tss - 199}\t"
            f"{tss + 200 if strand == '+' else tss + 1}\t.\t{strand}\t.\t"
            f'gene_id "ENSG{number:011d}.2"; gene_name "{name}";\n'
            for number, (name, contig, tss, strand) in enumerate(world.genes)
        )
    )
    world["up.txt"].write_text("".join(f"{gene[0]}\n" for gene in world.genes[2::3]))
    world["unchanged.txt"].write_text("".join(f"{gene[0]}\n" for gene in world.genes[::3]))
    return world
