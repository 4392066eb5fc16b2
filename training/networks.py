"""What the networks share in PyTorch, and their export as `rowmill.networks` opens them."""

import io
import json
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

Tensors = Mapping[str, Tensor]

_OPSET = 17
_BYTE_LEVELS = 127


def summed(rows: Tensor, groups: Tensor, count: int | Tensor) -> Tensor:
    """The sum of each of `count` groups' rows."""
    return torch.zeros(count, rows.shape[1]).index_add(0, groups, rows)


def _index_add(graph, sums, _axis, groups, rows, _alpha):
    """The exporter's own adds element by element, which is several times slower than by rows."""
    places = graph.op("Unsqueeze", groups, graph.op("Constant", value_t=torch.tensor([1])))
    return graph.op("ScatterND", sums, places, rows, reduction_s="add")


class _Traced(nn.Module):
    """The exporter takes a module with inputs by position."""

    def __init__(self, network: nn.Module, run: Callable[[Tensors], Tensors], names: Sequence[str]) -> None:
        super().__init__()
        self.network, self.run, self.names = network, run, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.run(dict(zip(self.names, inputs, strict=True))).values())


def traced(
    network: nn.Module,
    run: Callable[[Tensors], Tensors],
    inputs: Mapping[str, np.ndarray],
    ragged: Collection[str] = (),
) -> onnx.ModelProto:
    """`run`, a method of the network, as a graph. Any input may have more rows, and a `ragged` one more columns."""
    tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
    axes = {name: {axis: f"{name} {axis}" for axis in range(1 + (name in ragged))} for name in inputs}
    written, module = io.BytesIO(), _Traced(network, run, list(inputs)).eval()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.register_custom_op_symbolic("aten::index_add", _index_add, _OPSET)
        torch.onnx.export(
            module, tuple(tensors.values()), written, input_names=list(inputs), output_names=list(run(tensors)),
            dynamic_axes=axes, opset_version=_OPSET, do_constant_folding=False, dynamo=False,
        )  # fmt: skip
    return onnx.load_from_string(written.getvalue())


def save(model: onnx.ModelProto, path: Path, lists: Mapping[str, Sequence[str]], in_bytes: str = "") -> None:
    """Weights take two bytes, and those of the table `in_bytes` one. `lists` are what `Network.lists` gives."""
    graph = model.graph
    for tensor in list(graph.initializer):
        name, weights = tensor.name, numpy_helper.to_array(tensor)
        if name == f"network.{in_bytes}.weight":
            _store_in_bytes(graph, tensor)
        elif weights.dtype == np.float32:
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    for output in graph.output:  # The exporter writes the example's number of rows.
        output.type.tensor_type.ClearField("shape")
    helper.set_model_props(model, {name: json.dumps(list(own), ensure_ascii=False) for name, own in lists.items()})
    onnx.save(model, path)


def _store_in_bytes(graph: onnx.GraphProto, table: onnx.TensorProto) -> None:
    """Only the rows that are looked up are multiplied out."""
    weights = numpy_helper.to_array(table)
    scale = np.abs(weights).max() / _BYTE_LEVELS
    table.CopyFrom(numpy_helper.from_array(np.round(weights / scale).astype(np.int8), table.name))
    graph.initializer.append(numpy_helper.from_array(np.array(scale, np.float32), f"{table.name}.scale"))
    [(at, lookup)] = [(at, node) for at, node in enumerate(graph.node) if table.name in node.input]
    rows = lookup.output[0]
    lookup.output[0] = f"{rows}.bytes"
    graph.node.insert(at + 1, helper.make_node("DequantizeLinear", [f"{rows}.bytes", f"{table.name}.scale"], [rows]))
