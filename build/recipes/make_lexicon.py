"""Write the builder's lexicon from NLTK's WordNet, with LemmInflect's table of inflections."""

import re
from collections import Counter, defaultdict
from itertools import chain
from typing import Any

import numpy as np
from lemminflect import getAllInflections
from nltk.corpus import wordnet
from wordfreq import zipf_frequency

from sensedb.text import normalize
from sensedb_build.resources.lexicon import LEXICON_FILE, OPEN_CLASSES, SLOTS
from sensedb_build.resources.morphology import regular_inflections
from sensedb_build.resources.packing import pack_lines, pack_lists

COMMON_ZIPF, STOP_ZIPF, KEYWORDS = 3.4, 5.7, 4
UNIVERSAL_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
INFLECTED_TAGS = {
    "n": ["NNS"],
    "v": ["VBD", "VBN", "VBG", "VBZ"],
    "a": ["JJR", "JJS"],
    "r": ["RBR", "RBS"],
}
EXCEPTION_FILES = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "r": "adv.exc"}
OFFENSIVE_USAGES = {"ethnic_slur.n.01", "disparagement.n.01", "obscenity.n.02"}
OFFENSIVE_GLOSSES = (
    "offensive term", "offensive name", "ethnic slur", "derogatory term", "disparaging term",
    "obscene term", "vulgar slang",
)  # fmt: skip


def tags_by_ending(form: str, pos: str) -> list[str]:
    """WordNet's exception lists give forms without their tags."""
    if pos == "v":
        return ["VBG"] if form.endswith("ing") else ["VBZ"] if form[-1] == "s" else ["VBD", "VBN"]
    return [INFLECTED_TAGS[pos][-1 if form.endswith("st") else 0]]


def inflections(lemma: str, pos: str, exceptions: list[str]) -> list[tuple[str, str]]:
    listed = getAllInflections(lemma, UNIVERSAL_TAGS[pos])
    listed.setdefault("VBN", listed.get("VBD", ()))
    known = {form for forms in listed.values() for form in forms}
    pairs = []
    for tag in INFLECTED_TAGS[pos]:
        forms = [form for form in listed.get(tag, ()) if form.isalpha()]
        forms += [f for f in exceptions if f not in known and tag in tags_by_ending(f, pos)]
        # The table lists a mass noun as a second plural of itself, and every conceivable -er.
        forms = forms[:1] + [form for form in forms[1:] if form != lemma]
        if pos in "ar":
            forms = [form for form in forms if zipf_frequency(form, "en") > 0]
        regular = [form for its_tag, form in regular_inflections(lemma, pos) if its_tag == tag]
        attested = [form for form in regular if pos == "n" and zipf_frequency(form, "en") > 2]
        pairs += [(tag, form) for form in dict.fromkeys(forms + attested or regular)]
    return pairs + [("VBP", form) for form in listed.get("VBP", ()) if form in exceptions]


def irregular_inflections(pos: str) -> dict[str, list[tuple[str, str]]]:
    exceptions = defaultdict(list)
    for line in wordnet.raw(EXCEPTION_FILES[pos]).splitlines():
        form, *lemmas = line.split()
        for lemma in lemmas:
            if form != lemma:
                exceptions[lemma].append(form)
    words = (lemma for lemma in sorted(wordnet.all_lemma_names(pos)) if "_" not in lemma)
    table = {word: inflections(word, pos, exceptions[word]) for word in words}
    return {word: pairs for word, pairs in table.items() if pairs != regular_inflections(word, pos)}


def is_offensive(synset: Any) -> bool:
    usages = {usage.name() for usage in synset.usage_domains()}
    return bool(usages & OFFENSIVE_USAGES) or any(
        phrase in synset.definition() for phrase in OFFENSIVE_GLOSSES
    )


def all_synsets() -> list[Any]:
    return [s for pos in OPEN_CLASSES for s in wordnet.all_synsets(pos)]


def keywords(synset: Any) -> list[str]:
    """A few content words of the gloss, for a synset that a common word must be told apart by."""
    if not any(
        zipf_frequency(name, "en") >= COMMON_ZIPF and "_" not in name
        for name in synset.lemma_names()
    ):
        return []
    words = dict.fromkeys(re.findall("[a-z]{3,}", synset.definition().lower()))
    return sorted([word for word in words if zipf_frequency(word, "en") < STOP_ZIPF][:KEYWORDS])


def lexicon() -> dict[str, Any]:
    synsets = all_synsets()
    number = {(s.pos(), s.offset()): index for index, s in enumerate(synsets)}
    pos_of = "".join(s.pos() for s in synsets).replace("s", "a")
    links: dict[str, list[list[int]]] = defaultdict(list)
    senses = defaultdict(list)
    antonyms: dict[str, set[str]] = defaultdict(set)
    derivations: dict[str, set[str]] = defaultdict(set)
    uses: Counter[tuple[str, str]] = Counter()
    common_words = set()
    for index, synset in enumerate(synsets):
        for kind, others in (
            ("hypernyms", synset.hypernyms() + synset.instance_hypernyms()),
            ("similar", synset.similar_tos() + synset.also_sees() + synset.verb_groups()),
            ("opposites", {a.synset() for lemma in synset.lemmas() for a in lemma.antonyms()}),
        ):
            links[kind].append(sorted(number[s.pos(), s.offset()] for s in others))
        for lemma in synset.lemmas():
            text = normalize(lemma.name())
            senses[text, pos_of[index]].append((-(count := lemma.count()), index))
            uses[text, pos_of[index]] += count
            antonyms[text].update(normalize(other.name()) for other in lemma.antonyms())
            relatives = lemma.derivationally_related_forms() + lemma.pertainyms()
            derivations[text].update({normalize(other.name()) for other in relatives} - {text})
            if lemma.name() == lemma.name().lower():
                common_words.add(text)
    id_of = {text: index for index, text in enumerate(sorted({text for text, _ in senses}))}
    slots = [(text, pos) for text in id_of for pos in SLOTS]
    links["senses"] = [list(dict.fromkeys(s for _, s in sorted(senses[slot]))) for slot in slots]
    for kind, words in ("antonyms", antonyms), ("derivations", derivations):
        links[kind] = [sorted(id_of[other] for other in words[text]) for text in id_of]
    irregular = (
        " ".join([pos, lemma, *chain.from_iterable(tagged)])
        for pos in OPEN_CLASSES
        for lemma, tagged in irregular_inflections(pos).items()
    )
    return {
        "words": pack_lines(id_of),
        "is name": [text not in common_words for text in id_of],
        "uses": np.array([uses[slot] for slot in slots], np.int16),
        "irregular": pack_lines(irregular),
        "pos": np.array(list(map(OPEN_CLASSES.index, pos_of)), np.int8),
        "offset steps": np.diff([s.offset() for s in synsets], prepend=0).astype(np.int32),
        "keywords": pack_lines(" ".join(keywords(synset)) for synset in synsets),
        "offensive": [index for index, synset in enumerate(synsets) if is_offensive(synset)],
        **{name: array for kind in links for name, array in pack_lists(kind, links[kind]).items()},
    }


if __name__ == "__main__":
    np.savez_compressed(LEXICON_FILE, **lexicon())
