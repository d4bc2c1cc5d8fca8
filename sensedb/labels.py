"""Parts of speech, methods, relations and usage labels. Arrays hold their indices."""

from sensedb.errors import UsageError

PARTS_OF_SPEECH = ("n", "v", "a", "r", "x")
METHODS = ("hgfc", "spectral")
RELATIONS = ("equivalence", "forward", "reverse", "exclusion", "related", "independent")
EQUIVALENCE, FORWARD, REVERSE, EXCLUSION, RELATED, INDEPENDENT = range(len(RELATIONS))
USAGES = ("informal", "formal", "dated", "technical", "uk", "us", "vulgar", "offensive")
OFFENSIVE_USAGES = frozenset(("vulgar", "offensive"))  # Never offered as a replacement.

_TAGS = {
    "n": "n noun nn nns nnp nnps propn",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a s j adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
    "x": "x other cc cd dt ex fw in ls md pdt pos prp prp$ rp sym to uh wdt wp wp$ wrb "
    "adp aux cconj conj det intj num part pron prt punct sconj "
    "conjunction determiner interjection numeral particle preposition pronoun",
}
POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}


def parse_pos(tag: str) -> str:
    """Turn a WordNet letter, a Penn or Universal tag, or an English name into our letter."""
    try:
        return POS_OF_TAG[tag.strip().lower()]
    except (KeyError, AttributeError):
        raise UsageError(
            f"unknown part of speech {tag!r}: use n, v, a, r or x, "
            "a Penn or Universal tag, or a name such as 'noun'"
        ) from None
