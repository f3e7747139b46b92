import bz2
import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqtell import DataError, read_sequences
from seqtell.formats.fasta import read_fasta_blocks, whole_records
from seqtell.formats.text import Text

CLEAN = ">a first\nACGTAC\nGT\n>b\nGGCC\n"


def read(tmp_path, content):
    (tmp_path / "in").write_bytes(content if isinstance(content, bytes) else content.encode())
    sequences = read_sequences(tmp_path / "in")
    return list(zip(sequences.ids, sequences, strict=True))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace(">", "> "),
        CLEAN.replace(">", "  >"),
        CLEAN.replace(">b", "\ufeff>b"),
        CLEAN.replace(">b", "; a comment\n>b"),
        CLEAN.lower(),
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        "My promoters, 2026\n\n" + CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
        bz2.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
    ],
    ids=range(14),
)
def test_files_as_people_save_them_read_like_the_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == [("a", "ACGTACGT"), ("b", "GGCC")]


@pytest.mark.parametrize(
    ("content", "records", "note"),
    [
        ("> p 1\nACGT\n> p 2\nGGCC\n", [("p", "ACGT"), ("p#2", "GGCC")], "1 repeated id"),
        (">a\n\n\n>b\nACGT\n", [("b", "ACGT")], r'1 record without a sequence \("a"\)'),
        (">a\n1 AC-GT\n", [("a", "ACGT")], "ignored 3 characters"),
        (">a\nACGTKBNacgt\n", [("a", "ACGTKBNACGT")], "3 unknown letters"),
    ],
)
def test_whatever_is_dropped_or_odd_is_counted(tmp_path, content, records, note):
    with pytest.warns(UserWarning, match=note):
        assert read(tmp_path, content) == records


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(CLEAN.encode() * 500, mtime=0)[:-12], "cut short"),
        (b"", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"ACGTACGT\n>b\nGGCC\n", "before its first header"),
        (b"@r\nACGT\n+\nIIII\n", "FASTQ"),
        (b">a\nACGTACGTACGT>b\n", 'sequence "a" has ">"'),
        (b">a\n>b\n", "holds no sequences"),
    ],
    ids=range(7),
)
def test_bad_files_are_refused_with_their_cause(tmp_path, content, reason):
    with pytest.raises(DataError, match=reason):
        read(tmp_path, content)


@given(st.lists(st.lists(st.text("ACGT", max_size=9), max_size=4), min_size=1, max_size=6), st.integers(1, 30))
def test_block_size_changes_nothing(records, size):
    content = "".join(f">r{row}\n" + "".join(f"{line}\n" for line in lines) for row, lines in enumerate(records))
    blocks = list(whole_records(read_fasta_blocks(Text("test", "", io.StringIO(content)), size)))
    assert [text for block in blocks for text in block.texts] == ["".join(lines) for lines in records]
    assert [name for block in blocks for name in block.ids] == [f"r{row}" for row in range(len(records))]
