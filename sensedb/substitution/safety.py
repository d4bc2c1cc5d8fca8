"""What `augment` asks of a word and of its substitute, besides confidence."""

from collections.abc import Sequence

import numpy as np

from sensedb.network import Floats
from sensedb.substitution.context import NEAR, TAGS, context_model
from sensedb.substitution.features import CANDIDATE_FEATURES
from sensedb.substitution.grammar import grammar
from sensedb.substitution.lemmas import Lemma
from sensedb.substitution.reader import WIDE, Occurrence
from sensedb.substitution.scoring import Scores

LOOSE_SHARE = 0.45

_NOUNS = [TAGS.index(tag) for tag in ("NN", "NNS", "NNP")]
_NAME, _FUNCTION_WORD = TAGS.index("NNP"), TAGS.index("X")
_DOUBT = 0.15  # A tag or a reading that is as likely as this cannot be ruled out.
_COLLOCATION = 2.5  # The PMI from which two words seem to belong together,
_PMI_LOSS = 2.5  # and the most of it that a substitute may lose.
_LEAST_FREQUENCY = 3  # On the Zipf scale: once in a million words.
_UNSAFE_USAGES = frozenset(("dated", "technical", "uk", "us"))


def free_words(occurrences: Sequence[Occurrence]) -> list[bool]:
    """Whether each is surely a content word of a known class, and modifies no noun after it."""
    places = [place for place, one in enumerate(occurrences) if _may_modify(one)]
    modifies = np.zeros(len(occurrences), bool)
    if places:
        after = slice(WIDE + 1 - NEAR, WIDE + NEAR + 2)  # the window around the next token
        tags = context_model().tag(np.array([occurrences[place].codes[after] for place in places]))
        modifies[places] = tags[:, _NOUNS].sum(axis=1) > 2 * _DOUBT
    return [
        not is_modifier
        and one.reading.entry.pos != "x"
        and one.certainty > 1 - _DOUBT
        and one.tags[_NAME] + one.tags[_FUNCTION_WORD] < _DOUBT
        and one.tags[one.reading.column] > 2 * _DOUBT
        for one, is_modifier in zip(occurrences, modifies.tolist(), strict=True)
    ]


def _may_modify(occurrence: Occurrence) -> bool:
    """Before a noun, `growing` may be an adjective, a verb or part of a compound."""
    return occurrence.reading.entry.pos == "n" or occurrence.target.slot.form.endswith("ing")


def trust(scores: Scores) -> Floats:
    """Each candidate's confidence as `min_confidence` sees it; -1 if it breaks a collocation.

    Readers accept many a word that shifts the meaning, such as `customers` for `users`. So it
    counts in full only if it was given as a synonym of a sense that is certain, and else for as
    little as `LOOSE_SHARE`; and for that share again if it is rare. It must also go with the
    neighbours that the word goes with, which keeps `consists of` from `comprises of`.
    """

    def feature(name: str) -> Floats:
        return scores.features[:, CANDIDATE_FEATURES.index(name)]

    found = scores.confidences * (LOOSE_SHARE + (1 - LOOSE_SHARE) * feature("synonym") ** 2)
    for side in "left", "right":
        own, change = feature(f"word's {side} pmi"), feature(f"relative {side} pmi")
        found[(own > _COLLOCATION) & ((change < -_PMI_LOSS) | (own + change < 0))] = -1
    found[(feature("frequency") > 0) & (feature("frequency") < _LEAST_FREQUENCY)] *= LOOSE_SHARE
    found[scores.batch.candidates.starts] = -1
    return found


def is_same_in_each_reading(
    substitute: Lemma, occurrence: Occurrence, others: Sequence[Occurrence]
) -> bool:
    """Where `started` may be a past or a participle, `commenced` is safe and `began` is not."""
    tags = {one.reading.tag for one in (occurrence, *others) if one.reading.weight > _DOUBT}
    return len(tags) < 2 or len(set(map(substitute.written, tags))) == 1


def suits(word: Lemma, substitute: Lemma, usage: tuple[str, ...], style: str | None) -> bool:
    """Whether a substitute is as plain as the word, and takes the same determiners."""
    is_phrasal_verb = "VBG" in substitute.forms and substitute.words[-1] in grammar().verb_endings
    return (
        (len(substitute.words) == 1 or len(word.words) > 1 or is_phrasal_verb)
        and ("-" not in substitute.text or "-" in word.text)
        and _UNSAFE_USAGES.isdisjoint(usage)
        and ("informal" not in usage or style == "casual")
        and (substitute.is_uncountable or not word.is_uncountable)
        and substitute.text not in grammar().kept
    )
