import pytest

import sensedb
from sensedb_build.resources.lexicon import load_lexicon
from support import Given, write_database

ENTRIES = {
    "bug.n": Given(
        ["insect beetle cockroach", "glitch error flaw", "germ microbe", "microphone wiretap"],
        tail={"computer bug": 1, "wire-tap": 3, "defect": 1},
        relations={"insect": "forward", "beetle": "reverse", "feature": "exclusion"},
        scores=dict.fromkeys(["insect", "beetle", "cockroach", "glitch", "error", "flaw"], 4.5),
    ),
    "bug.v": ["annoy bother pester"],
    "run.v": ["manage operate direct", "sprint dash race"],
    "take off.v": ["depart lift_off leave", "remove shed"],
    "see.v": ["notice observe"],
    "saw.n": ["blade cutter"],
    "eat.v": ["take consume devour"],
    "good.a": Given(["fine better excellent top_notch"], relations={"bad": "exclusion"}),
    "buy.v": ["purchase get requisition appropriate"],
    "café.n": ["bistro coffee_shop"],
    "odd.a": Given([], relations={"even": "exclusion"}),
}


def forms():
    for name, entry in ENTRIES.items():
        word, pos = name.split(".")
        for text in [word, *(entry if isinstance(entry, Given) else Given(entry)).texts]:
            words = text.split()
            head = 0 if pos == "v" else len(words) - 1
            for tag, form in load_lexicon().inflections(words[head], pos):
                yield " ".join([*words[:head], form, *words[head + 1 :]]), f"{text}.{pos}", tag


@pytest.fixture(scope="session")
def ranked_path(tmp_path_factory):
    """A small file that has inflections."""
    path = tmp_path_factory.mktemp("ranked") / "ranked.db"
    return write_database(path, ENTRIES, forms=list(forms()))


@pytest.fixture(scope="session")
def db(ranked_path):
    with sensedb.open(ranked_path) as database:
        yield database
