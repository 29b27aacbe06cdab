"""Fits the simulated typists' parameters (src/dataset/simulate/typist.rs) to real typing.

keyprint convert "$KEYPRINT_DATA"/klicke/train/1*.csv | python scripts/fit-typists.py

It prints the figures for that file, and writes the tables by pair of keys beside it.
"""

import sys

import numpy as np
import pandas as pd

PAUSE_MS = 700
LETTERS = [f"Key{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
KEYS = [*LETTERS, "Space", "Backspace", "Period", "Comma"]


def show(name: str, *values: float) -> None:
    print(name, ", ".join(f"{value:.2f}" for value in values))


def take_out(rows: pd.DataFrame, by: list[str], least: int) -> float:
    """Removes each group's mean from `value`, and gives the deviation of those means, less their sampling error."""
    groups = rows.groupby(by).value
    common = groups.agg(["mean", "var", "count"]).query("count >= @least")
    rows["value"] -= groups.transform("mean").where(groups.transform("count") >= least, 0)
    return np.sqrt(common["mean"].var() - (common["var"] / common["count"]).mean())


def fit(name: str, rows: pd.DataFrame, shared: list[str], personal: list[list[str]]) -> None:
    """Splits log times into a writer's level, what all writers share, a writer's own habits, drift and noise."""
    levels = rows.groupby("user").value.mean()
    show(f"{name}: level and its spread", levels.mean(), levels.std())
    take_out(rows, ["user"], 1)
    for column in shared:
        show(f"{name}: by {column}", *rows.groupby(column).value.mean()[KEYS])
        take_out(rows, [column], 1)
    pairs = rows.groupby(["previous", "key"]).value
    # A rare pair's mean is drawn toward zero.
    table = (pairs.sum() / (pairs.count() + 20)).unstack().reindex(index=KEYS, columns=KEYS).fillna(0)
    np.savetxt(f"src/dataset/simulate/{name}-by-pair.txt", (100 * table).round().astype(int), fmt="%3d")
    take_out(rows, ["previous", "key"], 300)
    for columns in personal:
        show(f"{name}: spread by writer and {columns}", take_out(rows, ["user", *columns], 15))
    show(f"{name}: drift between runs of 100 keys", take_out(rows, ["user", "run"], 50))
    noise = np.log(rows.groupby("user").value.std())
    show(f"{name}: log noise and its spread", noise.mean(), noise.std())


strokes = pd.read_csv(sys.stdin).query("~key.str.match('Shift|Caps|Control|Alt|Meta')").copy()
writers = strokes.groupby("user")
strokes = strokes.assign(
    previous=writers.key.shift(),
    run=writers.cumcount() // 100,
    interval=writers.press_ms.diff(),
    hold=strokes.release_ms - strokes.press_ms,
).query("key in @KEYS and previous in @KEYS and 20 <= hold <= 400")
strokes = strokes[strokes.groupby("user").key.transform("count") >= 1000]

fit("hold", strokes.assign(value=np.log(strokes.hold)), ["key"], [["key"], ["previous", "key"]])
fluent = strokes.query("10 < interval < @PAUSE_MS")
fit("interval", fluent.assign(value=np.log(fluent.interval)), ["key", "previous"], [["key"], ["previous", "key"]])
show("levels' correlation", np.log(fluent[["hold", "interval"]]).groupby(fluent.user).mean().corr().iloc[0, 1])
paused = strokes.interval >= PAUSE_MS
within = strokes.key.isin([*LETTERS, "Space"]) & strokes.previous.isin(LETTERS)
show("share of pauses within a word, and elsewhere", paused[within].mean(), paused[~within].mean())
excess = np.log(strokes.interval[paused] - PAUSE_MS + 1)
show("log pause beyond the threshold, and its spread", excess.mean(), excess.std())
show("share of overlapping keys", (strokes.interval < strokes.groupby("user").hold.shift()).mean())
show("runs of Backspace for each key", ((strokes.key == "Backspace") & (strokes.previous != "Backspace")).mean())
