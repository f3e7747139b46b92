"""How hot loops are compiled, vectorised and spread over cores."""

from seqtell.compute.kernels import Array, kernel, mix
from seqtell.compute.progress import Progress, silent
from seqtell.compute.threads import map_threads, share_threads, single_threaded_blas, thread_count

__all__ = [
    "Array",
    "Progress",
    "kernel",
    "map_threads",
    "mix",
    "share_threads",
    "silent",
    "single_threaded_blas",
    "thread_count",
]
