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

from sensedb import Database, DatabaseError, Info, Member, Sense
from sensedb.export.notice import notice

LEXICON_ID = "sensedb"

_PROLOGUE = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
_SPOOL_TABLES = """
    CREATE TABLE synsets (xml);
    CREATE TABLE words (text, pos, place, xml);
    CREATE TABLE definitions (text PRIMARY KEY) WITHOUT ROWID;"""
_NOT_IN_ID = re.compile(r"[^a-z0-9 ]")
_NOT_IN_XML = re.compile("[\0-\x1f\ufffe\uffff]")
_NOT_PLAIN = re.compile("[\0-\x1f\ufffe\uffff&<>\"']")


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
    spool.executescript(_SPOOL_TABLES)
    digest = sha256()
    for sense in senses:
        synset = f"{_entry_id(sense.word, sense.pos)}-{sense.id.rpartition(f'.{sense.pos}.')[2]}"
        words = Member(sense.word, 1.0, 0, None, sense.usage), *sense.members
        rows = [
            (
                text,
                sense.pos,
                place,
                f' <Sense id="{synset}-{place}" synset="{synset}" confidenceScore="{membership}"'
                f"{_listed('dc:type', usage) if usage else ''}/>\n",
            )
            for place, (text, membership, _, _, usage) in enumerate(words)
        ]
        xml = _synset(sense, synset, _distinct_definition(spool, sense))
        spool.execute("INSERT INTO synsets VALUES (?)", (xml,))
        spool.executemany("INSERT INTO words VALUES (?, ?, ?, ?)", rows)
        digest.update("".join([xml, *[text + tag for text, _, _, tag in rows]]).encode())
    return digest.hexdigest()[:8]


def _distinct_definition(spool: sqlite3.Connection, sense: Sense) -> str | None:
    """Synonyms share definitions. `wn validate` fails a repeat, so it gains the sense's id."""
    add = "INSERT OR IGNORE INTO definitions VALUES (?)"
    if sense.definition and not spool.execute(add, (sense.definition,)).rowcount:
        return f"{sense.definition} ({sense.id})"
    return sense.definition


def _synset(sense: Sense, id: str, definition: str | None) -> str:
    members = " ".join([f"{id}-{place}" for place in range(len(sense.members) + 1)])
    content = f"<Definition>{_text(definition)}</Definition>" if definition else ""
    content += f"<Example>{_text(sense.example)}</Example>" if sense.example else ""
    return (
        f'<Synset id="{id}" ili="" partOfSpeech="{sense.pos}" members="{members}" '
        f'dc:identifier="{_text(sense.id)}" dc:subject="{_text(sense.word)}" '
        f'dc:description="{_text(sense.label)}" dc:source="{sense.origin}"'
        f"{_listed('dc:type', sense.usage)}{_listed('dc:relation', sense.synsets)}"
        + (f">{content}</Synset>\n" if content else "/>\n")
    )


def _lexicon_tag(info: Info, version: str) -> str:
    """The version is a digest because a reader takes two lexicons of one version for the same."""
    lines = notice(info).splitlines()
    # The comment is for a person, and the attribute for a program. No comment may hold `--`.
    comment = "".join(f"{re.sub('-(?=-)', '- ', _spelled_out(line))}\n" for line in lines)
    return (
        f'<Lexicon id="{LEXICON_ID}" version="{version}" label="Paraphrases clustered by sense" '
        f'language="{_text(info.language)}" email="" '
        f'license="{_text(info.licence or "not stated")}" '
        f'dc:source="{"&#10;".join(map(_text, lines))}">\n<!--\n{comment}-->\n'
    )


def _lexical_entries(db: Database, spool: sqlite3.Connection) -> Iterator[str]:
    rows = spool.execute("SELECT text, pos, xml FROM words ORDER BY text, pos, place, rowid")
    inflections = "SELECT form FROM forms WHERE word = ? AND pos = ? AND form != word ORDER BY form"
    for (text, pos), uses in groupby(rows, itemgetter(0, 1)):
        lines = [
            f'<LexicalEntry id="{_entry_id(text, pos)}">\n',
            f' <Lemma writtenForm="{_text(text)}" partOfSpeech="{pos}"/>\n',
        ]
        forms = db.connection.query(inflections, (text, pos))
        lines += [f' <Form writtenForm="{_text(form)}"/>\n' for (form,) in forms]
        lines += [xml for _, _, xml in uses]
        yield "".join(lines) + "</LexicalEntry>\n"


def _entry_id(text: str, pos: str) -> str:
    """An XML name. Other characters become their code points, so a hyphen only ever joins parts."""
    name = _NOT_IN_ID.sub(lambda match: f".{ord(match[0]):x}.", text).replace(" ", "_")
    return f"{LEXICON_ID}-{name}-{pos}"


def _listed(attribute: str, values: tuple[str, ...]) -> str:
    return f' {attribute}="{_text(" ".join(values))}"' if values else ""


def _text(text: str) -> str:
    """An attribute's value, or an element's content."""
    return escape(_spelled_out(text)) if _NOT_PLAIN.search(text) else text


def _spelled_out(text: str) -> str:
    """XML cannot hold control characters."""
    return _NOT_IN_XML.sub(lambda match: ascii(match[0])[1:-1], text)
