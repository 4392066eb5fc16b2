"""Weights as bytes with a scale for each row. The large products are worked out in integers, which is faster."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

_SMALLEST_QUANTISED = 10_000
_STORED_LEVELS = 127
_MULTIPLIED_LEVELS = 63  # With more, AVX2's sums of two products could overflow.
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators.


def quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = model.graph
    large = {tensor.name: tensor for tensor in graph.initializer if np.prod(tensor.dims) >= _SMALLEST_QUANTISED}

    def store(name: str, levels: int, axis: int, swapped: bool = False) -> list[str]:
        graph.initializer.remove(tensor := large.pop(name))
        weights = numpy_helper.to_array(tensor)
        weights = weights.swapaxes(1, 2) if swapped else weights
        scale = np.abs(weights).max(axis=axis, keepdims=True) / levels + np.float32(1e-12)
        arrays = {"bytes": (weights / scale).round().astype(np.int8), "scale": scale}
        if levels == _MULTIPLIED_LEVELS:
            arrays |= {"scale": scale.squeeze(axis), "zero": np.zeros_like(scale.squeeze(axis), np.int8)}
        graph.initializer.extend(numpy_helper.from_array(array, f"{name}.{part}") for part, array in arrays.items())
        return [f"{name}.{part}" for part in arrays]

    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in large:
            node.op_type, node.domain = "DynamicQuantizeMatMul", _RUNTIME
            node.input[1:] = store(node.input[1], _MULTIPLIED_LEVELS, 0)
        elif node.op_type == "LSTM":
            node.op_type, node.domain = "DynamicQuantizeLSTM", _RUNTIME
            inputs, hidden = (store(name, _MULTIPLIED_LEVELS, 1, swapped=True) for name in node.input[1:3])
            others = [*node.input[3:], *[""] * (8 - len(node.input))]
            node.input[1:] = [inputs[0], hidden[0], *others, *inputs[1:], *hidden[1:]]
    for name in list(large):  # The tables, which the runtime multiplies out on loading.
        stored, scale = store(name, _STORED_LEVELS, -1)
        graph.node.insert(0, helper.make_node("Mul", [f"{name}.levels", scale], [name]))
        graph.node.insert(0, helper.make_node("Cast", [stored], [f"{name}.levels"], to=onnx.TensorProto.FLOAT))
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    return model
