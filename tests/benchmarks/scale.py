"""Whole builds: time, memory and disk at scale, the gain from a second core, and large lookups.

    scale.py FOLDER PAIRS METEOR [ROW ...]

FOLDER keeps the generated inputs and the databases. PAIRS is xxxl-lexical-pairs.tsv. METEOR is
paraphrase-en.gz, from the pycocoevalcap wheel. Each build is a process of its own with no option
but --jobs, pinned to that many cores (which needs Linux). Its workers are threads, so the
process's peak memory counts them all.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from itertools import groupby, islice
from pathlib import Path

from generate_ppdb import generate

import sensedb

ROWS = ("cores", "meteor", "generated", "lookups")
GENERATED_LINES = 10_000_000


def build(source, folder, cores=2):
    """Build a database from `source`, print what it took, and return the seconds."""
    output = database_of(source, folder)
    command = [sys.executable, "-m", "sensedb", "build", source, "-o", output, "--quiet", "--json"]
    environment = {key: value for key, value in os.environ.items() if "VECTOR_CACHE" not in key}
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, "--jobs", str(cores)],
        stdout=subprocess.PIPE,
        env=environment,
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
    )
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"the build of {source} failed")
    report = json.loads(printed)
    assert not report["resumed"], f"remove {output}.partial, which an earlier run left"
    print(
        f"{source.name}, {cores} core(s): {seconds:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"{usage.ru_maxrss * 1024 / 1e9:.2f} GB of memory, {report['size'] / 1e6:.0f} MB file; "
        f"{sum(report['read'].values()):,} lines, {report['stored']['entries']:,} entries, "
        f"{report['stored']['paraphrases']:,} paraphrases"
    )
    stages = {"Starting": seconds - sum(report["stages"].values()), **report["stages"]}
    print("    " + ", ".join(f"{name} {time:.1f}" for name, time in stages.items()), flush=True)
    return seconds


def database_of(source, folder):
    return folder / f"{source.name.partition('.')[0]}.db"


def meteor_lists(table, folder):
    """Meteor's table as a pair list: the rows of every tenth phrase, and all of them."""
    paths = folder / "meteor-tenth.tsv", folder / "meteor.tsv"
    for path, step in zip(paths, (10, 1), strict=True):
        if path.exists():
            continue
        with gzip.open(table, "rt", encoding="utf-8") as lines, path.open("w") as out:
            out.write("phrase\tparaphrase\tprobability\n")
            rows = zip(*[map(str.strip, lines)] * 3, strict=True)
            for _, group in islice(groupby(rows, key=lambda row: row[1]), 0, None, step):
                # A few hundred of its probabilities exceed 1.
                out.writelines(f"{a}\t{b}\t{min(float(p), 1):.6g}\n" for p, a, b in group)
    return paths


def generated_packs(folder):
    paths = folder / "ppdb-1m.gz", folder / "ppdb-10m.gz"
    for path, lines in zip(paths, (GENERATED_LINES // 10, GENERATED_LINES), strict=True):
        if not path.exists():
            generate(path, lines)
    return paths


def growth(tenth, whole, folder):
    small, large = build(tenth, folder), build(whole, folder)
    print(f"Ten times the input takes {large / small:.1f} times as long\n")


def lookups(large, count=5000):
    """The same words in both files, and random entries of each; every word is looked up once."""
    files = {"bundled": None, "large": large}
    entries = {}
    for name, path in files.items():
        with sensedb.open(path) as db:
            entries[name] = list(db.entries())
    shared = sorted(set(entries["bundled"]) & set(entries["large"]))
    for label, pools in ("the same words", dict.fromkeys(files, shared)), ("any entry", entries):
        times = {}
        for name, path in files.items():
            sample = random.Random(0).sample(pools[name], min(count, len(pools[name])))
            times[name] = min(lookup_microseconds(path, sample) for _ in range(5))
        print(
            f"Lookups of {label}: {times['large']:.1f} µs in {large.name}, "
            f"{times['bundled']:.1f} µs in the bundled file: "
            f"{times['large'] / times['bundled']:.2f} times"
        )


def lookup_microseconds(path, entries):
    with sensedb.open(path) as db:
        start = time.perf_counter()
        for word, pos in entries:
            [member.text for sense in db.senses(word, pos) for member in sense.members]
        return (time.perf_counter() - start) / len(entries) * 1e6


def main(folder, pairs, meteor, *rows):
    folder, pairs, rows = Path(folder), Path(pairs), rows or ROWS
    folder.mkdir(exist_ok=True)
    # Compile the kernels and download the encoder outside the timings.
    sample = folder / "warm-up.tsv"
    sample.write_text("".join(pairs.read_text().splitlines(keepends=True)[::100]))
    build(sample, folder)
    if "cores" in rows:
        for source in pairs, meteor_lists(meteor, folder)[0], generated_packs(folder)[0]:
            one, two = build(source, folder, cores=1), build(source, folder)
            print(f"Two cores are {one / two:.2f} times as fast as one\n")
    if "meteor" in rows:
        growth(*meteor_lists(meteor, folder), folder)
    if "generated" in rows:
        growth(*generated_packs(folder), folder)
    if "lookups" in rows:
        lookups(folder / "meteor.db")


if __name__ == "__main__":
    if len(sys.argv) < 4 or not set(sys.argv[4:]) <= set(ROWS):
        sys.exit(f"{__doc__}\nThe rows are {', '.join(ROWS)}.")
    main(*sys.argv[1:])
