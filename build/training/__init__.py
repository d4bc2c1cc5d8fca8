"""Training the shipped models from public data."""
