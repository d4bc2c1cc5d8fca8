"""Write a gzipped file in PPDB 2.0's exact format: generate_ppdb.py LINES OUT.gz

The words are real and the pairs random. As in PPDB, a few phrases have thousands of paraphrases
and most have a handful, paraphrases share paraphrases, and pairs come back under other tags.
"""

import re
import sys
from pathlib import Path

import numpy as np
from isal import igzip
from wordfreq import top_n_list

BATCH = 20_000
LINES_PER_TERM = 25
MAX_WORDS = 100_000
TAGS = "NN NNS NNP NP VB VBD VBG VBN VBZ VP JJ ADJP RB X".split()  # noqa: SIM905
LABELS = ["Equivalence", "Exclusion", "Independent", "OtherRelated", "ForwardEntailment"]
TEMPLATE = (
    "{tag} ||| {phrase} ||| {paraphrase} ||| PPDB2.0Score={score} PPDB1.0Score={sum}0 "
    "-logp(LHS|e1)={tag_cost} -logp(LHS|e2)={small} -logp(e1|LHS)={large} -logp(e1|e2)={backward} "
    "-logp(e1|e2,LHS)={large} -logp(e2|LHS)={large} -logp(e2|e1)={forward} "
    "-logp(e2|e1,LHS)={large} AGigaSim={share} Abstract=0 Adjacent=0 CharCountDiff={digit} "
    "CharLogCR={share} ContainsX=0 Equivalence={Equivalence} Exclusion={Exclusion} GlueRule=0 "
    "GoogleNgramSim={share} Identity=0 Independent={Independent} Lex(e1|e2)=63.30685 "
    "Lex(e2|e1)=63.30685 Lexical=1 LogCount=0 MVLSASim=NA Monotonic=1 OtherRelated={OtherRelated} "
    "PhrasePenalty=1 RarityPenalty={rarity} {direction}={ForwardEntailment} "
    "SourceTerminalsButNoTarget=0 SourceWords=1 TargetComplexity={share} TargetFormality={share} "
    "TargetTerminalsButNoSource=0 TargetWords=1 UnalignedSource=0 UnalignedTarget=0 "
    "WordCountDiff=0 WordLenDiff={digit}.00000 WordLogCR=0 ||| 0-0 ||| {label}\n"
)


def generate(path, lines, seed=0):
    random = np.random.default_rng(seed)
    terms = as_bytes(make_terms(max(lines // LINES_PER_TERM, 100), random))
    with igzip.open(path, "wb", compresslevel=2) as file:
        for start in range(0, lines, BATCH):
            file.write(make_lines(min(BATCH, lines - start), terms, random))


def make_terms(count, random):
    """Words, commonest first, and after them phrases of the commoner words."""
    words = [word for word in top_n_list("en", 2 * MAX_WORDS) if word.isascii() and word.isalpha()]
    words = words[: min(count // 2, MAX_WORDS)]
    picks = skewed(len(words), (count - len(words), 3), random)
    return words + [" ".join(words[i] for i in row[: 2 + row[2] % 2]) for row in picks]


def skewed(limit, shape, random):
    """Ranks under `limit`, on a Zipf-Mandelbrot law."""
    offset = limit / 500 + 1
    return (offset * (limit / offset + 1) ** random.random(shape) - offset).astype(int) % limit


def make_lines(count, terms, random):
    left = skewed(len(terms), count, random)
    # Paraphrases lie in one of three neighbourhoods, a phrase's senses, or anywhere at all.
    centre = (left // 16 * 7919 + random.integers(3, size=count) * 104_729) % len(terms)
    right = (centre + skewed(400, count, random)) % len(terms)
    right = np.where(random.random(count) < 0.3, skewed(len(terms), count, random), right)
    turn = random.random(count) < 0.5
    left, right = np.where(turn, right, left), np.where(turn, left, right)
    tag = (left + random.geometric(0.7, count)) % len(TAGS)
    tag_cost = random.exponential(0.7, count).clip(max=3.8)
    repeats = np.flatnonzero(random.random(count) < 0.15)
    left[repeats], right[repeats] = left[repeats - 1], right[repeats - 1]
    tag_cost[repeats] += random.uniform(0, 9, len(repeats))
    tag[random.random(count) < 0.02] = len(TAGS)

    forward, backward = random.uniform(0.5, 14, (2, count))
    chances = random.dirichlet([0.5, 0.1, 1.5, 0.7, 0.6], count)
    reverse = random.integers(2, size=count)
    label = chances.argmax(axis=1)
    fields = {
        "tag": as_bytes([f"[{name}]" for name in [*TAGS, "S/NP"]])[tag],
        "phrase": terms[left],
        "paraphrase": terms[right],
        "score": decimals(1.2 + random.gamma(4, 0.4, count).clip(max=5.8)),
        "sum": decimals(forward + backward),
        "tag_cost": decimals(tag_cost),
        "forward": decimals(forward),
        "backward": decimals(backward),
        "rarity": decimals(np.exp(-random.integers(0, 14, count))),
        "direction": as_bytes(["ForwardEntailment", "ReverseEntailment"])[reverse],
        "label": as_bytes([*LABELS, "ReverseEntailment"])[label + reverse * (label == 4)],
    }
    fields |= {name: decimals(chances[:, at], 6) for at, name in enumerate(LABELS)}
    highest = {"share": 1, "small": 6, "large": 17}

    def column(name):
        if name == "digit":
            return random.integers(ord("0"), ord("9"), (count, 1), dtype=np.uint8)
        return fields[name] if name in fields else decimals(random.uniform(0, highest[name], count))

    parts = [
        column(part) if at % 2 else np.broadcast_to(as_bytes([part]), (count, len(part)))
        for at, part in enumerate(re.split(r"[{}]", TEMPLATE))
        if part
    ]
    padded = np.hstack(parts).ravel()
    return padded[padded != 0].tobytes()


def as_bytes(texts):
    """One row of bytes for each text, padded with zeros."""
    return np.array(texts, dtype=bytes).view(np.uint8).reshape(len(texts), -1)


def decimals(values, places=5):
    """Numbers from 0 to 100, as rows of bytes."""
    units = np.rint(values * 10**places).astype(np.uint32)
    rows = np.full((len(values), places + 3), ord("."), dtype=np.uint8)
    for column in [*range(places + 2, 2, -1), 1, 0]:
        units, digit = np.divmod(units, 10)
        rows[:, column] = digit + ord("0")
    rows[rows[:, 0] == ord("0"), 0] = 0
    return rows


if __name__ == "__main__":
    generate(Path(sys.argv[2]), int(sys.argv[1]))
