"""An encoder that comes as BERT's safetensors, as the multilingual one does."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from sensedb.errors import InputError
from sensedb_build.sources.encoder import Encoder

WORDS, WIDTH, HEADS = ["[UNK]", "das", "alte", "schloss"], 8, 2
LAYER = "encoder.layer.0"
DENSE = "attention.self.query attention.self.key attention.self.value attention.output.dense"
NORMS = "embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"


@pytest.fixture
def tensors(tmp_path):
    """Writes a random model of one layer into the folder."""
    shapes = {
        f"embeddings.{n}_embeddings.weight": (4, WIDTH) for n in ("word", "position", "token_type")
    }
    for name in (*DENSE.split(), "intermediate.dense", "output.dense"):
        shapes |= {f"{LAYER}.{name}.weight": (WIDTH, WIDTH), f"{LAYER}.{name}.bias": (WIDTH,)}
    shapes |= {
        f"{name}.LayerNorm.{part}": (WIDTH,) for name in NORMS for part in ("weight", "bias")
    }
    random = np.random.default_rng(0)
    tensors = {
        name: random.standard_normal(shape, np.float32) / 2 for name, shape in shapes.items()
    }
    save_file(tensors, tmp_path / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": HEADS}
    (tmp_path / "config.json").write_text(json.dumps(config))
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": WORDS[0]}
    tokenizer = {"version": "1.0", "model": model, "pre_tokenizer": {"type": "Whitespace"}}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return tensors


def by_the_formulas(tensors, ids):
    def dense(x, name):
        return x @ tensors[f"{LAYER}.{name}.weight"].T + tensors[f"{LAYER}.{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    word, position, segment = list(tensors.values())[:3]
    x = norm(word[ids] + position[: len(ids)] + segment[0], NORMS[0])
    q, k, v = (dense(x, n).reshape(len(ids), HEADS, -1).swapaxes(0, 1) for n in DENSE.split()[:3])
    attended = softmax(q @ k.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, axis=2) @ v
    x = norm(x + dense(np.hstack(attended), "attention.output.dense"), NORMS[1])
    wide = dense(x, "intermediate.dense")
    mean = norm(x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, "output.dense"), NORMS[2]).mean(0)
    return mean / np.linalg.norm(mean)


def test_the_graph_computes_bert(tmp_path, tensors):
    vectors = Encoder(tmp_path).encode(["das alte schloss", "schloss", "schloss alte das"])
    expected = [by_the_formulas(tensors, ids) for ids in ([1, 2, 3], [3], [3, 2, 1])]
    np.testing.assert_allclose(vectors, expected, atol=2e-3)


@pytest.mark.usefixtures("tensors")
def test_another_family_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "mpnet", "hidden_act": "gelu"}')
    with pytest.raises(InputError, match="only a BERT model"):
        Encoder(tmp_path)
