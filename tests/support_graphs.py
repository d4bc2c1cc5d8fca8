"""Reading a builder's graph in tests."""

from itertools import pairwise

from sensedb.labels import PARTS_OF_SPEECH


def listing(graph):
    """{"word.pos": its paraphrases in rank order}."""
    entries = zip(graph.entry_term, graph.entry_pos, pairwise(graph.starts), strict=True)
    return {
        f"{graph.terms[word]}.{PARTS_OF_SPEECH[pos]}": [graph.terms[t] for t in graph.term[a:b]]
        for word, pos, (a, b) in entries
    }
