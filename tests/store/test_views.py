import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from random import Random

import pytest

import sensedb
from sensedb.labels import RELATIONS
from support import SMALL, SMALL_FORMS, Given, write_database


def select(path, sql, *parameters):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql, parameters).fetchall()


def random_entry(random):
    """Up to 130 soft members."""
    leaves = [[] for _ in range(random.randint(1, 9))]
    texts = [f"{random.choice(['w', 'é', '語', 'a_b'])}{n}" for n in range(random.randint(9, 130))]
    for number, text in enumerate(texts):
        cuts = sorted(random.sample(range(1, 100), min(random.randrange(4), len(leaves) - 1)))
        for step, (low, high) in enumerate(zip([0, *cuts], [*cuts, 100], strict=True)):
            leaves[(number + step) % len(leaves)].append(f"{text}:{(high - low) / 100}")
    method = random.choice(["hgfc", "spectral"])
    level = random.randrange(len(leaves) if method == "hgfc" else min(2, len(leaves)))
    entry = Given(list(map(" ".join, leaves)), tail={"weak": 0}, default=(method, level))
    decimals = random.choice([2, 5])
    entry.scores = {text: round(random.uniform(1, 5), decimals) for text in entry.texts}
    return entry


@pytest.fixture(scope="module", params=["small", "random"])
def written(request, tmp_path_factory):
    random = Random(0)
    entries = {f"word {number}.v": random_entry(random) for number in range(12)}
    path = tmp_path_factory.mktemp("views") / "x.db"
    if request.param == "small":
        return write_database(path, SMALL, forms=SMALL_FORMS)
    return write_database(path, entries)


def clusterings(db, entry):
    """Every stored clustering, by way of the Python API."""
    options = [{"level": n} for n in range(9)] + [
        {"method": "spectral", "k": n + 1} for n in range(9)
    ]
    return {tuple(db.senses(*entry, exact=True, **option)) for option in options}


def test_sense_members_agrees_with_python(written):
    db = sensedb.open(written)
    assert select(written, "SELECT * FROM sense_members") == [
        (s.word, s.pos, s.id, s.label, m.text, rank, m.membership, m.score, s.weight, m.relation)
        for entry in db.entries()
        for s in db.senses(*entry, exact=True)
        for rank, m in enumerate(s.members, 1)
    ]


def test_cluster_members_agrees_with_python(written):
    db = sensedb.open(written)
    expected = []
    for entry in db.entries():
        default = tuple(db.senses(*entry, exact=True))
        assert default in clusterings(db, entry)
        expected += [
            (*entry, s.method, s.level, s.k, senses == default, s.id, s.parent, *m[:2])
            for senses in clusterings(db, entry)
            for s in senses
            for m in s.members
        ]
    assert Counter(select(written, "SELECT * FROM cluster_members")) == Counter(expected)


def test_paraphrases_agrees_with_python(written):
    db = sensedb.open(written)
    for word, pos in db.entries():
        rows = select(written, "SELECT * FROM paraphrases WHERE word = ? AND pos = ?", word, pos)
        found = db.paraphrases(word, pos, relations=RELATIONS, exact=True)
        assert [row[:3] + row[4:] for row in rows] == found


def test_a_clustered_paraphrase_is_tied_to_its_likeliest_sense(written):
    sql = """
        SELECT max(m.membership), max((m.sense = p.sense) * m.membership)
        FROM paraphrases AS p JOIN sense_members AS m USING (word, pos)
        WHERE m.member = p.paraphrase GROUP BY word, pos, paraphrase"""
    best, tied = zip(*select(written, sql), strict=True)
    assert best == tied


def test_memberships_and_weights_sum_to_one(written):
    db = sensedb.open(written)
    for senses in (senses for entry in db.entries() for senses in clusterings(db, entry)):
        weights = [sense.weight for sense in senses]
        assert weights == sorted(weights, reverse=True)
        assert sum(weights) == pytest.approx(1)
        assert list(summed(senses).values()) == pytest.approx([1] * len(summed(senses)))
        assert [db.sense(sense.id) for sense in senses] == list(senses)


def summed(senses):
    totals = defaultdict(float)
    for member in (member for sense in senses for member in sense.members):
        totals[member.text] += member.membership
    return totals


def test_trees_nest(written):
    db = sensedb.open(written)
    nodes = [db.tree(*entry) for entry in db.entries()]
    for sense, children in nodes:
        nodes += children
        finer = [child.sense for child in children]
        assert bool(finer) == (sense.level > 0)
        if finer:
            assert summed(finer) == pytest.approx(summed([sense]))
            assert sum(child.weight for child in finer) == pytest.approx(sense.weight)


def test_the_tail_and_exclusions_in_sql(small_path):
    sql = "SELECT paraphrase, sense FROM paraphrases WHERE word = 'bug' AND pos = 'n'"
    tail = [("flaw", "bug.n.02"), ("gnat", "bug.n.01"), ("feature", None)]
    assert select(small_path, sql)[-3:] == tail


def test_the_file_records_what_was_predicted(small_path):
    sql = "SELECT paraphrase, predicted_score, predicted_relation FROM predictions WHERE word = ?"
    expected = [("insect", 0, 0), ("beetle", 1, 0), ("cockroach", 1, 1)]
    assert select(small_path, sql, "bug")[:3] == expected


def test_forms(small_path):
    found = select(small_path, "SELECT word, pos FROM forms WHERE form = 'saw'")
    assert found == [("saw", "n"), ("saw", "v"), ("see", "v")]
    found = select(small_path, "SELECT form FROM forms WHERE word = 'bug' AND pos = 'v'")
    assert sorted(found) == [("bug",), ("bugged",), ("bugs",)]
