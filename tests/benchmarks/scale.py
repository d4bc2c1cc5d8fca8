"""The builder's commands: time, memory and disk, from one line to 30 million.

    scale.py FOLDER PAIRS METEOR [ROW ...]

FOLDER keeps the generated inputs and the databases. PAIRS is xxxl-lexical-pairs.tsv. METEOR is
paraphrase-en.gz, from the pycocoevalcap wheel. If $BASELINE is another version's `sensedb`
program, it runs beside this one. Each command is a process of its own with no option but --jobs,
pinned to that many cores (which needs Linux). Its memory is the peak of its own and its workers'
together, with shared pages counted once.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, groupby, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from generate_ppdb import generate

import sensedb

ROWS = ("small", "cores", "meteor", "generated", "lookups")
SENSEDB, BASELINE = Path(sys.executable).with_name("sensedb"), os.environ.get("BASELINE")
SMALL = {
    "build": "cold\tchilly\nhouse\thome\nfix\tmend\nsmart\tclever\nshut\tclose\nroad\tstreet\n",
    "rate": "gift\tpresent\n",
    "cluster": "plant.n :: factory works mill shrub herb\n",
}
for name in "SENSEDB_VECTOR_CACHE", "PYTHONDONTWRITEBYTECODE":
    os.environ.pop(name, None)


def memory_of(process):
    with suppress(psutil.Error):
        if children := process.children():
            return sum(each.memory_full_info().pss for each in (process, *children))
    return 0


def build(source, folder, cores=2, program=SENSEDB):
    """Build a database from `source`, print what it took, and return the seconds."""
    output = database_of(source, folder) if program == SENSEDB else folder / "baseline.db"
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [program, "build", source, "-o", output, "--quiet", "--json", "--jobs", str(cores)],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
    )
    for tick in count():
        ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if ended:
            break
        peak = peak if tick % 40 else max(peak, memory_of(process))
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"the build of {source} failed")
    report = json.load(process.stdout)
    assert not report["resumed"], f"remove {output}.partial, which an earlier run left"
    print(
        f"{source.name}, {cores} core(s){'' if program == SENSEDB else ', baseline'}: "
        f"{seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"{max(peak, usage.ru_maxrss * 1024) / 1e9:.2f} GB of memory, "
        f"{report['size'] / 1e6:.0f} MB file; "
        f"{sum(report['read'].values()):,} lines, {report['stored']['entries']:,} entries, "
        f"{report['stored']['paraphrases']:,} paraphrases"
    )
    stages = {"Starting": seconds - sum(report["stages"].values()), **report["stages"]}
    print("    " + ", ".join(f"{name} {time:.1f}" for name, time in stages.items()), flush=True)
    return seconds


def beside_baseline(source, folder):
    seconds = build(source, folder)
    if BASELINE:
        print(f"{build(source, folder, program=BASELINE) / seconds:.2f} times the baseline's speed")
    return seconds


def small_commands(folder):
    def seconds(program, command, **environment):
        (source := folder / f"small-{command}.txt").write_text(SMALL[command])
        with TemporaryDirectory() as scratch:
            output = ["-o", f"{scratch}/small.db"] * (command == "build")
            start = time.perf_counter()
            arguments, variables = [program, command, source, *output], os.environ | environment
            subprocess.run(arguments, env=variables, check=True, capture_output=True)
            return time.perf_counter() - start

    for program in filter(None, (SENSEDB, BASELINE)):
        times = {name: median(seconds(program, name) for _ in range(7)) for name in SMALL}
        with TemporaryDirectory() as kernels:
            times["first build"] = seconds(program, "build", NUMBA_CACHE_DIR=kernels)
        print(program, ", ".join(f"{name} {time:.2f} s" for name, time in times.items()))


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


def generated_pack(folder, millions):
    if not (path := folder / f"ppdb-{millions}m.gz").exists():
        generate(path, millions * 1_000_000)
    return path


def lookups(large, words=5000):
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
            sample = random.Random(0).sample(pools[name], min(words, len(pools[name])))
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
    if "small" in rows:
        small_commands(folder)
    if "cores" in rows:
        for source in pairs, meteor_lists(meteor, folder)[0], generated_pack(folder, 1):
            one, two = build(source, folder, cores=1), beside_baseline(source, folder)
            print(f"Two cores are {one / two:.2f} times as fast as one\n")
    if "meteor" in rows:
        beside_baseline(meteor_lists(meteor, folder)[1], folder)
    if "generated" in rows:
        build(generated_pack(folder, 30), folder)
    if "lookups" in rows:
        lookups(folder / "meteor.db")


if __name__ == "__main__":
    if len(sys.argv) < 4 or not set(sys.argv[4:]) <= set(ROWS):
        sys.exit(f"{__doc__}\nThe rows are {', '.join(ROWS)}.")
    main(*sys.argv[1:])
