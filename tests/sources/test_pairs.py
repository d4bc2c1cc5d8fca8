import gzip
import math
import random

import numpy as np
import pytest

from sensedb.errors import InputError
from sensedb.labels import PARTS_OF_SPEECH, RELATIONS
from sensedb_build.sources import read_pairs
from sensedb_build.tables import Tally


@pytest.fixture
def read(tmp_path):
    def read(text, *, labels=None, **options):
        path = tmp_path / "mine.tsv.gz"
        path.write_bytes(gzip.compress(text.encode(errors="surrogateescape")))
        if labels:
            options["entailments"] = [tmp_path / "labels.tsv"]
            options["entailments"][0].write_text(labels)
        tally = Tally()
        return read_pairs([path], tally, **options), tally

    return read


def rows(pairs):
    return [
        (
            pairs.terms[pairs.left[row]],
            pairs.terms[pairs.right[row]],
            [*PARTS_OF_SPEECH, None][pairs.pos[row]],
            None if np.isnan(pairs.score[row]) else round(float(pairs.score[row]), 5),
            [*RELATIONS, None][pairs.relation[row]],
        )
        for row in range(len(pairs.left))
    ]


def rule(tag, phrase, paraphrase, score=3.5, tag_cost=0.5, label="Equivalence"):
    features = (
        f"PPDB2.0Score={score} PPDB1.0Score=3 -logp(LHS|e1)={tag_cost} -logp(LHS|e2)=1.5 "
        "-logp(e1|LHS)=9 -logp(e1|e2)=1 -logp(e1|e2,LHS)=3 -logp(e2|e1)=2 -logp(e2|e1,LHS)=4 "
        "Independent=2.5e-1 MVLSASim=NA RarityPenalty=0.01"
    )
    return f"[{tag}] ||| {phrase} ||| {paraphrase} ||| {features} ||| 0-0 ||| {label}\n"


CLEAN = "bug\tbig, fat fly\tn\t3.5\tforward\nnull\tnan\ta\t4\tequivalence\ntrue\tcafé\t\t\t\n"
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
    "capitals and spaces": CLEAN.upper().replace("\t", " \t "),
    "decomposed": CLEAN.replace("é", "e\u0301").replace("fat fly", "fat_fly"),
    "title and header": "My pairs\n\nPhrase\tParaphrase\tPart of speech\tScore\tLabel\n" + CLEAN,
    "commas": 'bug,"big, fat fly",NN,"3,5",ForwardEntailment\n"null",nan,ADJ,4,synonym\ntrue,café',
    "semicolons": "bug;big, fat fly;noun;3,5;hyponym\nnull;nan;[JJ];4;equivalence\n;;;;\ntrue;café",
    "quoted tabs": CLEAN.replace("big, fat fly", '"big, fat fly"'),
    "any order": "bug\tbig, fat fly\tforward\t3.5\tn\nnull\tnan\t4\ta\tequivalence\ntrue\tcafé",
    "data frame": ",score,relation,pos,word2,word1\n"
    '0,3.5,forward,n,"big, fat fly",bug\n1,4,equivalence,a,nan,null\n2,,,,café,true\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_a_pair_list_reads_the_same_however_it_was_saved(read, name):
    pairs, tally = read(SAVED[name])
    assert rows(pairs) == [
        ("bug", "big, fat fly", "n", 3.5, "forward"),
        ("null", "nan", "a", 4, "equivalence"),
        ("true", "café", None, None, None),
    ]
    assert pairs.terms == sorted(pairs.terms)
    assert pairs.source_names == ["mine"]
    assert (tally.read, tally.skipped) == ({"mine.tsv.gz": 3}, {})


def test_a_header_may_name_sources_and_probabilities(read):
    pairs, _ = read("source,target,source,p\nbig,large,zoo,0.5\nbig,huge,,\nbig,vast,ant,1\n")
    assert [pairs.source_names[source] for source in pairs.source] == ["zoo", "mine", "ant"]
    np.testing.assert_equal(pairs.probability, [0.5, np.nan, 1])


def test_between_tabs_a_quotation_mark_is_text(read):
    assert rows(read('"\t\'\nsize="20"\t"big" one\n')[0])[1][:2] == ('size="20"', '"big" one')


def test_empty_and_garbled_sides_are_counted(read):
    pairs, tally = read("a1\t \n\tb1\n\\ xc2 \\ xa0\tc1\n-LRB- and\\/or -RRB-\tit &apos;s\n")
    assert pairs.terms == ["( and/or )", "it 's"]
    assert tally.skipped == {"empty side": 2, "garbled text": 1}


BAD_LINES = [
    ("big,large", "lonely", "expected phrase and paraphrase"),
    ("big,large,3", "big,huge,high", "expected a part of speech, a score"),
    ("big,large,3", "big,huge,3,5", "expected one score"),
    ("big,large,3", "big,huge,1e300", "a score"),
    ("big,large", 'big,"huge', "quoted cell"),
    ("big\tlarge", 'big\t"huge', "quoted cell"),
    ("big,large", "big," + "e" * 501, "longer than the limit"),
    ("big,large", "big,caf\udce9", "UTF-8"),
    *(
        (rule("JJ", "big", "large").strip(), line.strip(), message)
        for line, message in [
            ("[JJ] ||| big ||| huge ||| PPDB2.0Sc", "expected `.TAG"),
            (rule("JJ", "big", "huge", score="high"), "expected a number"),
            (rule("JJ", "big", "huge", score="1e999"), "expected a number"),
            (rule("JJ", "big", "huge", score="NA"), "expected a PPDB2.0Score"),
            (rule("JJ", "big", "huge", label="Equiv"), "expected a label"),
            (rule("JJ", "big", "caf\udce9"), "UTF-8"),
            ("[JJ] ||| big ||| huge ||| Abstract=0 ||| 0-0", "expected PPDB's features"),
        ]
    ),
]


@pytest.mark.parametrize(("good", "bad", "message"), BAD_LINES, ids=range(len(BAD_LINES)))
def test_a_bad_line_is_named_or_skipped(read, good, bad, message):
    text = "\n".join([good] * 2999 + ["", bad, good])
    with pytest.raises(InputError, match=rf"mine.tsv.gz, line 3001: .*{message}"):
        read(text)
    pairs, tally = read(text, skip_bad_lines=True)
    assert (len(pairs.left), pairs.terms) == (3000, ["big", "large"])
    assert tally.skipped == {"bad line": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase\tparaphrase\n", "no rows"),
        ("big\t1.5\nsmall\t2\nred\t3\n", "holds numbers"),
        ("phrase,paraphrase,score\nbig,large,3,5\n", "line 2: expected the header's 3 columns"),
        ("phrase,paraphrase,pos\nbig,large,q\n", "line 2: expected a part of speech"),
        ("lonely\nbig\tlarge\n", "line 1: expected phrase and paraphrase"),
        (rule("S/NP", "a", "b"), "no usable pair.*syntactic rule: 1"),
    ],
    ids=range(6),
)
def test_a_file_of_the_wrong_shape_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_ppdb_2_gives_scores_labels_and_the_heuristic(read):
    pairs, _ = read("\ufeff" + rule("NNS", "Cellphones", "phones", label="ForwardEntailment\r"))
    assert rows(pairs) == [("cellphones", "phones", "n", 3.5, "forward")]
    assert pairs.source_names == ["ppdb"]
    assert pairs.independent[0] == 0.25
    assert pairs.probability[0] == pytest.approx(math.exp(-2))
    assert pairs.cost[0] == pytest.approx(1 + 2 + 3 + 4 + 0.3 * (0.5 + 1.5) + 100 * 0.01)


def test_ppdb_1_names_its_features_otherwise(read):
    features = (
        "RarityPenalty=0.1 p(LHS|e)=3 p(LHS|f)=2 p(e|f)=-0.01 p(e|f,LHS)=1 p(f|e)=3 p(f|e,LHS)=4"
    )
    pairs, _ = read(f"[VP] ||| give up ||| quit ||| {features} ||| 0-0 1-0\n")
    assert rows(pairs) == [("give up", "quit", "v", None, None)]
    assert pairs.probability[0] == 1
    assert pairs.cost[0] == pytest.approx(7.99 + 0.3 * 5 + 10)


def test_phrasal_tags_map_to_parts_of_speech(read):
    tags = ["NP", "VP", "ADJP", "ADVP", "SBAR", "X", ","]
    pairs, _ = read("".join(rule(tag, "a | b", "c") for tag in tags))
    assert [row[2] for row in rows(pairs)] == list("nvarxxx")


def test_syntactic_rules_are_counted(read):
    rules = [("NP", "the [NN,1]", "a [NN,1]"), ("NP\\DT", "p", "q"), ("NN", "", "q")]
    pairs, tally = read("".join(rule(*parts) for parts in [*rules, ("CD", "1,5", "1.5")]))
    assert pairs.terms == ["1,5", "1.5"]
    assert tally.skipped == {"syntactic rule": 2, "empty side": 1}


def test_an_implausible_tag_is_dropped_but_never_its_pair(read):
    lines = [
        rule("CC", "telephone", "phone", 4.5, tag_cost=7.9),
        rule("NN", "telephone", "phone", 4.0),
        rule("RB", "conflict", "clash", 3.0, tag_cost=8),
        rule("UH", "conflict", "clash", 3.5, tag_cost=9, label="OtherRelated"),
    ]
    for seed in range(4):
        pairs, tally = read("".join(random.Random(seed).sample(lines, len(lines))))
        assert sorted(rows(pairs)) == [
            ("conflict", "clash", None, 3.5, "related"),
            ("telephone", "phone", "n", 4.0, "equivalence"),
        ]
        assert tally.skipped == {"implausible tag": 2}


def test_a_tag_must_suit_the_paraphrase_too(read):
    pairs, _ = read(rule("VBD", "knew", "what").replace("(LHS|e2)=1.5", "(LHS|e2)=11.3"))
    assert rows(pairs) == [("knew", "what", None, 3.5, "equivalence")]


def test_entailment_labels_apply_either_way_round(read):
    sides = [("cat", "pet"), ("pet", "cat"), ("hot", "cold"), ("big", "large"), ("big", "pet")]
    pairs, _ = read(
        "".join(rule("NN", *pair) for pair in sides),
        labels="Cat\tpet\thyponym\ncold\thot\tantonym\nbig\tlarge\tsynonym\nup\tdown\tantonym\n",
    )
    relations = [row[4] for row in rows(pairs)]
    assert relations == ["forward", "reverse", "exclusion", "equivalence", "equivalence"]
    np.testing.assert_equal(pairs.independent, [np.nan, np.nan, np.nan, 0.25, 0.25])


def test_an_entailment_file_needs_labels(read):
    with pytest.raises(InputError, match=r"labels\.tsv: expected a relation"):
        read("big\tlarge\n", labels="big\tlarge\n")


def test_every_real_ppdb_pair_comes_back_with_a_score_of_its_own(shared_data):
    paths = sorted((shared_data / "ppdb").glob("ppdb-2.0-[lt]*"))
    given = set()
    for path in paths:
        for line in path.read_text().splitlines():
            _, phrase, paraphrase, features, _, _ = line.split(" ||| ")
            given.add((phrase, paraphrase, float(features.split()[0].partition("=")[2])))
    found = rows(read_pairs(paths, Tally()))
    assert {(*row[:2], row[3]) for row in found} <= given
    assert {row[:2] for row in found} == {row[:2] for row in given}
    assert ("cellphones", "phones", "n", "forward") in {(*row[:3], row[4]) for row in found}


def test_the_real_pair_list_has_two_empty_sides(shared_data):
    tally = Tally()
    pairs = read_pairs([shared_data / "ppdb" / "xxxl-lexical-pairs.tsv"], tally)
    assert tally.skipped["empty side"] == 2
    assert len(pairs.left) + tally.skipped.total() == tally.read.total() == 210_372


def test_ppdb_keeps_many_like_terms_apart(read):
    sides = [(f"w{number}", f"w{number * 7 % 5000} up") for number in range(20_000)]
    pairs, _ = read("".join(rule("NN", *pair) for pair in sides))
    assert [row[:2] for row in rows(pairs)] == sides
