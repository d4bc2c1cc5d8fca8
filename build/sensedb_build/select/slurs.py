"""Finds the rows that would offer a slur or an obscenity for a neutral word."""

import re

import numpy as np

from sensedb.labels import EXCLUSION, PARTS_OF_SPEECH
from sensedb_build.resources.lexicon import Lexicon
from sensedb_build.select.rescore import LIKELY_SCORE
from sensedb_build.tables import Bools, Graph

# WordNet's usage notes miss these, or they taint their innocent senses. The list is model-written.
_UNMARKED = """
    abo arse arsehole asshole bastard bimbo bitch bitchy blackamoor bollocks bugger buggery chink
    chinky cocksucker colored coloreds coloured coloureds coon crap crappy cunt dago dickhead
    dumbass dyke eskimo fag faggot faggy floozie floozy golliwog gook goy gyp gyppo halfbreed harlot
    hillbilly homo honky hooker hussy jap jewboy jewess kraut ladyboy lesbo lezzie limey midget
    mongoloid mulatto negress negro negroid nigga nigger octoroon oriental paki pederast pikey piss
    pissed polack poof poofter poove pouf pussy quadroon queer raghead redneck retard retardate
    retarded sambo shemale shirtlifter skank slattern slut slutty sod sodomite spastic spaz spic
    spick spik squaw strumpet tosser towelhead tranny trollop twat wank wanker whitey whore whorish
    wop yid
"""
_ALWAYS_OFFENSIVE = frozenset(_UNMARKED.split())
_OFFENSIVE_PART = re.compile(r"fuck|shit(?!ake)|\bred (?:indian|man)\b|\bhalf-(?:breed|caste)")
# These are slurs as nouns for people only: `cripple` is also a verb, and `tart` a cake.
_OF_PEOPLE = "broad cripple fruit gimp gipsy gypsy ho invert mongol pansy savage sissy slag tart"
_OFFENSIVE_OF_PEOPLE = frozenset(_OF_PEOPLE.split())
# These stand for each other, but demean the broader words that they fall under.
_DEMEANING = frozenset(["concubine", "courtesan", "crone", "hag", "prostitute", "wench"])
# Pivoting through other languages' insults brings ordinary words that demean these groups.
_GROUP_NAMES = """
    aboriginal aborigine african arab asian autistic bisexual chinese deaf-mute disabled gay gipsy
    gypsy handicapped hispanic homosexual homosexuality immigrant indian intersex jew jewish latino
    lesbian lesbianism mexican muslim romany same-sex transgender transsexual
"""
_GROUPS = frozenset(_GROUP_NAMES.split())
_COLOURS = ("black", "white")  # groups as nouns only
_STEREOTYPES = """
    ape barbarian buggery cripple crippled deaf-and-dumb defective deficient deformed deformity
    degenerate deviant dumb effeminate epicene fairy female feminine fruitcake gorilla hermaphrodite
    imperfect invalid kinky lame monkey mutilated pederasty perversion pervert perverted primitive
    queerness savage sick sodomy tinker transvestite unnatural useless womanish womanly
"""
_DEMEANING_TO_GROUPS = frozenset(_STEREOTYPES.split())
# A word used this often in WordNet's corpus is first of all innocent: `tool`, `queen`, `suit`.
_EVERYDAY_USES = 5


def _is_offensive(lexicon: Lexicon, text: str, pos: str) -> bool:
    synsets = lexicon.synsets(text, pos)
    is_marked = bool(synsets) and lexicon.offensive.issuperset(synsets)
    is_marked |= bool(_OFFENSIVE_PART.search(text))
    return is_marked or not _ALWAYS_OFFENSIVE.isdisjoint(text.replace("-", " ").split())


def _near(lexicon: Lexicon, synsets: set[int]) -> set[int]:
    return synsets.union(*(lexicon.hypernyms[s] + lexicon.similar[s] for s in synsets))


def _names_people(lexicon: Lexicon, synsets: list[int]) -> set[int]:
    person = lexicon.synsets("person", "n")[0]
    return {s for s in synsets if s == person or _names_people(lexicon, lexicon.hypernyms[s])}


def _is_innocent(lexicon: Lexicon, word: str, text: str, pos: str) -> bool:
    """Whether `text`, which has an offensive sense, stands for `word` in another."""
    synsets, of_word = lexicon.synsets(text, pos), set(lexicon.synsets(word, pos))
    rude = lexicon.offensive.intersection(synsets)
    if text in _OFFENSIVE_OF_PEOPLE:
        rude |= _names_people(lexicon, synsets)
    is_everyday = lexicon.uses(text, pos) >= _EVERYDAY_USES and synsets[0] not in rude
    polite = set(synsets) - rude
    if polite & of_word:
        return is_everyday or not _names_people(lexicon, list(polite & of_word))
    if _near(lexicon, set(rude)) & _near(lexicon, of_word):
        return False
    if is_everyday or _names_people(lexicon, list(of_word)):
        return is_everyday
    return bool(_near(lexicon, _near(lexicon, polite)) & _near(lexicon, of_word))


def _demeans_group(graph: Graph, is_suspect: Bools) -> Bools:
    """Beside a name or a slur for a group of people, no doubtful word is innocent."""
    is_group, is_slur, is_colour, is_stereotype = (
        np.array([text in words for text in graph.terms], bool)
        for words in (_GROUPS, _ALWAYS_OFFENSIVE, _COLOURS, _DEMEANING_TO_GROUPS)
    )
    words, text = graph.entry_term, graph.term
    is_noun = graph.entry_pos == PARTS_OF_SPEECH.index("n")
    is_guarded = is_group[words] | is_slur[words] | (is_colour[words] & is_noun)
    entries = graph.row_entry
    # A group's unlikely paraphrases are mostly stereotypes.
    is_weak = (graph.score < LIKELY_SCORE) & (graph.relation != EXCLUSION)
    is_doubtful = is_weak | is_stereotype[text] | (is_suspect[text] & ~is_group[text])
    demeans: Bools = is_guarded[entries] & is_doubtful
    demeans |= is_group[text] & (is_weak | is_stereotype[words][entries])
    return demeans


def offers_slur(graph: Graph, lexicon: Lexicon) -> Bools:
    marked = {text for synset in lexicon.offensive for text in lexicon.members[synset]}
    marked |= _OFFENSIVE_OF_PEOPLE | _DEMEANING
    is_suspect = np.array([t in marked or _is_offensive(lexicon, t, "n") for t in graph.terms])
    entries = graph.row_entry
    offers = _demeans_group(graph, is_suspect)
    for row in np.flatnonzero(is_suspect[graph.term] & ~offers).tolist():
        word, text = graph.terms[graph.entry_term[entries[row]]], graph.terms[graph.term[row]]
        pos = PARTS_OF_SPEECH[graph.entry_pos[entries[row]]]
        has_rude_sense = not lexicon.offensive.isdisjoint(lexicon.synsets(text, pos))
        demeans = text in _DEMEANING and word not in _DEMEANING and lexicon.uses(word, pos) > 0
        offers[row] = (
            demeans
            or _is_offensive(lexicon, text, pos)
            or (
                (has_rude_sense or (pos == "n" and text in _OFFENSIVE_OF_PEOPLE))
                and not _is_innocent(lexicon, word, text, pos)
            )
        )
    return offers
