"""The precision of stored numbers. Counting in whole units keeps sums exact."""

SCORE_UNITS = 100_000
WEIGHT_UNITS = 10_000
SHARE_UNITS = 100  # of a membership
