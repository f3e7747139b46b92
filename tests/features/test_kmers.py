import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulate import RESIDUES, random_sequences
from sklearn.feature_extraction.text import CountVectorizer

from seqtell import UsageError
from seqtell.features import KmerCounts


@pytest.mark.parametrize(
    ("alphabet", "letters", "k", "strand"),
    [("dna", "ACGT", (1, 5), "both"), ("dna", "ACGT", (7, 7), "given"), ("protein", RESIDUES, (1, 2), "auto")],
)
@given(st.data())
def test_counts_equal_brute_force(alphabet, letters, k, strand, data):
    sequences = data.draw(st.lists(st.text(letters * 3 + "X", max_size=40), min_size=1, max_size=5))
    kmers = KmerCounts(k, strand=strand, alphabet=alphabet)
    matrix, names = kmers.fit_transform(sequences), kmers.get_feature_names_out()
    assert matrix.has_canonical_format
    for sequence, row in zip(sequences, matrix, strict=True):
        assert dict(zip(names[row.indices], row.data, strict=True)) == oracles.kmer_counts(
            sequence, range(k[0], k[1] + 1), letters, strand == "both"
        )


def test_long_input_on_threads_equals_count_vectorizer(rng):
    sequences = random_sequences(rng, 130, (3000, 9000))
    theirs = CountVectorizer(analyzer="char", ngram_range=(4, 4), lowercase=False).fit_transform(sequences)
    assert (KmerCounts(4, strand="given", n_jobs=2).fit_transform(sequences) != theirs).nnz == 0


def test_merged_kmers_up_to_six_are_2772():
    assert KmerCounts((1, 6)).fit_transform(["ACGT"]).shape == (1, 2772)


@pytest.mark.parametrize("k", [0, 13, (3, 2), 2.5, "6"])
def test_an_impossible_k_is_refused(k):
    with pytest.raises(UsageError, match="k must be"):
        KmerCounts(k).fit(["ACGT"])
