"""`build` and `cluster` give the same clusters for the same candidates."""

import pytest

import sensedb
from support import run_cli

CANDIDATES = {
    "cloud": "fog mist haze vapor server hosting internet swarm flock",
    "spring": "leap jump bound fountain well source coil season",
    "pitch": "tone key frequency field ground tar throw toss presentation",
}


@pytest.mark.parametrize("method", ["spectral", "hgfc"])
def test_both_commands_agree(tmp_path, method):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text(
        "".join(
            f"{word}\t{other}\tn\t{5 - rank / 4}\trelated\n"
            for word, others in CANDIDATES.items()
            for rank, other in enumerate(others.split())
        )
    )
    assert run_cli("build", pairs, "-o", tmp_path / "x.db", "--method", method).code == 0
    with sensedb.open(tmp_path / "x.db") as db:
        built = {
            (word, frozenset(member.text for member in sense.members))
            for word in CANDIDATES
            for sense in db.senses(word, "n")
        }
    sets = "".join(f"{word}.n :: {others}\n" for word, others in CANDIDATES.items())
    lines = map(str.split, run_cli("cluster", "-", "--method", method, stdin=sets).out.splitlines())
    assert {(head[:-2], frozenset(words)) for head, _, *words in lines} == built
    assert not any({"fog", "server"} <= members for _, members in built)
