"""Time lookups beside NLTK's WordNet and `wn`, and every query through Python, SQL and the CLI.

Run: python tests/benchmarks/lookup.py FOLDER [--db FILE] [--large FILE]
It needs NLTK's `wordnet` data. FOLDER keeps wn's copy of that WordNet, and compiled modules.
Times are CPU times, the best of several fresh processes.
"""

import argparse
import json
import os
import resource
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from xml.sax.saxutils import quoteattr

from wordfreq import top_n_list

import sensedb

SENSEDB = Path(sys.executable).with_name("sensedb")
WORDS = 4000
REPEATED = 500
WN_SETUP = """
import os, wn
wn.config.data_directory = os.environ["WN_DATA_DIR"]
wordnet = wn.Wordnet("pwn")"""
PEERS = {
    "sensedb": ("import sensedb", "[m.text for s in sensedb.senses(word) for m in s.members]"),
    "nltk": (
        "from nltk.corpus import wordnet",
        "[name for s in wordnet.synsets(word) for name in s.lemma_names()]",
    ),
    "wn": (WN_SETUP, "[name for s in wordnet.synsets(word) for name in s.lemmas()]"),
}
FIRST_LOOKUP = """
{0}
word = "bug"
assert {1}
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""
MANY_LOOKUPS = """
import json, sys, time
{0}
def look_up(words):
    start, count = time.process_time(), 0
    for word in words:
        count += len({1})
    return (time.process_time() - start) / len(words) * 1e6, count / len(words)
words = json.load(sys.stdin)
look_up(["bug", "happier", "quickly", "ran"])
print(*look_up(words), look_up(words[-{repeated}:] * 4)[0])
"""


def load_wn(folder):
    """Give wn the same words and synsets as NLTK has, as it cannot be assumed to download."""
    import wn
    from nltk.corpus import wordnet

    wn.config.data_directory = folder
    if wn.lexicons():
        return
    entries, synsets = {}, []
    for synset in wordnet.all_synsets():
        name = f"pwn-{synset.offset()}-{synset.pos()}"
        synsets.append(f'<Synset id="{name}" ili="" partOfSpeech="{synset.pos()}"/>')
        for lemma in synset.lemma_names():
            entries.setdefault((lemma.replace("_", " "), synset.pos()), []).append(name)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">',
        '<LexicalResource><Lexicon id="pwn" label="WordNet" language="en" email="" license="" '
        'version="3.0">',
    ]
    for number, ((word, pos), names) in enumerate(entries.items()):
        senses = "".join(f'<Sense id="{name}-{number}" synset="{name}"/>' for name in names)
        lemma = f'<Lemma writtenForm={quoteattr(word)} partOfSpeech="{pos}"/>'
        lines.append(f'<LexicalEntry id="pwn-{number}">{lemma}{senses}</LexicalEntry>')
    lmf = folder / "pwn.xml"
    lmf.write_text("\n".join([*lines, *synsets, "</Lexicon></LexicalResource>"]), "utf-8")
    wn.add(lmf, progress_handler=None)


def run(*command, stdin="", **environment):
    """A process's CPU time in milliseconds, and what it prints."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command, input=stdin, text=True, env=os.environ | environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e3, output


def measure(peer, words, rounds, **environment):
    """Start (ms), memory (MB), a new word (µs), its members, and a repeated word (µs)."""
    first = FIRST_LOOKUP.format(*PEERS[peer])
    many = MANY_LOOKUPS.format(*PEERS[peer], repeated=REPEATED)
    results = []
    for _ in range(rounds):
        start, memory = run(sys.executable, "-c", first, **environment)
        _, printed = run(sys.executable, "-c", many, stdin=json.dumps(words), **environment)
        results.append((start, int(memory) / 1024, *map(float, printed.split())))
    return [min(column) for column in zip(*results, strict=True)]


def compare(words, large):
    measured = {peer: measure(peer, words, 7 if peer == "sensedb" else 3) for peer in PEERS}
    if large:
        measured["sensedb, large file"] = measure("sensedb", words, 7, SENSEDB_PATH=large)
    header = "Start and first lookup, ms", "Memory, MB", "New word, µs", "Members", "Repeated, µs"
    print_rows(
        ("", *header), [(peer, *(f"{x:.1f}" for x in row)) for peer, row in measured.items()]
    )
    for peer in list(measured)[1:]:
        ratios = zip(header, measured[peer], measured["sensedb"], strict=True)
        print(f"{peer} / sensedb:", "; ".join(f"{name}: {a / b:.1f}x" for name, a, b in ratios))


def time_queries(words, paths):
    def view(name, column="word"):
        sql = f"SELECT * FROM {name} WHERE {column} = ?"
        return lambda db, plain, word: plain.execute(sql, (word,)).fetchall()

    queries = {
        "senses(word, k=3)": lambda db, plain, word: db.senses(word, k=3),
        "tree(word, 'n')": lambda db, plain, word: db.tree(word, "n"),
        "paraphrases(word)": lambda db, plain, word: db.paraphrases(word),
        **{f"SQL {v}": view(v) for v in ("sense_members", "cluster_members", "paraphrases")},
        "SQL forms": view("forms", "form"),
    }

    def microseconds(query, path):
        db, plain, start = sensedb.open(path), sqlite3.connect(path), time.process_time()
        for word in words:
            query(db, plain, word)
        return f"{(time.process_time() - start) / len(words) * 1e6:.0f}"

    rows = [(name, *(microseconds(q, path) for path in paths)) for name, q in queries.items()]
    print_rows(("µs a word", *(Path(path).name for path in paths)), rows)


def time_commands(words):
    def best(*command, **options):
        return min(run(*command, **options)[0] for _ in range(7))

    lines = "lookup bug --json", "lookup bug", "tree bug", "paraphrases bug", "info"
    times = {'python -c "import typer"': best(sys.executable, "-c", "import typer")}
    times |= {f"sensedb {line}": best(SENSEDB, *line.split()) for line in lines}
    known = [word for word in words if sensedb.senses(word)][:1000]
    batch = best(SENSEDB, "lookup", "-", "--json", stdin="\n".join(known))
    times[f"sensedb lookup - --json, {len(known):,} words"] = batch
    baseline = next(iter(times.values()))
    rows = [(name, f"{ms:.0f}", f"{ms / baseline:.2f}") for name, ms in times.items()]
    print_rows(("Process", "ms", "Ratio"), rows)


def print_rows(header, rows):
    print(
        "", *(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), sep="\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--db", default=sensedb.default_path())
    parser.add_argument("--large", help="a larger file, to time beside --db")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    load_wn(arguments.folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(arguments.folder / "compiled")
    os.environ |= {"SENSEDB_PATH": arguments.db, "WN_DATA_DIR": str(arguments.folder)}
    common = [word for word in top_n_list("en", 20_000) if word.isalpha()]
    words = Random(0).sample(common, WORDS)
    compare(words, arguments.large)
    time_queries(words[:REPEATED], [arguments.db, *filter(None, [arguments.large])])
    time_commands(words)


if __name__ == "__main__":
    main()
