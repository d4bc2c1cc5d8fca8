"""Real sentences for judging and timing `augment`: tweets, reviews and news from NLTK's corpora."""

import html
import re
from random import Random

from nltk.corpus import abc, product_reviews_1, product_reviews_2, reuters, twitter_samples

from sensedb.substitution.tokens import detokenize

SENTENCE_END = re.compile(r'(?<=[a-z0-9"][.?!])\s+(?=[A-Z"])')
WORDS = range(5, 41)


def sentences(seed):
    """All of them, shuffled, with a tweet, a review and a piece of news in turn.

    None of these corpora was used to train the context model or the rankers.
    """
    reviews = (
        detokenize(line.partition("##")[2])
        for corpus in (product_reviews_1, product_reviews_2)
        for line in corpus.raw().splitlines()
    )
    stories = [
        *abc.raw().splitlines(),
        *(reuters.raw(f).partition("\n")[2] for f in reuters.fileids("cpi")),
    ]
    news = (
        one for story in stories for one in SENTENCE_END.split(story) if one.strip().endswith(".")
    )
    kinds = []
    for texts in twitter_samples.strings(), reviews, news:
        tidy = dict.fromkeys(" ".join(html.unescape(text).split()) for text in texts)
        kinds.append([text for text in tidy if len(text.split()) in WORDS])
        Random(seed).shuffle(kinds[-1])
    return [text for three in zip(*kinds, strict=False) for text in three]
