"""Lexical substitution: the sense of a word in a sentence, and the words that can replace it.

`slots` finds the word, `readings` settles its entry and inflection, `static` or `neural` scores
the entry's `candidates`, and `fitting` inflects the best. `ranking` runs these steps.
"""

from sensedb.substitution.ranking import disambiguate, substitutes, substitutes_many
from sensedb.substitution.reader import meanings

__all__ = ["disambiguate", "meanings", "substitutes", "substitutes_many"]
