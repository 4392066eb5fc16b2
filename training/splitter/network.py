"""The network: LSTMs read along the lines, and attention compares pieces across them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rowmill.lists.learned.token_features import HASH_ROWS

WIDTH = 160
HEADS = 4
BLOCKS = 3
HASHED_SLOTS = 14
HASH_WIDTH = 24
WORD_WIDTH = 48
MEASURES = 62
COLUMN_WIDTH = 32


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.along = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.compare = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.think = nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))

    def forward(self, state: Tensor, real: Tensor | None) -> Tensor:
        normed = self.norms[0](state)
        state = state + self.along(normed if real is None else normed * real[..., None])[0]
        compared = self.compare(self.norms[1](state)).reshape(state.shape[0], -1, 3, HEADS, WIDTH // HEADS)
        query, key, value = compared.permute(2, 0, 3, 1, 4).unbind()
        # Written out, because torch's fused attention is several times slower on a CPU.
        likeness = (query * (WIDTH // HEADS) ** -0.5) @ key.transpose(2, 3)
        if real is not None:
            likeness = likeness + (~real[:, None, None] * -1e4).to(likeness.dtype)
        seen = likeness.softmax(-1) @ value
        state = state + self.merge(seen.transpose(1, 2).flatten(2))
        return state + self.think(self.norms[2](state))


class ProjectedVectors(nn.Module):
    """Frozen pretrained vectors under a learned projection, which export bakes into a small table."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        self.project = nn.Linear(vectors.shape[1], WORD_WIDTH, bias=False)

    def forward(self, rows: Tensor) -> Tensor:
        return self.project(functional.embedding(rows, self.vectors))


class Network(nn.Module):
    """Gives each piece the log-odds that a cell starts at it, and a unit vector that stands for its column."""

    def __init__(self, english: Tensor, multilingual: Tensor) -> None:
        super().__init__()
        self.hashed: nn.Module = nn.Embedding(HASH_ROWS, HASH_WIDTH)
        nn.init.normal_(self.hashed.weight, std=0.1)
        self.english: nn.Module = ProjectedVectors(english)
        self.multilingual: nn.Module = ProjectedVectors(multilingual)
        self.enter = nn.Linear(HASHED_SLOTS // 2 * HASH_WIDTH + 2 * WORD_WIDTH + MEASURES, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.leave = nn.Linear(WIDTH, 1 + COLUMN_WIDTH)

    def bake_vectors(self) -> None:
        """Put the small, frozen tables that are shipped in place of the pretrained vectors and their projections."""
        for name in ("english", "multilingual"):
            if isinstance(table := getattr(self, name), ProjectedVectors):
                setattr(self, name, nn.Embedding.from_pretrained(table.project(table.vectors).detach()))

    def forward(
        self, hashed: Tensor, vocabulary_rows: Tensor, measures: Tensor, real: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        embedded = self.hashed(hashed).reshape(hashed.shape[0], -1, HASHED_SLOTS // 2, 2, HASH_WIDTH)
        parts = [
            embedded.sum(3).flatten(2),
            self.english(vocabulary_rows[..., 0]),
            self.multilingual(vocabulary_rows[..., 1]),
            measures,
        ]
        state = self.enter(torch.cat(parts, dim=-1))
        for block in self.blocks:
            state = block(state, real)
        result = self.leave(self.norm(state)).float()
        return result[..., 0], functional.normalize(result[..., 1:], dim=-1)
