"""The scorer against scikit-learn, statsmodels, and its own formulas written out with dense matrices."""

import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.multitest import multipletests


def run(ledger, frame, command, *flags):
    frame.to_csv(ledger.folder / "t.csv", index=False)
    return json.loads(ledger.run(*command.split(), "t.csv", *flags, "--json"))


@pytest.fixture
def tournament():
    """Six forecasters, each on about two thirds of sixty questions in twelve topics."""
    rng = np.random.default_rng(3)
    rows = []
    for question in range(60):
        log_odds = rng.normal(0, 1.3)
        outcome = int(rng.random() < special.expit(log_odds))
        weight = rng.uniform(0.2, 3)
        for who, slope in enumerate([1, 0.5, 3, 1.2, 0.8, 4]):
            if rng.random() < 0.7:
                chance = special.expit(slope * log_odds + rng.normal(0, 0.4))
                rows.append((f"f{who}", f"q{question}", chance, outcome, f"t{question % 12}", weight))
    return pd.DataFrame(rows, columns=["forecaster", "question", "probability", "outcome", "topic", "w"])


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_fitted_model_of_several_classes_agrees_with_scikit_learn(ledger, is_weighted):
    features, labels = make_classification(900, n_informative=6, n_classes=4, flip_y=0.1, random_state=1)
    model = LogisticRegression(C=100).fit(features[:300], labels[:300])
    chances = model.predict_proba(features[300:])
    truth = labels[300:]
    weights = np.random.default_rng(2).gamma(2, size=len(truth)) if is_weighted else None
    frame = pd.DataFrame(chances).add_prefix("prob_").assign(y_true=truth, w=weights)
    scores = run(ledger, frame, "score", *(["--weight", "w"] if is_weighted else []))["choice"]["overall"]

    given = {"sample_weight": weights}
    is_right = chances.argmax(axis=1) == truth
    assert 2 * scores["brier"] == approx(metrics.brier_score_loss(truth, chances, **given))
    assert scores["log"] == approx(metrics.log_loss(truth, chances, **given))
    assert scores["accuracy"] == approx(metrics.accuracy_score(truth, chances.argmax(axis=1), **given))
    assert scores["top_label"]["brier"] == approx(metrics.brier_score_loss(is_right, chances.max(axis=1), **given))
    assert len(scores["classes"]) == 4
    for label, own in enumerate(scores["classes"]):
        happened = truth == label
        said = chances[:, label]
        isotonic = IsotonicRegression().fit(said, happened, **given).predict(said)
        line = LogisticRegression(C=np.inf, tol=1e-10).fit(special.logit(said)[:, None], happened, **given)
        assert own["brier"] == approx(metrics.brier_score_loss(happened, said, **given))
        assert own["log"] == approx(metrics.log_loss(happened, said, **given))
        assert own["auc"] == approx(metrics.roc_auc_score(happened, said, **given))
        assert own["mcb"] == approx(own["brier"] - metrics.brier_score_loss(happened, isotonic, **given))
        assert own["slope"] == approx(line.coef_[0, 0], rel=1e-4)


def test_quantiles_agree_with_scikit_learns_pinball_loss(ledger):
    rng = np.random.default_rng(4)
    levels = [0.1, 0.25, 0.5, 0.75, 0.9]
    values = np.sort(rng.normal(size=(40, 5)))
    answers = rng.normal(size=40)
    weights = rng.uniform(0.1, 2, 40)
    rows = [(f"q{q}", level, values[q, k], answers[q], weights[q]) for q in range(40) for k, level in enumerate(levels)]
    frame = pd.DataFrame(rows, columns=["question", "quantile", "value", "observed", "w"])
    scores = run(ledger, frame, "score", "--weight", "w")["quantile"]["overall"]
    losses = [
        metrics.mean_pinball_loss(answers, values[:, k], alpha=a, sample_weight=weights) for k, a in enumerate(levels)
    ]
    assert scores["wis"] == approx(2 * np.mean(losses))
    assert scores["wis"] == approx(scores["dispersion"] + scores["overprediction"] + scores["underprediction"])


@pytest.mark.parametrize(
    "flags", [[], ["--cluster", "topic"], ["--weight", "w"], ["--cluster", "topic", "--weight", "w"]]
)
def test_the_padded_interval_and_the_evidence(ledger, tournament, flags):
    wide = tournament.pivot_table("probability", ["question", "outcome", "topic", "w"], "forecaster")
    shared = wide[["f0", "f2"]].dropna().reset_index()
    either_way = np.array([(shared.f0 - y) ** 2 - (shared.f2 - y) ** 2 for y in (0, 1)])
    weight = shared.w if "--weight" in flags else 1.0
    real = np.where(shared.outcome, either_way[1], either_way[0])
    terms = pd.DataFrame({"d": real, "least": either_way.min(axis=0), "most": either_way.max(axis=0), "w": 1.0})
    units = terms.mul(weight, axis=0).groupby(shared.topic if "--cluster" in flags else shared.question).sum()
    means = units.div(units.w, axis=0)

    w = np.append(units.w, [(units.w**2).sum() / units.w.sum()] * 2)
    d = np.append(means.d, [means.least.min(), means.most.max()])
    count = w.sum() ** 2 / (w**2).sum()
    centre = np.average(d, weights=w)
    margin = stats.t.ppf(0.975, count - 1) * np.sqrt(count / (count - 1) * (w**2 * (d - centre) ** 2).sum()) / w.sum()
    compared = run(ledger, tournament, "compare f0 f2", *flags)
    assert compared["difference_interval"] == approx({"low": centre - margin, "high": centre + margin})
    if "--weight" not in flags:
        bets = [bet for bet in 2.0 ** np.arange(-3, 5) if bet * means.least.min() > -1]
        assert compared["evidence"]["b"] == approx(sum(np.prod(1 + bet * means.d) for bet in bets) / 8)


def test_the_fair_ranking_and_holms_correction(ledger, tournament):
    said = tournament.pivot_table("probability", "question", "forecaster")
    outcomes = tournament.groupby("question").outcome.first()
    said = said[said.count(axis=1) > 1]
    answered = said.notna().to_numpy(float)
    laplacian = np.diag(answered.sum(axis=0)) - answered.T @ (answered / answered.sum(axis=1, keepdims=True))
    inverse = np.linalg.pinv(laplacian, rcond=1e-10)

    def residuals(outcome, effects):
        left = said.sub(outcome, axis=0) ** 2 - effects
        return left.sub(left.mean(axis=1), axis=0).fillna(0).to_numpy()

    excess = residuals(outcomes[said.index], 0).sum(axis=0)
    effects = inverse @ excess
    real = residuals(outcomes[said.index], effects) @ inverse
    possible = np.vstack([residuals(outcome, effects) @ inverse for outcome in (0, 1)])
    low, high, n = possible.min(axis=0), possible.max(axis=0), answered.sum(axis=0)
    shift = (low + high) / (n + 2)
    spread = (real**2).sum(axis=0) + low**2 + high**2 - (n + 2) * shift**2
    upper = effects + n * shift + stats.t.ppf(0.975, n + 1) * n * np.sqrt(spread / ((n + 1) * (n + 2)))

    listed = sorted(run(ledger, tournament, "score")["forecasters"], key=lambda own: own["name"])
    assert [own["fair"]["effect"] for own in listed] == approx(effects)
    assert [own["fair"]["shrunk"] for own in listed] == approx(np.linalg.solve(laplacian + 20 * np.eye(6), excess))
    assert [own["fair"]["effect_interval"]["high"] for own in listed] == approx(upper)
    adjusted = multipletests([own["calibration_p"] for own in listed], method="holm")[1]
    assert [own["calibration_p_adjusted"] for own in listed] == approx(adjusted)


def test_the_forward_test_of_a_correction(ledger, tournament):
    own = tournament[tournament.forecaster == "f5"]
    turns = sorted(set(own.topic), key=lambda name: hashlib.sha256(name.encode()).hexdigest())
    turn = own.topic.map(turns.index).to_numpy()
    weights = 1 / np.bincount(turn)[turn]
    against = 1 - 2 * own.outcome.to_numpy()
    log_odds = special.logit(own.probability.to_numpy())

    def loss(line, rows):
        return (weights * np.logaddexp(0, against * (line[0] + line[1] * log_odds)))[rows].sum()

    def fit(rows):
        penalised = optimize.minimize(
            lambda line: loss(line, rows) + 2 * line[0] ** 2 + 2 * (line[1] - 1) ** 2, [0, 1], tol=1e-10
        )
        return penalised.x

    saved = sum(loss([0, 1], turn == s) - loss(fit(turn < s), turn == s) for s in range(len(turns)))
    result = run(ledger, tournament, "recalibrate", "--who", "f5", "--cluster", "topic")["forecasters"][0]
    assert [result["intercept"], result["slope"]] == approx(fit(turn >= 0), abs=1e-5)
    assert result["log_saved"] == approx(saved, abs=1e-5)
