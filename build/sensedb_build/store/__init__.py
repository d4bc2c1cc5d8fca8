"""Writing the SQLite file."""
