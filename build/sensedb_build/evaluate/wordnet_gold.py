"""The WordNet+ gold of Cocos and Callison-Burch (2016), section 7.1, for any words."""

from collections.abc import Iterable, Iterator
from typing import Any

from sensedb.errors import InputError
from sensedb.text import normalize
from sensedb_build.evaluate.scorer import Target
from sensedb_build.tables import WordList


def load_wordnet() -> Any:
    """NLTK's reader, or an error that says how to get its data."""
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        raise InputError(
            "the WordNet+ gold needs NLTK's WordNet: run `python -m nltk.downloader wordnet`"
        ) from None
    return wordnet


def wordnet_gold(wordnet: Any, targets: Iterable[Target]) -> Iterator[WordList]:
    """A cluster for each synset of a target: its words, and its direct hypernyms' and hyponyms'."""
    for word, pos in targets:
        if pos == "x":
            continue
        lemmas = wordnet.lemmas(word.replace(" ", "_"), pos)
        for members in dict.fromkeys(_cluster(lemma.synset(), word) for lemma in lemmas):
            if members:
                yield WordList(word, pos, members)


def _cluster(synset: Any, word: str) -> tuple[str, ...]:
    related = [synset, *synset.hypernyms(), *synset.hyponyms()]
    names = {name for other in related for name in other.lemma_names()}
    return tuple(sorted(name for name in names if normalize(name) != word))
