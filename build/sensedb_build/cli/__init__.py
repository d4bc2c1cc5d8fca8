"""The builder's commands. pyproject.toml adds them to `sensedb` as entry points."""
