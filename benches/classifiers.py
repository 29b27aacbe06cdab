"""Seven classifiers and five folds, natively and in Chromium, beside scikit-learn on the same rows and folds.

Each has one thread. The typists are KLiCKe dev's first writers where KEYPRINT_DATA is set, and otherwise simulated.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

USERS = 4
FEATURES = ["key", "hold", "press_to_press", "release_to_press", "next_key"]
PEERS = {
    "rfc": RandomForestClassifier(random_state=0),
    "etc": ExtraTreesClassifier(random_state=0),
    "gbc": GradientBoostingClassifier(random_state=0),
    "knn": KNeighborsClassifier(),
    "svm": SVC(),
    "nb": GaussianNB(),
    "cart": DecisionTreeClassifier(random_state=0),
}


def keyprint(*args):
    return subprocess.check_output(["target/release/keyprint", *map(str, args), "--format", "csv"])


def simulate(path, users, keys):
    path.write_bytes(keyprint("simulate", "--users", users, "--sessions", 1, "--keys", keys))
    return [path]


def peer_accuracy(model, rows):
    """The mean over users of the mean over folds. Keyprint's times also cover reading and five more metrics."""
    runs = [
        cross_validate(model, own[FEATURES].to_numpy(), own.genuine, cv=PredefinedSplit(own.fold))
        for _, own in rows.groupby("user")
    ]
    return sum(run["test_score"].mean() for run in runs) / len(runs)


def in_chromium(people, done, files):
    """Seconds until the page has finished `done` of `people`, and the most megabytes that its process has held."""
    script = ["node", "benches/support/classifiers-page.mjs", str(people), str(done), *files]
    return map(float, subprocess.check_output(script).split())


with tempfile.TemporaryDirectory() as folder:
    if data := os.environ.get("KEYPRINT_DATA"):
        files = sorted(Path(data, "klicke/dev").glob("*.csv"))[:USERS]
    else:
        files = simulate(Path(folder, "few.csv"), USERS, 3000)
    rows = pd.read_csv(io.BytesIO(keyprint("classifiers", *files, "--show", "rows")))

    start = time.perf_counter()
    ours = pd.read_csv(io.BytesIO(keyprint("classifiers", *files)), index_col="classifier").accuracy
    native = time.perf_counter() - start
    start = time.perf_counter()
    theirs = pd.Series({name: peer_accuracy(model, rows) for name, model in PEERS.items()})
    peer = time.perf_counter() - start
    browser, _ = in_chromium(USERS, USERS, files)
    seconds, megabytes = in_chromium(100, 2, simulate(Path(folder, "many.csv"), 100, 7000))

print(f"Mean accuracy of {USERS} {'KLiCKe' if data else 'simulated'} writers, {len(rows)} rows")
print(pd.DataFrame({"scikit-learn": theirs, "Keyprint": ours, "difference": ours - theirs}).round(4))
print(f"scikit-learn {peer:.1f} s")
print(f"native       {native:.1f} s  {peer / native:.1f}x")
print(f"Chromium     {browser:.1f} s  {peer / browser:.1f}x")
print(f"100 simulated users of 7,000 keys in Chromium, first two: {seconds / 2:.1f} s each, {megabytes:.0f} MB at most")
if (ours - theirs).abs().max() > 0.02:
    sys.exit("an accuracy is more than 0.02 from scikit-learn's")
