"""Annotating's share of a whole build whose vectors are given.

    annotating.py VECTORS PAIRS [PAIRS ...]

VECTORS is a file of word vectors. Each of PAIRS is an input without scores, such as
xxxl-lexical-pairs.tsv. A build is a process of its own, and runs twice, so that the second finds
its kernels compiled. The stage that is timed includes pruning.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def build(pairs, vectors):
    with tempfile.TemporaryDirectory() as folder:
        options = ["-o", Path(folder, "out.db"), "--embeddings", vectors, "--quiet", "--json"]
        command = [sys.executable, "-m", "sensedb", "build", pairs, *options]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


if __name__ == "__main__":
    vectors, *inputs = sys.argv[1:]
    print("| Input | Paraphrases | Build | Annotating | Share |\n|---|---|---|---|---|")
    for pairs in inputs:
        report = [build(pairs, vectors) for _ in range(2)][-1]
        whole, part = report["seconds"], report["stages"]["Annotating"]
        rows = report["stored"]["paraphrases"]
        print(
            f"| {Path(pairs).name} | {rows:,} | {whole:.1f} s | {part:.1f} s | {part / whole:.0%} |"
        )
