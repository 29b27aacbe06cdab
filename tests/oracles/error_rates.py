"""Error rates by scikit-learn and SciPy, for tests/engine/error_rates.rs."""

import json

import numpy as np
from scipy.optimize import brentq
from scipy.stats import binomtest
from sklearn.metrics import log_loss, roc_curve

rng = np.random.default_rng(7)
TARGETS = [0.0, 0.01, 0.1, 0.25, 1.0]


def rates(genuine, impostor):
    truth, scores = np.r_[np.ones(len(genuine)), np.zeros(len(impostor))], np.r_[genuine, impostor]
    fmr, tpr, thresholds = roc_curve(truth, scores, drop_intermediate=False)
    # Walk along the curve by its own length, since it may be upright or level where it crosses.
    walked = fmr + tpr
    crossing = brentq(lambda at: np.interp(at, walked, fmr) - 1 + np.interp(at, walked, tpr), 0, 2, xtol=1e-14)
    balance = np.where(truth == 1, 1 / len(genuine), 1 / len(impostor))
    return {
        "genuine": list(genuine),
        "impostor": list(impostor),
        "eer": np.interp(crossing, walked, fmr),
        "det": np.column_stack([thresholds, fmr, 1 - tpr])[:0:-1].tolist(),
        "fnmr_at": [[target, 1 - tpr[fmr <= target].max()] for target in TARGETS],
        "cllr": log_loss(truth, 1 / (1 + np.exp(-scores)), sample_weight=balance) / np.log(2),
    }


def normal(genuine, impostor, shift, decimals):
    return rates(rng.normal(shift, 1, genuine).round(decimals), rng.normal(-shift, 1, impostor).round(decimals))


def wilson(errors, trials):
    return [errors, trials, *binomtest(errors, trials).proportion_ci(method="wilsoncc")]


fixture = {
    "cases": [
        normal(40, 120, 1, 3),
        normal(60, 200, 0.7, 0),
        normal(5, 100, 1.5, 1),
        normal(30, 7, -1, 1),
        rates([2.0], [-1.0]),
        rates([1.0] * 3, [1.0] * 8),
        rates([0.0, 0.0, 9.0, 4.0], [-0.0] * 9 + [4.0]),
    ],
    "intervals": [wilson(*counts) for counts in [(0, 1), (0, 5), (1, 5), (5, 5), (33, 1000)]],
}
print(json.dumps(fixture, separators=(",", ":")))
