import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulate import reverse_complement

from seqtell import DataError, UsageError
from seqtell.sequences import SequenceSet, Window, as_sequence_set

texts = st.lists(st.text("ACGTNRYBH", max_size=30), max_size=8)


@given(texts, st.randoms())
def test_text_comes_back_whole_and_by_row(strings, random):
    packed = SequenceSet.from_strings(strings, alphabet="dna")
    rows = [random.randrange(len(strings)) for _ in strings]
    assert list(packed) == strings
    assert list(packed[np.array(rows, int)]) == [strings[row] for row in rows]
    assert list(packed.reverse_complement()) == [reverse_complement(text) for text in strings]


@pytest.mark.parametrize(
    ("text", "alphabet", "read"),
    [
        ("ACGTKBNacgt", "dna", "ACGTKBNACGT"),
        ("ACGU", "rna", "ACGU"),
        ("MKXLUA*", "protein", "MKXLUA"),
        ("1 acgt-ac..gt 9", "dna", "ACGTACGT"),
    ],
)
def test_alphabet_is_told_and_text_cleaned(text, alphabet, read):
    packed = as_sequence_set([text])
    assert (packed.alphabet.name, packed[0]) == (alphabet, read)


def test_a_foreign_character_is_named_with_its_place():
    with pytest.raises(DataError, match=r'sequence "b" has "é" at letter 3'):
        SequenceSet.from_strings(["ACGT", "ACéT"], ids=["a", "b"])


@pytest.mark.parametrize(
    ("given", "error"), [("ACGT", UsageError), (["ACGT", None], DataError), (np.zeros((2, 2)), UsageError)]
)
def test_other_things_than_a_list_of_strings_are_refused(given, error):
    with pytest.raises(error):
        as_sequence_set(given)


def test_numeric_columns_of_a_frame_are_covariates():
    packed = as_sequence_set(pd.DataFrame({"depth": [1, 2], "seq": ["AC", "GT"]}))
    assert packed[1:].covariates["depth"].tolist() == [2.0]


@pytest.mark.parametrize(("anchor", "cut"), [(2, "CGTA"), ("start", "NACG"), ("center", "GTAC"), ("end", "CGNN")])
def test_window_is_cut_around_the_anchor(anchor, cut):
    assert list(Window.parse("1:2", anchor).cut(as_sequence_set(["ACGTACG"]))) == [cut]


def test_an_anchor_outside_a_sequence_is_refused():
    with pytest.raises(DataError, match="lies outside"):
        Window.parse("1:2", 9).cut(as_sequence_set(["ACGTACG"]))
