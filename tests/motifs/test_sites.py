import shutil
import subprocess

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulate import RESIDUES, random_sequences, reverse_complement, write_fasta

from seqtell.motifs import Motif, find_sites, find_words, jaspar
from seqtell.motifs.best_sites import best_sites
from seqtell.motifs.sites import SiteFinder
from seqtell.sequences import DNA, PROTEIN, as_sequence_set

GATA = Motif.from_word("GATAAG")


def random_motif(rng, width, alphabet=DNA):
    return Motif("m", rng.dirichlet([0.4] * alphabet.size, width), alphabet)


def places(sites):
    return list(zip(sites.sequence.tolist(), sites.start.tolist(), sites.strand.tolist(), strict=True))


@pytest.mark.parametrize(
    ("alphabet", "letters", "widest", "strand"),
    [(DNA, "ACGT" * 9 + "N", 7, "both"), (DNA, "ACGT", 7, "given"), (PROTEIN, RESIDUES + "X", 3, "given")],
)
@pytest.mark.parametrize("p_value", [0.05, 0.002])
def test_sites_and_p_values_equal_brute_force(rng, alphabet, letters, widest, strand, p_value):
    motifs = [random_motif(rng, rng.integers(1, widest + 1), alphabet) for _ in range(36)]
    sequences = random_sequences(rng, 12, (0, 50), letters)
    background = rng.dirichlet([20] * alphabet.size)
    background = (background + background[::-1]) / 2 if strand == "both" else background
    sites = find_sites(motifs, sequences, p_value=p_value, background=background, strand=strand)
    assert len(sites) > 5
    for index, motif in enumerate(motifs):
        own, expected = (
            sites[sites.motif == index],
            oracles.matrix_sites(motif, sequences, p_value, background, strand == "both"),
        )
        assert places(own) == list(expected)
        assert np.column_stack([own.score, own.p_value]) == pytest.approx(np.reshape(list(expected.values()), (-1, 2)))


def test_best_sites_of_wide_matrices_equal_brute_force(rng):
    scores = [np.rint(100 * rng.normal(size=(width, 4))) / 100 for width in rng.integers(1, 40, 20)]
    sequences = random_sequences(rng, 10, (1, 70), "ACGT" * 9 + "N")
    found = best_sites(scores, as_sequence_set(sequences), both_strands=True)
    for matrix, own in enumerate(scores):
        for row, sequence in enumerate(sequences):
            every = {
                (start, strand < 0): oracles.word_score(own, text, "ACGT")
                for _, start, strand, text in oracles.windows([sequence], len(own), True)
            }
            best = max((score for score in every.values() if score is not None), default=-np.inf)
            assert found.score[matrix, row] == pytest.approx(best)
            assert best == -np.inf or every[found.start[matrix, row], found.minus[matrix, row]] == pytest.approx(best)


def test_threads_strand_and_company_change_nothing(rng):
    motifs, (sequence,) = jaspar("fungi"), random_sequences(rng, 1, 300_000)
    sites = find_sites(motifs, [sequence], n_jobs=1)
    beside = find_sites(motifs, ["A" * 500, sequence], n_jobs=2)
    mirrored = find_sites(motifs, [reverse_complement(sequence)])
    assert np.array_equal(beside[beside.sequence == 1].p_value, sites.p_value)
    assert set(zip(len(sequence) - mirrored.end, -mirrored.strand, mirrored.motif, strict=True)) == set(
        zip(sites.start, sites.strand, sites.motif, strict=True)
    )
    finder = SiteFinder.for_motifs(motifs, p_value=None, background=None, both_strands=True)
    assert np.array_equal(finder.count(as_sequence_set([sequence]))[0], np.bincount(sites.motif, minlength=len(motifs)))


@pytest.mark.parametrize(
    ("sequences", "options", "expected"),
    [
        (["C" * 70_000 + "GATAAG"], {}, [(0, 70_000, 1)]),
        (["CCCTTATCCC"], {"strand": "given"}, []),
        (["CCCTTATCCC"], {}, [(0, 2, -1)]),
        (["CCCUUAUCGAUAAG"], {}, [(0, 8, 1)]),
        (["GATAAG", "CCCCCC", "AGATAAG"], {}, [(0, 0, 1), (2, 1, 1)]),
        (["CCCGAT", "AAGCCC", "G", "GATNAG"], {}, []),
        (["GATAAG"], {"p_value": 1e-4}, []),
        ([], {}, []),
    ],
)
def test_edge_cases(sequences, options, expected):
    assert places(find_sites(GATA, sequences, **options)) == expected


def test_a_short_matrix_matches_its_best_word_with_its_true_p_value():
    assert find_sites(GATA, ["GATAAG"]).p_value == pytest.approx([4.0**-6])


def test_a_flat_matrix_has_no_sites(rng):
    assert len(find_sites(Motif("flat", np.full((8, 4), 0.25)), random_sequences(rng, 5, 100))) == 0


@pytest.mark.parametrize(
    ("sequence", "word", "mismatches", "strand", "count"),
    [
        ("AAAAAA", "AAAA", 0, "both", 3),
        ("TTTTTT", "AAAA", 0, "given", 0),
        ("CCGAATTCCC", "GAATTC", 0, "both", 2),
        ("AAACAAA", "AAAA", 1, "given", 4),
        ("ACNTACGT", "ACGT", 0, "given", 1),
        ("ACNTACGT", "ACGT", 1, "given", 2),
        ("ACNTACGT", "ACNT", 0, "given", 2),
        ("ACNTACGTACAT", "ACRT", 0, "given", 2),
        ("ACRTACGTACAT", "ACRT", 0, "given", 3),
        ("ACRTACGTACAT", "AC[AG]T", 0, "given", 2),
        ("AAA", "AAAA", 1, "given", 0),
        ("MKXLMKEL", "MKEL", 0, "given", 1),
        ("MKXLMKEL", "MKEL", 1, "given", 2),
        ("MKDLMKNLMKBL", "MKBL", 0, "given", 2),
    ],
)
def test_counts_that_emboss_gives(sequence, word, mismatches, strand, count):
    assert len(find_words([word], [sequence], mismatches=mismatches, strand=strand)) == count


@given(
    st.lists(st.text("ACGT" * 5 + "NRB", max_size=25), min_size=1, max_size=4),
    st.text("ACGT" * 3 + "NRYDW", min_size=1, max_size=9),
    st.integers(0, 3),
)
def test_word_sites_equal_brute_force(sequences, word, mismatches):
    sites = find_words([word], as_sequence_set(sequences, "dna"), mismatches=mismatches)
    assert places(sites) == oracles.word_sites(word, sequences, mismatches)


@pytest.mark.skipif(not shutil.which("fuzznuc"), reason="EMBOSS is not installed")
@pytest.mark.parametrize(("program", "letters", "codes"), [("fuzznuc", "ACGT", "RYNW"), ("fuzzpro", "MKELDN", "XB")])
def test_word_counts_equal_emboss(tmp_path, rng, program, letters, codes):
    sequences = random_sequences(rng, 30, (20, 80), letters)
    write_fasta(tmp_path / "in.fa", sequences)
    for word in random_sequences(rng, 12, (4, 8), letters * 3 + codes):
        mismatches = int(rng.integers(3))
        arguments = [
            "-sequence",
            "in.fa",
            "-pattern",
            word,
            "-pmismatch",
            str(mismatches),
            "-rformat",
            "excel",
            "-stdout",
            "-auto",
        ]
        printed = subprocess.check_output(
            [program, *arguments, *["-complement"] * (program == "fuzznuc")], cwd=tmp_path, text=True
        )
        rows = sorted(int(line.split()[0][1:]) for line in printed.splitlines() if line.startswith("s"))
        assert find_words([word], sequences, mismatches=mismatches).sequence.tolist() == rows
