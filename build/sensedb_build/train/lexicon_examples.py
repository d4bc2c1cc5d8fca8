"""Pairs whose relation the lexicon gives, to go with those that people labelled.

The labelled pairs are phrases from news and captions, with few plain synonyms or antonyms.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wordfreq import get_frequency_dict

from sensedb.labels import EQUIVALENCE, EXCLUSION, FORWARD, RELATED, REVERSE
from sensedb_build.lexicon import FUNCTION_WORDS, load_lexicon
from sensedb_build.train.senses_data import digest

_RAREST = 1e-6  # share of running text
_MAIN_SENSES = 2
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
        ("can not {}", "can {}"),
        ("never {}", "{}"),
        ("not to {}", "to {}"),
    ],
    "a": [("not {}", "{}"), ("is n't {}", "is {}"), ("non-{}", "{}"), ("un{}", "{}")],
    "r": [("not {}", "{}")],
}


class Kind(NamedTuple):
    count: int  # at most
    relations: tuple[int, ...]  # The relation is one of these.
    score: float


class Example(NamedTuple):
    phrase: str
    paraphrase: str
    kind: Kind


KINDS = {
    "antonym": Kind(1200, (EXCLUSION,), 1.3),
    "indirect antonym": Kind(1200, (EXCLUSION,), 1.3),
    "framed antonym": Kind(400, (EXCLUSION,), 1.4),
    "negation": Kind(400, (EXCLUSION,), 1.4),
    "double negation": Kind(150, (EQUIVALENCE, FORWARD, REVERSE), 3.7),
    "synonym": Kind(2500, (EQUIVALENCE,), 4.1),
    "framed synonym": Kind(400, (EQUIVALENCE,), 4.1),
    "minor synonym": Kind(1200, (EQUIVALENCE, FORWARD, REVERSE), 3.5),
    "similar": Kind(1000, (EQUIVALENCE, FORWARD, REVERSE, RELATED), 3.3),
    "relative": Kind(500, (RELATED,), 2.4),
}


def lexicon_examples() -> list[Example]:
    """A seeded sample of each kind. No pair is drawn from a reserved lemma."""
    lexicon, frequencies, chance = load_lexicon(), get_frequency_dict("en"), random.Random(0)
    common = {
        word
        for word in lexicon.all_lemmas()
        if word.isalpha() and len(word) > 2 and frequencies.get(word, 0) >= _RAREST
    } - (lexicon.names | FUNCTION_WORDS)
    found = defaultdict(set)
    for word in sorted(common):
        if digest(word)[0] % 2 == 0:
            for pos in lexicon.parts_of_speech(word):
                for kind, other in sorted(set(_neighbours(word, pos))):
                    if other in common and other != word:
                        found[kind].add((word, other))
                        for variant, pair in _variants(kind, word, other, pos, chance):
                            found[variant].add(pair)
    return [
        Example(*pair, kind)
        for name, kind in KINDS.items()
        for pair in chance.sample(sorted(found[name]), min(kind.count, len(found[name])))
    ]


def _neighbours(word: str, pos: str) -> Iterator[tuple[str, str]]:
    lexicon = load_lexicon()

    def led_by(synsets: list[int], senses: int) -> list[str]:
        return [
            member
            for synset in synsets
            for member in lexicon.members[synset]
            if synset in lexicon.synsets(member, pos)[:senses]
        ]

    def nearby(synsets: list[int]) -> list[int]:
        links = {"a": lexicon.similar, "v": lexicon.hypernyms}.get(pos)
        return synsets + [other for synset in synsets for other in (links[synset] if links else ())]

    synsets = lexicon.synsets(word, pos)
    synonyms = lexicon.synonyms(word)
    main = led_by(synsets[:_MAIN_SENSES], _MAIN_SENSES)
    yield from (
        ("synonym" if other in main else "minor synonym", other) for other in led_by(synsets, 3)
    )
    for other in lexicon.antonyms(word):
        if pos in lexicon.parts_of_speech(other):
            yield "antonym", other
    opposed = [other for synset in nearby(synsets[:1]) for other in lexicon.opposites[synset]]
    for other in led_by(nearby(opposed) if pos == "a" else opposed, 1):
        if other not in synonyms:
            yield "indirect antonym", other
    if pos == "a" and synsets:
        yield from (("similar", other) for other in led_by(lexicon.similar[synsets[0]], 1))
    for other in lexicon.derivations(word):
        if other not in synonyms and pos in lexicon.parts_of_speech(other):
            yield "relative", other


def _variants(
    kind: str, word: str, other: str, pos: str, chance: random.Random
) -> Iterator[tuple[str, tuple[str, str]]]:
    """The same two words inside phrases."""
    frame, (negated, plain) = chance.choice(_FRAMES[pos]), chance.choice(_NEGATED_FRAMES[pos])
    if kind in ("synonym", "antonym"):
        yield f"framed {kind}", (frame.format(word), frame.format(other))
    if kind == "synonym" and negated.format(word) not in load_lexicon():
        yield "negation", (negated.format(word), plain.format(chance.choice([word, word, other])))
    if kind == "antonym" and pos == "a":
        yield "double negation", (f"not {word}", other)
