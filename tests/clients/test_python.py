"""The installed Python package, beside scikit-learn and the command."""

import doctest
import json
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import calibrant
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from calibrant._keywords import CompareKeywords, RecalibrateKeywords, ScoreKeywords
from conftest import BINARY
from same_reports import assert_same, tournament
from sklearn import calibration, datasets, isotonic, linear_model, metrics, model_selection, naive_bayes

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text()
SCRIPT = Path(sysconfig.get_path("scripts")) / "calibrant"


def near(value):
    return pytest.approx(value, rel=1e-7)


def fitted(model, features, labels):
    train, test, train_labels, test_labels = model_selection.train_test_split(
        features, labels, test_size=0.5, random_state=0
    )
    return model.fit(train, train_labels).predict_proba(test), test_labels, model.classes_


@pytest.mark.parametrize("size", [600, 140_000])
def test_a_classifier_is_scored_as_scikit_learn_scores_it(size):
    data = datasets.make_classification(size, n_features=6, flip_y=0.1, random_state=0)
    chances, y, _ = fitted(naive_bayes.GaussianNB(), *data)
    p = chances[:, 1]
    found = calibrant.score(probability=p, outcome=y).overall
    assert found == calibrant.score(probability=chances, outcome=y).overall
    assert [found.brier, found.log] == near([metrics.brier_score_loss(y, p), metrics.log_loss(y, p)])
    assert found.auc == near(metrics.roc_auc_score(y, p))
    assert found.mcb == near(found.brier - np.mean((isotonic.IsotonicRegression().fit_transform(p, y) - y) ** 2))
    frequencies, means = calibration.calibration_curve(y, p, n_bins=10)
    assert [own.frequency for own in found.bins] == near(list(frequencies))
    assert [own.mean for own in found.bins] == near(list(means))
    line = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    line.fit(np.log(p / (1 - p))[:, None], y)
    assert [found.slope, found.intercept] == pytest.approx([line.coef_[0, 0], line.intercept_[0]], abs=1e-7)


def test_named_classes_are_matched_to_their_columns_and_never_guessed():
    cancer = datasets.load_breast_cancer()
    chances, y, classes = fitted(naive_bayes.GaussianNB(), cancer.data[:, :3], cancer.target_names[cancer.target])
    with pytest.raises(calibrant.Error, match=r"classes=model\.classes_"):
        calibrant.score(probability=chances, outcome=y)
    for place, label in enumerate(classes):
        found = calibrant.score(probability=chances, outcome=y, classes=classes, yes=label).overall
        assert found.brier == near(metrics.brier_score_loss(y == label, chances[:, place]))
        assert sum(own.n * (own.frequency or 0) for own in found.bins) == near((y == label).sum())

    digits = datasets.load_digits()
    chances, y, classes = fitted(linear_model.LogisticRegression(C=1e-4, max_iter=500), digits.data, digits.target + 1)
    found = calibrant.score(probability=chances, outcome=y, classes=classes).choice.overall
    assert [2 * found.brier, found.log] == near([metrics.brier_score_loss(y, chances), metrics.log_loss(y, chances)])
    assert found.accuracy == near(metrics.accuracy_score(y, classes[chances.argmax(axis=1)]))
    correction = calibrant.recalibrate(probability=chances, outcome=y, classes=classes)
    powers = chances ** correction.forecasters[0].slope
    np.testing.assert_allclose(correction.apply(chances), powers / powers.sum(axis=1, keepdims=True), rtol=1e-9)


FRAMES = {
    "pandas": lambda frame: frame,
    "pandas with objects and an index": lambda frame: frame.astype(
        {"question": object, "topic": object, "outcome": object}
    ).set_index("forecaster"),
    "pandas with Arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.from_pandas,
    "lazy polars": lambda frame: pl.from_pandas(frame).lazy(),
    "pyarrow": pa.Table.from_pandas,
    "duckdb": duckdb.from_df,
    "lists": lambda frame: frame.astype({"resolved": str}).to_dict("list"),
    "arrays": lambda frame: {name: series.to_numpy() for name, series in frame.items()},
    "polars series": lambda frame: pl.from_pandas(frame).to_dict(),
}


@pytest.mark.filterwarnings("ignore:.*looks like weights")
@pytest.mark.parametrize("kind", FRAMES)
def test_any_frame_gives_the_json_that_the_command_gives(kind, tmp_path):
    tournament().to_csv(tmp_path / "t.csv", index=False)
    flags = ["--use", "final", "--group-by", "topic", "--where", "weight!=2", "--bins", "5", "--json"]
    wanted = json.loads(subprocess.check_output([BINARY, "score", tmp_path / "t.csv", *flags]))
    for data in [FRAMES[kind](tournament()), tmp_path / "t.csv"]:
        assert_same(calibrant.score(data, use="final", group_by="topic", where="weight!=2", bins=5).to_dict(), wanted)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
def test_names_in_a_long_frame_stay_apart_whatever_their_length_or_quotes(kind):
    # The last is how a text file would write the one before it.
    names = ["a", "a" * 8, "a" * 9, "a" * 70, "Lee, Jo", '"a"', '"""a"""']
    random = np.random.default_rng(1)
    who = random.integers(len(names), size=300_000)
    said = (who + 1) / 10
    happened = random.random(len(who)) < said
    frame = pa.table({"forecaster": pa.array([names[own] for own in who], kind), "p": said, "y": happened})

    report = calibrant.score(frame, probability="p", outcome="y", only=["brier"])

    found = {row["name"]: (row["n"], row["brier"]) for row in report.to_dict()["forecasters"]}
    assert set(found) == set(names)
    for own, name in enumerate(names):
        errors = (said - happened)[who == own]
        assert found[name] == (len(errors), pytest.approx(np.mean(errors**2)))


def test_arrays_of_any_kind_are_read_by_their_places():
    p, y = [0.75, 0.25, 0.5, 0.125], [1, 0, 0, 1]
    masked = np.ma.array([*p, 0.9], mask=[0, 0, 0, 0, 1])
    pairs = [
        (np.array(p, ">f8"), np.array(y, "u1")),
        (np.array(p, "f2")[:, None], np.array(y, bool)),
        (pd.Series(p, index=[3, 2, 1, 0]), pd.Series(y)),
        (pa.chunked_array([p[:1], p[1:]]), pl.Series(y)),
        (masked, [*y, 1]),
        ([*p, None], (*y, 1)),
        ([[1 - own, own] for own in p], y),
        (pd.DataFrame({"no": 1 - np.array(p), "yes": p}), np.array(y, float)),
    ]
    for chances, outcomes in pairs:
        assert calibrant.score(probability=chances, outcome=outcomes).overall.brier == 0.28515625
    big_ids = pd.array([2**60, 2**60 + 1, None, 2**60], dtype="Int64")
    assert calibrant.score(probability=p, outcome=y, question=pd.Series(big_ids)).overall.questions == 3
    ranges = calibrant.score(low=[1, 2], high=[5, 3], outcome=[4, 9], level=0.9).number.overall
    assert (ranges.hit_rate, ranges.level) == (0.5, 0.9)


def test_two_models_are_compared_and_one_is_corrected():
    random = np.random.default_rng(0)
    log_odds = random.normal(size=3000)
    right, loud = 1 / (1 + np.exp(-log_odds)), 1 / (1 + np.exp(-3 * log_odds))
    y = random.random(3000) < right
    compared = calibrant.compare("right", "loud", probability={"right": right, "loud": loud}, outcome=y)
    assert compared.better == "right"
    assert compared.difference == near(np.mean((right - y) ** 2 - (loud - y) ** 2))

    correction = calibrant.recalibrate(probability=loud, outcome=y)
    np.testing.assert_allclose(correction.apply(loud), right, atol=0.04)
    with pytest.warns(calibrant.Warning, match="the 1 forecast of 0 or 1"):
        corrected = correction.apply([0.9, None, 1.0])
    assert np.isnan(corrected[1]) and corrected[2] == 1
    np.testing.assert_allclose(correction.apply([[0.1, 0.9]]), [[1 - corrected[0], corrected[0]]])
    assert correction.apply(pl.DataFrame({"id": ["a"], "probability": [0.9]})) == corrected[0]

    needless = calibrant.recalibrate(probability=right, outcome=y)
    with pytest.warns(calibrant.Warning, match="force=True"):
        assert needless.apply([0.9]) == 0.9
    assert needless.apply([0.9], force=True) != 0.9


def test_a_refusal_has_a_code_and_names_keywords_that_work():
    frame = pd.DataFrame({"p": [0.2, 0.7, 0.9, 0.4], "label": ["cat", "dog", "dog", "cat"]})
    with pytest.raises(calibrant.Error) as refusal:
        calibrant.score(frame)
    error = pickle.loads(pickle.dumps(refusal.value))
    assert error.code and "yes=" in str(error) and "--" not in str(error)
    keywords = next(own["keywords"] for own in error.suggestions if own["keywords"]["yes"] == "dog")
    assert calibrant.score(frame, **keywords).overall.brier == near(0.075)

    for words, keywords in [
        ("has 2 rows", {"probability": [0.1, 0.2], "outcome": [1]}),
        ("row 2", {"probability": [0.1, -4.0, 0.3], "outcome": [1, 0, 1]}),
        ("do not add up", {"probability": [[0.9, 0.8], [0.2, 0.3]], "outcome": [1, 0]}),
        ("one column", {"probability": [0.1, 0.2], "outcome": [[0, 1], [1, 0]]}),
        ("no rows", {"probability": [], "outcome": []}),
        ("binning", {"probability": [0.1], "outcome": [1], "binning": "round"}),
    ]:
        with pytest.raises(calibrant.Error, match=words):
            calibrant.score(**keywords)
    for data, keywords in [((frame,), {"probabilty": "p"}), ((frame,), {"outcome": frame.label}), (([0.1], [1]), {})]:
        with pytest.raises(TypeError):
            calibrant.score(*data, **keywords)


def test_a_warning_is_pythons_own_and_points_at_the_caller():
    with pytest.warns(calibrant.Warning, match="point the wrong way.*yes=") as caught:
        calibrant.score(probability=[0.9, 0.1, 0.8, 0.3] * 20, outcome=[0, 1, 0, 1] * 20)
    assert (caught[0].filename, caught[0].message.code) == (__file__, "doubtful-reading")


def test_a_report_shows_itself_with_names_as_text():
    report = calibrant.score(probability=[0.8, 0.3], outcome=[1, 0], forecaster=["<b>x", 'y" onload="'])
    report = pickle.loads(pickle.dumps(report))
    assert "Brier" in repr(report) and "\x1b" not in repr(report)
    assert "<svg" in report.to_html() and "<b>x" not in report.to_html()
    assert report._repr_html_().count('"') == 6
    assert list(pd.DataFrame(report.forecasters).name) == ["<b>x", 'y" onload="']
    assert "overall" in dir(report) and not hasattr(report, "nothing")


@pytest.mark.parametrize(
    ("command", "keywords"),
    [("score", ScoreKeywords), ("compare", CompareKeywords), ("recalibrate", RecalibrateKeywords)],
)
def test_the_keywords_are_the_flags(command, keywords):
    flags = re.findall(r"^ +--([a-z-]+)", subprocess.check_output([BINARY, command, "--help"], text=True), re.MULTILINE)
    of_the_terminal = {"file", "as", "json", "markdown", "html", "svg", "table", "require", "apply", "out", "force"}
    assert {flag.replace("-", "_") for flag in flags} - of_the_terminal == keywords.__annotations__.keys() - {"classes"}


def brier_of_halves(_):
    return calibrant.score(probability=[0.5] * 9, outcome=[1, 0, 1] * 3).overall.brier


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_a_fork_and_lets_other_threads_run(tmp_path):
    brier_of_halves(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(brier_of_halves, [0]).get(60) == [0.25]

    # The table comes through a pipe from this thread, which could not write it while the lock was held.
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    reports = []
    reader = threading.Thread(target=lambda: reports.append(calibrant.score(tmp_path / "pipe")))
    reader.start()
    (tmp_path / "pipe").write_text("p,y\n" + "0.5,1\n0.5,0\n" * 20_000)
    reader.join()
    assert reports[0].overall.n == 40_000


def test_the_command_comes_with_it_and_tells_git_its_own_path(tmp_path):
    assert subprocess.check_output([SCRIPT, "demo"]) == subprocess.check_output([BINARY, "demo"])
    statuses = [
        subprocess.run([SCRIPT, *own], check=False, capture_output=True).returncode
        for own in [["score", "nothing"], ["what"]]
    ]
    assert statuses == [1, 2]
    for name, program in [("script", [SCRIPT]), ("module", [sys.executable, "-m", "calibrant"])]:
        subprocess.run(["git", "init", "--quiet", tmp_path / name], check=True)
        subprocess.run([*program, "init", "--git"], cwd=tmp_path / name, check=True)
        driver = subprocess.check_output(["git", "config", "merge.calibrant.driver"], cwd=tmp_path / name, text=True)
        assert driver.startswith(f"'{SCRIPT}' merge")
    with subprocess.Popen([SCRIPT, "score", "-"], stdin=subprocess.PIPE) as waiting:
        waiting.stdin.write(b"p,y\n" * 50_000)
        waiting.stdin.flush()
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait(60) == -signal.SIGINT


def test_it_needs_no_other_package():
    blocked = "import sys; sys.modules.update(dict.fromkeys(['numpy', 'pandas', 'polars', 'pyarrow']))"
    work = "import calibrant; print(calibrant.recalibrate(probability=[.9,.2], outcome=[1,0]).apply([1.0], force=True))"
    assert subprocess.check_output([sys.executable, "-c", f"{blocked}; {work}"]) == b"[1.0]\n"


def test_the_manuals_examples_run_and_have_the_right_types(tmp_path):
    examples = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
    (tmp_path / "examples.py").write_text(examples)
    subprocess.run([sys.executable, "-W", "error::UserWarning", "examples.py"], cwd=tmp_path, check=True)
    (tmp_path / "wrong.py").write_text("import calibrant\ncalibrant.score('t.csv', bins='ten')\n")
    command = [sys.executable, "-m", "mypy", "--ignore-missing-imports", "examples.py", "wrong.py"]
    complaints = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True).stdout
    assert re.findall(r"^(\w+)\.py:\d+: error", complaints, re.MULTILINE) == ["wrong"], complaints
    assert doctest.testmod(calibrant) == (0, 3)


def digits():
    features, labels = datasets.load_digits(return_X_y=True)
    first, y, _ = fitted(linear_model.LogisticRegression(max_iter=2000), features, labels)
    return first, fitted(naive_bayes.GaussianNB(var_smoothing=0.1), features, labels)[0], y


def test_a_frame_of_classes_is_read_by_the_names_of_its_columns():
    _, chances, y = digits()
    frame = pd.DataFrame(chances)
    backwards = frame[frame.columns[::-1]]
    wanted = metrics.brier_score_loss(y, chances) / 2
    assert calibrant.score(probability=backwards, outcome=y).choice.overall.brier == near(wanted)
    named = backwards.add_prefix("digit ")
    assert calibrant.score(probability=named, outcome=[f"digit {own}" for own in y]).choice.overall.brier == near(
        wanted
    )

    soft = 0.9 * frame + 0.01
    correction = calibrant.recalibrate(probability=soft, outcome=y)
    assert correction.apply(soft[frame.columns[::-1]], force=True) == near(
        correction.apply(soft.to_numpy(), force=True)
    )


def test_two_models_of_many_classes_are_compared_from_their_arrays():
    first, second, y = digits()
    compared = calibrant.compare("lr.v1", "nb", probability={"lr.v1": first, "nb": second}, outcome=y)
    wanted = [metrics.brier_score_loss(y, chances) / 2 for chances in (first, second)]
    assert (compared.n, [compared.score_a, compared.score_b]) == (len(y), near(wanted))
    with pytest.warns(calibrant.Warning, match="Use choice.overall"):
        assert calibrant.score(probability=first, outcome=y).overall.brier is None


def test_two_logits_are_the_chance_of_yes():
    random = np.random.default_rng(0)
    logits = random.normal(0, 3, (600, 2))
    gap = logits[:, 1] - logits[:, 0]
    y = random.random(600) < 1 / (1 + np.exp(-gap / 3 - 1))
    by_logits = calibrant.recalibrate(probability=logits, outcome=y, scale="logit")
    by_chances = calibrant.recalibrate(probability=1 / (1 + np.exp(-gap)), outcome=y)
    assert by_logits.forecasters[0].intercept == near(by_chances.forecasters[0].intercept)
    corrected = np.exp(by_logits.apply(logits))
    assert corrected[:, 1] / corrected.sum(axis=1) == near(by_chances.apply(1 / (1 + np.exp(-gap))))


def test_a_keyword_that_is_not_one_says_what_to_use():
    frame = {"country": ["US", "DE", "FR"], "p": [0.6, 0.3, 0.2], "y": [1, 0, 0]}
    assert calibrant.score(frame, where={"country": ["US", "DE"]}).overall.n == 2
    for keyword, advice in [("require", "Assert on"), ("sample_weight", "weight"), ("groupby", "group_by")]:
        with pytest.raises(TypeError, match=f"here. .*{advice}"):
            calibrant.score(frame, **{keyword: "x"})
    with pytest.raises(TypeError, match="one column"):
        calibrant.score(frame, group_by=["country", "y"])
