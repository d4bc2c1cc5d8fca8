"""Time each export of a whole database, and the page of one word.

Run: python tests/benchmarks/export.py [--wn]
With --wn, also validate and load the WN-LMF file, and time wn's own export of that lexicon.
Times are CPU times.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

COMMANDS = {
    "all.jsonl": "export",
    "all.csv": "export",
    "all.clusters": "export",
    "all.xml": "export",
    "all.solr": "export",
    "all.dat": "export",
    "bug.xml": "export bug",
    "bug.html": "page bug",
}


def report(name, path, *arguments):
    """Run Python with these arguments, and print a row about it and the file at `path`."""
    child = os.posix_spawn(sys.executable, [sys.executable, *map(str, arguments)], os.environ)
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"{name} failed")
    seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(
        f"| {name} | {seconds:.2f} | {memory:.0f} | {path.stat().st_size / 1e6:.2f} |", flush=True
    )


def main(folder):
    print("| Command | Seconds | Memory, MB | File, MB |\n| --- | --- | --- | --- |", flush=True)
    for name, command in COMMANDS.items():
        path = folder / name
        report(f"sensedb {command} -o {name}", path, "-m", "sensedb", *command.split(), "-o", path)
    if "--wn" in sys.argv:
        lmf, copy = folder / "all.xml", folder / "copy.xml"
        report("wn validate", lmf, "-m", "wn", "--dir", folder, "validate", lmf)
        start = f"import wn; wn.config.data_directory = {str(folder)!r}"
        load = f"wn.add({str(lmf)!r}, None); assert wn.synsets('bug', pos='n')"
        report("wn.add", lmf, "-c", f"{start}; {load}")
        report("wn.export", copy, "-c", f"{start}; wn.export(wn.lexicons(), {str(copy)!r})")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
