"""Lexical substitution: the sense of a word in a sentence, and the words that can replace it.

`slots` finds the word and `reader` runs the `context` model over its sentence, which settles its
`readings`. `selection` reads the entry, which becomes the arrays of `senses` and `candidates`.
`features` compares the sentence with those, with more evidence from `neural` if that is asked for;
`scoring` runs the models, and `fitting` inflects the best. `ranking` and `augmentation` are the two
ways in.
"""
