"""Running a function on a Dask cluster. The workers need no shared disk."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from sensedb.errors import Error
from sensedb_build.run.fingerprint import code_fingerprint
from sensedb_build.run.workers import limit_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
# An item takes about a second. Dask would wait for ever on a cluster that has lost its workers.
SILENCE_SECONDS = 300


class Cluster:
    """A connection to a Dask scheduler."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The function's results, in any order. It travels once to each worker, with its data."""
        from distributed import KilledWorker, wait

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Unlike scattered data, a task's result can be made again when its workers die.
            shared = self._client.submit(pickle.loads, pickle.dumps(function), pure=False)
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
            fingerprint = code_fingerprint()
            waiting = {
                self._client.submit(_call, shared, item, fingerprint, pure=False) for item in items
            }
            while waiting:
                with self._client.as_current():
                    done, waiting = wait(waiting, SILENCE_SECONDS, "FIRST_COMPLETED")
                yield from (future.result() for future in done)
        except (CancelledError, KilledWorker, OSError) as error:
            raise Error(
                "the cluster gives no results; check that it has workers with sensedb[dask] "
                "installed, then run the same command to resume"
            ) from error


@contextmanager
def connect(address: str | None) -> Iterator[Cluster | None]:
    """The cluster at `address`, if there is one."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise Error("--scheduler needs Dask: install sensedb with its extra [dask]") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Error(f"cannot reach a Dask scheduler at {address} ({error})") from error
    with client:
        yield Cluster(client)


def _call(function: Callable[[Item], Result], item: Item, fingerprint: str) -> Result:
    if fingerprint != code_fingerprint():
        raise Error("a worker has another version of sensedb; install the same one everywhere")
    with limit_cores(1):
        return function(item)
