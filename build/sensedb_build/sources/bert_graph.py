"""Turns the safetensors weights of a BERT sentence encoder into an ONNX graph."""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from sensedb.substitution.onnx_graph import RUNTIME, GraphBuilder
from sensedb_build.tables import Floats


def bert_graph(weights_file: Path) -> bytes:
    """A model from unpadded `input_ids` (texts, tokens) to each token's last state."""
    config = json.loads(weights_file.with_name("config.json").read_bytes())
    if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
        raise ValueError("only a BERT model can do without model.onnx")
    graph = _EncoderGraph(load_file(weights_file), config["layer_norm_eps"])
    words, positions, segments = (
        graph.tensors[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    zero, length = np.zeros(1, np.int64), graph.add("Shape", "input_ids", start=1)
    placed = graph.add("Slice", positions + segments[0], zero, length)
    # Most of a multilingual model is its table of tokens, which half precision serves as well.
    tokens = graph.add("Gather", words.astype(np.float16), "input_ids")
    states = graph.add("Add", graph.add("Cast", tokens, to=TensorProto.FLOAT), placed)
    states = graph.norm(states, "embeddings.LayerNorm")
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}", config["num_attention_heads"])
    return graph.model(states)


class _EncoderGraph(GraphBuilder):
    def product(self, value: str, weight: Floats, bias: Floats) -> str:
        """In floats: rounding to integers would make a text's vector depend on its batch."""
        return self.add("Add", self.add("MatMul", value, weight.T), bias)

    def layer(self, states: str, name: str, heads: int) -> str:
        def added(states: str, change: str, part: str) -> str:
            change = self.dense(change, f"{name}.{part}.dense")
            return self.norm(self.add("Add", states, change), f"{name}.{part}.LayerNorm")

        inputs = [
            self.dense(states, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        attended = self.add("MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=heads)
        states = added(states, attended, "attention.output")
        expanded = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"))
        return added(states, expanded, "output")

    def model(self, output: str) -> bytes:
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
        states = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", [ids], [states], self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
