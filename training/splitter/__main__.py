"""Rebuild the learned splitter from a folder of data."""

import argparse
from pathlib import Path

import torch

from rowmill.lists.learned.model import WEIGHTS
from rowmill.lists.learned.vocabulary import Vocabulary
from training.quick import amount
from training.splitter.export import export
from training.splitter.fitting import fit
from training.splitter.material import load_material
from training.splitter.network import Network
from training.splitter.restore import restored
from training.splitter.vectors import MODELS, word_vectors

STEPS = amount(18_000, quick=30)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the data folder, which holds train/ and pages/")
parser.add_argument("--work", type=Path, default=Path("build/splitter"), help="where checkpoints are kept")
parser.add_argument("--start", type=Path, help="a folder of exported weights to go on from, in place of random ones")
parser.add_argument("--output", type=Path, default=WEIGHTS)
parser.add_argument("--steps", type=int, default=STEPS)
parser.add_argument("--threads", type=int, default=1)
args = parser.parse_args()

args.work.mkdir(parents=True, exist_ok=True)
torch.manual_seed(0)
torch.set_num_threads(args.threads)
torch.set_flush_denormal(True)
material = load_material(args.data, args.work)
if args.start:
    words = list(map(str.split, (args.start / "words.txt").read_text("utf-8").split("\n")))
    network = restored(args.start / "network.onnx")
else:
    words, vectors = map(list, zip(*map(word_vectors, MODELS.values()), strict=True))
    network = Network(*vectors)
fit(network, material, Vocabulary(*words), args.steps, args.work / "checkpoint.pt", tuning=bool(args.start))
export(network, material, words, args.output)
