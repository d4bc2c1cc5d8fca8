import numpy as np

import sensedb
from sensedb.substitution.cues import CUES, pack_cues, unpack_cues
from sensedb.substitution.reader import reader_of
from sensedb_build.context_vectors import context_vectors
from sensedb_build.resources.evidence import gather_evidence
from support import write_database
from training.listwise import Ranked, fit_ranker


def test_cues_survive_packing():
    cues = np.random.default_rng(0).uniform(-0.2, 1.2, (9, len(CUES))).astype(np.float32)
    assert np.abs(unpack_cues(pack_cues(cues).tobytes()) - cues.clip(0, 1)).max() <= 1 / 30 + 1e-6


def test_cues_belong_to_their_pairs(db):
    reader = reader_of(db)
    entry = reader.locate("buy", "v", None, None).readings[0].entry
    texts = [paraphrase.text for paraphrase in db.paraphrases("buy", "v")]
    synonym = dict(zip(texts, reader.candidates(entry).cues[:, CUES.index("synonym")], strict=True))
    assert synonym["purchase"] > 0.5
    assert synonym["requisition"] == 0


def test_unknown_words_take_their_vectors_from_the_build(tmp_path):
    def vectors(graph):
        axes = [{"a": 0, "o": 1}.get(term[2], 2) for term in graph.terms]
        embedded = np.eye(3, dtype=np.float32)[axes]
        return context_vectors(graph, gather_evidence(graph.terms, embedded, False))

    entries = {
        "zzub.n": ["zzap zzat", "zzop zzot"],
        "zzak.n": ["zzap"],
        "zzok.n": ["zzop"],
    }
    with sensedb.open(write_database(tmp_path / "own.db", entries, vectors=vectors)) as db:
        first, second = (
            {sense.id: chance for sense, chance in db.disambiguate("zzub", context=context)}
            for context in ("The zzak has a zzub.", "The zzok has a zzub.")
        )
    assert first["zzub.n.01"] > second["zzub.n.01"]


def test_a_ranker_learns_the_planted_order():
    features = np.random.default_rng(0).normal(50, 10, (400, 6, 3)).astype(np.float32)
    best = (features[..., 0] - features[..., 1]).argmax(axis=1)
    lists = list(map(Ranked, features, np.eye(6, dtype=np.float32)[best]))
    network = fit_ranker(lists[:300], hidden=8, members=2, epochs=20)
    assert np.mean(network(features[300:])[..., 0].argmax(axis=1) == best[300:]) > 0.9
