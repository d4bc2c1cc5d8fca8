"""Lists the nouns that are uncountable, plural or for people, and the words with capitals."""

import gzip
import json
from collections import Counter, defaultdict
from itertools import pairwise

from nltk.corpus import wordnet
from wordfreq import zipf_frequency

from sensedb.substitution.grammar import SPELLING_FILE
from sensedb.vectors import load_vectors
from sensedb_build.resources.lexicon import load_lexicon
from training.context.corpus import Sentence

_PLURAL_RARITY = 1.3  # An uncountable noun's plural is rarer by at least this, in powers of ten,
_MOST_COUNTED = 0.06  # and at most this share of the phrases that it ends begin with `a` or `an`.
_LEAST_USES = 4
_LONGEST_ABBREVIATION = 4
_COMMON_ROWS = 50_000
_NUMBER_OF_VERB = {"is": "singular", "was": "singular", "are": "plural", "were": "plural"}


def save_spelling(corpus: list[Sentence]) -> None:
    lexicon, counts = load_lexicon(), _counts(corpus)
    nouns = {w for w in load_vectors().words if lexicon.lemmas(w) and w not in lexicon.names}
    plural = {word for word in nouns if _is_plural(word, counts[word])}
    lists = {
        "uncountable": {word for word in nouns - plural if _is_uncountable(word, counts[word])},
        "plural": plural,
        "people": set(filter(_is_person, nouns)),
        "capitalized": _capitalized(counts),
    }
    text = json.dumps({name: sorted(words) for name, words in lists.items()})
    SPELLING_FILE.write_bytes(gzip.compress(text.encode(), mtime=0))


def _counts(corpus: list[Sentence]) -> dict[str, Counter[str]]:
    """How often each word of the tagged sentences has each tag, and each of some other traits."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tokens, tags in corpus:
        after_article = False
        for (token, tag), (following, next_tag) in pairwise(zip(tokens, tags or (), strict=False)):
            count = counts[token.lower()]
            count.update((tag or "", "upper" if token.isupper() else "not upper"))
            if tag == "NN" and next_tag not in ("NN", "NNS"):
                count.update(head=1, counted=after_article)
                count[_NUMBER_OF_VERB.get(following, "")] += 1
            after_article = token.lower() in ("a", "an") or (after_article and tag == "JJ")
    return counts


def _is_plural(word: str, count: Counter[str]) -> bool:
    """By its tags or its verbs; or if it is seldom seen, by being the plural of another noun."""
    if count["NN"] + count["NNS"] < _LEAST_USES:
        return bool(load_lexicon().bases(word, "n"))
    return count["NNS"] > count["NN"] or count["plural"] > 2 * count["singular"] + _LEAST_USES


def _is_person(word: str) -> bool:
    """By its first sense in WordNet, in the singular or the plural."""
    return any(synset.lexname() == "noun.person" for synset in wordnet.synsets(word, "n")[:1])


def _is_uncountable(noun: str, count: Counter[str]) -> bool:
    if count["head"] < _LEAST_USES or count["counted"] > _MOST_COUNTED * count["head"]:
        return False
    plurals = [form for _, form in load_lexicon().inflections(noun, "n")][:1]
    rarest = zipf_frequency(noun, "en") - _PLURAL_RARITY
    return all(form == noun or zipf_frequency(form, "en") <= rarest for form in plurals)


def _capitalized(counts: dict[str, Counter[str]]) -> set[str]:
    """The common words that WordNet gives only with capitals, or the corpus mostly in them."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for synset in wordnet.all_synsets():
        for lemma in synset.lemmas():
            text = lemma.name().replace("_", " ")
            spellings[text.lower()][text] += 1
    for word, count in counts.items():
        if (
            1 < len(word) <= _LONGEST_ABBREVIATION
            and count["upper"] > count["not upper"] + _LEAST_USES
        ):
            spellings[word] = Counter([word.upper()])
    row_of = load_vectors().row_of
    return {
        max(found, key=lambda text: (found[text], text))
        for word, found in spellings.items()
        if word not in found
        and all(row_of.get(part, _COMMON_ROWS) < _COMMON_ROWS for part in word.split())
    }
