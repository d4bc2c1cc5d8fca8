"""Choose the entries of the edition's sense sheet, by frequency alone.

    python build/recipes/commonest.py > entries.tsv

prints `word, pos, kind` for each entry, commonest first. Run `gather.py` first.
"""

import csv
import re
from collections import Counter, defaultdict
from itertools import islice, pairwise
from pathlib import Path

from nltk import corpus
from wordfreq import get_frequency_dict

from sensedb_build.pairs.readings import read_terms
from sensedb_build.resources.background import load_background
from sensedb_build.resources.lexicon import FUNCTION_WORDS, OPEN_CLASSES, load_lexicon

HEADWORDS = Path(__file__).with_name("sources") / "wiktionary.tsv"
WORDS = 14_000
# More than the sheet needs, as many turn out to be names, clippings or chance runs of words.
PHRASES = 1300
NEW_WORDS = 1200
TRANSLATED_PHRASES = {"v": 300, "n": 200}
FORMS_COUNTED = 80_000
PHRASE_CORPORA = ("brown", "webtext", "movie_reviews", "abc", "nps_chat")
LONGEST_PHRASE = 4

Entry = tuple[str, str]


def form_frequencies() -> dict[str, float]:
    forms = islice(get_frequency_dict("en").items(), FORMS_COUNTED)
    return {form: share for form, share in forms if re.fullmatch("[a-z]{2,}", form)}


def is_proper_name(word: str, pos: str) -> bool:
    """WordNet always capitalises it, and some person or place bears it: `london`, not `tv`."""
    synsets = corpus.wordnet.synsets(word, pos)
    return word in load_lexicon().names and any(s.instance_hypernyms() for s in synsets)


def commonest_words(frequencies: dict[str, float]) -> list[Entry]:
    """A form's frequency is shared among its readings as WordNet's tagged corpus shares it."""
    readings = read_terms(list(frequencies), load_lexicon())
    totals: dict[Entry, float] = defaultdict(float)
    for row, frequency in enumerate(frequencies.values()):
        for column, pos in enumerate(OPEN_CLASSES):
            share = frequency * float(readings.likelihood[row, column])
            totals[readings.terms[readings.member[row, column]], pos] += share
    ranked = sorted(totals, key=lambda entry: (-totals[entry], entry))
    return list(islice((entry for entry in ranked if not is_proper_name(*entry)), WORDS))


def commonest_phrases(headwords: set[Entry]) -> list[Entry]:
    """Wiktionary's and WordNet's phrases, counted in running text with their verbs inflected."""
    lexicon = load_lexicon()
    phrases = {entry for entry in headwords if " " in entry[0]}
    for text in lexicon.words:
        if " " in text and text not in lexicon.names:
            phrases.update((text, pos) for pos in lexicon.parts_of_speech(text))
    runs: Counter[str] = Counter()
    for name in PHRASE_CORPORA:
        words = [word.lower() for word in getattr(corpus, name).words()]
        for length in range(2, LONGEST_PHRASE + 1):
            runs.update(" ".join(words[i : i + length]) for i in range(len(words)))

    def count(entry: Entry) -> int:
        first, rest = entry[0].split(" ", 1)
        forms = {form for _, form in lexicon.inflections(first, "v")} if entry[1] == "v" else ()
        return sum(runs[f"{form} {rest}"] for form in {first, *forms})

    open_class = (entry for entry in phrases if entry[1] in OPEN_CLASSES)
    return sorted(open_class, key=lambda entry: (-count(entry), entry))[:PHRASES]


def most_translated_phrases(headwords: set[Entry], chosen: list[Entry]) -> list[Entry]:
    """The corpora are small and old, so the phrases that most dictionaries translate follow."""
    known, lexicon = load_background().translations, load_lexicon()
    languages = {
        text: len(set(known.language[known.forward.indices[start:end]]))
        for text, (start, end) in zip(known.terms, pairwise(known.forward.indptr), strict=True)
    }
    rest = [e for e in headwords - set(chosen) if " " in e[0] and e[0] not in lexicon.names]
    ranked = sorted(rest, key=lambda entry: (-languages.get(entry[0], 0), entry))
    return [
        entry
        for pos, count in TRANSLATED_PHRASES.items()
        for entry in islice((entry for entry in ranked if entry[1] == pos), count)
    ]


def commonest_new_words(frequencies: dict[str, float], headwords: set[Entry]) -> list[Entry]:
    """Wiktionary's headwords that are no form of a word in WordNet."""
    lexicon = load_lexicon()
    unknown = (w for w in frequencies if w not in FUNCTION_WORDS and not lexicon.lemmas(w))
    entries = ((word, pos) for word in unknown for pos in OPEN_CLASSES if (word, pos) in headwords)
    return list(islice(entries, NEW_WORDS))


if __name__ == "__main__":
    with HEADWORDS.open(encoding="utf-8", newline="") as file:
        known = {(row["word"], row["pos"]) for row in csv.DictReader(file, delimiter="\t")}
    counted = form_frequencies()
    phrases = commonest_phrases(known)
    for kind, chosen in (
        ("word", commonest_words(counted)),
        ("phrase", phrases + most_translated_phrases(known, phrases)),
        ("new", commonest_new_words(counted, known)),
    ):
        for entry in chosen:
            print(*entry, kind, sep="\t")
