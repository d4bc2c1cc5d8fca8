"""A sense database, and the queries that it answers."""

from __future__ import annotations

from functools import lru_cache

from sensedb import filters, queries
from sensedb.clusterings import choose, clusterings, read_tree
from sensedb.connection import Connection
from sensedb.default_senses import default_senses
from sensedb.equivalents import equivalents
from sensedb.errors import NotFoundError
from sensedb.ids import parse_id
from sensedb.labels import parse_pos
from sensedb.metadata import read_info, require_english
from sensedb.values import Entry, Paraphrase

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any, Self

    from sensedb.metadata import Info
    from sensedb.values import Rewrite, Sense, Substitute, Tree

CACHED_LOOKUPS = 2048


class Database:
    """A sensedb file, open for reading. Safe across threads, fork and pickle.

    In every query, `pos` is a WordNet letter, a Penn or Universal tag, or an English name.
    The entries spelled `word` come first, and then, unless `exact`, those that it inflects.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.connection = Connection(path)
        connection = self.connection
        # The stamp is in the key so that nothing outlives a change to the file.
        self._default_senses = lru_cache(CACHED_LOOKUPS)(
            lambda word, pos, exact, stamp: default_senses(connection, word, pos, exact)
        )

    @property
    def path(self) -> str:
        """The absolute path of the file."""
        return self.connection.path

    def senses(
        self,
        word: str,
        pos: str | None = None,
        *,
        method: str | None = None,
        k: int | None = None,
        level: int | None = None,
        min_membership: float = 0,
        min_score: float | None = None,
        exact: bool = False,
    ) -> list[Sense]:
        """The senses of `word`, most important first within each entry.

        `method` ("hgfc" or "spectral"), `k` (the nearest stored number of senses) and `level`
        (of the HGFC tree; 0 is the finest) choose a clustering other than the default.
        `min_membership` and `min_score` drop weaker members.
        """
        if method is None and k is None and level is None and isinstance(word, str):
            senses = list(self._default_senses(word, pos, exact, self.connection.stamp))
        else:
            filters.check_clustering(method, k, level)
            senses = []
            for entry in queries.find_entries(self.connection, word, pos, exact):
                if chosen := choose(self.connection, entry, method, k, level):
                    senses += chosen.senses(self.connection)
        if min_membership or min_score is not None:
            return filters.with_members_above(senses, min_membership, min_score)
        return senses

    def sense(self, id: str) -> Sense:
        """The sense with this id, such as `bug.n.01`. Raises `NotFoundError` if there is none."""
        if isinstance(id, str) and (parts := parse_id(id)):
            word, pos, number, name = parts
            senses = self._named_clustering(word, pos, name)
            if 0 <= number < len(senses):
                return senses[number]
        raise NotFoundError(f"no sense has the id {id!r}; an id looks like 'bug.n.01'")

    def _named_clustering(self, word: str, pos: str, name: str) -> list[Sense]:
        if not name:
            return self.senses(word, pos, exact=True)
        for entry in queries.find_entries(self.connection, word, pos, exact=True):
            for clustering in clusterings(self.connection, entry):
                if clustering.name == name:
                    return clustering.senses(self.connection)
        return []

    def tree(self, word: str, pos: str) -> Tree | None:
        """The HGFC tree of the first entry that `word` stands for, or None if there is none."""
        for entry in queries.find_entries(self.connection, word, pos, exact=False):
            if tree := read_tree(self.connection, entry):
                return tree
        return None

    def paraphrases(
        self,
        word: str,
        pos: str | None = None,
        *,
        min_score: float | None = None,
        relations: str | Iterable[str] | None = None,
        style: str | None = None,
        limit: int | None = None,
        exact: bool = False,
    ) -> list[Paraphrase]:
        """The paraphrases of `word`, clustered or not, best first within each entry.

        Exclusions come only when `relations` names them. `style` ("simple", "complex", "formal"
        or "casual") keeps the half that is most so, and sorts by it.
        """
        wanted = filters.relation_set(relations)
        filters.check_number("min_score", min_score)
        filters.check_style(style)
        if style:
            require_english(self.connection, "a style")
        filters.check_count("limit", limit, 0)
        rows = queries.paraphrase_rows(self.connection, word, pos, exact)
        kinds, new = queries.kinds_of(self.connection), tuple.__new__
        found = [
            new(Paraphrase, (word, pos, text, score, relation, formality, complexity, source))
            for word, pos, text, score, formality, complexity, kind in rows
            for relation, _, source, _ in (kinds[kind],)
            if relation in wanted and (min_score is None or score >= min_score)
        ]
        return (filters.in_style(found, style) if style else found)[:limit]

    def synonyms(
        self,
        word: str,
        pos: str | None = None,
        *,
        context: str | None = None,
        offset: int | None = None,
    ) -> list[str]:
        """The equivalents of the commonest sense of `word`, or of its sense in `context`.

        They are lemmas, best first. Many senses have none.
        """
        if context is None and offset is None:
            senses = self.senses(word, pos)
            # The given senses of `year` are likelier for `years` than its own induced ones.
            senses = [s for s in senses if s.origin == "given" and s.pos == senses[0].pos] or senses
        else:
            ranked = self.disambiguate(word, pos, context=context or "", offset=offset)
            senses = [sense for sense, _ in ranked]
        return equivalents(self.connection, senses[0]) if senses else []

    def disambiguate(
        self,
        word: str,
        pos: str | None = None,
        *,
        context: str,
        offset: int | None = None,
        ranker: str = "static",
    ) -> list[tuple[Sense, float]]:
        """The senses of `word`, each with its probability in the sentence `context`, best first.

        `offset`, a character index, says which occurrence is meant.
        """
        from sensedb.substitution.ranking import disambiguate  # Loads numpy.

        return disambiguate(
            self.connection, word, pos, context=context, offset=offset, ranker=ranker
        )

    def substitutes(
        self,
        word: str,
        pos: str | None = None,
        *,
        context: str | None = None,
        offset: int | None = None,
        relations: str | Iterable[str] | None = None,
        style: str | None = None,
        limit: int | None = 10,
        ranker: str = "static",
    ) -> list[Substitute]:
        """Words that can replace `word` in the sentence `context`, best first, inflected to fit."""
        from sensedb.substitution.ranking import Substituter

        one = Substituter(
            self.connection, relations=relations, style=style, limit=limit, ranker=ranker
        )
        query = {"word": word, "pos": pos, "context": context, "offset": offset}
        return one.answer([one.locate(query)])[0]

    def substitutes_many(
        self, /, queries: Iterable[Mapping[str, Any]], **options: Any
    ) -> Iterator[list[Substitute]]:
        """`substitutes` for each mapping of `word`, `pos`, `context` and `offset`, in order."""
        from sensedb.substitution.ranking import substitutes_many

        return substitutes_many(self.connection, queries, **options)

    def augment(
        self,
        text: str,
        n: int = 1,
        *,
        rate: float = 0.15,
        min_confidence: float | None = None,
        protect: str | Iterable[str] = (),
        style: str | None = None,
        seed: int | None = None,
        ranker: str = "static",
    ) -> list[Rewrite]:
        """Up to `n` distinct rewrites of `text`: fewer, or none, where no safe change exists.

        `rate` is the share of the words that it aims to change, and `protect` lists words to leave
        alone. `min_confidence=None` is a safe default. Text outside the edits is unchanged.
        """
        from sensedb.substitution.augmentation import Augmenter, check_text

        augmenter = Augmenter(
            self.connection, n, rate=rate, min_confidence=min_confidence, protect=protect,
            style=style, seed=seed, ranker=ranker,
        )  # fmt: skip
        return augmenter.rewrite([check_text(text)])[0]

    def augment_many(
        self, /, texts: Iterable[str], n: int = 1, **options: Any
    ) -> Iterator[list[Rewrite]]:
        """`augment` for each text, in order. A corpus is read as its rewrites are taken."""
        from sensedb.substitution.augmentation import augment_many

        return augment_many(self.connection, texts, n, **options)

    def entries(self, pos: str | None = None) -> Iterator[Entry]:
        """Every entry that has a sense, in order of its word."""
        rows = queries.all_entries(self.connection, None if pos is None else parse_pos(pos))
        return map(Entry._make, rows)

    def info(self) -> Info:
        """What the file holds and where it came from."""
        return read_info(self.connection)

    def close(self) -> None:
        """Release the file. Results already returned stay valid."""
        self.connection.close()
        self._default_senses.cache_clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Database], tuple[str]]:
        return Database, (self.path,)

    def __repr__(self) -> str:
        return f"<Database {self.path}>"
