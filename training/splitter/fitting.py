"""The training loop. It keeps a checkpoint, so a run that is stopped goes on where it was."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from rowmill.lists.learned.alignment import LIKENESS_OFFSET, LIKENESS_SCALE
from rowmill.lists.learned.vocabulary import Vocabulary
from training.splitter.material import Material
from training.splitter.network import Network
from training.splitter.sampling import Sample, Sampler

_BATCH_PIECES = 2_400
_PIECES_PER_PASS = 800  # Small enough to stay in a CPU's cache.
_SORTED_TOGETHER = 600
_WARM_UP_STEPS = 60
_COOLING_SHARE = 0.4
_TUNING_RATE = 0.35
_WORD_DROPOUT = 0.08
_CHECKPOINT_STEPS = 100
_MATRIX_RATE, _TABLE_RATE, _OTHER_RATE = 0.008, 0.01, 0.002


def fit(
    network: Network, material: Material, vocabulary: Vocabulary, steps: int, checkpoint: Path, *, tuning: bool = False
) -> None:
    """Train for so many steps. With `tuning` the network is trained already, and its rate starts low and only falls."""
    optimizers = _optimizers(network)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        done = saved["step"]
    passes = _passes(Sampler(material, seed=done), vocabulary)
    losses = []
    for step in range(done + 1, steps + 1):
        rate = min(1, step / _WARM_UP_STEPS, (steps - step + 1) / ((1 if tuning else _COOLING_SHARE) * steps))
        rate *= _TUNING_RATE if tuning else 1
        for _ in range(_BATCH_PIECES // _PIECES_PER_PASS):
            parts = _losses(network, next(passes))
            parts.sum().backward()
            losses.append(parts.detach())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate * group.setdefault("full_rate", group["lr"])
            optimizer.step()
        network.zero_grad()
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            states = [optimizer.state_dict() for optimizer in optimizers]
            scratch = checkpoint.with_suffix(".part")
            torch.save({"network": network.state_dict(), "optimizers": states, "step": step}, scratch)
            scratch.replace(checkpoint)
            print(step, torch.stack(losses).mean(0).numpy().round(4), f"{time.process_time():.0f} s", flush=True)
            losses = []


class _Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised (Jordan et al., 2024). Torch's own works in bfloat16, which most CPUs lack."""

    def __init__(self, matrices: list[Tensor]) -> None:
        super().__init__(matrices, {"lr": _MATRIX_RATE})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95)
            tall = update.shape[0] > update.shape[1]
            wide = (update.T if tall else update) / (update.norm() + 1e-7)
            for _ in range(5):
                gram = wide @ wide.T
                wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
            size = max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
            matrix.mul_(1 - 0.02 * group["lr"]).sub_(wide.T if tall else wide, alpha=group["lr"] * size)


def _optimizers(network: Network) -> list[torch.optim.Optimizer]:
    matrices = [weight for weight in network.blocks.parameters() if weight.ndim == 2]
    table = network.hashed.weight
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    others = [w for w in trained if w is not table and not any(w is m for m in matrices)]
    groups = [{"params": [table], "lr": _TABLE_RATE, "eps": 1e-6}, {"params": others, "lr": _OTHER_RATE}]
    return [_Muon(matrices), torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)]


def _passes(sampler: Sampler, vocabulary: Vocabulary) -> Iterator[list[Sample]]:
    """Groups of lists of about one length, so that little is padding."""
    while True:
        samples = sorted((sampler.sample(vocabulary) for _ in range(_SORTED_TOGETHER)), key=lambda s: len(s.columns))
        groups: list[list[Sample]] = [[]]
        for sample in samples:
            if len(groups[-1]) * len(sample.columns) > _PIECES_PER_PASS - len(sample.columns) // 2:
                groups.append([])
            groups[-1].append(sample)
        sampler.rng.shuffle(groups)
        yield from groups


def _padded(arrays: list[np.ndarray], fill: int = 0) -> Tensor:
    tensors = [torch.from_numpy(np.ascontiguousarray(array)) for array in arrays]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)


def _losses(network: Network, samples: list[Sample]) -> Tensor:
    """For boundaries; for whether a piece and a cell of another line share a column; and for its column."""
    hashed = _padded([sample.features.hashed for sample in samples])
    rows = _padded([sample.features.vocabulary_rows for sample in samples])
    columns = _padded([sample.columns for sample in samples], -1)
    line_of = _padded([sample.line_of for sample in samples], -1)
    real = columns >= 0
    forgotten = torch.rand(real.shape) < _WORD_DROPOUT
    hashed[..., 0] *= ~forgotten
    rows *= ~(forgotten & (torch.rand(real.shape) < 0.5))[..., None]
    logits, vectors = network(hashed, rows, _padded([sample.features.measures for sample in samples]), real)

    inner = (line_of == line_of.roll(1, 1)) & real
    starts = ((columns != columns.roll(1, 1)) | ~inner) & real
    boundary = functional.binary_cross_entropy_with_logits(logits, starts.float(), reduction="none") * inner

    in_cell = functional.one_hot(starts.cumsum(1) - 1).float() * real[..., None]
    sizes = in_cell.sum(1)
    cells = functional.normalize(in_cell.mT @ vectors, dim=-1)
    cell_column, cell_line = (
        ((in_cell * x[..., None]).sum(1) / sizes.clamp(min=1)).round() for x in (columns, line_of)
    )
    compared = real[..., None] & (sizes > 0)[:, None] & (line_of[..., None] != cell_line[:, None])
    same = (columns[..., None] == cell_column[:, None]).float()
    likeness = LIKENESS_SCALE * (vectors @ cells.mT - LIKENESS_OFFSET)
    pairs = functional.binary_cross_entropy_with_logits(likeness, same, reduction="none") * compared
    pairs = pairs.sum(2) / compared.sum(2).clamp(min=1)

    in_column = functional.one_hot(columns.clamp(min=0)).float() * real[..., None]
    centres = functional.normalize(in_column.mT @ vectors, dim=-1)
    choices = LIKENESS_SCALE * vectors @ centres.mT - 1e4 * (in_column.sum(1) == 0)[:, None]
    choice = functional.cross_entropy(choices.mT, columns, ignore_index=-1, reduction="none")

    # A list counts by the root of its size: the figure to raise is a mean over lists.
    weights = (real.sum(1, keepdim=True) / 100) ** -0.5 / _PIECES_PER_PASS
    return torch.stack([(loss * weights).sum() for loss in (boundary, pairs, 0.3 * choice)])
