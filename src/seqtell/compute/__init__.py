"""How hot loops are compiled, vectorised and spread over cores."""

from seqtell.compute.kernels import Array, kernel, mix
from seqtell.compute.threads import map_threads, single_threaded_blas, thread_count

__all__ = ["Array", "kernel", "map_threads", "mix", "single_threaded_blas", "thread_count"]
