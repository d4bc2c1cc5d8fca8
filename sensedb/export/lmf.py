"""WN-LMF 1.1, the Global WordNet Association's XML.

A synset there is shared by its words, but a sense here belongs to one word. So each sense becomes
a synset of its own, holding the word and the members, and a word lists its own synsets before
those in which it is only a member.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import TextIO

from sensedb import Database, DatabaseError, Info, Sense

LEXICON_ID = "sensedb"

_PROLOGUE = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
_NOT_IN_ID = re.compile(r"[^a-z0-9 ]")
_NOT_IN_XML = re.compile("[\0-\x1f\ufffe\uffff]")


def write_lmf(db: Database, senses: Iterable[Sense], stream: TextIO) -> None:
    """Write `senses` as a lexicon, with the inflected forms and the licence that `db` records."""
    try:
        # The format groups by member. A temporary database sorts on disk whatever outgrows memory.
        with closing(sqlite3.connect("")) as spool:
            version = _fill(spool, senses)
            stream.write(_PROLOGUE + _lexicon_tag(db.info(), version))
            stream.writelines(_lexical_entries(db, spool))
            stream.writelines(xml for (xml,) in spool.execute("SELECT xml FROM synsets"))
            stream.write("</Lexicon>\n</LexicalResource>\n")
    except sqlite3.OperationalError as error:
        raise DatabaseError(f"cannot sort the export in the temporary folder: {error}") from error


def _fill(spool: sqlite3.Connection, senses: Iterable[Sense]) -> str:
    """Store the synsets and their words, and return a digest of both."""
    spool.execute("CREATE TABLE synsets (xml)")
    spool.execute("CREATE TABLE words (text, pos, place, membership, synset)")
    digest = sha256()
    for sense in senses:
        synset = f"{_entry_id(sense.word, sense.pos)}-{sense.id.rpartition(f'.{sense.pos}.')[2]}"
        words = [(sense.word, 1.0), *[member[:2] for member in sense.members]]
        members = " ".join([f"{synset}-{place}" for place in range(len(words))])
        xml = (
            f'<Synset id="{synset}" ili="" partOfSpeech="{sense.pos}" members="{members}" '
            f'dc:identifier="{_text(sense.id)}" dc:subject="{_text(sense.word)}" '
            f'dc:description="{_text(sense.label)}"/>\n'
        )
        rows = [(text, sense.pos, n, share, synset) for n, (text, share) in enumerate(words)]
        spool.execute("INSERT INTO synsets VALUES (?)", (xml,))
        spool.executemany("INSERT INTO words VALUES (?, ?, ?, ?, ?)", rows)
        digest.update(f"{synset}{words}".encode())
    return digest.hexdigest()[:8]


def _lexicon_tag(info: Info, version: str) -> str:
    """The version is a digest because a reader takes two lexicons of one version for the same."""
    sources = "; ".join(
        ", ".join(filter(None, (source.name, source.credit, source.licence)))
        for source in info.sources
    )
    return (
        f'<Lexicon id="{LEXICON_ID}" version="{version}" label="Paraphrases clustered by sense" '
        f'language="en" email="" license="{_text(info.licence or "not stated")}" '
        f'dc:source="{_text(sources)}">\n'
    )


def _lexical_entries(db: Database, spool: sqlite3.Connection) -> Iterator[str]:
    rows = spool.execute("SELECT * FROM words ORDER BY text, pos, place, rowid")
    inflections = "SELECT form FROM forms WHERE word = ? AND pos = ? AND form != word ORDER BY form"
    for (text, pos), uses in groupby(rows, itemgetter(0, 1)):
        lines = [
            f'<LexicalEntry id="{_entry_id(text, pos)}">\n',
            f' <Lemma writtenForm="{_text(text)}" partOfSpeech="{pos}"/>\n',
        ]
        forms = db.connection.query(inflections, (text, pos))
        lines += [f' <Form writtenForm="{_text(form)}"/>\n' for (form,) in forms]
        lines += [
            f' <Sense id="{synset}-{place}" synset="{synset}" confidenceScore="{membership}"/>\n'
            for _, _, place, membership, synset in uses
        ]
        yield "".join(lines) + "</LexicalEntry>\n"


def _entry_id(text: str, pos: str) -> str:
    """An XML name. Other characters become their code points, so a hyphen only ever joins parts."""
    name = _NOT_IN_ID.sub(lambda match: f".{ord(match[0]):x}.", text).replace(" ", "_")
    return f"{LEXICON_ID}-{name}-{pos}"


def _text(text: str) -> str:
    """An attribute's value. XML cannot hold control characters, so they are spelled out."""
    return escape(_NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], text))
