"""Sets up the process for a command that loads the builder's models."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

_ALLOCATIONS_PER_COLLECTION = 2_000_000


def prepare_process() -> None:
    """Call this before the builder is imported."""
    # It never lets BLAS use threads, and starting them takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # It makes millions of objects and hardly a cycle, so collecting only costs time.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Python would go through them all once more as it exits.


@contextmanager
def without_pandas() -> Iterator[None]:
    """Import the builder in this block, and pyarrow and sqlite-utils will not load pandas.

    Each looks for it once, and would spend a tenth of a second on it. The builder never uses it.
    """

    class Refusal:
        def find_spec(self, name: str, path: object, target: object = None) -> None:
            if name == "pandas":
                raise ModuleNotFoundError(name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        import pyarrow

        pyarrow.array([])  # It looks when it makes its first array.
        yield
    finally:
        sys.meta_path.remove(refusal)


@contextmanager
def running_models() -> Iterator[None]:
    """Use every core, and tell a user at a terminal if kernels must first be compiled."""
    from sensedb_build.run.jit import on_first_compilation
    from sensedb_build.run.workers import limit_cores

    say = partial(print, file=sys.stderr) if sys.stderr.isatty() else lambda _: None
    with limit_cores(None), on_first_compilation(say):
        yield
