import gzip
import os
import socket
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from sensedb.errors import InputError
from sensedb_build.sources import embed, term_vectors
from sensedb_build.sources.encoder import Encoder
from sensedb_build.sources.encoder_files import DEFAULT_CHECKSUM, DEFAULT_ENCODER, model_files
from sensedb_build.sources.vector_cache import CACHE_VARIABLE
from sensedb_build.sources.vector_files import read_vectors

VECTORS = {
    b"Bug": [9, 9],
    b"caf\xe9": [1, 1],
    b"bug": [3, 4],
    b"Paris": [0, 2],
    b"PARIS": [2, 0],
    b"take_off": [-1, 0],
    b"take": [3, 0],
    b"nan": [0, 4],
    b"void": [0, 0],
}
EXPECTED = {
    "bug": [0.6, 0.8],
    "paris": [0, 1],
    "take off": [-1, 0],
    "take nan unknown": [0.6, 0.8],
    "void": [0, 0],
    "café": [0, 0],
}
HEADER = b"%d 2\n" % len(VECTORS)
TEXT = b"".join(b"%s %.1f %.1f\n" % (key, *vector) for key, vector in VECTORS.items())
RECORDS = [key + b" " + np.float32(vector).tobytes() for key, vector in VECTORS.items()]
FILES = {
    "glove": TEXT + b". . . 1 2\n",
    "word2vec": HEADER + TEXT,
    "windows": b"\xef\xbb\xbf" + (HEADER + TEXT).replace(b"\n", b" \r\n\r\n"),
    "spreadsheet": TEXT.replace(b" ", b"\t").replace(b".", b","),
    "binary": HEADER + b"".join(RECORDS),
    "binary, gzipped": gzip.compress(HEADER + b"\n".join(RECORDS)),
}
TEXTS = ["bug", "insect", "a motor coach", "[SEP]", "long " * 300]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "vectors"


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.delenv(CACHE_VARIABLE, raising=False)


@pytest.fixture(scope="module")
def encoded():
    return embed(TEXTS, None)[0]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_vectors(file, name):
    file.write_bytes(FILES[name])
    vectors, is_default = embed(list(EXPECTED), file)
    np.testing.assert_allclose(vectors, list(EXPECTED.values()), atol=1e-6)
    assert not is_default


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors"),
        (b"chien 1 2\n", "none of the input's words"),
        (b"big\tlarge\n", "line 1: expected a word and its"),
        (b"cat 1 2\nbug 1\ndog 1 2\n", "line 2: expected a word and its 2 numbers"),
        (b"cat 1 2\nbug 1 2 3\n", "line 2"),
        (b"cat 1 2\nbug 1 nan\n", "line 2"),
        (b"cat 1 2\nbug 1 1e300\n", "line 2"),
        (b"bug 1 2\ncat 1", "line 2"),
        (b"3 2\nbug 1 2\n", "cut short after 1 of its 3"),
        (FILES["binary"][:-3], "cut short"),
        (b"1 999999999\nbug \0", "dimensions"),
        (b"\xba\x16\x4f\x2f\x0c", "fastText model is cut short"),
    ],
    ids=range(12),
)
def test_a_bad_vector_file_is_refused(file, content, message):
    file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        embed(["bug"], file)


def test_memory_follows_the_vectors_used(file):
    record = np.ones(1000, dtype=np.float32).tobytes()
    file.write_bytes(b"10000 1000\n" + b"".join(b"w%d %s" % (i, record) for i in range(10_000)))
    tracemalloc.start()
    try:
        assert list(read_vectors(file, {"w9999"})) == ["w9999"]
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("word2vec_pre_kv_c", {}),
        ("crime-and-punishment.vec", {}),
        ("test_glove.txt", {"no_header": True}),
        ("toy-model.bin", None),
    ],
)
def test_real_files_agree_with_gensim(shared_data, name, options):
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    path = shared_data / "embeddings" / name
    if options is None:
        model, unseen = load_facebook_vectors(str(path)), ["unseen"]
    else:
        model, unseen = KeyedVectors.load_word2vec_format(path, **options), []
    words = [word for word in model.index_to_key if word.isalpha() and word.islower()] + unseen
    vectors = read_vectors(path, set(words))
    np.testing.assert_allclose([vectors[word] for word in words], model[words], atol=1e-6)


def test_the_encoder_gives_meaningful_unit_vectors(encoded):
    np.testing.assert_allclose(np.linalg.norm(encoded, axis=1), 1, rtol=1e-5)
    assert encoded[0] @ encoded[1] > encoded[0] @ encoded[2] + 0.2


def test_a_vector_does_not_depend_on_its_batch(encoded):
    vectors, is_default = embed([*map(str, range(400)), *TEXTS[::-1]], None)
    np.testing.assert_array_equal(vectors[:399:-1], encoded)
    assert Encoder().checksum == DEFAULT_CHECKSUM
    assert is_default


def test_a_copy_of_the_default_encoder_is_recognised(tmp_path, encoded):
    with pytest.raises(InputError, match="expected a folder that holds"):
        embed(TEXTS, tmp_path)
    for path in model_files(DEFAULT_ENCODER):
        (tmp_path / path.name).symlink_to(path)
    vectors, is_default = embed(TEXTS, tmp_path)
    np.testing.assert_array_equal(vectors, encoded)
    assert is_default


def test_a_damaged_encoder_is_refused(tmp_path):
    for name in "model.onnx", "tokenizer.json":
        (tmp_path / name).write_text("{")
    with pytest.raises(InputError, match="not a usable ONNX encoder"):
        embed(TEXTS, tmp_path)


def test_past_the_budget_only_the_commonest_unknown_words_are_encoded():
    terms = ["bug-insect", "insect bug", "systematise", "qzxv", "4891", "take off"]
    vectors, _ = term_vectors(terms, None, most_encoded=1)
    bug, insect, *whole = embed(["bug", "insect", "systematise", "take off"], None)[0]
    mean = (bug + insect) / np.linalg.norm(bug + insect)
    expected = [mean, mean, whole[0], 0 * bug, 0 * bug, whole[1]]
    np.testing.assert_allclose(vectors[:], expected, atol=1e-6)


def test_an_encoders_identity_covers_weights_in_another_file(tmp_path):
    import onnx

    model, tokenizer = model_files(DEFAULT_ENCODER)
    (tmp_path / "tokenizer.json").symlink_to(tokenizer)
    onnx.save(
        onnx.load(model), tmp_path / "model.onnx", save_as_external_data=True, location="weights"
    )
    before = Encoder(tmp_path).checksum
    with (tmp_path / "weights").open("r+b") as weights:
        weights.write(bytes(64))
    assert Encoder(tmp_path).checksum != before


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin"])
def test_old_and_new_fasttext_models_are_read_and_refused_when_cut_short(tmp_path, name):
    from gensim.test.utils import datapath

    content = Path(datapath(name)).read_bytes()
    (tmp_path / "whole.bin.gz").write_bytes(gzip.compress(content))
    for path in Path(datapath(name)), tmp_path / "whole.bin.gz":
        assert set(read_vectors(path, {"night", "nightishly", "a phrase"})) == {
            "night",
            "nightishly",
        }
    for size in 30, 200, 201, 5000, len(content) // 2:
        (tmp_path / "cut.bin").write_bytes(content[:size])
        with pytest.raises(InputError, match="cut short"):
            read_vectors(tmp_path / "cut.bin", {"night"})


def test_the_cache_spares_the_encoder(file, monkeypatch, encoded):
    monkeypatch.setenv(CACHE_VARIABLE, str(file))
    embed(TEXTS[:3], None)
    asked, encode = [], Encoder.encode

    def spy(self, texts, spread):
        asked.extend(texts)
        return encode(self, texts, spread)

    monkeypatch.setattr(Encoder, "encode", spy)
    np.testing.assert_array_equal(embed(TEXTS, None)[0], encoded)
    assert asked == TEXTS[3:]


def test_the_cache_leaves_another_database_alone(file, monkeypatch):
    with closing(sqlite3.connect(file)) as other:
        other.execute("CREATE TABLE notes (text)")
    before = file.read_bytes()
    monkeypatch.setenv(CACHE_VARIABLE, str(file))
    with pytest.raises(InputError, match="some other database"):
        embed(["qzxv"], None)
    assert file.read_bytes() == before


def test_without_a_network_the_error_names_the_way_round(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "no_proxy": "127.0.0.1",
        }
        result = subprocess.run(
            [sys.executable, "-c", "from sensedb_build.sources.encoder import Encoder; Encoder()"],
            env=os.environ | hub,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert f"cannot download {DEFAULT_ENCODER}" in result.stderr
    assert "--embeddings" in result.stderr
