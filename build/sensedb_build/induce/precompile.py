"""Compiles HGFC's kernels on a second core, while a first build compiles the others.

numba compiles one kernel at a time in a process, so this takes another process, which leaves its
work in the kernels' cache. The build does not wait for it, and compiles whatever is not yet there.
"""

import gc
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from sensedb_build.induce.methods import learned_hgfc
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.run.jit import on_first_compilation
from sensedb_build.run.workers import cores


@contextmanager
def sharing_compilation(settings: ClusterSettings, say: Callable[[str], object]) -> Iterator[None]:
    """`on_first_compilation`, which also starts the second process. It ends with the block."""
    is_useful = cores() > 1 and settings.plan.is_learned

    def start(message: str) -> None:
        say(message)
        if is_useful:
            command = [sys.executable, "-P", "-m", __name__]  # -P: not the user's folder's modules
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)

    with ExitStack() as stack, on_first_compilation(start):
        yield


if __name__ == "__main__":
    gc.disable()  # Collecting would only slow the compiler down.
    one_pair = np.ones((1, 2, 2), np.float32)
    learned_hgfc(one_pair, one_pair, np.ones(1, np.intp))
