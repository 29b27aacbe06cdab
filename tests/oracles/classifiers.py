"""scikit-learn's answers on generated per-key rows, and SciPy's on generated groups."""

import json

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

ROWS, FOLDS, SCORES_KEPT = 700, 5, 20
rng = np.random.RandomState(0)


def typist(count, hold, press):
    """Rows whose timings depend on the keys, with a few long pauses."""
    keys = rng.randint(1, 13, count + 1)
    habits = rng.normal(0, 0.2, (2, 13))
    holds = np.round(hold * np.exp(habits[0, keys[:-1]] + rng.normal(0, 0.2, count)))
    presses = press * np.exp(habits[1, keys[1:]] + rng.normal(0, 0.4, count))
    presses = np.round(presses + (rng.rand(count) < 0.03) * rng.exponential(3000, count))
    return np.column_stack([keys[:-1], holds, presses, presses - holds, keys[1:]])


def scaled(model):
    squash = FunctionTransformer(lambda rows: np.column_stack([rows[:, 0], np.arcsinh(rows[:, 1:4] / 50), rows[:, 4]]))
    return make_pipeline(squash, StandardScaler(), model)


def scores(model, rows):
    """On the engine's scales, where zero is the boundary."""
    if hasattr(model, "decision_function"):
        return model.decision_function(rows)
    if isinstance(model, GaussianNB):
        return np.diff(model.predict_joint_log_proba(rows)).ravel()
    return model.predict_proba(rows)[:, 1] - 0.5


def cross_validate(classifier, features, kernel, model, rows, genuine):
    folds = np.arange(len(rows)) % ROWS * FOLDS // ROWS
    accuracies = []
    for fold in range(FOLDS):
        model.fit(rows[folds != fold], genuine[folds != fold])
        accuracies.append(model.score(rows[folds == fold], genuine[folds == fold]))
    importances = getattr(model, "feature_importances_", np.array([]))
    return {
        "classifier": classifier,
        "features": features,
        "kernel": kernel,
        "accuracy": round(np.mean(accuracies), 4),
        "last_fold_scores": scores(model, rows[folds == fold][:SCORES_KEPT]).round(4).tolist(),
        "last_fold_importances": importances.round(4).tolist(),
    }


def models():
    own = typist(ROWS, 80, 160)
    others = np.vstack([typist(ROWS // 4, *pace) for pace in [(70, 200), (105, 150), (95, 240), (120, 180)]])
    rng.shuffle(others)
    cases = [
        ("RandomForest", "raw", "rbf", RandomForestClassifier(random_state=0)),
        ("ExtraTrees", "raw", "rbf", ExtraTreesClassifier(random_state=0)),
        ("GradientBoosting", "raw", "rbf", GradientBoostingClassifier(random_state=0)),
        ("Neighbours", "raw", "rbf", KNeighborsClassifier()),
        ("Svm", "raw", "rbf", SVC()),
        ("NaiveBayes", "raw", "rbf", GaussianNB()),
        ("Cart", "raw", "rbf", DecisionTreeClassifier(random_state=0)),
        ("Neighbours", "scaled", "rbf", scaled(KNeighborsClassifier())),
        ("Svm", "scaled", "rbf", scaled(SVC())),
        ("Svm", "scaled", "linear", scaled(SVC(kernel="linear"))),
        ("Svm", "scaled", "polynomial", scaled(SVC(kernel="poly"))),
        ("Svm", "scaled", "sigmoid", scaled(SVC(kernel="sigmoid"))),
    ]
    rows, genuine = np.vstack([own, others]), np.arange(2 * ROWS) < ROWS
    results = [cross_validate(*case, rows, genuine) for case in cases]
    return {"own": own.astype(int).tolist(), "others": others.astype(int).tolist(), "cases": results}


def classification(shift):
    """Scores with many ties; a large negative shift accepts nothing."""
    genuine = rng.rand(60) < 0.4
    values = np.round(rng.normal(genuine + shift) * 2) / 2
    answers = genuine, values > 0
    ratios = [metrics.precision_score, metrics.recall_score, metrics.f1_score]
    expected = [metrics.accuracy_score(*answers), *(ratio(*answers, zero_division=0) for ratio in ratios)]
    expected += [metrics.roc_auc_score(genuine, values), metrics.matthews_corrcoef(*answers)]
    return {"genuine": genuine.tolist(), "scores": values.tolist(), "metrics": expected}


def significance(sizes):
    groups = [rng.normal(0.6 + 0.012 * index, 0.05, size).round(3) for index, size in enumerate(sizes)]
    anova, tukey = stats.f_oneway(*groups), stats.tukey_hsd(*groups)
    interval, pairs, first = tukey.confidence_interval(), np.triu_indices(len(sizes), 1), groups[0]
    contrasts = np.column_stack([part[pairs] for part in [tukey.statistic, interval.low, interval.high, tukey.pvalue]])
    margin = stats.t.ppf(0.975, len(first) - 1) * stats.sem(first)
    return {
        "groups": [group.tolist() for group in groups],
        "anova": [anova.statistic, anova.pvalue],
        "tukey": contrasts.round(7).tolist(),
        "first_summary": [first.mean(), first.std(ddof=1), margin, *np.percentile(first, [0, 25, 50, 75, 100])],
    }


fixture = {
    "models": models(),
    "classification": [classification(shift) for shift in [-0.5, 0.5, -9]],
    "significance": [significance(sizes) for sizes in [[100] * 7, [2] * 7, [5, 9, 14], [2, 2]]],
}
print(json.dumps(fixture, separators=(",", ":")))
