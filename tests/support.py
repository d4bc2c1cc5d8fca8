"""Small databases, written through the real store, and the CLI run in this process."""

import io
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from sensedb.cli import main
from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb.text import normalize
from sensedb_build.induce.describe import Describer
from sensedb_build.pairs.frequency import term_uses
from sensedb_build.resources.frequencies import zipf
from sensedb_build.store import Metadata, SourceFile, Writer, rows
from sensedb_build.tables import (
    NO_SHEET,
    UNKNOWN,
    Clusterings,
    Clusters,
    Graph,
    Memberships,
    Senses,
)


@dataclass
class Given:
    """An entry. Each of `leaves` lists a sense's members: `"insect take_off virus:0.4"`.

    The HGFC tree joins the last two clusters at each level, and each of its first two levels is
    also a spectral clustering. `default` is a method and one of those levels. `tail` ties
    unclustered paraphrases to a default sense. Scores fall from 4.5 in the order of mention, and
    relations are equivalence, unless given; an exclusion need be named only in `relations`.
    """

    leaves: list
    tail: dict = field(default_factory=dict)
    relations: dict = field(default_factory=dict)
    scores: dict = field(default_factory=dict)
    default: tuple = ("hgfc", 0)

    @property
    def shares(self):
        members = [[word.partition(":") for word in leaf.split()] for leaf in self.leaves]
        return [
            {normalize(text): round(float(share or 1) * 100) for text, _, share in leaf}
            for leaf in members
        ]

    @property
    def texts(self):
        clustered = [text for leaf in self.shares for text in leaf]
        return list(dict.fromkeys([*clustered, *self.tail, *self.relations]))


SMALL = {
    "bug.n": Given(
        [
            "insect beetle cockroach mosquito pest",
            "glitch error fault",
            "microbe germ virus:0.6",
            "microphone wiretap virus:0.4",
        ],
        tail={"flaw": 1, "gnat": 0},
        relations={"beetle": "reverse", "insect": "forward", "feature": "exclusion"},
        scores={"insect": 4.61237},
    ),
    "bug.v": ["annoy bother irritate", "wiretap tap"],
    "insect.n": ["bug beetle pest"],
    "coach.n": Given(["trainer instructor manager", "bus", "carriage"], default=("hgfc", 1)),
    "coach.v": ["train teach"],
    "see.v": Given(["watch view observe", "understand grasp", "meet"], default=("spectral", 0)),
    "saw.n": ["blade"],
    "saw.v": ["cut"],
    "take off.v": ["depart lift_off", "remove"],
    "happy.a": Given(["glad cheerful content", "lucky"], relations={"sad": "exclusion"}),
    "quickly.r": ["fast rapidly"],
    "café.n": ["coffee_shop bistro"],
    "us.x": ["ourselves"],
    "u.n": ["uranium"],
    "odd.a": Given([], relations={"even": "exclusion"}),
    "100%.x": ['<b>all</b> r&d o\'clock "whole" =sum'],
}
SMALL_FORMS = [
    *[(f"{noun}s", f"{noun}.n", "NNS") for noun in ("bug", "insect", "error", "saw", "trainer")],
    *[(f"{noun}es", f"{noun}.n", "NNS") for noun in ("coach", "glitch", "bus")],
    ("bugs", "bug.v", "VBZ"),
    ("bugged", "bug.v", "VBD"),
    ("bugged", "bug.v", "VBN"),
    ("annoyed", "annoy.v", "VBD"),
    ("annoyed", "annoy.v", "VBN"),
    ("saw", "see.v", "VBD"),
    ("seen", "see.v", "VBN"),
    ("sawed", "saw.v", "VBD"),
    ("sawn", "saw.v", "VBN"),
    ("sawed", "saw.v", "VBN"),
    ("took off", "take off.v", "VBD"),
    ("departed", "depart.v", "VBD"),
    ("happier", "happy.a", "JJR"),
]
METADATA = Metadata(
    recipe={"preset": "default", "inputs": ["pairs.tsv"]},
    sources=[SourceFile("pairs.tsv", "ab" * 32, "CC BY 3.0", "Made for the tests")],
    licence="CC BY-SA 4.0",
)


def write_database(path, entries, *, forms=(), metadata=METADATA):
    """Write `entries`, a mapping from `word.pos` to a `Given` or its leaves, and return `path`.

    A form is `("bugs", "bug.n", "NNS")`.
    A term's complexity is its length over 20, and its formality its vowels over 10.
    """
    given = {_key(name): e if isinstance(e, Given) else Given(e) for name, e in entries.items()}
    given = dict(sorted(given.items()))
    graph = _graph(given)
    term_id = {term: number for number, term in enumerate(graph.terms)}
    vowels = np.array([sum(map(term.count, "aeiou")) for term in graph.terms])
    lengths = np.array([len(term) for term in graph.terms])
    keyed = [(form, *_key(name), tag) for form, name, tag in forms]
    with Writer(path, graph, term_uses(graph.terms)) as writer:
        writer.add_terms(np.minimum(vowels / 10, 1), np.minimum(lengths / 20, 1), zipf(graph.terms))
        for start in range(0, len(given), 5):
            run = range(start, min(start + 5, len(given)))
            writer.add_rows(rows(graph, _senses(list(given.values()), run), Describer(NO_SHEET)))
        writer.add_forms([(form, term_id[word], pos, tag) for form, word, pos, tag in keyed])
        writer.finish(metadata)
    return path


def _key(name):
    word, _, pos = name.rpartition(".")
    return normalize(word), PARTS_OF_SPEECH.index(pos)


def _graph(given):
    pairs = [(e, rank, text) for e in given.values() for rank, text in enumerate(e.texts)]
    terms = sorted({word for word, _ in given} | {text for _, _, text in pairs})
    term_id = {term: number for number, term in enumerate(terms)}
    relations = [e.relations.get(text, "equivalence") for e, _, text in pairs]
    unknown = np.full(len(pairs), np.nan, np.float32)
    return Graph(
        terms=terms,
        entry_term=np.array([term_id[word] for word, _ in given], np.int32),
        entry_pos=np.array([pos for _, pos in given], np.int8),
        starts=np.cumsum([0, *(len(e.texts) for e in given.values())]),
        term=np.array([term_id[text] for _, _, text in pairs], np.int32),
        score=np.array([e.scores.get(t, 4.5 - rank / 10) for e, rank, t in pairs], np.float32),
        relation=np.array([RELATIONS.index(r) if r else UNKNOWN for r in relations], np.int8),
        independent=unknown,
        probability=unknown,
        cost=unknown,
        predicted_score=np.array([text not in e.scores for e, _, text in pairs], bool),
        predicted_relation=np.array([text not in e.relations for e, _, text in pairs], bool),
        source=np.zeros(len(pairs), np.int16),
        source_names=["ppdb"],
    )


def _levels(entry):
    """The shares of each cluster of each level, heaviest first, and each cluster's parent."""

    def heaviest_first(clusters):
        return sorted(clusters, key=lambda cluster: -cluster.total())

    levels = [heaviest_first(map(Counter, entry.shares))] if entry.leaves else []
    parents = []
    while levels and len(levels[-1]) > 1:
        *kept, first, second = levels[-1]
        union = first + second
        levels.append(heaviest_first([*kept, union]))
        places = [id(cluster) for cluster in levels[-1]]
        parents.append([places.index(id(cluster)) for cluster in (*kept, union, union)])
    return levels, [*parents, [UNKNOWN]]


def _senses(given, run):
    clusterings, clusters, memberships, nearest = [], [], [], []
    for e in run:
        entry = given[e]
        rank = {text: rank for rank, text in enumerate(entry.texts)}
        levels, parents = _levels(entry)
        stored = [("hgfc", level) for level in range(len(levels))]
        stored += [("spectral", level) for level in (1, 0) if level < len(levels)]
        for number, (method, level) in enumerate(stored):
            spectral, total = method == "spectral", sum(c.total() for c in levels[level])
            is_default = (method, level) == entry.default
            clusterings.append((e, number, spectral, len(levels[level]), is_default))
            for place, cluster in enumerate(levels[level]):
                parent = UNKNOWN if spectral else parents[level][place]
                clusters.append((e, number, place, parent, cluster.total() / total))
                if spectral or level == 0:
                    memberships += [(e, number, place, rank[t], u) for t, u in cluster.items()]
        for text in entry.texts:
            shares = [cluster[text] for cluster in levels[entry.default[1]]] if levels else [0]
            nearest.append(np.argmax(shares) if any(shares) else entry.tail.get(text, UNKNOWN))
    return Senses(
        run,
        _table(Clusterings, clusterings, bool),
        _table(Clusters, clusters, np.float32),
        _table(Memberships, sorted(memberships), np.int32),
        np.array(nearest, np.int32),
    )


def _table(kind, records, last_type):
    *integers, last = np.array(records, float).reshape(-1, len(kind._fields)).T
    return kind(*(column.astype(np.int32) for column in integers), last.astype(last_type))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def run_cli(*arguments, stdin=""):
    """Run `sensedb` with these arguments, and with `stdin` (text or bytes) as its input."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    source, out, err = (io.TextIOWrapper(io.BytesIO(d), "utf-8") for d in (data, b"", b""))
    code = 0
    with patch.object(sys, "stdin", source), redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
    return Outcome(code, *(stream.detach().getvalue().decode() for stream in (out, err)))
