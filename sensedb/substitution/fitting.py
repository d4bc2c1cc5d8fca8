"""Making substitutes fit their slot: which words have none, inflection, and capitals."""

from collections.abc import Callable, Iterable, Iterator

from sensedb.default_senses import default_senses
from sensedb.substitution.candidates import Candidates
from sensedb.substitution.context import TAGS
from sensedb.substitution.grammar import grammar
from sensedb.substitution.lemmas import Lemma
from sensedb.substitution.reader import WIDE, Occurrence, Reader
from sensedb.substitution.tokens import starts_sentence

_NAME_TAGS = ("nnp", "nnps", "propn")
_NAME, _FUNCTION_WORD = TAGS.index("NNP"), TAGS.index("X")
_SURELY = 0.9
_SHORT_WORD = 3  # A title leaves words of this many letters or fewer in lower case.


def is_replaceable(occurrence: Occurrence) -> bool:
    """False for a name, a group of people, and a function word that looks like an entry: `it`."""
    (slot, _, _, has_context, pos), (entry, *_), _, tokens, tags = occurrence[:5]
    is_function_word = tags[_FUNCTION_WORD] > _SURELY or slot.form in grammar().pronouns
    if pos is None and entry.pos != "x" and is_function_word:
        return " " in slot.text or (slot.text.isupper() and len(slot.text) > 1)
    if entry.word in grammar().groups and any(map(_is_people, tokens[WIDE + 1 : WIDE + 3])):
        return False
    if grammar().capitalized.get(entry.word) == slot.text:  # The entry is about the name itself.
        return True
    if pos is not None and pos.strip().lower() in _NAME_TAGS:
        return False
    if not has_context or not slot.text[0].isupper() or slot.text.isupper():
        return True
    if starts_sentence(tokens[WIDE - 1]):
        return tags[_NAME] < 0.5
    others = [t for t in tokens[:WIDE] + tokens[WIDE + 1 :] if len(t) > _SHORT_WORD]
    return bool(others) and all(token[0].isupper() for token in others)  # It is in a title.


def _is_people(token: str) -> bool:
    word, lists = token.lower().removesuffix("'s"), grammar()
    singulars = word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y"
    return word in lists.people or not lists.communities.isdisjoint(singulars)


def fitted(
    reader: Reader, occurrence: Occurrence, candidates: Candidates, rows: Iterable[int]
) -> Iterator[tuple[int, str, Lemma]]:
    """Those of the candidates at `rows` that can stand in the slot, each as it is written there."""
    entry, tag, *_ = occurrence.reading
    fits, capitalize = _constraint(reader, occurrence), _capitalizer(occurrence)
    seen = {"", occurrence.target.slot.form}
    for row in rows:
        form, lemma = reader.written(candidates.texts[row], entry.pos, tag)
        # A sheet may list a word in a harmless sense, though its commonest one is not.
        if lemma.is_offensive and candidates.ranks[row] not in candidates.given:
            continue
        if row and form not in seen and (not fits or fits(lemma)):
            seen.add(form)
            yield row, capitalize(form), lemma


def _constraint(reader: Reader, occurrence: Occurrence) -> Callable[[Lemma], bool] | None:
    """What the tokens beside the slot ask of a substitute, if anything."""
    entry, lists = occurrence.reading.entry, grammar()
    before, after = occurrence.tokens[WIDE - 1].lower(), occurrence.tokens[WIDE + 1].lower()
    if entry.pos == "n" and before in lists.counting:
        return lambda lemma: not (lemma.is_uncountable or lemma.is_plural)
    if entry.pos == "v" and after in lists.object_pronouns:
        return lambda lemma: len(lemma.words) == 1 or lemma.words[-1] not in lists.particles
    if entry.pos == "v" and after in lists.particles:
        # The verb of `turn out` can only become that of a phrasal verb in its commonest sense.
        for sense in default_senses(reader.connection, f"{entry.word} {after}", "v", exact=True):
            listed = {member.text for member in sense.members}
            return lambda lemma: f"{lemma.text} {after}" in listed
    return None


def _capitalizer(occurrence: Occurrence) -> Callable[[str], str]:
    """A function that gives a text the capitals that its slot calls for."""
    original, tokens = occurrence.target.slot.text, occurrence.tokens
    if not original[0].isupper():
        return str
    if occurrence.reading.entry.word in grammar().capitalized:  # Those of `TV` are the word's own.
        if "".join(tokens[:WIDE] + tokens[WIDE + 1 :]).isupper():
            return str.upper
        is_first = occurrence.target.has_context and starts_sentence(tokens[WIDE - 1])
        return _with_capital if is_first else str
    if original.isupper() and len(original) > 1:
        return str.upper
    if " " in original and original.istitle():
        return lambda text: " ".join(map(_with_capital, text.split()))
    return _with_capital


def _with_capital(text: str) -> str:
    return text[:1].upper() + text[1:]
