"""Sense induction: from a word's paraphrases to its clusterings."""

from sensedb_build.induce.entries import induce
from sensedb_build.induce.grouping import check_sources
from sensedb_build.induce.sets import cluster_sets, set_evidence
from sensedb_build.induce.settings import ClusterSettings
from sensedb_build.similarity.learned import trained_on

__all__ = [
    "ClusterSettings",
    "check_sources",
    "cluster_sets",
    "induce",
    "set_evidence",
    "trained_on",
]
