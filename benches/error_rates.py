"""The EER with its interval, beside scikit-learn's roc_curve, on one thread each."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_curve

subprocess.run(["cargo", "build", "--quiet", "--release", "--workspace", "--example", "time_eer"], check=True)
rng = np.random.default_rng(0)

print(f"{'scores':>10}  {'kind':<8}  {'scikit-learn':>12}  {'Keyprint':>9}  ratio")
for count, kind, decimals in [(100_000, "distinct", 15), (10_000_000, "distinct", 15), (10_000_000, "tied", 2)]:
    genuine, impostor = rng.normal(3, 1, count // 10).round(decimals), rng.normal(0, 1, count * 9 // 10).round(decimals)
    truth, scores = np.arange(count) < len(genuine), np.r_[genuine, impostor]
    start = time.perf_counter()
    fmr, tpr, _ = roc_curve(truth, scores)
    peer = time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ["genuine", "impostor"]]
        genuine.tofile(files[0])
        impostor.tofile(files[1])
        ours, eer = map(float, subprocess.check_output(["target/release/examples/time_eer", *files]).split())
    assert abs(eer - np.interp(1, fmr + tpr, fmr)) < 1e-9
    print(f"{count:>10}  {kind:<8}  {peer:>10.3f} s  {ours:>7.3f} s  {peer / ours:.1f}x")
