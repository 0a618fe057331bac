"""Score probabilities, and find out whether the result could be luck.

>>> import calibrant
>>> report = calibrant.score(probability=[0.9, 0.2, 0.6, 0.3], outcome=[1, 0, 0, 1])
>>> round(report.overall.brier, 3)
0.225

Keyword arguments are named as the flags of the `calibrant` command are, with _ for -.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native, _request
from ._keywords import CompareKeywords, Data, RecalibrateKeywords, ScoreKeywords
from ._problems import Error, refusing, warn_of
from ._problems import Warning as Warning
from ._reports import Recalibration, Record, Report

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A star import must not replace the built-in Warning.
__all__ = ["Error", "Recalibration", "Record", "Report", "compare", "recalibrate", "score"]
__version__ = _native.VERSION


def score(*data: Data, **keywords: Unpack[ScoreKeywords]) -> Report:
    """Scores forecasts, with intervals, a test of calibration and a fair ranking.

    Args:
        data: A frame of pandas, polars or pyarrow, a dict of arrays, or the path of a file.
            Several tables are several forecasters. Leave it out to give arrays by keyword.
        probability: The column of forecasts. Without data it is an array: one dimension for the
            chance of yes, two for the chance of each class, or a dict with an array for each model.
        outcome: The column or array of outcomes.
        classes: The class of each column of a two-dimensional array, unless they are 0, 1, 2 and so on.
        forecaster: The column or array that says who forecast.
        question: The one that says which question. Forecasts of one question count as one piece of evidence.
        group_by: Also score each value of this column or array.
        keywords: Any other flag of `calibrant score --help` that says how to read or score.

    Returns:
        A report with `overall` and `forecasters` for yes/no forecasts. Three or more classes are
        under `choice`, ranges under `number` and quantiles under `quantile`.

    Raises:
        Error: If the data cannot be read, or could mean more than one thing.
    """
    with refusing():
        forms = _native.score(*_request.request(data, keywords, ScoreKeywords).arguments())
    warn_of(forms[3])
    return Report(forms)


def compare(a: str, b: str, *data: Data, **keywords: Unpack[CompareKeywords]) -> Report:
    """Says which of two forecasters is better on the questions that both answered, or that it could be luck.

    Args:
        a: One forecaster, or "pooled", or "base-rate".
        b: The other.
        data: As for `score`. With arrays, give `probability={"a": …, "b": …}`.
        measure: "brier", which is the default, or "log".
        keywords: As for `score`.

    Returns:
        A report with `difference`, `difference_interval`, `better` and `verdict`.

    Raises:
        Error: If the data cannot be read, or a name is not in them.
    """
    with refusing():
        forms = _native.compare(*_request.request(data, keywords, CompareKeywords, a=str(a), b=str(b)).arguments())
    warn_of(forms[3])
    return Report(forms)


def recalibrate(*data: Data, **keywords: Unpack[RecalibrateKeywords]) -> Recalibration:
    """Fits a correction, and tests forwards whether it would have helped.

    Args:
        data: As for `score`. Rows that name no question or time are taken to be in order of time.
        keywords: As for `score`.

    Returns:
        A report with a `slope`, an `intercept` and a `gain` for each of `forecasters`. Its `apply`
        method corrects new forecasts.

    Raises:
        Error: If the data cannot be read, or hold no chances with outcomes.
    """
    with refusing():
        request = _request.request(data, keywords, RecalibrateKeywords)
        forms, correction = _native.recalibrate(*request.arguments())
    warn_of(forms[3])
    return Recalibration(forms, correction, request.classes)
