import numpy as np

from sensedb_build.annotate import annotate
from sensedb_build.pairs.settings import CandidateSettings
from sensedb_build.resources.evidence import gather_evidence
from sensedb_build.select.prune import prune
from sensedb_build.tables import Tally
from support_graphs import graph_of, listing


def pruned(folder, lines, **settings):
    graph = graph_of(folder, lines)
    evidence = gather_evidence(graph.terms, np.zeros((len(graph.terms), 2), np.float32), False)
    return prune(annotate(graph, evidence), evidence, CandidateSettings(**settings), Tally())


def test_nothing_is_pruned_by_default(tmp_path):
    lines = ["car|auto|n|4", "car|zorblat|n|1"]
    assert listing(pruned(tmp_path, lines))["car.n"] == ["auto", "zorblat"]


def test_min_score_keeps_its_own_value_and_drops_emptied_entries(tmp_path):
    graph = pruned(tmp_path, ["car|auto|n|3.3", "car|cart|n|3.2"], min_score=3.3)
    assert listing(graph) == {"auto.n": ["car"], "car.n": ["auto"]}


def test_rare_words_keep_fewer_paraphrases(tmp_path):
    others = ("auto", "machine", "vehicle", "wagon")
    lines = [f"{word}|{other}|n|4|related" for word in ("car", "jalopy") for other in others]
    entries = listing(pruned(tmp_path, lines, max_paraphrases=3))
    assert (len(entries["car.n"]), len(entries["jalopy.n"])) == (3, 1)


def test_cleaning_lists_a_word_in_one_spelling_and_form(tmp_path):
    others = ("vigor", "vigour", "leap", "leaping", "get-up", "getup", "springing")
    lines = [f"spring|{other}|n|{5 - rank / 10}|related" for rank, other in enumerate(others)]
    assert listing(pruned(tmp_path, lines, clean=True))["spring.n"] == ["vigor", "leap", "get-up"]


def test_rescoring_prefers_common_words_and_keeps_given_scores(tmp_path):
    lines = ["coach|charabanc|n||", "coach|bus|n||", "coach|trainer|n|4.125|related"]
    graph = pruned(tmp_path, lines, rescore=True)
    order = listing(graph)["coach.n"]
    assert order.index("bus") < order.index("charabanc")
    assert graph.score[~graph.predicted_score].tolist() == [4.125, 4.125]
