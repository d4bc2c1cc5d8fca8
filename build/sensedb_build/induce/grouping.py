"""Carries out a plan on one stack of sets: its similarities, then either method."""

from functools import cached_property

import numpy as np

from sensedb_build.cluster.paper import choose_hgfc, choose_spectral
from sensedb_build.cluster.spectral import self_tuning_affinity
from sensedb_build.induce.fitted import load_fitted
from sensedb_build.induce.methods import affinity, learned_hgfc, learned_spectral
from sensedb_build.induce.settings import ClusterSettings, Similarity
from sensedb_build.induce.trees import Trees
from sensedb_build.similarity import paper
from sensedb_build.similarity.in_context import Context
from sensedb_build.similarity.learned import same_sense
from sensedb_build.similarity.stack import Stack
from sensedb_build.tables import Evidence, Floats, Graph, Ints


def check_sources(graph: Graph | None, evidence: Evidence, settings: ClusterSettings) -> None:
    """Raise an error that names the source, if a chosen similarity has nothing to work from."""
    for name in (settings.plan.similarity, settings.plan.k_similarity):
        if name != "learned":
            paper.check_source(name, graph, evidence)


class Grouping:
    """With the learned similarity alone, agreement picks the granularity; else the silhouette.

    Only the paper's similarities and entailment read `graph`.
    """

    def __init__(
        self, graph: Graph | None, evidence: Evidence, stack: Stack, settings: ClusterSettings
    ) -> None:
        self._graph, self._evidence, self._stack = graph, evidence, stack
        self._settings, plan = settings, settings.plan
        # Not `cached_property`: on Python 3.11 it would let only one thread work at a time.
        self._context: Context | None = None
        self._spectral: Floats | None = None
        self.similarity = self.k_similarity = self._similarity(plan.similarity)
        if plan.k_similarity != plan.similarity:
            self.k_similarity = self._similarity(plan.k_similarity)
        if plan.entailment:
            assert graph is not None
            weights = paper.entailment_weights(graph, stack.members, stack.pos)
            self.similarity = self.similarity * weights
        self._is_learned = plan.is_learned

    @property
    def context(self) -> Context:
        self._context = self._context or Context(self._evidence, self._stack)
        return self._context

    @property
    def spectral(self) -> Floats:
        """(sets, n, n): p(sense | word)."""
        if self._spectral is None:
            self._spectral = self._choose_spectral()
        return self._spectral

    def _choose_spectral(self) -> Floats:
        if self._is_learned:
            return learned_spectral(
                self.similarity, self._gains, load_fitted().granularity.sharpness
            )
        memberships = np.zeros_like(self.similarity)
        for s, stems in enumerate(self._stems):
            chosen = choose_spectral(self.similarity[s], self.k_similarity[s], stems)
            memberships[s, :, : chosen.shape[1]] = chosen
        return memberships

    def hgfc(self) -> Trees:
        if self._is_learned:
            senses = np.count_nonzero(self.spectral.any(axis=1), axis=1)
            return learned_hgfc(self.similarity, self._gains, senses)
        sets, n = self._stack.members.shape
        trees = Trees.empty(sets, n, n)
        for s, stems in enumerate(self._stems):
            tree, trees.chosen[s], _ = choose_hgfc(self.similarity[s], self.k_similarity[s], stems)
            levels, width = tree.parents.shape
            trees.leaves[s, :, :width] = tree.leaves
            trees.parents[s, :levels, :width] = tree.parents
            trees.sizes[s, :levels] = tree.sizes
        return trees

    def hgfc_product(self, s: int) -> Floats:
        """The memberships by which the paper judges HGFC, for set `s`. They need not nest."""
        return choose_hgfc(self.similarity[s], self.k_similarity[s], self._stems[s])[2]

    def affinity(self, s: int) -> Floats:
        """The graph whose eigenvectors spectral clustering takes, for set `s`."""
        return (affinity if self._is_learned else self_tuning_affinity)(self.similarity[s])

    @cached_property
    def _gains(self) -> Floats:
        zipf = self._evidence.zipf[self._stack.targets]
        return load_fitted().granularity.gains(self.k_similarity, zipf)

    @cached_property
    def _stems(self) -> Ints:
        return paper.stem_ids(self._evidence.terms, self._stack.members)

    def _similarity(self, name: Similarity) -> Floats:
        if name == "learned":
            if self._stack.members.shape[1] == 1:
                return np.ones((len(self._stack.members), 1, 1), np.float32)
            return same_sense(
                self._evidence, self._stack, self.context, own_senses=self._settings.own_senses
            )
        assert self._graph is not None
        stack = self._stack
        return paper.similarity(name, self._graph, self._evidence, stack.members, stack.pos)
