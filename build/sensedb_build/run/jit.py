"""The one decorator for numba kernels: compiled once, and cached in the first writable folder."""

import getpass
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import is_jitted

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Lets sums be vectorised. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}


def jit(function: Kernel, *, inline: bool = False) -> Kernel:
    """Compile `function` on its first call. It releases the GIL, and divides as numpy does."""
    root, configured = _cache_root(), numba.config.CACHE_DIR
    if root is not None:
        numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__))
    try:
        compiler = numba.njit(
            cache=root is not None,
            nogil=True,
            error_model="numpy",
            fastmath=_FAST_MATH,
            no_cfunc_wrapper=True,
            inline="always" if inline else "never",
        )
        return cast(Kernel, compiler(function))
    finally:
        numba.config.CACHE_DIR = configured


def inlined(function: Kernel) -> Kernel:
    """`jit` for a kernel that another calls in one place: it is compiled only as part of that one.

    numba would else compile it alone, and once more for each kernel in the chain of its callers.
    """
    return jit(function, inline=True)


@contextmanager
def on_first_compilation(say: Callable[[str], object]) -> Iterator[None]:
    """If the block has to compile a kernel, tell the user why they wait. Workers keep quiet."""
    speaker = os.getpid()

    class Listener(event.Listener):  # type: ignore[misc]
        has_spoken = False

        def on_start(self, event: object) -> None:
            if not self.has_spoken and os.getpid() == speaker:
                self.has_spoken = True
                say("Compiling sensedb's kernels for this machine: only a first run waits for this")

        def on_end(self, event: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@cache
def _fingerprint(module_name: str) -> str:
    """A hash of the source of a module, and of the modules whose kernels it imports.

    numba watches only a kernel's own file, and would go on running the old code of a callee.
    """
    module = sys.modules[module_name]
    callees = {value.__module__ for value in vars(module).values() if is_jitted(value)}
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    for callee in sorted(callees - {module_name}):
        digest.update(_fingerprint(callee).encode())
    return digest.hexdigest()[:16]


@cache
def _cache_root() -> Path | None:
    for folder in _cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _cache_folders() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR)
    yield Path(__file__).parent / "__pycache__" / "kernels"
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sensedb", "kernels")
    with suppress(OSError):
        user = os.getuid() if os.name == "posix" else getpass.getuser()
        folder = Path(tempfile.gettempdir(), f"sensedb-kernels-{user}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        # The cache is code, so nobody else may be able to write to it.
        if os.name != "posix" or (status.st_uid == user and not status.st_mode & 0o077):
            yield folder
