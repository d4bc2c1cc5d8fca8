from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from sensedb.errors import UsageError
from sensedb.labels import EXCLUSION, METHODS
from sensedb.units import SHARE_UNITS
from sensedb_build.induce import ClusterSettings, check_sources, induce
from sensedb_build.tables import UNKNOWN
from support_senses import TOPICS, annotated

HGFC, SPECTRAL = METHODS.index("hgfc"), METHODS.index("spectral")
KNOWN_WORDS = """
    insect beetle fly moth error fault flaw glitch mistake germ virus microbe bus wagon cart
    carriage trainer teacher tutor mentor shore coast bank slope desk table chart list the
"""
SETTINGS = {
    "default": {},
    "hgfc": {"method": "hgfc"},
    "two levels": {"method": "hgfc", "tree_levels": 2, "max_clustered": 12},
    "three levels": {"tree_levels": 3, "common_zipf": 0, "min_clustered_score": 2.5},
    "spectral*": {"preset": "spectral*", "common_zipf": 0},
    "hgfc*": {"preset": "hgfc*", "tree_levels": 4},
    "mixed": {"k_similarity": "distributional", "entailment": True},
    "one word": {"max_clustered": 1},
}


@pytest.fixture(scope="module")
def world():
    """Entries of many sizes, with tied scores, exclusions, and real and invented words."""
    random = np.random.default_rng(0)
    words = [*KNOWN_WORDS.split(), *(word for topic in TOPICS for word in topic)]
    entries = {"only": {"never": None}}
    for word in words:
        size = random.choice([1, 2, 3, 4, 7, 15, 30, 45])
        others = random.choice(sorted(set(words) - {word}), size, replace=False).tolist()
        entries[word] = {other: random.choice([None, 1.5, 2, 3, 3, 4, 6.5]) for other in others}
    return annotated(entries)


@pytest.fixture(scope="module", params=SETTINGS)
def induced(request, world):
    settings = ClusterSettings(**SETTINGS[request.param])
    return settings, induce(*world, range(len(world[0].entry_term)), settings)


def records(table):
    return [type(table)(*row) for row in zip(*(column.tolist() for column in table), strict=True)]


def default_senses(entries, **settings):
    """The words of the one entry, tail and all, by default sense."""
    graph, evidence = annotated(entries)
    nearest = induce(graph, evidence, range(1), ClusterSettings(**settings)).nearest
    return [{graph.terms[t] for t in graph.term[nearest == s]} for s in range(nearest.max() + 1)]


def test_tables_are_sorted_and_numbered_without_gaps(induced):
    _, senses = induced
    for table in (senses.clusterings, senses.clusters, senses.memberships):
        assert records(table) == sorted(records(table))
    assert [(c.entry, c.clustering, c.number) for c in records(senses.clusters)] == [
        (c.entry, c.number, number) for c in records(senses.clusterings) for number in range(c.k)
    ]


def test_memberships_sum_to_one_and_leave_no_cluster_empty(induced):
    _, senses = induced
    totals, clusters = Counter(), Counter()
    for row in records(senses.memberships):
        assert row.units > 0
        totals[row.entry, row.clustering, row.rank] += row.units
        clusters[row.entry, row.clustering, row.cluster] += 1
    assert set(totals.values()) == {SHARE_UNITS}
    assert set(clusters) == {
        (c.entry, c.number, number)
        for c in records(senses.clusterings)
        if c.number == 0 or c.method == SPECTRAL
        for number in range(c.k)
    }


def test_no_paraphrase_is_lost_and_no_exclusion_is_kept(world, induced):
    graph, (settings, senses) = world[0], induced
    assert ((senses.nearest == UNKNOWN) == (graph.relation == EXCLUSION)).all()
    defaults = [c for c in records(senses.clusterings) if c.is_default]
    assert [c.entry for c in defaults] == sorted(set(graph.row_entry[graph.relation != EXCLUSION]))
    for default in defaults:
        assert METHODS[default.method] == settings.plan.method
        nearest = senses.nearest[graph.starts[default.entry] : graph.starts[default.entry + 1]]
        assert nearest.max() < default.k
    rows = graph.starts[senses.memberships.entry] + senses.memberships.rank
    assert (graph.relation[rows] != EXCLUSION).all()
    assert senses.memberships.rank.max() < settings.max_clustered


def test_trees_nest_up_to_one_root(induced):
    settings, senses = induced
    clusters = {}
    for cluster in records(senses.clusters):
        clusters.setdefault((cluster.entry, cluster.clustering), []).append(cluster)
    trees = {}
    for c in records(senses.clusterings):
        weights = [cluster.weight for cluster in clusters[c.entry, c.number]]
        assert sum(weights) == pytest.approx(1)
        assert weights == sorted(weights, reverse=True)
        if c.method == HGFC:
            trees.setdefault(c.entry, []).append(clusters[c.entry, c.number])
    for levels in trees.values():
        assert len(levels) <= (settings.tree_levels or len(levels))
        assert [root.parent for root in levels[-1]] == [UNKNOWN]
        for children, parents in pairwise(levels):
            assert len(children) > len(parents)
            for parent in parents:
                own = [child.weight for child in children if child.parent == parent.number]
                assert sum(own) == pytest.approx(parent.weight)


def test_spectral_clusterings_differ_in_k(induced):
    settings, senses = induced
    spectral = [(c.entry, c.k) for c in records(senses.clusterings) if c.method == SPECTRAL]
    assert spectral == sorted(set(spectral))
    most = max(Counter(entry for entry, _ in spectral).values())
    assert most == (1 if settings.common_zipf is None else 3)


def test_the_result_does_not_depend_on_the_runs(world, induced):
    settings, whole = induced
    bounds = [0, 0, *range(1, 25), 60, len(whole.entries)]
    parts = [induce(*world, range(*run), settings) for run in pairwise(bounds)]
    for name in ("clusterings", "clusters", "memberships"):
        joined = [row for part in parts for row in records(getattr(part, name))]
        assert joined == records(getattr(whole, name))
    assert (np.concatenate([part.nearest for part in parts]) == whole.nearest).all()


@pytest.mark.parametrize("method", METHODS)
def test_planted_senses_come_back_with_the_best_scored_first(method):
    topics = [set(topic[:5]) for topic in TOPICS[:3]]
    scores = {
        word: score for topic, score in zip(topics, (3, 4, 3.5), strict=True) for word in topic
    }
    assert default_senses({"aqa": scores}, method=method) == [topics[1], topics[2], topics[0]]


@pytest.mark.parametrize("size", [1, 2, 3, 12])
def test_words_of_one_topic_make_one_sense(size):
    words = TOPICS[0][:size]
    assert default_senses({"aqa": dict.fromkeys(words, 3)}) == [set(words)]


@pytest.mark.parametrize("limit", [{"max_clustered": 8}, {"min_clustered_score": 3}])
def test_the_tail_joins_its_nearest_sense(limit):
    first, second = TOPICS[:2]
    scores = dict.fromkeys(first + second, 2) | dict.fromkeys(first[:5] + second[:3], 4)
    senses = default_senses({"aqa": scores}, **limit)
    assert set(map(frozenset, senses)) == {frozenset(first), frozenset(second)}


@pytest.mark.parametrize(
    ("most", "clustered"),
    [(4, ["shore", "bank building", "lender", "savings institutions"]), (9, None)],
)
def test_padded_phrases_give_way_when_not_all_can_be_clustered(most, clustered):
    ranked = [
        *("the banks", "of a bank", "shore", "on the shores", "big banks", "bank building"),
        *("lender", "savings institutions", "coast"),
    ]
    graph, evidence = annotated({"bank": {text: 5 - n / 10 for n, text in enumerate(ranked)}})
    senses = induce(graph, evidence, range(1), ClusterSettings(max_clustered=most))
    assert [ranked[rank] for rank in np.unique(senses.memberships.rank)] == (clustered or ranked)
    assert (senses.nearest != UNKNOWN).all()


def test_a_missing_source_is_named(world):
    with pytest.raises(UsageError, match="--alignments"):
        check_sources(*world, ClusterSettings(k_similarity="translations"))
