import numpy as np
import pytest
from simulate import RESIDUES, mutate, random_sequences, reverse_complement, write_fasta

from seqtell import DataError, UsageError
from seqtell.datasets import InputOptions, load_dataset, load_demo


@pytest.fixture
def fasta(tmp_path, rng):
    def write(name, sequences=None):
        return str(write_fasta(tmp_path / name, sequences or random_sequences(rng, 10, 80), name[0]))

    return write


def test_files_are_classes_with_the_first_positive(fasta):
    dataset = load_dataset([fasta("z.fa"), f"rest={fasta('a.fa')}", f"rest={fasta('b.fa')}"])
    assert dataset.classes == ("z", "rest")
    assert dataset.targets.tolist() == ["z"] * 10 + ["rest"] * 20


def test_one_class_gets_shuffles_in_their_parents_groups(fasta):
    dataset = load_dataset(fasta("peaks.fa"))
    assert (dataset.classes, dataset.shuffled) == (("peaks", "background"), True)
    assert dataset.grouping.groups.tolist() == list(range(10)) * 2
    assert sorted(dataset.sequences[0]) == sorted(dataset.sequences[10])


def test_grouping_happens_before_the_window_is_cut(fasta, rng):
    shared, one, other = random_sequences(rng, 3, 80)
    dataset = load_dataset(
        [fasta("a.fa", [shared + one]), fasta("b.fa", [shared + other])], InputOptions(window="9:0", anchor="end")
    )
    assert list(dataset.sequences) == [one[-10:], other[-10:]]
    assert dataset.grouping.groups.tolist() == [0, 0]


def test_notes_tell_of_duplicates_conflicts_length_and_gc(fasta, rng):
    rich = random_sequences(rng, 40, 200, frequencies=[0.15, 0.35, 0.35, 0.15])
    notes = " ".join(
        load_dataset(
            [fasta("a.fa", [*rich, "A"]), fasta("b.fa", [*random_sequences(rng, 40, 30), reverse_complement(rich[0])])]
        ).notes
    )
    for expected in (
        "Kept 1 duplicate",
        "1 duplicate with a conflicting label",
        "1 sequence shorter",
        "Lengths differ",
        "GC content differs",
    ):
        assert expected in notes


def test_test_files_match_by_name_then_order_and_look_alikes_are_marked(fasta, rng):
    training = random_sequences(rng, 10, 80)
    test = [f"b={fasta('x.fa')}", fasta("y.fa", [mutate(rng, training[3], 4), *random_sequences(rng, 2, 80)])]
    held_out = load_dataset([fasta("a.fa", training), fasta("b.fa")], test=test).test
    assert held_out.targets.tolist() == ["b"] * 10 + ["a"] * 3
    assert np.flatnonzero(held_out.resembles_training).tolist() == [10]


def test_the_positive_class_does_not_reorder_the_test_files(fasta):
    dataset = load_dataset(
        [fasta("a.fa"), fasta("b.fa")], InputOptions(positive="b"), test=[fasta("x.fa"), fasta("y.fa")]
    )
    assert dataset.test.targets.tolist() == ["a"] * 10 + ["b"] * 10


def test_an_anchor_holds_for_sequences_as_long_as_the_window(fasta):
    dataset = load_dataset([fasta("a.fa", ["ACGTA"]), fasta("b.fa", ["GGTCAA"])], InputOptions(window="3:1", anchor=1))
    assert list(dataset.sequences) == ["NNACG", "NNGGT"]


def test_a_table_of_groups_is_followed(fasta, tmp_path):
    (tmp_path / "groups.csv").write_text("id;group\na0;x\nb3;X\n")
    dataset = load_dataset([fasta("a.fa"), fasta("b.fa")], InputOptions(groups=tmp_path / "groups.csv"))
    assert dataset.grouping.groups[0] == dataset.grouping.groups[13]
    assert "lacks 18 sequences" in dataset.notes[0]


def test_inputs_that_cannot_go_together_are_refused(fasta, rng):
    with pytest.raises(DataError, match="reads as protein, but DNA is needed"):
        load_dataset([fasta("a.fa"), fasta("b.fa", random_sequences(rng, 5, 50, RESIDUES))])
    with pytest.raises(UsageError, match="NAME=FILE"):
        load_dataset([fasta("a.fa"), fasta("a.fasta")])
    with pytest.raises(DataError, match="do not match the training classes"):
        load_dataset([fasta("a.fa"), fasta("b.fa")], test=[fasta("c.fa")])


def test_the_demo_is_embedded_with_credit():
    dataset = load_demo()
    assert (len(dataset.sequences), set(dataset.sequences.lengths)) == (4000, {151})
    assert "RefSeq" in dataset.notes[0]


def test_test_files_in_another_order_match_by_their_telling_words(fasta):
    dataset = load_dataset([fasta("pos_train.fa"), fasta("neg_train.fa")], test=[fasta("neg_t.fa"), fasta("pos_t.fa")])
    assert dataset.test.targets.tolist() == ["neg_train"] * 10 + ["pos_train"] * 10


def test_biomarts_missing_sequences_are_counted_as_empty(fasta):
    dataset = load_dataset([fasta("a.fa", ["ACGTACGTAC", "Sequence unavailable"]), fasta("b.fa")])
    assert len(dataset.sequences) == 11
    assert any("1 record without a sequence" in note for note in dataset.notes)
