"""Running a command as a process: its streams, and the way that errors end it."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from sensedb import Error, UsageError
from sensedb.cli.lookup import parse_plain_lookup, show_senses
from sensedb.cli.output import warn

# The extra that brings each optional library. Any other that a command imports is in `build`.
_EXTRAS = {"distributed": "dask", "dask": "dask"}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit. A failure that is not a bug takes one line of standard error."""
    _use_utf8()
    try:
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        _discard_output()
        sys.exit(1)
    except Error as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        _discard_output()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        library = (error.name or "sensedb").partition(".")[0]
        if library.startswith("sensedb"):
            raise
        extra = _EXTRAS.get(library, "build")
        _fail(f"this command needs {library}: install it with pip install 'sensedb[{extra}]'")


def _run(arguments: Sequence[str]) -> None:
    if options := parse_plain_lookup(arguments):
        show_senses(**options)
    else:
        from sensedb.cli.app import dispatch

        dispatch(arguments)


def _use_utf8() -> None:
    """Write UTF-8 to files and pipes. A console keeps its encoding, and escapes what it lacks."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def _discard_output() -> None:
    """Keep Python from failing again, when it flushes standard output at exit."""
    sys.stdout = io.StringIO()


def _fail(message: str, status: int = 1) -> NoReturn:
    warn(f"Error: {message}")
    sys.exit(status)
