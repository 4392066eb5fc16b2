"""One vector for each common word, from paraphrase-multilingual-MiniLM-L12-v2 (Reimers and Gurevych; Apache-2.0).

python -m training.meaning.vectors DATA
"""

import html
import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from rowmill.finish.naming.vectors import LEVELS, SIZE, WEIGHTS, key_of, plain_words
from training.meaning.sources import stored
from training.quick import amount

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FROM_PAGES, FROM_TABLES, FROM_CLASSES, FROM_MODEL, UNSPACED = 32_000, 16_000, 3_000, 30_000, 9_000
LAYERS, HEADS, BATCH = 12, 12, 256
STEP = 0.335  # The best step for sixteen even levels of a normal variable (Max, 1960).

_SHORT_TEXT = re.compile(r">\s*([^<>]{2,40}?)\s*<")
_CLASS = re.compile(r'class="([^"]{3,60})"')
_WORD = re.compile(r"[^\W\d_]{2,24}")


def vocabulary(data: Path) -> list[str]:
    """The words of short texts and classes on most sites, of most tables, and those that the model knows best."""
    texts, classes, cells = Counter(), Counter(), Counter()
    for page in stored(data, "pages/web-*"):
        texts.update(set(_WORD.findall(html.unescape(" ".join(set(_SHORT_TEXT.findall(page["html"])))))))
        classes.update(set(plain_words(" ".join(set(_CLASS.findall(page["html"]))))))
    for table in stored(data, "train/tables/*"):
        cells.update(set(_WORD.findall(" ".join(str(cell) for row in table["rows"][:6] for cell in row))))
        cells.update(_WORD.findall(" ".join(map(str, table["header"] or ())).lower()) * 4)
    pieces = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_text("utf-8"))["model"]["vocab"]
    pieces = [piece for piece, _ in sorted(pieces, key=lambda entry: -entry[1])]
    whole = [piece[1:] for piece in pieces if piece[0] == "▁" and len(piece) > 4 and piece[1] < "\u0700"]
    unspaced = [piece for piece in pieces if piece[0] >= "\u2e80" and piece.isalpha()]
    spellings: dict[int, str] = {}
    for words, most in (
        ([word for word, _ in texts.most_common()], FROM_PAGES),
        ([word for word, _ in cells.most_common()], FROM_TABLES),
        ([word for word, _ in classes.most_common()], FROM_CLASSES),
        (whole, FROM_MODEL),
        (unspaced, UNSPACED),
    ):
        own: dict[int, str] = {}
        for word in words:
            if len(own) < amount(most, quick=400) and plain_words(word) == [word.lower()]:
                own.setdefault(key_of(word.lower()), word)
        spellings = own | spellings
    return [spellings[key] for key in sorted(spellings)]


@torch.inference_mode()
def encoded(words: list[str]) -> torch.Tensor:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
    tokens = [tokenizer.encode(word).ids for word in words]
    by_length = defaultdict(list)
    for at, ids in enumerate(tokens):
        by_length[len(ids)].append(at)
    vectors = torch.zeros(len(words), 384)
    for places in by_length.values():
        for first in range(0, len(places), BATCH):
            batch = places[first : first + BATCH]
            vectors[batch] = _forward(weights, torch.tensor([tokens[at] for at in batch]))
    return vectors


def _forward(weights: dict[str, torch.Tensor], ids: torch.Tensor) -> torch.Tensor:
    def linear(name: str, values: torch.Tensor) -> torch.Tensor:
        return functional.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normed(name: str, values: torch.Tensor) -> torch.Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(values, scale.shape, scale, shift, 1e-12)

    states = normed(
        "embeddings",
        weights["embeddings.word_embeddings.weight"][ids]
        + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        + weights["embeddings.token_type_embeddings.weight"][0],
    )
    for layer in (f"encoder.layer.{at}" for at in range(LAYERS)):
        heads = (
            linear(f"{layer}.attention.self.{part}", states).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        mixed = functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        states = normed(f"{layer}.attention.output", states + linear(f"{layer}.attention.output.dense", mixed))
        inner = functional.gelu(linear(f"{layer}.intermediate.dense", states))
        states = normed(f"{layer}.output", states + linear(f"{layer}.output.dense", inner))
    return states.mean(1)


def save(words: list[str], vectors: torch.Tensor) -> None:
    centred = functional.normalize(vectors) - functional.normalize(vectors).mean(0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred)[1][:, -SIZE:]
    # Half whitened, so that a few broad directions do not decide every likeness.
    reduced = functional.normalize(reduced / reduced.std(0).sqrt()) * SIZE**0.5
    levels = (reduced / STEP + LEVELS / 2).floor().clamp(0, LEVELS - 1).numpy().astype(np.uint8)
    np.save(WEIGHTS / "word_keys.npy", np.array([key_of(word.lower()) for word in words], np.uint32))
    np.save(WEIGHTS / "word_vectors.npy", levels[:, : SIZE // 2] << 4 | levels[:, SIZE // 2 :])


if __name__ == "__main__":
    torch.set_num_threads(1)
    chosen = vocabulary(Path(sys.argv[1]))
    print(len(chosen), "words", flush=True)
    save(chosen, encoded(chosen))
