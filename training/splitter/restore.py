"""The shipped network as a torch module again, so that training can go on from it."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from training.splitter.network import Network

_TORCH_GATES = [0, 2, 3, 1]  # ONNX orders an LSTM's gates input, output, forget, cell.


def restored(path: Path) -> Network:
    """Its tables of word vectors come back already projected, and stay frozen."""
    graph = onnx.load(path).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = {name: array for name, array in stored.items() if not name.endswith((".bytes", ".scale", ".zero"))}
    for name in (name.removesuffix(".bytes") for name in stored if name.endswith(".bytes")):
        levels, scale = stored[f"{name}.bytes"], stored[f"{name}.scale"]
        weights[name] = levels * (scale if scale.ndim == levels.ndim else np.expand_dims(scale, -2))
    state = {name: array for name, array in weights.items() if "::" not in name}
    for node in graph.node:
        module = node.name.strip("/").rpartition("/")[0].replace("think/", "").replace("/", ".")
        taken = [weights.get(name.removesuffix(".bytes")) for name in node.input[1:4]]
        if node.op_type.endswith("MatMul") and taken[0] is not None:
            state[f"{module}.weight"] = taken[0].T
        elif node.op_type == "LSTM":
            state |= _lstm(module, *taken)
        elif node.op_type == "DynamicQuantizeLSTM":
            state |= _lstm(module, taken[0].swapaxes(1, 2), taken[1].swapaxes(1, 2), taken[2])
    tensors = {name: torch.from_numpy(array.astype(np.float32)) for name, array in state.items()}
    network = Network(tensors["english.weight"], tensors["multilingual.weight"])
    network.bake_vectors()
    network.load_state_dict(tensors)
    return network


def _lstm(module: str, inputs: np.ndarray, hidden: np.ndarray, biases: np.ndarray) -> dict[str, np.ndarray]:
    state = {}
    for direction, suffix in enumerate(("", "_reverse")):
        parts = (inputs[direction], hidden[direction], *np.split(biases[direction], 2))
        for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            gates = np.split(part, 4)
            state[f"{module}.{name}_l0{suffix}"] = np.concatenate([gates[gate] for gate in _TORCH_GATES])
    return state
