"""The `sensedb` command: a thin layer over the library and the builder."""

from sensedb.cli.app import main

__all__ = ["main"]
