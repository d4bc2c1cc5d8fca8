"""Measuring senses, ratings and substitutes against gold data."""
