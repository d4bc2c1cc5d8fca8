"""Choosing among the annotated pairs: rescoring them, and pruning what is unwanted."""
