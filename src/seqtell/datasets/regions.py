"""Intervals and genes, and the stretches of genome that they stand for."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

import numpy as np

from seqtell.compute import Array
from seqtell.datasets.genome import Genome
from seqtell.datasets.notes import Notes
from seqtell.formats.annotation import Gene
from seqtell.sequences import SequenceSet
from seqtell.sequences.places import region_id
from seqtell.sequences.window import Anchor, anchor_positions

DEFAULT_WINDOWS = {"tss": "500:100", "summit": "100:100"}


@dataclass(frozen=True, eq=False)
class Regions:
    """0-based and half-open. A gene or a summit is a region of one base."""

    names: Array
    contigs: Array  # Numbers in the genome.
    starts: Array
    ends: Array
    strands: Array  # 1 or -1

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Array) -> "Regions":
        return Regions(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def of(cls, rows: list[tuple[str, int, int, int, int]]) -> "Regions":
        names, *numbers = zip(*rows, strict=True) if rows else ((),) * 5
        return cls(np.array(names, object), *(np.array(column, np.int64) for column in numbers))

    @classmethod
    def concatenate(cls, parts: list["Regions"]) -> "Regions":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def around(self, up: int, down: int, anchor: Anchor = "center") -> "Regions":
        """Windows as each region's own strand reads them."""
        inside = anchor_positions(anchor if anchor not in DEFAULT_WINDOWS else "center", self.ends - self.starts)
        starts = np.where(self.strands > 0, self.starts + inside - up, self.ends - 1 - inside - down)
        return replace(self, starts=starts, ends=starts + up + 1 + down)

    def widened(self, margin: int) -> "Regions":
        return replace(self, starts=self.starts - margin, ends=self.ends + margin)

    def count_off_contig(self, genome: Genome) -> int:
        return int(np.sum((self.starts < 0) | (self.ends > genome.lengths[self.contigs])))

    def spans(self, genome: Genome) -> tuple[Array, Array]:
        """Starts and ends in all contigs laid end to end, cut at each contig's own ends."""
        starts, ends = (
            genome.offsets[self.contigs] + edge.clip(0, genome.lengths[self.contigs])
            for edge in (self.starts, self.ends)
        )
        return starts, ends

    def sequences(self, genome: Genome) -> SequenceSet:
        """Their ids keep the coordinates."""
        rows = zip(
            self.names,
            self.contigs.tolist(),
            self.starts.tolist(),
            self.ends.tolist(),
            self.strands.tolist(),
            strict=True,
        )
        ids = [region_id(name, genome.contigs[contig], *place) for name, contig, *place in rows]
        return replace(genome.extract(self.contigs, self.starts, self.ends, self.strands), ids=np.array(ids, object))


def gene_starts(genes: Iterable[Gene], genome: Genome, notes: Notes) -> tuple[Regions, list[Gene]]:
    """The start site of each gene on a chromosome of the genome, and those genes."""
    placed = [(gene, number) for gene in genes if (number := genome.number(gene.contig, notes)) is not None]
    starts = Regions.of([(gene.names[0], number, gene.tss, gene.tss + 1, gene.strand) for gene, number in placed])
    return starts, [gene for gene, _ in placed]
