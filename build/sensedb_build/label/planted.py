"""Choose the wrong word that is planted to tell whether a person is paying attention."""

from collections.abc import Iterable
from functools import cache
from random import Random

from wordfreq import top_n_list

from sensedb.text import normalize
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon

_FAMILIAR_WORDS = 20_000


def unrelated_word(words: Iterable[str], pos: str, chance: Random) -> str:
    """A familiar word of `pos` that WordNet does not place next to any of `words`."""
    lexicon = load_lexicon()
    given = {normalize(word) for word in words}
    lemmas = given | {
        lemma for text in given for token in text.split() for lemma, _ in lexicon.lemmas(token)
    }
    near = _neighbourhood(lemmas)
    pool = _plain_words(pos if pos in OPEN_CLASSES else "n")
    shuffled = chance.sample(pool, len(pool))
    unrelated = (word for word in shuffled if near.isdisjoint(_neighbourhood([word])))
    return next(unrelated, None) or min(shuffled, key=given.__contains__)


def _neighbourhood(lemmas: Iterable[str]) -> set[int]:
    lexicon = load_lexicon()
    own = {synset for lemma in lemmas for synset in lexicon.synsets(lemma)}
    return own.union(*(lexicon.hypernyms[synset] + lexicon.similar[synset] for synset in own))


@cache
def _plain_words(pos: str) -> list[str]:
    """Inoffensive words with one reading and few senses, so unlikely to fit by accident."""
    lexicon = load_lexicon()
    return [
        word
        for word in top_n_list("en", _FAMILIAR_WORDS)
        if len(word) > 4
        and word.isalpha()
        and 0 < len(lexicon.synsets(word, pos)) <= 3
        and word not in lexicon.names
        and lexicon.lemmas(word) == [(word, pos)]
        and lexicon.offensive.isdisjoint(lexicon.synsets(word))
    ]
