"""The edition's candidates, scored, before its sheet is applied."""

from sensedb_build.select.rescore import rescore
from sensedb_build.tables import Evidence, Graph
from training.usage import english_candidates


def rescored_candidates() -> tuple[Graph, Evidence]:
    graph, evidence = english_candidates()
    return rescore(graph, evidence), evidence
