import numpy as np
import pytest
from genomes import make_world
from hypothesis import settings
from simulate import two_classes, write_fasta

from seqtell import SequenceClassifier
from seqtell.cli.app import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder, check its exit code, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, code=0):
        exit_code = run([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert exit_code == code, printed.err
        if code:
            assert len(printed.err.splitlines()) == 1
            assert "unexpected" not in printed.err
        return printed

    return run_command


@pytest.fixture(scope="session")
def planted():
    """TGACGCAT in 80% of the class `yes`; large enough for the model to use every part."""
    return two_classes(np.random.default_rng(1), count=600)


@pytest.fixture(scope="session")
def classifier(planted):
    return SequenceClassifier().fit(*planted)


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """A folder with yes.fa, no.fa and the results of `fit` in out."""
    folder = tmp_path_factory.mktemp("fitted")
    sequences, _ = two_classes(np.random.default_rng(2), word="TGACGTCATC")
    inputs = (write_fasta(folder / "yes.fa", sequences[:200], "y"), write_fasta(folder / "no.fa", sequences[200:], "n"))
    assert run(["fit", *map(str, inputs), "-o", str(folder / "out"), "--quiet", "--debug"]) == 0
    return folder


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return make_world(tmp_path_factory.mktemp("world"))
