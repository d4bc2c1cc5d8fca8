"""Sets of paraphrases with known senses, for the same-sense network to learn from."""

import hashlib
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sensedb_build.evaluate.scorer import Clustering, Target, by_target, membership_matrix
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon, zipf
from sensedb_build.similarity.learned_space import load_space
from sensedb_build.sources import read_word_lists
from sensedb_build.tables import UNKNOWN, Bools
from training.soule import read_soule

GOLD_SETS = ("crowd", "wordnet-plus", "twsi")
SETS_PER_THESAURUS = 1500
LEAST_ZIPF = 3.0
LEAST_WORDS, MOST_WORDS, MOST_NOISE = 3, 50, 120


class Example(NamedTuple):
    source: str
    target: Target
    words: list[str]
    senses: Bools  # (words, senses)
    noise: tuple[str, ...] = ()  # further candidates, whose senses are unknown

    @property
    def shown(self) -> list[str]:
        return [*self.words, *self.noise]


def digest(word: str) -> bytes:
    """Splits words the same way everywhere: byte 0 reserves, 2 holds out, 4 picks folds."""
    return hashlib.sha256(word.encode()).digest()


def read_examples(data: Path) -> list[Example]:
    """Leaves out the reserved lemmas, and half of TWSI's, on which to test the English edition."""
    folder = data / "senses"
    gold = {name: by_target(read_word_lists(folder / f"{name}.gold")) for name in GOLD_SETS}
    held_out = {word for word, _ in gold["twsi"] if digest(word)[2] % 2}
    held_out -= {word for name in GOLD_SETS[:2] for word, _ in gold[name]}

    def is_usable(word: str) -> bool:
        return digest(word)[0] % 2 == 0 and word not in held_out

    examples = []
    for name, clusters in gold.items():
        lists = clusters if name == "twsi" else by_target(read_word_lists(folder / f"{name}.sets"))
        candidates = {target: set().union(*words) for target, words in lists.items()}
        made = _examples(name, clusters, candidates)
        examples += made
        if name == "crowd":
            examples += [_in_noise(example, candidates[example.target]) for example in made]
    examples += _thesaurus_examples(folder / "soule-1871.txt", is_usable)
    return [example for example in examples if is_usable(example.target[0])]


def _in_noise(example: Example, candidates: set[str]) -> Example:
    """The same words among the candidates that the crowd left out, as a user would give them."""
    rest = sorted(candidates - set(example.words), key=digest)
    return example._replace(source="crowd in noise", noise=tuple(rest[:MOST_NOISE]))


def _thesaurus_examples(soule_path: Path, is_usable: Callable[[str], bool]) -> Iterator[Example]:
    """Sets for frequent words from Soule and from WordNet, of words that the space has."""
    terms, word_of = load_background().terms, load_space().word_of
    words = [terms[term] for term in (word_of != UNKNOWN).nonzero()[0]]
    frequency = dict(zip(words, zipf(words).tolist(), strict=True))
    targets = {w for w in words if frequency[w] > LEAST_ZIPF and " " not in w and is_usable(w)}
    soule = by_target(read_soule(soule_path))
    chance = random.Random(0)
    for made in (
        _examples("soule", soule, {target: frequency for target in soule if target[0] in targets}),
        list(_wordnet_examples(sorted(targets), frequency, chance)),
    ):
        # Larger sets teach more, and are the harder case.
        made.sort(key=lambda example: chance.random() / len(example.words))
        yield from made[:SETS_PER_THESAURUS]


def _examples(
    source: str, gold: Mapping[Target, Clustering], candidates: Mapping[Target, Collection[str]]
) -> list[Example]:
    """As in the paper's protocol, keep the words that are both candidates and in the gold."""
    examples = []
    for target, offered in candidates.items():
        words = sorted(word for word in set().union(*gold[target]) if word in offered)
        if len(words) > 1:
            senses = membership_matrix(words, gold[target])
            examples.append(Example(source, target, words, senses[:, senses.any(axis=0)]))
    return examples


def _wordnet_examples(
    targets: Iterable[str], frequency: Mapping[str, float], chance: random.Random
) -> Iterator[Example]:
    """Sets like WordNet+: a sense is a synset with its hypernyms and hyponyms."""
    lexicon, background, space = load_lexicon(), load_background(), load_space()
    family = [[synset, *above] for synset, above in enumerate(lexicon.hypernyms)]
    for synset, above in enumerate(lexicon.hypernyms):
        for parent in above:
            family[parent].append(synset)
    term_of = {term: index for index, term in enumerate(background.terms)}

    for word in targets:
        near = set(space.neighbours[[term_of[word]]].indices.tolist())
        for pos in OPEN_CLASSES:
            senses = [
                {member for relative in family[synset] for member in lexicon.members[relative]}
                for synset in lexicon.synsets(word, pos)
            ]
            # A large paraphrase table has a word's near neighbours, and many frequent words.
            offered = [
                other
                for other in sorted(filter(frequency.__contains__, set().union(*senses) - {word}))
                if space.word_of[term_of[other]] in near
                or (" " not in other and chance.uniform(LEAST_ZIPF, 5.5) < frequency[other])
            ]
            if len(offered) >= LEAST_WORDS:
                offered = chance.sample(offered, min(len(offered), MOST_WORDS))
                yield from _examples("wordnet", {(word, pos): senses}, {(word, pos): offered})
