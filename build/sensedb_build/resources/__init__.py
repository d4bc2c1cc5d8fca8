"""What ships with the builder: the lexicon, morphology, word vectors and word lists."""
