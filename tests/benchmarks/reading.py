"""Time the readers beside their peers: reading.py FOLDER [--small] [--pairs LIST]

Inputs are generated in FOLDER and kept: 5.5 GB, or a tenth of that with --small.
Each measurement runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import csv
import resource
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from generate_ppdb import generate, make_terms

from sensedb.text import normalize
from sensedb_build.run.workers import limit_cores
from sensedb_build.sources import embed, read_pairs
from sensedb_build.tables import Tally

DIMENSIONS = 300
WORDS_USED = 100_000


def gunzip(path):
    subprocess.run(["gzip", "-dc", path], stdout=subprocess.DEVNULL, check=True)


def pairs(path, jobs):
    with limit_cores(jobs):
        read_pairs([path], Tally())


def plain_loop(path):
    ids = {}
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        np.array([[ids.setdefault(normalize(cell), len(ids)) for cell in row[:2]] for row in rows])
    sorted(ids)


def vectors(path, keys):
    embed([f"word{key}" for key in range(0, keys, keys // WORDS_USED)], path)


def gensim_vectors(path):
    from gensim.models import KeyedVectors

    KeyedVectors.load_word2vec_format(path, binary=True)


def encode(terms):
    with limit_cores(None):
        embed(terms, None)


def generate_vectors(path, keys):
    values = np.random.default_rng(0).standard_normal((1000, DIMENSIONS), dtype=np.float32)
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (keys, DIMENSIONS))
        for key in range(keys):
            file.write(b"word%d %s" % (key, values[key % 1000].tobytes()))


def _timed(function, *arguments):
    def usage():
        return [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]

    def cpu():
        return sum(part.ru_utime + part.ru_stime for part in usage())

    start, cpu_start = time.perf_counter(), cpu()
    function(*arguments)
    return time.perf_counter() - start, cpu() - cpu_start, usage()[0].ru_maxrss / 1024


def row(name, function, *arguments, baseline=None):
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        wall, cpu, memory = pool.submit(_timed, function, *arguments).result()
    ratios = f"{wall / baseline[0]:.2f} | {cpu / baseline[1]:.2f}" if baseline else " | "
    print(f"| {name} | {wall:.1f} | {cpu:.1f} | {memory:.0f} | {ratios} |", flush=True)
    return wall, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--pairs", type=Path, help="a tab-separated pair list to time as well")
    options = parser.parse_args()
    millions, keys = (1, 300_000) if options.small else (10, 3_000_000)
    ppdb, word2vec = options.folder / f"ppdb-{millions}m.gz", options.folder / f"{keys}.bin"
    tiny = options.folder / "ppdb-tiny.gz"
    options.folder.mkdir(parents=True, exist_ok=True)
    if not ppdb.exists():
        generate(ppdb, millions * 1_000_000)
    if not word2vec.exists():
        generate_vectors(word2vec, keys)
    generate(tiny, 100)
    pairs(tiny, 1)  # Compiles the kernels.
    vectors(word2vec, keys)

    print("| Task | Wall s | CPU s | Peak MB | Wall / peer's | CPU / peer's |")
    print("|---|---|---|---|---|---|")
    peer = row(f"`gzip -dc`, {millions}M lines of PPDB 2.0", gunzip, ppdb)
    row("`read_pairs`, one core", pairs, ppdb, 1, baseline=peer)
    row("`read_pairs`, every core", pairs, ppdb, None, baseline=peer)
    if options.pairs:
        peer = row(
            f"A `csv` loop that checks nothing, {options.pairs.name}", plain_loop, options.pairs
        )
        row("`read_pairs`, one core", pairs, options.pairs, 1, baseline=peer)
        row("`read_pairs`, every core", pairs, options.pairs, None, baseline=peer)
    size = word2vec.stat().st_size / 1e9
    peer = row(f"gensim, {size:.1f} GB of word2vec", gensim_vectors, word2vec)
    row(f"`embed`, {WORDS_USED:,} of its words", vectors, word2vec, keys, baseline=peer)
    terms = make_terms(10_000, np.random.default_rng(0))
    row(f"`embed`, {len(terms):,} words and phrases, default encoder", encode, terms)


if __name__ == "__main__":
    main()
