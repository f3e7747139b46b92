from pathlib import Path

import pandas as pd
import pytest
from simulate import contains, random_sequences, write_fasta

from seqtell.datasets import pieces
from seqtell.formats import fasta
from seqtell.motifs import find_sites, jaspar, read_motifs


def matched(command, content, *arguments):
    Path("in.fa").write_text(content)
    return [line.split("\t") for line in command("match", *arguments, "in.fa").out.splitlines()]


@pytest.mark.parametrize(
    ("header", "place"),
    [
        ("a", ["a", "2", "8", "-"]),
        ("chr1:100-110", ["chr1", "102", "108", "-"]),
        ("chr1:101-110", ["chr1", "102", "108", "-"]),
        ("myc::chr1:100-110(-)", ["chr1", "102", "108", "+"]),
        ("chr1:100-500", ["chr1:100-500", "2", "8", "-"]),
    ],
)
def test_a_site_is_a_bed_line_on_the_genome_if_its_id_names_a_region(command, header, place):
    assert matched(command, f">{header}\nCCCTTATCCC\n", "words:GATAAG") == [
        [*place[:3], "GATAAG", "36", place[3], "2.44e-4", "GATAAG"]
    ]


def test_counts_are_a_table(command):
    rows = matched(
        command, ">a\nGATAAGGATAAG\n>b\nCCCCCCCCCCCC\n", "words:gataag,CCCCCCCCCCCA", "--counts", "--mismatches", 1
    )
    assert rows == [["id", "GATAAG", "CCCCCCCCCCCA"], ["a", "2", "0"], ["b", "0", "1"]]


def test_chromosomes_in_pieces_equal_the_library(command, rng, monkeypatch):
    monkeypatch.setattr(pieces, "_LONGEST_WHOLE", 1000)
    monkeypatch.setattr(fasta.read_fasta_blocks, "__defaults__", (3000,))
    sequences = [*random_sequences(rng, 2, 150_000), "ACGT", *random_sequences(rng, 1, 9000)]
    content = "".join(
        f">c{row}\n" + "".join(text[at : at + 60] + "\n" for at in range(0, len(text), 60))
        for row, text in enumerate(sequences)
    )
    sites = find_sites(jaspar("fungi"), sequences, background=[3, 2, 2, 3])
    lines = matched(command, content, "jaspar:fungi", "--background", "0.4")
    assert [(line[0], int(line[1]), int(line[2])) for line in lines] == [
        (f"c{r}", s, e) for r, s, e in zip(sites.sequence, sites.start, sites.end, strict=True)
    ]
    assert [float(line[6]) for line in lines] == pytest.approx(sites.p_value, rel=0.006)
    counts = matched(command, content, "jaspar:fungi", "--background", "0.3,0.2,0.2,0.3", "--counts")[1:]
    assert [sum(map(int, row[1:])) for row in counts] == [sum(sites.sequence == row) for row in range(4)]


def test_a_strict_p_value_that_no_site_can_reach_is_noted(command, rng):
    printed = command(
        "match", "jaspar:vertebrates", write_fasta(Path("in.fa"), random_sequences(rng, 1, 50)), "--p-value", "1e-4"
    )
    assert "for 115 motifs" in printed.err


def test_discovered_motifs_feed_the_other_commands(command, fitted):
    inputs = fitted / "yes.fa", fitted / "no.fa"
    command("discover", *inputs, "-o", "found", "--also-write", "homer", "--known", fitted / "out/motifs.meme")
    assert contains(read_motifs("found/motifs.homer")[0], "TGACGTCATC")
    assert pd.read_csv("found/motifs.tsv", sep="\t").known_id[0] == read_motifs(fitted / "out/motifs.meme")[0].id
    command("enrich", "found/motifs.meme", *inputs, "-o", "enriched")
    best = pd.read_csv("enriched/enrichment.tsv", sep="\t").iloc[0]
    assert (best["class"], best.share) == ("yes", pytest.approx(0.8, abs=0.04))


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        (["jaspar:birds"], 2, "vertebrates"),
        (["words:GAT!"], 2, "IUPAC"),
        (["words:GATA", "--p-value", "0.1"], 2, "--mismatches"),
        (["jaspar:fungi", "--background", "41"], 2, "GC share"),
        (["in.fa"], 1, "is FASTA, not matrices"),
    ],
)
def test_bad_motifs_get_one_line(command, arguments, code, reason):
    write_fasta(Path("in.fa"), ["ACGTACGT"])
    assert reason in command("match", *arguments, "in.fa", code=code).err
