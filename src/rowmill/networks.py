"""The one place that loads ONNX Runtime."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray


class Network:
    """A model that `training/networks.py` wrote. The runtime refuses inputs of other names or widths than its own."""

    def __init__(self, path: Path) -> None:
        # These graphs are so plain that optimising them would only double the time to open them.
        self.path, self._session = path, session_for(path, optimised=False)
        self._outputs = [output.name for output in self._session.get_outputs()]
        stored = self._session.get_modelmeta().custom_metadata_map
        self.lists: dict[str, list[str]] = {name: json.loads(text) for name, text in stored.items()}

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))


def session_for(model: Path, *, optimised: bool = True) -> Any:
    """Open an ONNX model to run on one CPU thread, with ONNX Runtime's telemetry off."""
    # Read once, as the runtime loads. Without it, that stores a device id and reports to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One thread gives the same sums on every run, and leaves the other cores to the caller.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
