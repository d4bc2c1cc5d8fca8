"""Everything the builder reads: pairs, alignments, vectors and word lists."""

from sensedb_build.sources.alignment_files import input_files
from sensedb_build.sources.alignments import read_alignments
from sensedb_build.sources.cells import parse_number
from sensedb_build.sources.embeddings import embed, term_vectors
from sensedb_build.sources.lines import line_error, read_lines
from sensedb_build.sources.pairs import apply_entailments, read_pairs
from sensedb_build.sources.rows import read_rows
from sensedb_build.sources.sheets import read_sheets
from sensedb_build.sources.word_lists import read_scored_lists, read_word_lists

__all__ = [
    "apply_entailments",
    "embed",
    "input_files",
    "line_error",
    "parse_number",
    "read_alignments",
    "read_lines",
    "read_pairs",
    "read_rows",
    "read_scored_lists",
    "read_sheets",
    "read_word_lists",
    "term_vectors",
]
