"""Turns the weights of a BERT, DistilBERT or RoBERTa masked language model into an ONNX graph.

Their publishers offer safetensors only. The three differ in little but their tensors' names.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from sensedb.network import Floats

# Each family's names for: a layer; its query, key, value, attention output and norm; its
# expansion, contraction and norm; and the prediction head's dense layer, norm and bias.
_BERT_LAYER = """attention.self.query attention.self.key attention.self.value
    attention.output.dense attention.output.LayerNorm
    intermediate.dense output.dense output.LayerNorm"""
FAMILIES = {
    "bert": f"""encoder.layer {_BERT_LAYER}
        cls.predictions.transform.dense cls.predictions.transform.LayerNorm cls.predictions.bias""",
    "roberta": f"encoder.layer {_BERT_LAYER} lm_head.dense lm_head.layer_norm lm_head.bias",
    "distilbert": """transformer.layer attention.q_lin attention.k_lin attention.v_lin
        attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm
        vocab_transform vocab_layer_norm vocab_projector.bias""",
}
INPUTS = {
    "ids": (TensorProto.INT64, [1, "tokens"]),
    "positions": (TensorProto.INT64, ["tokens"]),
    "attention": (TensorProto.FLOAT, [1, 1, "tokens", "tokens"]),  # added to its logits
    "rows": (TensorProto.INT64, ["rows"]),
    "words": (TensorProto.INT64, ["words"]),
}
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LARGEST_WEIGHT = 63  # Seven bits, as products of eight can overflow on processors without VNNI.


def masked_model_graph(config: dict[str, Any], tensors: dict[str, Floats]) -> bytes:
    """A model with the `INPUTS`. Its outputs, for the tokens at `rows`, are their last states and
    the logits of `words` in their places."""
    family = config["model_type"]
    stack, *layer_names, head, head_norm, head_bias = FAMILIES[family].split()
    graph = GraphBuilder(
        {
            name.removeprefix(f"{family}.")
            .replace("gamma", "weight")
            .replace("beta", "bias"): array
            for name, array in tensors.items()
        },
        config.get("layer_norm_eps", 1e-12),
    )
    table = graph.constant(graph.tensors["embeddings.word_embeddings.weight"].astype(np.float16))
    positions = graph.tensors["embeddings.position_embeddings.weight"]
    positions = positions[2:] if family == "roberta" else positions
    if (segments := graph.tensors.get("embeddings.token_type_embeddings.weight")) is not None:
        positions = positions + segments[0]

    def embed(ids: str) -> str:
        return graph.add("Cast", graph.add("Gather", table, ids), to=TensorProto.FLOAT)

    states = graph.add("Add", embed("ids"), graph.add("Gather", positions, "positions"))
    states = graph.norm(states, "embeddings.LayerNorm")
    heads = config.get("num_attention_heads") or config["n_heads"]
    layers = config.get("num_hidden_layers") or config["n_layers"]
    for layer in range(layers):
        names = [f"{stack}.{layer}.{name}" for name in layer_names]
        states = _layer(graph, states, names, heads, is_last=layer == layers - 1)

    predicted = graph.norm(graph.add("Gelu", graph.dense(states, head)), head_norm)
    logits = graph.add("MatMul", predicted, graph.add("Transpose", embed("words")))
    biases = graph.add("Gather", graph.tensors[head_bias], "words")
    return graph.serialize([states, graph.add("Add", logits, biases)])


def _layer(graph: "GraphBuilder", states: str, names: list[str], heads: int, is_last: bool) -> str:
    query, key, value, output, attention_norm, expand, contract, norm = names
    keys, values, bias = graph.dense(states, key), graph.dense(states, value), "attention"
    if is_last:  # Only the states that are asked for need be finished.
        states = graph.add("Gather", states, "rows", axis=1)
        bias = graph.add("Gather", bias, "rows", axis=2)
    inputs = graph.dense(states, query), keys, values, "", "", bias
    attended = graph.add("MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=heads)
    states = graph.norm(graph.add("Add", states, graph.dense(attended, output)), attention_norm)
    change = graph.dense(graph.add("Gelu", graph.dense(states, expand)), contract)
    return graph.norm(graph.add("Add", states, change), norm)


def rounded_weights(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """(inputs, outputs) weights in whole steps, and the size of a step for each output."""
    scales = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT + 1e-12
    return np.rint(weight / scales).astype(np.int8, order="C"), scales


class GraphBuilder:
    """Collects nodes. Each method returns the name of the value that it computes."""

    def __init__(self, tensors: dict[str, Floats], epsilon: float) -> None:
        self.tensors = tensors
        self._epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _parameters(self, name: str) -> tuple[Floats, Floats]:
        return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]

    def norm(self, value: str, name: str) -> str:
        return self.add("LayerNormalization", value, *self._parameters(name), epsilon=self._epsilon)

    def dense(self, value: str, name: str) -> str:
        return self.product(value, *self._parameters(name))

    def product(self, value: str, weight: Floats, bias: Floats) -> str:
        steps, scales = rounded_weights(weight.T)
        return self.add("DynamicQuantizeMatMul", value, steps, scales, "", bias, domain=RUNTIME)

    def serialize(self, outputs: list[str]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "masked language model",
            [helper.make_tensor_value_info(name, *kind) for name, kind in INPUTS.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
