"""Senses in other formats. Each writer streams them, in memory that does not grow with the file."""
