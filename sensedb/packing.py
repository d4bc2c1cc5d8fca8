"""The units in which the file holds numbers. schema.sql describes its packed columns."""

OFFSET = 32  # An integer n is the character n + OFFSET, so that none is a control character.
LARGEST = 0xD7FF - OFFSET  # The characters that follow are surrogates, which UTF-8 lacks.

SCORE_UNITS = 100_000
WEIGHT_UNITS = 10_000
SHARE_UNITS = 100
SHORT_SCORES = 600  # The summary packs the scores that are fewer whole hundredths than this.
TREES_PER_ENTRY = 64


def unpack(packed: str) -> list[int]:
    """The integers of a packed column."""
    return [ord(character) - OFFSET for character in packed]
