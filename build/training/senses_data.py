"""Sets of paraphrases with known senses, for the same-sense network to learn from."""

import hashlib
import random
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from sensedb.labels import FORWARD
from sensedb.vectors import load_vectors
from sensedb_build.evaluate.scorer import Clustering, Target, by_target, membership_matrix
from sensedb_build.resources.frequencies import zipf
from sensedb_build.resources.lexicon import OPEN_CLASSES, load_lexicon
from sensedb_build.sources import read_word_lists
from sensedb_build.tables import Bools
from training.known_senses import english_sheet

GOLD_SETS = ("crowd", "wordnet-plus", "twsi")
WORDNET_SETS = 1000
LEAST_ZIPF, NEAR_COSINE = 3.0, 0.3
LEAST_WORDS, MOST_WORDS, MOST_NOISE = 3, 50, 120


class Example(NamedTuple):
    source: str
    target: Target
    words: list[str]
    senses: Bools  # (words, senses)
    noise: tuple[str, ...] = ()  # further candidates, whose senses are unknown
    own_senses: bool = True  # whether the features may read the sheet's senses of the target
    is_listed: bool = True  # or other words' senses that list it; those of a rare word seldom do

    @property
    def shown(self) -> list[str]:
        return [*self.words, *self.noise]


def digest(word: str) -> bytes:
    """Splits words the same way everywhere: byte 0 reserves, 2 holds out, 4 picks folds."""
    return hashlib.sha256(word.encode()).digest()


def is_reserved(word: str) -> bool:
    return digest(word)[0] % 2 == 1


def read_examples(data: Path) -> list[Example]:
    """Leaves out the reserved lemmas, and half of TWSI's, on which to test the English edition."""
    folder = data / "senses"
    gold = {name: by_target(read_word_lists(folder / f"{name}.gold")) for name in GOLD_SETS}
    held_out = {word for word, _ in gold["twsi"] if digest(word)[2] % 2}
    held_out -= {word for name in GOLD_SETS[:2] for word, _ in gold[name]}

    def is_usable(word: str) -> bool:
        return not is_reserved(word) and word not in held_out

    examples = []
    for name, clusters in gold.items():
        lists = clusters if name == "twsi" else by_target(read_word_lists(folder / f"{name}.sets"))
        candidates = {target: set().union(*words) for target, words in lists.items()}
        made = _examples(name, clusters, candidates)
        examples += made
        if name == "crowd":
            examples += [_in_noise(example, candidates[example.target]) for example in made]
    examples += _wordnet_examples(is_usable)
    examples += [
        e._replace(source=f"{e.source}, no own senses", own_senses=False) for e in examples
    ]
    examples += sheet_examples(is_usable)
    return [example for example in examples if is_usable(example.target[0])]


def sheet_examples(is_usable: Callable[[str], bool]) -> list[Example]:
    """The sheet's entries with their own rows withheld. Half pass for rare words."""
    chance, examples = random.Random(0), []
    for target, senses in english_sheet().senses.items():
        clusters = [[m.text for m in s.members if m.relation != FORWARD] for s in senses]
        words = sorted(set().union(*clusters))
        if is_usable(target[0]) and len(words) > 1:
            is_listed = chance.random() < 0.5
            size = MOST_WORDS if is_listed else chance.randint(2, len(words))
            offered = {target: chance.sample(words, min(size, len(words)))}
            (example,) = _examples("sheet", {target: clusters}, offered)
            examples.append(example._replace(own_senses=False, is_listed=is_listed))
    return examples


def _in_noise(example: Example, candidates: set[str]) -> Example:
    """The same words among the candidates that the crowd left out, as a user would give them."""
    rest = sorted(candidates - set(example.words), key=digest)
    return example._replace(source="crowd in noise", noise=tuple(rest[:MOST_NOISE]))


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


def _wordnet_examples(is_usable: Callable[[str], bool]) -> list[Example]:
    """Sets like WordNet+: a sense is a synset with its hypernyms and hyponyms."""
    lexicon, table, chance = load_lexicon(), load_vectors(), random.Random(0)
    family = [[synset, *above] for synset, above in enumerate(lexicon.hypernyms)]
    for synset, above in enumerate(lexicon.hypernyms):
        for parent in above:
            family[parent].append(synset)
    words = [word for word in table.words if word.isalpha() and word in lexicon]
    frequency = dict(zip(words, zipf(words).tolist(), strict=True))
    examples = []
    for word in filter(is_usable, (word for word in words if frequency[word] > LEAST_ZIPF)):
        for pos in OPEN_CLASSES:
            senses = [
                {member for relative in family[synset] for member in lexicon.members(relative)}
                for synset in lexicon.synsets(word, pos)
            ]
            related = sorted(filter(frequency.__contains__, set().union(*senses) - {word}))
            cosines = table[table.rows(related)] @ table[table.rows([word])][0]
            # A large paraphrase table has a word's near neighbours, and many frequent words.
            offered = [
                other
                for other, cosine in zip(related, cosines, strict=True)
                if cosine > NEAR_COSINE or chance.uniform(LEAST_ZIPF, 5.5) < frequency[other]
            ]
            if len(offered) >= LEAST_WORDS:
                offered = chance.sample(offered, min(len(offered), MOST_WORDS))
                examples += _examples("wordnet", {(word, pos): senses}, {(word, pos): offered})
    # Larger sets teach more, and are the harder case.
    return sorted(examples, key=lambda example: chance.random() / len(example.words))[:WORDNET_SETS]
