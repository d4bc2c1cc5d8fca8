"""Word-align Tatoeba's Spanish and Chinese sentence pairs, for the paper's grid.

Run: pip install eflomal jieba; python tests/benchmarks/align_tatoeba.py DATA OUTPUT
It writes the bitexts OUTPUT/tatoeba-es and OUTPUT/tatoeba-zh, which `--alignments` takes.
eflomal samples without a seed, so two runs differ in a few links.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import eflomal
import jieba

TOKEN = re.compile(r"\w+(?:-\w+)*|'\w+|[^\w\s]")


def align(pairs, prefix, language):
    rows = [line.lower().split("\t") for line in pairs.read_text("utf-8").splitlines()]
    split = jieba.cut if language == "zh" else TOKEN.findall
    english = [" ".join(TOKEN.findall(row[0])) + "\n" for row in rows]
    foreign = [" ".join(word for word in split(row[1]) if word.strip()) + "\n" for row in rows]
    with TemporaryDirectory() as folder:
        forward, backward = Path(folder, "forward"), Path(folder, "backward")
        eflomal.Aligner().align(foreign, english, str(forward), str(backward))
        directions = zip(
            forward.read_text().splitlines(), backward.read_text().splitlines(), strict=True
        )
        # The links on which both directions agree.
        links = [" ".join(sorted(set(a.split()) & set(b.split()))) + "\n" for a, b in directions]
    for suffix, lines in [("en", english), (language, foreign), ("links", links)]:
        prefix.with_suffix(f".{suffix}").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    for language in ("es", "zh"):
        pairs = data / "alignments" / f"tatoeba-en-{language}.tsv"
        align(pairs, output / f"tatoeba-{language}", language)
