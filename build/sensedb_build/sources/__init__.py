"""Readers for every input file."""
