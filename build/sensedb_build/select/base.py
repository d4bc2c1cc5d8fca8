"""Starting from a finished database: the entries that a sheet touches, and their senses so far."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import sensedb
from sensedb import queries
from sensedb.labels import EQUIVALENCE, PARTS_OF_SPEECH, RELATIONS
from sensedb_build.pairs.rows import empty_graph, keep_rows
from sensedb_build.select.given import REMOVE_ALL, apply_sheet, members_first, sheet_terms
from sensedb_build.tables import UNKNOWN, EntryKey, GivenMember, GivenSense, Graph, Sheet, Tally

_BEHIND = 0.9  # An entry's first old sense weighs this much of the sheet's last.
_LEAST_REPETITION = 0.5  # Two senses are one if they share half the new one's members.
_PAIRS = """
    SELECT paraphrase, score, relation, source, predicted_score, predicted_relation
    FROM paraphrases JOIN predictions USING (word, pos, paraphrase) WHERE word = ? AND pos = ?"""
_RELATION = {name: number for number, name in enumerate(RELATIONS)} | {None: UNKNOWN}


def touched_entries(sheet: Sheet) -> list[EntryKey]:
    keys = {*sheet.senses, *sheet.opposites, *sheet.removed}
    return sorted(keys, key=lambda key: (key[0], PARTS_OF_SPEECH.index(key[1])))


def amend(base: Path, sheet: Sheet, tally: Tally, *, guard: bool) -> tuple[Graph, Sheet]:
    """The entries to write anew, and all their senses: the sheet's, and then the file's own.

    They are those that the sheet has rows for, and its members that the file lacks.
    """
    touched = set(touched_entries(sheet))
    with sensedb.open(base) as db:
        graph = apply_sheet(_stored_pairs(db, sheet), sheet, tally, both_ways=False, guard=guard)
        keys = zip(graph.entry_term.tolist(), graph.entry_pos.tolist(), strict=True)
        is_wanted = [
            key in touched or not _has_entry(db, key)
            for key in ((graph.terms[term], PARTS_OF_SPEECH[pos]) for term, pos in keys)
        ]
        graph = keep_rows(graph, np.array(is_wanted, bool)[graph.row_entry])
        senses = {
            key: _merged(sheet.senses.get(key, ()), _stored_senses(db, key, sheet))
            for key in touched
        }
    merged = sheet._replace(senses={key: found for key, found in senses.items() if found})
    # An entry that has lost every sense keeps its weaker paraphrases, which are then clustered.
    return members_first(graph, merged), merged


def _has_entry(db: sensedb.Database, key: EntryKey) -> bool:
    return any(
        (e.word, e.pos) == key for e in queries.find_entries(db.connection, *key, exact=True)
    )


def _stored_pairs(db: sensedb.Database, sheet: Sheet) -> Graph:
    found = {
        key: rows for key in touched_entries(sheet) if (rows := db.connection.query(_PAIRS, key))
    }
    rows = [row for pairs in found.values() for row in pairs]
    terms = sorted(
        sheet_terms(sheet).union([word for word, _ in sheet.removed], [row[0] for row in rows])
    )
    if not rows:
        return replace(empty_graph(), terms=terms)
    id_of = {text: index for index, text in enumerate(terms)}
    texts, scores, relations, sources, *predicted = zip(*rows, strict=True)
    names = sorted(set(sources) - {None})
    unknown = np.full(len(rows), np.nan, np.float32)
    return Graph(
        terms=terms,
        entry_term=np.array([id_of[word] for word, _ in found], np.int32),
        entry_pos=np.array([PARTS_OF_SPEECH.index(pos) for _, pos in found], np.int8),
        starts=np.cumsum([0, *map(len, found.values())]),
        term=np.array([id_of[text] for text in texts], np.int32),
        score=np.array(scores, np.float32),
        relation=np.array([_RELATION[name] for name in relations], np.int8),
        independent=unknown,
        probability=unknown,
        cost=unknown,
        predicted_score=np.array(predicted[0], bool),
        predicted_relation=np.array(predicted[1], bool),
        source=np.array([names.index(name) if name else UNKNOWN for name in sources], np.int16),
        source_names=names,
    )


def _stored_senses(db: sensedb.Database, key: EntryKey, sheet: Sheet) -> list[GivenSense]:
    """The entry's default senses in the file, less what the sheet removes or calls opposite."""
    unwanted = {*sheet.removed.get(key, ()), *sheet.opposites.get(key, ())}
    senses = []
    for sense in () if REMOVE_ALL in unwanted else db.senses(*key, exact=True):
        members = sorted(sense.members, key=lambda member: -member.score)
        kept = [
            GivenMember(m.text, _RELATION[m.relation], m.usage)
            for m in members
            if m.text not in unwanted
        ]
        if kept and (sense.word, sense.pos) == key:
            ((topics,),) = db.connection.query(
                "SELECT topics FROM default_senses WHERE id = ?", (sense.id,)
            )
            opposites = queries.opposites(db.connection, sense.id)
            senses.append(
                GivenSense(
                    members=tuple(kept),
                    opposites=tuple(
                        text for text in opposites if text not in sheet.removed.get(key, ())
                    ),
                    share=max(sense.weight, 1e-4),
                    definition=sense.definition,
                    example=sense.example,
                    topics=tuple(topics.split(", ")) if topics else (),
                    usage=sense.usage,
                    origin=sense.origin,
                )
            )
    return senses


def _merged(new: Sequence[GivenSense], old: list[GivenSense]) -> tuple[GivenSense, ...]:
    """The new senses, each joined with the old one that it repeats, and then the other old ones."""
    senses = []
    for sense in new:
        repeated = max(old, key=lambda other: _repetition(sense, other), default=None)
        if repeated and _repetition(sense, repeated) >= _LEAST_REPETITION:
            old = [other for other in old if other is not repeated]
            sense = _joined(sense, repeated)
        senses.append(sense)
    scale = _BEHIND * senses[-1].share / old[0].share if senses and old else 1
    senses += [sense._replace(share=sense.share * scale) for sense in old]
    total = sum(sense.share for sense in senses)
    return tuple(sense._replace(share=sense.share / total) for sense in senses)


def _repetition(new: GivenSense, old: GivenSense) -> float:
    """The share of the new sense's members that the old has, and 1 more for a common synonym."""
    relation_of = {member.text: member.relation for member in old.members}
    shared = [member for member in new.members if member.text in relation_of]
    has_synonym = any(m.relation == relation_of[m.text] == EQUIVALENCE for m in shared)
    has_definition = new.definition is not None and new.definition == old.definition
    return len(shared) / len(new.members) + has_synonym + has_definition


def _joined(new: GivenSense, old: GivenSense) -> GivenSense:
    listed = {member.text for member in new.members}
    return new._replace(
        members=(*new.members, *(member for member in old.members if member.text not in listed)),
        opposites=tuple(
            dict.fromkeys([*new.opposites, *(t for t in old.opposites if t not in listed)])
        ),
        definition=new.definition or old.definition,
        example=new.example or old.example,
        topics=new.topics or old.topics,
        usage=new.usage or old.usage,
    )
