"""Paraphrases clustered by word sense."""
