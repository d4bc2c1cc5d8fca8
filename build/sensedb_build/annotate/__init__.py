"""PPDB 2.0's annotations for any pair: score, entailment, style and MVLSA."""
