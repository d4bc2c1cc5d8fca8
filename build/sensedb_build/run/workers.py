"""Threads for the stages. Kernels release the GIL, so workers share the arrays at no cost.

Callers cut their work into pieces of a fixed size, so no result depends on the number of threads.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

import scipy.linalg  # noqa: F401 - Loads the kernels' BLAS, so that its threads can be limited.
from joblib import cpu_count
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_RESULTS_AHEAD = 2  # for each thread; bounds the memory held for a slow consumer
_cores: ContextVar[int | None] = ContextVar("cores", default=None)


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
    threads = cores()
    if threads == 1:
        yield from map(function, items)
        return
    pool = _pool(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > _RESULTS_AHEAD * threads:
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
