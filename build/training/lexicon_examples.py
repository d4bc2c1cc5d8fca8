"""Pairs that the lexicon and the background can label, to go with those that people did.

People labelled phrases from news and captions, with few plain synonyms or antonyms among them,
and rated `coaching` nearly as well as `trainer` for `coach`, which suits no thesaurus.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from wordfreq import zipf_frequency

from sensedb.labels import EQUIVALENCE, EXCLUSION, FORWARD, INDEPENDENT, RELATED, REVERSE
from sensedb_build.annotate.overlaps import unit_rows
from sensedb_build.annotate.tokens import NEGATIONS
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import FUNCTION_WORDS, load_lexicon
from training.senses_data import digest

ENTAILING = (EQUIVALENCE, FORWARD, REVERSE)
COMPATIBLE = (*ENTAILING, RELATED, INDEPENDENT)

_COMMON_ZIPF = 3.0
_MAIN_SENSES = 2
_TRANSLATED_ALIKE = 0.12  # the cosine of two texts' translations
_FRAMES = {
    "n": ["the {}", "of the {}", "a {} of", "{} in the", "their {}"],
    "v": ["to {}", "{} the", "will {}", "to {} their"],
    "a": ["very {}", "is {}", "a {} one", "{} enough", "too {}"],
    "r": ["very {}", "{} , but", "and {}"],
}
_NEGATED_FRAMES = {
    "n": [("no {}", "{}"), ("without {}", "with {}"), ("no {}", "some {}")],
    "v": [
        ("do not {}", "{}"),
        ("cannot {}", "can {}"),
        ("never {}", "{}"),
        ("won't {}", "will {}"),
    ],
    "a": [("not {}", "{}"), ("is n't {}", "is {}"), ("non-{}", "{}"), ("un{}", "{}")],
    "r": [("not {}", "{}")],
}


class Kind(NamedTuple):
    most: int  # pairs
    relations: tuple[int, ...]  # The relation is one of these.
    score: float | None


class Example(NamedTuple):
    phrase: str
    paraphrase: str
    relations: tuple[int, ...]
    score: float | None


Found = tuple[str, str, str]  # a kind's name, a phrase and its paraphrase

KINDS = {
    "antonym": Kind(1200, (EXCLUSION,), 1.3),
    "inflected antonym": Kind(300, (EXCLUSION,), 1.3),
    "indirect antonym": Kind(1000, (EXCLUSION,), 1.4),
    "framed antonym": Kind(400, (EXCLUSION,), 1.4),
    "negation": Kind(400, (EXCLUSION,), 1.4),
    "double negation": Kind(150, ENTAILING, None),
    "synonym": Kind(2600, (EQUIVALENCE,), 4.15),
    "framed synonym": Kind(300, (EQUIVALENCE,), None),
    "minor synonym": Kind(1500, ENTAILING, 4.15),
    "similar": Kind(700, (*ENTAILING, RELATED), None),
    "translated alike": Kind(2000, COMPATIBLE, None),
    "translated negation": Kind(500, COMPATIBLE, None),
    "relative": Kind(900, (RELATED,), 2.4),
    "compound": Kind(900, (REVERSE, RELATED, INDEPENDENT), 2.4),
}


def lexicon_examples() -> list[Example]:
    """A seeded sample of each kind. No pair is drawn from a reserved lemma."""
    lexicon, chance = load_lexicon(), random.Random(0)
    words = [word for word in sorted(lexicon.all_lemmas()) if _is_common(word) and _is_open(word)]
    found = defaultdict(set)
    for kind, phrase, paraphrase in (
        *(pair for word in words for pair in _from_lexicon(word, chance)),
        *_compounds(set(words)),
        *_from_translations(),
    ):
        found[kind].add((phrase, paraphrase))
    return [
        Example(*pair, relations, _synonym_score(*pair, score) if "synonym" in name else score)
        for name, (most, relations, score) in KINDS.items()
        for pair in chance.sample(sorted(found[name]), min(most, len(found[name])))
    ]


def _is_open(text: str) -> bool:
    return digest(text)[0] % 2 == 0


def _is_common(word: str) -> bool:
    plain = word.isalpha() and len(word) > 2 and word not in FUNCTION_WORDS
    return plain and word not in load_lexicon().names and zipf_frequency(word, "en") >= _COMMON_ZIPF


def _synonym_score(word: str, synonym: str, best: float | None) -> float | None:
    """Less for a minor sense of either word, and for a rare synonym."""
    if best is None:
        return None
    lexicon = load_lexicon()
    obscurity = min(
        sum(
            math.log1p(lexicon.synsets(text, lexicon.synset_pos[synset]).index(synset))
            for text in (word, synonym)
        )
        for synset in set(lexicon.synsets(word)) & set(lexicon.synsets(synonym))
    )
    rarity = max(0, 3.5 - zipf_frequency(synonym, "en")) if synonym.isalpha() else 0.8
    return best - min(0.45 * obscurity + 0.55 * rarity, 1.8)


def _from_lexicon(word: str, chance: random.Random) -> Iterator[Found]:
    lexicon = load_lexicon()
    for pos in lexicon.parts_of_speech(word):
        for kind, other in sorted(set(_neighbours(word, pos))):
            yield kind, word, other
            frame = chance.choice(_FRAMES[pos])
            negated, plain = chance.choice(_NEGATED_FRAMES[pos])
            if kind in ("synonym", "antonym"):
                yield f"framed {kind}", frame.format(word), frame.format(other)
            if kind == "synonym" and negated.format(word) not in lexicon:
                yield "negation", negated.format(word), plain.format(word)
            if kind == "antonym":
                forms = dict(lexicon.inflections(other, pos))
                for tag, form in lexicon.inflections(word, pos):
                    yield "inflected antonym", form, forms.get(tag, other)
                if pos == "a":
                    yield "double negation", f"not {word}", other


def _neighbours(word: str, pos: str) -> Iterator[tuple[str, str]]:
    lexicon = load_lexicon()
    synsets, synonyms = lexicon.synsets(word, pos), lexicon.synonyms(word) | {word}

    def led_by(synsets: Iterable[int], senses: int) -> set[str]:
        """The common words of which one of `synsets` is among the first senses."""
        return {
            member
            for synset in synsets
            for member in lexicon.members[synset]
            if synset in lexicon.synsets(member, pos)[:senses] and _is_common(member)
        }

    def nearby(synsets: list[int]) -> list[int]:
        links = {"a": lexicon.similar, "v": lexicon.hypernyms}.get(pos)
        return synsets + [other for synset in synsets for other in (links[synset] if links else ())]

    def of_this_pos(texts: Iterable[str]) -> set[str]:
        return {text for text in texts if lexicon.synsets(text, pos)}

    main = led_by(synsets[:_MAIN_SENSES], _MAIN_SENSES) - {word}
    opposed = [other for synset in nearby(synsets[:1]) for other in lexicon.opposites[synset]]
    kinds = {
        "synonym": main,
        "minor synonym": lexicon.synonyms(word, pos) - main,
        "antonym": of_this_pos(lexicon.antonyms(word)) - {word},
        "indirect antonym": led_by(nearby(opposed) if pos == "a" else opposed, 1) - synonyms,
        "similar": led_by(nearby(synsets[:1])[1:], 1) - synonyms if pos == "a" else set(),
        "relative": of_this_pos([*lexicon.derivations(word), *_relatives(word)]) - synonyms,
    }
    return ((kind, other) for kind, others in kinds.items() for other in others)


def _relatives(word: str) -> list[str]:
    """Longer words that derive from what `word` does."""
    lexicon = load_lexicon()
    family = (other for stem in lexicon.derivations(word) for other in lexicon.derivations(stem))
    return [other for other in family if other[:4] == word[:4] and _is_common(other)]


def _compounds(words: set[str]) -> Iterator[Found]:
    """A word, and a set phrase that holds it but means something else: `house music`."""
    lexicon = load_lexicon()
    for phrase in sorted(lexicon.all_lemmas()):
        for word in sorted(words.intersection(phrase.replace("-", " ").split()) - {phrase}):
            if phrase not in lexicon.names and phrase not in lexicon.synonyms(word):
                yield "compound", word, phrase


def _from_translations() -> Iterator[Found]:
    """Texts that several dictionaries translate alike are hardly ever opposites."""
    lexicon, known = load_lexicon(), load_background().translations
    chosen = [
        (row, "translated negation" if negated else "translated alike")
        for row, text in enumerate(known.terms)
        if ((negated := not NEGATIONS.isdisjoint(text.split())) or _is_common(text))
        and _is_open(text)
    ]
    strengths = unit_rows(known.forward.multiply(known.backward).sqrt())
    cosines = (strengths[np.array([row for row, _ in chosen])] @ strengths.T).tocoo()
    for number, other in zip(
        *(axis[cosines.data >= _TRANSLATED_ALIKE] for axis in cosines.coords), strict=True
    ):
        row, kind = chosen[number]
        phrase, paraphrase = known.terms[row], known.terms[other]
        if row != other and paraphrase not in lexicon.antonyms(phrase):
            yield kind, phrase, paraphrase
