"""The small lists of English words and affixes in `data/grammar.toml`, by name."""

import tomllib
from pathlib import Path

GRAMMAR = tomllib.loads((Path(__file__).parents[1] / "data" / "grammar.toml").read_text("utf-8"))
