"""PPDB 2.0's annotations for any pair: a score, an entailment relation, and style."""

from sensedb_build.annotate.model import Ratings
from sensedb_build.annotate.rater import Rater
from sensedb_build.annotate.rows import annotate
from sensedb_build.annotate.styles import style

__all__ = ["Rater", "Ratings", "annotate", "style"]
