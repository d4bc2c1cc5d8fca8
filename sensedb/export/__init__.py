"""Senses in other formats. The writers stream them, and never hold a whole database."""
