"""Workers for the stages: threads for kernels, and forked processes for work with much Python.

Either kind shares the arrays. Callers cut their work into pieces of a fixed size, so no result
depends on the number of workers.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401 - Loads the kernels' BLAS, so that its threads can be limited.
from joblib import cpu_count
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_RESULTS_AHEAD = 2  # for each worker; bounds the memory held for a slow consumer
_cores: ContextVar[int | None] = ContextVar("cores", default=None)
_adopted: ContextVar[Callable[[Any], Any]] = ContextVar("adopted")


def cores() -> int:
    """How many threads the caller may keep busy."""
    return _cores.get() or int(cpu_count())


@contextmanager
def limit_cores(jobs: int | None) -> Iterator[None]:
    """Let `in_threads` use `jobs` threads, or every core, and the linear algebra no others.

    BLAS sums in an order that depends on its thread count, so it always gets one.
    """
    token = _cores.set(jobs)
    try:
        with threadpool_limits(1):
            yield
    finally:
        _cores.reset(token)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on `cores()` threads. A call from inside a worker stays on that worker."""
    if cores() == 1:
        return map(function, items)
    return _in_order(_pool(cores()), function, items, cores())


def in_processes(
    function: Callable[[Item], Result], items: Sequence[Item]
) -> Generator[Result, None, None]:
    """Like `in_threads`, for Python that would hold the GIL. Only the results are pickled.

    The first item is done here, so that the workers inherit whatever it loads or compiles.
    Forking is safe only on Linux; elsewhere the workers are threads.
    """
    yield from map(function, items[:1])
    workers = min(cores(), len(items) - 1)
    if workers < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        yield from in_threads(function, items[1:])
        return
    with suppress(AttributeError):  # glibc keeps freed pages, which each worker would inherit.
        ctypes.CDLL(None).malloc_trim(0)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _adopt, (function,))
    try:
        yield from _in_order(pool, _call_adopted, items[1:], workers)
    except BrokenExecutor:
        raise MemoryError from None  # That is why the system kills a worker.


def _adopt(function: Callable[[Any], Any]) -> None:
    """Make this forked process a worker for `function`, which ends when its parent does."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # Collecting would copy every page of the parent's objects.
    sys.stdout = sys.stderr = None  # Another thread may have held their locks at the fork.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    _cores.set(1)
    _adopted.set(function)


def _call_adopted(item: Any) -> Any:
    return _adopted.get()(item)


def _in_order(
    pool: Executor, function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > _RESULTS_AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(function: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Run plain Python, which only one core can, beside a block that spends its time in kernels.

    The block gets a function that gives the result. On one core, that call does the work.
    """
    if cores() == 1:
        yield function
        return
    with _pool(1) as pool:
        yield pool.submit(function).result


def _pool(threads: int) -> ThreadPoolExecutor:
    """Its threads inherit the caller's context, such as the language, and have one core each."""
    context = copy_context()

    def inherit() -> None:
        for variable, value in context.items():
            variable.set(value)
        _cores.set(1)

    return ThreadPoolExecutor(threads, "sensedb", initializer=inherit)
