"""Making and reading a builder's graph in tests."""

from itertools import pairwise

from sensedb.labels import PARTS_OF_SPEECH
from sensedb_build.pairs.candidates import collect
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.sources import read_pairs
from sensedb_build.tables import Tally


def listing(graph):
    """{"word.pos": its paraphrases in rank order}."""
    entries = zip(graph.entry_term, graph.entry_pos, pairwise(graph.starts), strict=True)
    return {
        f"{graph.terms[word]}.{PARTS_OF_SPEECH[pos]}": [graph.terms[t] for t in graph.term[a:b]]
        for word, pos, (a, b) in entries
    }


def graph_of(folder, lines, settings=None, tally=None):
    """The unannotated graph of a pair list, whose columns `lines` separate with `|`."""
    path = folder / "pairs.tsv"
    path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), "utf-8")
    pairs = read_pairs([path], Tally())
    return collect(pairs, None, settings or CandidateSettings(), tally or Tally())
