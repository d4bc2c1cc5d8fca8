import subprocess
import sys

import numpy as np
import pytest
from scipy.special import erf, log_softmax, softmax

import sensedb
from sensedb.runtime import open_session
from sensedb.substitution.masked_model import model_files
from sensedb.substitution.neural import DEFAULT_MODEL
from sensedb.substitution.onnx_graph import FAMILIES, masked_model_graph

WIDTH, HEADS, VOCABULARY = 16, 2, 30


def plain_model(family, ids, position):
    """Random tensors for a model of one layer, and its prediction by the textbook formulas."""
    random, tensors = np.random.default_rng(0), {}

    def tensor(name, *shape):
        return tensors.setdefault(name, random.normal(0, 0.4, shape).astype(np.float32))

    def dense(x, name, size=WIDTH):
        return x @ tensor(f"{name}.weight", size, x.shape[-1]).T + tensor(f"{name}.bias", size)

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * tensor(f"{name}.weight", WIDTH) + tensor(f"{name}.bias", WIDTH)

    def gelu(x):
        return x * (1 + erf(x / 2**0.5)) / 2

    stack, *names, head, head_norm, bias = FAMILIES[family].split()
    *qkv, out, first_norm, up, down, last_norm = (f"{family}.{stack}.0.{name}" for name in names)
    prefix = f"{family}.embeddings"
    words = tensor(f"{prefix}.word_embeddings.weight", VOCABULARY, WIDTH)
    places = np.arange(len(ids)) + 2 * (family == "roberta")
    x = words[ids] + tensor(f"{prefix}.position_embeddings.weight", 12, WIDTH)[places]
    if family != "distilbert":
        x += tensor(f"{prefix}.token_type_embeddings.weight", 2, WIDTH)[0]
    x = norm(x, f"{prefix}.LayerNorm")
    q, k, v = (dense(x, name).reshape(len(ids), HEADS, -1).swapaxes(0, 1) for name in qkv)
    attended = softmax(q @ k.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, axis=-1) @ v
    x = norm(x + dense(attended.swapaxes(0, 1).reshape(x.shape), out), first_norm)
    x = norm(x + dense(gelu(dense(x, up, 2 * WIDTH)), down), last_norm)
    logits = norm(gelu(dense(x[position], head)), head_norm) @ words.T + tensor(bias, VOCABULARY)
    return tensors, log_softmax(logits)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_graph_computes_the_model(family):
    ids = [3, 1, 4, 1, 5]
    tensors, wanted = plain_model(family, ids, 2)
    config = {"model_type": family, "num_attention_heads": HEADS, "num_hidden_layers": 1}
    session = open_session(masked_model_graph(config, tensors), 1)
    # Two more tokens are there, to which the others may not attend.
    attention = np.zeros((1, 1, 7, 7), np.float32)
    attention[..., 5:] = -1e4
    lists = {"ids": [[*ids, 9, 2]], "positions": range(7), "rows": [2], "words": range(VOCABULARY)}
    inputs = {name: np.array(values) for name, values in lists.items()}
    _, logits = session.run(None, inputs | {"attention": attention})
    assert log_softmax(logits[0, 0]) == pytest.approx(wanted, abs=0.15)


@pytest.mark.parametrize(
    ("context", "sense"),
    [
        ("The compiler has a bug", "glitch"),
        ("a bug crawled up the wall", "insect"),
        ("We fixed two bugs in the <mask> code.", "glitch"),
        ("word " * 5000 + "and then a bug crawled up the wall " + "1," * 5000, "insect"),
    ],
    ids=range(4),
)
def test_the_default_model(db, context, sense):
    best, _ = db.disambiguate("bug", context=context, ranker="neural")[0]
    assert sense in [member.text for member in best.members]
    assert db.substitutes("bug", context=context, ranker="neural")[0].sense_id == best.id


def test_without_a_context_it_is_the_static_ranker(db):
    assert db.substitutes("bug", ranker="neural") == db.substitutes("bug")


def test_a_folder(db, tmp_path):
    query = {"word": "bugs", "context": "We fixed two bugs."}
    with pytest.raises(sensedb.InputError, match=r"holds config\.json"):
        db.substitutes(**query, ranker=f"neural:{tmp_path}")
    for file in model_files(DEFAULT_MODEL):
        (tmp_path / file.name).write_text('{"model_type": "gpt2"}')
    with pytest.raises(sensedb.InputError, match="its type is gpt2"):
        db.substitutes(**query, ranker=f"neural:{tmp_path}")
    for file in model_files(DEFAULT_MODEL):
        (tmp_path / file.name).unlink()
        (tmp_path / file.name).symlink_to(file)
    wanted = db.substitutes(**query, ranker="neural")
    assert db.substitutes(**query, ranker=f"neural:{tmp_path}") == wanted


def test_the_graph_is_made_once():
    program = (
        "import sys, sensedb; assert sensedb.augment('She purchased a car.', ranker='neural');"
        "print('onnx' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert runs[1].strip() == "False"


def test_a_missing_extra_is_named(db, monkeypatch):
    for module in ("neural", "masked_model"):
        monkeypatch.delitem(sys.modules, f"sensedb.substitution.{module}")
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(sensedb.UsageError, match=r"sensedb\[neural\]"):
        db.substitutes("bug", context="A bug.", ranker="neural")
