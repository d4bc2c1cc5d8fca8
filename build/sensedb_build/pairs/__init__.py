"""From rows as read to a graph of entries: pivoting, lemmas and parts of speech."""
