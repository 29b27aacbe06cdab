"""CPU time to read a data set, compared with pandas' read_csv, on one thread each.

Keyprint's time is the whole of `keyprint inspect`: it also names keys, sorts, pairs and forms sessions. pandas only
parses the columns that Keyprint uses. The real sets are timed too if KEYPRINT_DATA is set.
"""

import csv
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

pd.options.mode.max_threads = 1

KEYPRINT = "target/release/keyprint"
REPETITION_COUNT = 5
STUDENTLIFE_COLUMNS = "time location BSSID latitude longitude start end timestamp RUNNING_TASKS_topActivity_mPackage"
AALTO_COLUMNS = "PARTICIPANT_ID TEST_SECTION_ID PRESS_TIME RELEASE_TIME KEYCODE"
PANDAS_OPTIONS_BY_SET = {
    "studentlife": {"usecols": lambda name: name in STUDENTLIFE_COLUMNS.split(), "index_col": False},
    "klicke/dev": {},
    "aalto/files": {"usecols": AALTO_COLUMNS.split(), "sep": "\t", "quoting": csv.QUOTE_NONE, "on_bad_lines": "skip"},
    "bbmas": {"usecols": ["key", "direction", "time"]},
}


def get_cpu_seconds() -> float:
    """User and system time of this process and its finished children."""
    usages = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure_min_seconds(workload: Callable[[], object]) -> float:
    def measure_once() -> float:
        start = get_cpu_seconds()
        workload()
        return get_cpu_seconds() - start

    return min(measure_once() for _ in range(REPETITION_COUNT))


def compare_readers(name: str, path: Path, options: dict) -> None:
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
    command = [KEYPRINT, "inspect", path]
    pandas_seconds = measure_min_seconds(
        lambda: [pd.read_csv(file, encoding_errors="replace", **options) for file in files]
    )
    keyprint_seconds = measure_min_seconds(
        lambda: subprocess.run(command, check=True, capture_output=True, env=environment)
    )
    times = f"{pandas_seconds:>6.3f} s  {keyprint_seconds:>6.3f} s  {pandas_seconds / keyprint_seconds:.1f}x"
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{name:<22}  {megabytes:>5.0f}  {len(files):>5}  {times}")


print(f"{'data':<22}  {'MB':>5}  files  {'pandas':>8}  Keyprint  ratio")
with tempfile.TemporaryDirectory() as directory:
    for name, flags in [
        ("simulated keys", "--users 100 --sessions 20"),
        ("simulated keys, x20", "--users 500 --sessions 80"),
        ("simulated context", "--users 200 --sessions 500 --keys 1 --context"),
    ]:
        file = Path(directory, "plain.csv")
        file.write_bytes(subprocess.check_output([KEYPRINT, "simulate", *flags.split()]))
        compare_readers(name, file, {})
if "KEYPRINT_DATA" in os.environ:
    for name, options in PANDAS_OPTIONS_BY_SET.items():
        compare_readers(name, Path(os.environ["KEYPRINT_DATA"], name), options)
