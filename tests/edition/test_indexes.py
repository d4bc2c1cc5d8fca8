import sqlite3
from contextlib import closing

import pytest

import sensedb


@pytest.mark.parametrize(
    "source",
    [
        "sense_members WHERE word = 'bug'",
        "cluster_members WHERE word = 'bug' AND is_default",
        "paraphrases WHERE word IN ('bug', 'coach')",
        "predictions WHERE word = 'bug'",
        "senses WHERE word = 'bug'",
        "senses WHERE sense = 'bug.n.01'",
        "sense_members WHERE member = 'insect'",
        "sense_members WHERE sense = 'bug.n.01'",
        "cluster_members WHERE member = 'insect'",
        "cluster_members WHERE cluster = 'bug.n.hgfc0.01'",
        "paraphrases WHERE paraphrase = 'insect'",
        "paraphrases WHERE sense = 'bug.n.01'",
        "predictions WHERE paraphrase = 'insect'",
        "forms WHERE word = 'bug'",
        "forms WHERE form = 'bugs'",
        "forms JOIN sense_members USING (word, pos) WHERE form = 'bugs'",
        "forms JOIN cluster_members USING (word, pos) WHERE form = 'bugs'",
        "forms JOIN paraphrases USING (word, pos) WHERE form = 'bugs'",
    ],
)
def test_a_search_never_scans(source):
    with closing(sqlite3.connect(sensedb.default_path())) as db:
        plan = [row[3] for row in db.execute(f"EXPLAIN QUERY PLAN SELECT * FROM {source}")]
        assert db.execute(f"SELECT * FROM {source}").fetchall()
    assert plan[0].startswith("SEARCH")
    assert not [step for step in plan if "SCAN" in step or "AUTOMATIC" in step]
