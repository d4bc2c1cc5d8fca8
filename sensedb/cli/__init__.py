"""The `sensedb` command: a thin layer over the library and the builder."""

from sensedb.cli.run import main

__all__ = ["main"]
