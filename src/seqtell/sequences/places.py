"""Where sequences lie on a genome, as their ids tell it."""

import re
from dataclasses import dataclass

import numpy as np

from seqtell.compute import Array
from seqtell.sequences.packed import SequenceSet

_REGION = re.compile(r"(?:.*::)?(\S+):(-?[0-9]{1,12})-([0-9]{1,12})(\([-+.]?\)|:[-+.]|/rc)?(?:#[0-9]+)?")


def region_id(name: str, contig: str, start: int, end: int, strand: int) -> str:
    """The id that `bedtools getfasta -s -name` would give.

    >>> region_id("myc", "chr8", 10, 20, -1)
    'myc::chr8:10-20(-)'
    """
    return f"{name + '::' if name else ''}{contig}:{start}-{end}({'-' if strand < 0 else '+'})"


def short_name(id: str) -> str:
    """The gene or peak that an id names, without its coordinates."""
    return id.partition("::")[0]


@dataclass(frozen=True, eq=False)
class Places:
    """A sequence whose id names no region of its own length is its own contig."""

    contigs: Array
    starts: Array
    ends: Array
    strands: Array
    on_genome: Array  # bool

    @classmethod
    def of(cls, sequences: SequenceSet, first_start: int = 0) -> "Places":
        """`first_start` is how much of the first sequence came before, if this is a later piece of it."""
        places = []
        for row, length in enumerate(sequences.lengths.tolist()):
            name, start = sequences.name(row), first_start if row == 0 else 0
            region = _REGION.fullmatch(name) if ":" in name and not start else None
            # bedtools counts from 0 and samtools from 1; the length tells which.
            if region and length - (int(region[3]) - int(region[2])) in (0, 1):
                places.append(
                    (region[1], int(region[3]) - length, -1 if region[4] in ("(-)", ":-", "/rc") else 1, True)
                )
            else:
                places.append((name, start, 1, False))
        contigs, starts, strands, on_genome = zip(*places, strict=True) if places else ((),) * 4
        first = np.array(starts, np.int64)
        return cls(
            np.array(contigs, object), first, first + sequences.lengths, np.array(strands), np.array(on_genome, bool)
        )

    def locate(self, rows: Array, starts: Array, ends: Array, strands: Array) -> tuple[Array, Array, Array]:
        """Stretches of the sequences as starts, ends and strands on their contigs."""
        own = self.strands[rows]
        first = np.where(own > 0, self.starts[rows] + starts, self.ends[rows] - ends)
        return first, first + (ends - starts), own * strands
