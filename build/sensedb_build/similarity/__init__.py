"""Similarity matrices over a word's paraphrases."""
