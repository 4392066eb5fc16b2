"""Word vectors taken from the input layers of two BERT models (Google, Apache-2.0)."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open

MODELS = {"english": "google-bert/bert-base-uncased", "multilingual": "google-bert/bert-base-multilingual-cased"}
COMPONENTS = 192


def word_vectors(model: str) -> tuple[list[str], torch.Tensor]:
    """The model's whole words, and their main components after a first row of zeros."""
    tokens = Path(hf_hub_download(model, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    with safe_open(hf_hub_download(model, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = [row for row, token in enumerate(tokens) if token.isalpha()]
    centred = table[rows] - table[rows].mean(0)
    _, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -COMPONENTS:]
    reduced = reduced / reduced.std(0).sqrt()
    return [tokens[row] for row in rows], torch.cat([torch.zeros(1, COMPONENTS), reduced / reduced.std()])
