"""Training the word table behind the file's context vectors; see `__main__`."""
