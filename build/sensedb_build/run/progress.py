"""Timing the stages of a build, and showing them on standard error."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich import progress as bars
from rich.console import Console

Item = TypeVar("Item")


class Progress:
    """A live bar for the running stage on a terminal, and a line for each finished stage."""

    def __init__(self, *, quiet: bool) -> None:
        self.seconds: dict[str, float] = {}
        self._console = Console(stderr=True, quiet=quiet, highlight=False, markup=False)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=quiet or not self._console.is_terminal,
        )
        self._task = self._bars.add_task("", total=None)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        self._bars.remove_task(self._task)
        self._task = self._bars.add_task(name, total=None)
        with self._bars:
            yield
        self.seconds[name] = time.perf_counter() - start
        self._console.print(f"{name:24}{self.seconds[name]:8.1f} s")

    def say(self, text: str) -> None:
        self._console.print(text)

    def track(self, items: Iterable[Item], total: int) -> Iterator[Item]:
        """Yield `items`, and advance the running stage's bar after each."""
        for done, item in enumerate(items, 1):
            yield item
            self._bars.update(self._task, completed=done, total=total)
