"""Finished tasks on disk, each under a digest of everything that its results depend on."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from seqtell.formats.output import text_output
from seqtell.studies.design import Setting
from seqtell.studies.fits import Record
from seqtell.studies.plan import Comparison, Task
from seqtell.version import __version__


def fingerprint(comparison: Comparison, settings: tuple[Setting, ...]) -> str:
    """Of the data, the options, and any files of motifs or scales that the settings name."""
    sequences = comparison.sequences
    digest = hashlib.sha256(
        repr(
            (
                __version__,
                sequences.alphabet.name,
                comparison.classes,
                comparison.anchor,
                comparison.strand,
                comparison.seed,
            )
        ).encode()
    )
    arrays = sequences.codes, sequences.offsets, comparison.truth, comparison.groups, comparison.is_set_aside
    for array in (*arrays, *sequences.covariates.values()):
        digest.update(array.tobytes())
    for name in sorted(
        {str(setting.factors.get(key)) for setting in settings for key in ("motifs", "scales", "finder")}
    ):
        if len(name) < 250 and Path(name).is_file():
            digest.update(Path(name).read_bytes())
    return digest.hexdigest()


class Store:
    """Without a folder, it keeps nothing."""

    def __init__(self, folder: Path | None, fingerprints: list[str]) -> None:
        self._folder, self._fingerprints = folder, fingerprints

    def get(self, task: Task) -> list[Record] | None:
        try:
            return (
                None if self._folder is None else json.loads(self._path(self._folder, task).read_text(encoding="utf-8"))
            )
        except (FileNotFoundError, ValueError):  # Not run yet, or damaged: it is run again.
            return None

    def put(self, task: Task, records: list[Record]) -> None:
        if self._folder is not None:
            with text_output(self._path(self._folder, task), force=True) as stream:
                json.dump(records, stream)

    def _path(self, folder: Path, task: Task) -> Path:
        described = json.dumps([self._fingerprints[task.comparison], asdict(task)])
        return folder / f"{hashlib.sha256(described.encode()).hexdigest()[:32]}.json"
