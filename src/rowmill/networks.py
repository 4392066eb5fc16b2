"""The one place that loads ONNX Runtime."""

import os
from pathlib import Path
from typing import Any


def session_for(model: Path) -> Any:
    """Open an ONNX model to run on one CPU thread, with ONNX Runtime's telemetry off."""
    # Read once, as the runtime loads. Without it, that stores a device id and reports to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One thread gives the same sums on every run, and leaves the other cores to the caller.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
