"""The genome and annotation behind an input, each read once and only if needed."""

from functools import cached_property

from seqtell.datasets.genes import GeneIndex
from seqtell.datasets.genome import Genome
from seqtell.errors import UsageError
from seqtell.formats.annotation import read_genes
from seqtell.formats.text import FilePath


class Reference:
    def __init__(self, genome: FilePath | None = None, annotation: FilePath | None = None) -> None:
        self._genome, self._annotation = genome, annotation

    def of(self, genome: FilePath | None, annotation: FilePath | None) -> "Reference":
        return self if (genome, annotation) == (self._genome, self._annotation) else Reference(genome, annotation)

    @cached_property
    def genome(self) -> Genome:
        if self._genome is None:
            raise UsageError("give the genome with --genome")
        return Genome(self._genome)

    @cached_property
    def genes(self) -> GeneIndex:
        if self._annotation is None:
            raise UsageError("give the genes with --annotation")
        return GeneIndex(read_genes(self._annotation))
