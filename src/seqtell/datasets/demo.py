"""The embedded example."""

from dataclasses import replace
from importlib.resources import as_file, files

from seqtell.datasets.dataset import Dataset
from seqtell.datasets.loader import load_dataset
from seqtell.datasets.options import InputOptions

_CREDIT = (
    "Drosophila melanogaster chr2R: 100 nt before to 50 nt after RefSeq transcription start sites, against "
    "sequence at least 1,000 nt from any. Genome: Berkeley Drosophila Genome Project, release 5 (dm3). "
    "Start sites: NCBI RefSeq."
)


def load_demo(*, n_jobs: int | None = None) -> Dataset:
    """Fly promoters against sequence far from any promoter; 151 nt, with the start site at index 100."""
    data = files("seqtell.datasets") / "data"
    with as_file(data / "promoters.fa.gz") as promoters, as_file(data / "background.fa.gz") as background:
        dataset = load_dataset([promoters, background], InputOptions(anchor=100), n_jobs=n_jobs)
    return replace(dataset, sources=("the embedded example",), notes=(_CREDIT, *dataset.notes))
