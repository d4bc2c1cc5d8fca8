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
_RUNTIME = "com.microsoft"
_BLOCK = 128  # Weights are rounded to 8 bits, with a scale for each block of this many.


def masked_model_graph(config: dict[str, Any], tensors: dict[str, Floats]) -> bytes:
    """A model from `ids` (texts, tokens) and `position` to the log probabilities there."""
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
    words = graph.tensors["embeddings.word_embeddings.weight"]
    positions = graph.tensors["embeddings.position_embeddings.weight"]
    positions = positions[2:] if family == "roberta" else positions
    if (segments := graph.tensors.get("embeddings.token_type_embeddings.weight")) is not None:
        positions = positions + segments[0]

    length = graph.add("Shape", "ids", start=1)
    positioned = graph.add("Slice", positions, np.zeros(1, np.int64), length)
    states = graph.add("Gather", words, "ids")
    states = graph.norm(graph.add("Add", states, positioned), "embeddings.LayerNorm")
    heads = config.get("num_attention_heads") or config["n_heads"]
    for layer in range(config.get("num_hidden_layers") or config["n_layers"]):
        states = _layer(graph, states, [f"{stack}.{layer}.{name}" for name in layer_names], heads)

    state = graph.add("Gather", states, "position", axis=1)
    state = graph.norm(graph.add("Gelu", graph.dense(state, head)), head_norm)
    logits = graph.product(state, words, graph.tensors[head_bias])
    return graph.serialize(graph.add("LogSoftmax", logits))


def _layer(graph: "GraphBuilder", states: str, names: list[str], heads: int) -> str:
    query, key, value, output, attention_norm, expand, contract, norm = names
    projected = [graph.dense(states, name) for name in (query, key, value)]
    attended = graph.add("MultiHeadAttention", *projected, domain=_RUNTIME, num_heads=heads)
    states = graph.norm(graph.add("Add", states, graph.dense(attended, output)), attention_norm)
    change = graph.dense(graph.add("Gelu", graph.dense(states, expand)), contract)
    return graph.norm(graph.add("Add", states, change), norm)


class GraphBuilder:
    """Collects nodes. Each method returns the name of the value that it computes."""

    def __init__(self, tensors: dict[str, Floats], epsilon: float) -> None:
        self.tensors = tensors
        self._epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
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
        outputs, inputs = weight.shape
        blocks = np.pad(weight, ((0, 0), (0, -inputs % _BLOCK))).reshape(outputs, -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2) / 127 + 1e-12
        rounded = (blocks / scales[..., None] + 128.5).astype(np.uint8)
        product = self.add(
            "MatMulNBits", value, rounded, scales, domain=_RUNTIME,
            K=inputs, N=outputs, bits=8, block_size=_BLOCK, accuracy_level=4,
        )  # fmt: skip
        return self.add("Add", product, bias)

    def serialize(self, output: str) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "masked language model",
            [
                helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"]),
                helper.make_tensor_value_info("position", TensorProto.INT64, []),
            ],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
