"""Samples trained on in a second, beside PyTorch with the same network, batch shape and threads.

Keyprint's time is the whole step: drawing and augmenting the batch, the loss, and Muon. PyTorch is given one ready
batch, a plain softmax loss and Adam.
"""

import os
import subprocess
import tempfile
import time

import torch
from safetensors.torch import load_file
from torch import nn

WRITERS, SAMPLES, MEAN_KEYS, STEPS = 96, 6, 36, 60
shapes = {name.removesuffix(".weight"): tensor.shape for name, tensor in load_file("models/default.safetensors").items()}


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.timings, self.keys = nn.Linear(*shapes["project.timings"]), nn.Embedding(*shapes["project.keys"])
        width, units = shapes["lstm1.input"][0], shapes["lstm1.state"][0]
        self.lstms = nn.ModuleList(nn.LSTM(width, units, bidirectional=True) for _ in range(2))
        self.values, self.gates = nn.Linear(*shapes["pool.values"]), nn.Embedding(*shapes["pool.keys"])
        self.head = nn.Sequential(nn.Linear(*shapes["head.hidden"]), nn.ReLU(), nn.Linear(*shapes["head.output"]))

    def forward(self, timings, key, previous):
        x = torch.tanh(self.timings(timings) + self.keys(key) + self.keys(previous))
        for lstm in self.lstms:
            x = x + lstm(x)[0]
        values, shared = self.values(x).split([self.gates.embedding_dim, 16], dim=2)
        gates = torch.sigmoid(self.gates(key) + self.gates(previous) + shared.repeat(1, 1, values.shape[2] // 16))
        return self.head((gates * values).sum(0) / (1 + gates.sum(0)))


def peer_seconds(threads):
    torch.set_num_threads(threads)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    batches = [(torch.randn(MEAN_KEYS, WRITERS, 16), *torch.randint(58, (2, MEAN_KEYS, WRITERS))) for _ in range(SAMPLES)]
    times = []
    for _ in range(STEPS // 3):
        start = time.perf_counter()
        embeddings = nn.functional.normalize(torch.stack([network(*batch) for batch in batches]), dim=2)
        scores = embeddings[3:].flatten(0, 1) @ embeddings[:3].mean(0).T
        optimiser.zero_grad()
        nn.functional.cross_entropy(12 * scores, torch.arange(WRITERS).repeat(3)).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def our_seconds(threads, folder):
    def train(steps):
        command = [os.environ["KEYPRINT"], "train", "many.csv", "--held-out", "few.csv", "--out", ".", "--steps", str(steps)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, env={"RAYON_NUM_THREADS": str(threads)}, check=True, capture_output=True)
        return time.perf_counter() - start

    # The difference leaves out reading and calibration.
    return (train(STEPS) - train(0)) / STEPS


with tempfile.TemporaryDirectory() as folder:
    for name, users in [("many", 200), ("few", 4)]:
        with open(f"{folder}/{name}.csv", "w") as file:
            simulate = f"simulate --users {users} --sessions 1 --keys 1000".split()
            subprocess.run([os.environ["KEYPRINT"], *simulate], stdout=file, check=True)
    print("Samples a second, on simulated typists\nthreads  PyTorch  Keyprint  ratio")
    for threads in [1, 2]:
        peer, ours = (WRITERS * SAMPLES / seconds for seconds in [peer_seconds(threads), our_seconds(threads, folder)])
        print(f"{threads:>7}  {peer:>7.0f}  {ours:>8.0f}  {ours / peer:>4.1f}x")
