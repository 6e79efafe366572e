"""SLSN as ONNX graphs: for a bucket of clauses, a bucket of documents, and each side's search."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import quantize_dynamic

from benchmarks.speed.examples import SIDES, Problem
from ecpe_fast import kernels

# `mask` is 0 on words and -inf on padding.
CLAUSES = """(int64[T,B] words, int32[B] lengths, float[B,T] mask)
    => (float[B,W] emotion, float[B,W] cause) {{ x = Gather(table, words) {} }}"""
ENCODER = """
    {s}_y = LSTM<direction="bidirectional", hidden_size={hidden}>(
        x, {s}_encoder_lstm_w, {s}_encoder_lstm_r, {s}_encoder_lstm_b, lengths)
    {s}_t = Transpose<perm=[2,0,1,3]>({s}_y)
    {s}_r = Reshape({s}_t, join_directions)
    {s}_m = MatMul({s}_r, {s}_encoder_pool_weight)
    {s}_z = Add({s}_m, {s}_encoder_pool_bias)
    {s}_u = Tanh({s}_z)
    {s}_narrow = MatMul({s}_u, {s}_encoder_pool_query)
    {s}_scores = Add({s}_narrow, mask)
    {s}_shares = Softmax({s}_scores)
    {s}_row = Unsqueeze({s}_shares, one)
    {s}_pooled = MatMul({s}_row, {s}_r)
    {s} = Squeeze({s}_pooled, one)
"""

# The outputs have a row for each of the S = B x T slots.
DOCUMENTS = """(float[N,W] emotion, float[N,W] cause, int64[T,B] rows, int32[B] lengths)
    => (float[S,W] emotion_states, float[S,W] cause_states, float[S] emotion_p, float[S] cause_p)
    {{ {} }}"""
CONTEXT = """
    {s}_x = Gather({s}, rows)
    {s}_y = LSTM<direction="bidirectional", hidden_size={hidden}>(
        {s}_x, {s}_context_w, {s}_context_r, {s}_context_b, lengths)
    {s}_t = Transpose<perm=[2,0,1,3]>({s}_y)
    {s}_states = Reshape({s}_t, state_rows)
    {s}_label_narrow = MatMul({s}_states, {s}_label_weight)
    {s}_logit = Add({s}_label_narrow, {s}_label_bias)
    {s}_p = Sigmoid({s}_logit)
"""

# A graph of its own, since ONNX Runtime's LSTM cannot run on no anchors. `places` holds each
# slot's window, and `mask` is -inf on the places that lie outside the document.
SEARCH = """(float[S,W] own, float[S,W] other, int64[A] anchors, int64[S,K] places, float[S,K] mask)
    => (float[A,K] partners) {{
    at = Gather(places, anchors)
    outside = Gather(mask, anchors)
    window = Gather(other, at)
    question = Gather(own, anchors)
    {scaled}
    q = Transpose<perm=[1,0,2]>(scaled)
    y = LSTM<direction="bidirectional", hidden_size={hidden}>(
        q, {s}_search_w, {s}_search_r, {s}_search_b)
    t = Transpose<perm=[2,0,1,3]>(y)
    searched = Reshape(t, join_directions)
    narrow = MatMul(searched, {s}_partner_weight)
    logits = Add(narrow, {s}_partner_bias)
    masked = Add(logits, outside)
    partners = Sigmoid(masked)
}}"""
ATTENDED = """
    column = Unsqueeze(question, two)
    products = MatMul(window, column)
    dots = Squeeze(products, two)
    scores = Add(dots, outside)
    shares = Softmax(scores)
    scales = Unsqueeze(shares, two)
    scaled = Mul(window, scales)
"""
ANCHORED = """
    inside = Exp(outside)
    scales = Unsqueeze(inside, two)
    kept = Mul(window, scales)
    row = Unsqueeze(question, one)
    centred = Mul(row, centre)
    scaled = Add(kept, centred)
"""


def slsn_graphs(problem: Problem, precision: str) -> list[bytes]:
    settings, weights = problem.settings, dict(problem.weights)
    hidden, scaled = settings["hidden"], ANCHORED if settings["anchored"] else ATTENDED
    weights["centre"] = np.eye(2 * settings["radius"] + 1, 1, -settings["radius"], np.float32)

    def each_side(text: str) -> list[str]:
        return [text.format(s=side, hidden=hidden, scaled=scaled) for side in SIDES]

    encoders = each_side(ENCODER)
    if settings["shared_encoder"]:
        encoders = [encoders[0].replace("emotion_encoder", "encoder"), "cause = Identity(emotion)"]
    texts = [
        CLAUSES.format("".join(encoders)),
        DOCUMENTS.format("".join(each_side(CONTEXT))),
        *each_side(SEARCH),
    ]
    return serialised(texts, weights, problem.table, hidden, precision)


def serialised(
    texts: list[str], weights: dict[str, np.ndarray], table: np.ndarray, hidden: int, precision: str
) -> list[bytes]:
    """Graphs in ONNX's text form, each with the weights and constants that it names."""
    shapes = {"join_directions": [0, 0, 2 * hidden], "state_rows": [-1, 2 * hidden]}
    integers = shapes | {"zero": [0], "one": [1], "two": [2]}
    constants = _converted(weights) | {"table": table}
    constants |= {name: np.array(values, np.int64) for name, values in integers.items()}
    models = [_model(text, constants) for text in texts]
    return [_int8(model) if precision == "int8" else model.SerializeToString() for model in models]


def _converted(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    def by_direction(array: np.ndarray) -> np.ndarray:
        """[inputs, 2 x (i, f, g, o) x H] -> [2, (i, o, f, g) x H, inputs]"""
        gates = array.reshape(len(array), 2, 4, -1)[:, :, [0, 3, 1, 2]]
        return gates.reshape(len(array), 2, -1).transpose(1, 2, 0)

    converted = {}
    for name, array in weights.items():
        if (lstm := name.removesuffix(".recurrent")) != name:
            bias = by_direction(weights[f"{lstm}.input.bias"][None])[..., 0]
            converted[f"{lstm}.w"] = by_direction(weights[f"{lstm}.input.weight"])
            converted[f"{lstm}.r"] = by_direction(np.hstack(list(array)))
            converted[f"{lstm}.b"] = np.hstack([bias, np.zeros_like(bias)])
        elif ".label." in name or ".partner." in name:
            converted[name] = np.asarray(array[..., 1] - array[..., 0])  # softmax as a sigmoid
        else:
            converted[name] = array
    return {name.replace(".", "_"): array for name, array in converted.items()}


def _model(text: str, constants: dict[str, np.ndarray]) -> onnx.ModelProto:
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> slsn {text}')
    used = {name for node in model.graph.node for name in node.input}
    for name in sorted(used & constants.keys()):
        model.graph.initializer.append(onnx.numpy_helper.from_array(constants[name], name))
    for node in model.graph.node:
        node.name = node.output[0]
    return model


def _int8(model: onnx.ModelProto) -> bytes:
    """Quantise the LSTMs and the wide products; the narrow ones are faster as they are."""
    narrow = [node.name for node in model.graph.node if node.name.endswith("narrow")]
    # Without VNNI, its sums of full-range products saturate, and its answers go wrong.
    saturates = kernels.instruction_set() in ("avx2", "avx512")
    logging.disable(logging.WARNING)  # advice on pre-processing, which gains nothing here
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        quantize_dynamic(
            model, path, ["LSTM", "MatMul"], nodes_to_exclude=narrow, reduce_range=saturates
        )
        return path.read_bytes()
