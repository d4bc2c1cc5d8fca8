"""The default database: the file that $SENSEDB_PATH names, or else the bundled edition."""

# Importing pathlib takes longer than a first lookup.
# ruff: noqa: PTH118, PTH120

from __future__ import annotations

import os
from functools import lru_cache, wraps

from sensedb.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Concatenate, ParamSpec, TypeVar

    Arguments = ParamSpec("Arguments")
    Result = TypeVar("Result")

BUNDLED = os.path.join(os.path.dirname(__file__), "data", "english.db")

_open_once = lru_cache(maxsize=1)(Database)


def default_path() -> str:
    """The path of the default database."""
    return os.environ.get("SENSEDB_PATH") or BUNDLED


def default_database() -> Database:
    """The default database, opened on first use and then shared: do not close it."""
    return _open_once(default_path())


def on_default(
    method: Callable[Concatenate[Database, Arguments], Result],
) -> Callable[Arguments, Result]:
    """Turn a method of `Database` into a function of the `sensedb` module."""

    # Wrapping a bound method leaves `self` out of the signature that help() shows.
    @wraps(method.__get__(Database), assigned=("__name__", "__doc__"))
    def function(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return method(_open_once(default_path()), *args, **kwargs)

    function.__module__, function.__qualname__ = "sensedb", method.__name__  # For pickle.
    return function
