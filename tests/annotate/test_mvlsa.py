import numpy as np

import sensedb
from sensedb_build.annotate import mvlsa as module
from sensedb_build.annotate.mvlsa import embed_mvlsa, mvlsa, reduce_view
from sensedb_build.sources import read_alignments
from sensedb_build.tables import Tally
from support import run_cli
from support_builds import write_pairs
from support_graphs import graph_of


def noisy_views(count, size=300):
    chance = np.random.default_rng(0)
    hidden = chance.normal(size=(size, 5))
    views = [
        hidden @ chance.normal(size=(5, 12)) + 3 * chance.normal(size=(size, 12))
        for _ in range(count)
    ]
    return hidden / np.linalg.norm(hidden, axis=1, keepdims=True), views


def agreement(vectors, hidden):
    return np.corrcoef((vectors @ vectors.T).ravel(), (hidden @ hidden.T).ravel())[0, 1]


def test_views_together_recover_more_than_any_alone():
    hidden, views = noisy_views(6)
    reduced = [reduce_view(view) for view in views]
    alone = max(agreement(mvlsa([view], len(hidden), 5), hidden) for view in reduced)
    assert agreement(mvlsa(reduced, len(hidden), 5), hidden) > alone + 0.15


def test_a_term_needs_only_one_view_and_blocks_change_nothing(monkeypatch):
    _, views = noisy_views(3)
    views[0][:100] = views[1][:150] = views[2][:10] = 0
    reduced = [reduce_view(view) for view in views]
    vectors = mvlsa(reduced, 300, 5)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), np.arange(300) >= 10, atol=1e-5)
    monkeypatch.setattr(module, "_BLOCK", 64)
    again = mvlsa(reduced, 300, 5)
    np.testing.assert_allclose(again @ again.T, vectors @ vectors.T, atol=1e-3)


def test_translations_join_words_that_the_graph_keeps_apart(tmp_path):
    graph = graph_of(tmp_path, ["car|auto", "wagon|cart", "apple|fruit"])
    specs = []
    for name, lines in {"fr": "car\tvoiture\nwagon\tvoiture\n", "xx": "zebra\tzzz\n"}.items():
        specs.append(str(tmp_path / f"{name}.tsv"))
        (tmp_path / f"{name}.tsv").write_text(f"english\tforeign\n{lines}")
    vectors = dict(
        zip(graph.terms, embed_mvlsa(graph, read_alignments(specs, Tally())), strict=True)
    )
    assert vectors["car"] @ vectors["wagon"] > vectors["car"] @ vectors["apple"] + 0.1
    assert vectors["car"] @ vectors["auto"] > vectors["car"] @ vectors["apple"] + 0.1


def test_a_build_can_use_mvlsa_for_its_embeddings(tmp_path):
    write_pairs(tmp_path / "pairs.tsv")
    output = tmp_path / "out.db"
    assert run_cli("build", tmp_path / "pairs.tsv", "--embeddings", "mvlsa", "-o", output).code == 0
    with sensedb.open(output) as db:
        assert all(
            db.paraphrases(*entry, relations=sensedb.labels.RELATIONS) for entry in db.entries()
        )
        assert next(db.entries())
