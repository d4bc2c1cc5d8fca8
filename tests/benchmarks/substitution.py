"""Time the substitution rankers beside one pass of BERT-base over the same sentences.

Run: python tests/benchmarks/substitution.py DATA [--db FILE] [--neural]
DATA holds lexsub/. BERT runs in ONNX Runtime at full precision, without its prediction head.
Everything has one thread, and times are CPU times.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

import sensedb
from sensedb.runtime import open_session
from sensedb.substitution import onnx_graph
from sensedb.substitution.masked_model import model_files
from sensedb_build.evaluate.substitutes import offset_in
from sensedb_build.evaluate.substitutes_data import read_items

BERT_SENTENCES = 100
REPEATS = 3


def full_precision(graph, value, weight, bias):
    if len(weight) > 10_000:  # the vocabulary
        return value
    return graph.add("Add", graph.add("MatMul", value, np.ascontiguousarray(weight.T)), bias)


def bert_timer():
    config, tokenizer, weights = model_files("google-bert/bert-base-uncased")
    with patch.object(onnx_graph.GraphBuilder, "product", full_precision):
        graph = onnx_graph.masked_model_graph(json.loads(config.read_bytes()), load_file(weights))
    session, encode = open_session(graph, 1), Tokenizer.from_file(str(tokenizer)).compile().encode

    def run(query):
        ids = np.array([encode(query["context"]).ids])
        session.run(None, {"ids": ids, "position": np.array(0)})

    return lambda queries: each(run, queries[:: len(queries) // BERT_SENTENCES])


def each(function, queries):
    start = time.process_time()
    for query in queries:
        function(query)
    return (time.process_time() - start) / len(queries)


def static_times(path, queries):
    """A first pass after opening the file, and a second, when its entries are in the cache."""
    with sensedb.open(path) as db:
        db.substitutes("")  # Loads the vectors.
        return [each(lambda query: db.substitutes(**query), queries) for _ in range(2)]


def command_seconds(path, *arguments, stdin=""):
    command = [Path(sys.executable).with_name("sensedb"), "substitute", "--db", path, *arguments]
    start = time.perf_counter()
    subprocess.run(command, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    parser.add_argument("--neural", action="store_true")
    options = parser.parse_args()
    db, bert = sensedb.open(options.db), bert_timer()
    for name in ("semeval-trial", "coinco-test"):
        file = options.data / "lexsub" / f"{name}.tsv"
        queries = [
            {"word": item.word, "pos": item.pos, "context": item.context, "offset": offset}
            for item in read_items(file, file.with_suffix(".gold"))
            if (offset := offset_in(db, item)) is not None
        ]
        peer = bert(queries)
        first, second = np.min([static_times(db.path, queries) for _ in range(REPEATS)], axis=0)
        print(f"{name}, {len(queries):,} queries: BERT-base {peer * 1e3:.1f} ms")
        for label, seconds in ("first pass", first), ("second pass", second):
            print(f"  static, {label}: {seconds * 1e6:.0f} µs, {peer / seconds:.0f} times as fast")
        if options.neural:
            load = each(lambda query: db.substitutes(**query, ranker="neural"), queries[:1])
            seconds = each(lambda query: db.substitutes(**query, ranker="neural"), queries[:100])
            print(f"  neural: first call {load:.1f} s, then {seconds * 1e3:.0f} ms")
    lines = "".join(json.dumps(query) + "\n" for query in queries)
    one = min(command_seconds(db.path, "bug", "-c", "A bug bit me.") for _ in range(REPEATS))
    batch = command_seconds(db.path, "-", stdin=lines)
    print(f"command (wall time): one word {one:.2f} s, {len(queries):,} lines {batch:.1f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
