"""A call's data and keywords, as the compiled part takes them."""

import difflib
import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _classes, _columns
from ._classes import Classes
from ._keywords import Reading
from ._native import Table
from ._problems import Error

# Without data, each of these is an array.
COLUMNS = ("outcome", "predicted", "forecaster", "question", "time", "resolved", "weight", "cluster", "group_by")
COLUMNS_OF_OTHER_KINDS = ("option_column", "low", "high", "best", "level", "unit", "quantile", "value")
REPEATED = ("probability", "question", "yes", "void", "where", "join", "option", "only", "order")
SWITCHES = ("wide", "skip_invalid", "strict", "ordered")
# Flags of the command, and what a program does in their place.
INSTEAD = {
    "require": "Assert on the report instead, as in report.overall.brier <= 0.2.",
    "table": "Make a frame of the report's rows instead, as in pandas.json_normalize(report.forecasters).",
    "html": "Use the report's to_html() instead.",
    "svg": "The charts are in the report's to_html().",
    "y_true": "Did you mean outcome?",
    "y_prob": "Did you mean probability?",
    "sample_weight": "Did you mean weight?",
}


@dataclass
class Request:
    tables: list[Table]
    outcomes: Table | None
    reading: str
    options: str
    # Those of an array that has a column for each.
    classes: Classes | None

    def arguments(self) -> tuple[list[Table], Table | None, str, str]:
        return self.tables, self.outcomes, self.reading, self.options


def request(data: Sequence[object], given: Mapping[str, Any], known: type, **fixed: str) -> Request:
    for name in given:
        if name not in known.__annotations__:
            raise TypeError(f"{name!r} is not a keyword argument here. {remedy_for(name, known)}")
    keywords = {name: value for name, value in given.items() if value is not None}
    outcomes = keywords.pop("outcomes", None)
    classes = None
    if data:
        refuse_arrays(keywords)
        names = ["the frame"] if len(data) == 1 else [f"frame {place + 1}" for place in range(len(data))]
        tables = [_columns.table(own, name) for own, name in zip(data, names, strict=True)]
    else:
        arrays, classes = take_arrays(keywords)
        tables = [_columns.table_of("the arrays", arrays.items())]
    values = {name: as_json(name, value) for name, value in keywords.items()}
    reading = {name: value for name, value in values.items() if name in Reading.__annotations__}
    options = {name: value for name, value in values.items() if name not in reading}
    second = None if outcomes is None else _columns.table(outcomes, "the outcomes")
    return Request(tables, second, json.dumps(reading), json.dumps(options | fixed), classes)


def remedy_for(name: str, known: type) -> str:
    alike = difflib.get_close_matches(name, known.__annotations__, n=1, cutoff=0.75)
    return INSTEAD.get(name, f"Did you mean {alike[0]}?" if alike else "The arguments are named as the flags are.")


def refuse_arrays(keywords: Mapping[str, Any]) -> None:
    if "classes" in keywords:
        raise TypeError("classes= is for arrays. Beside a table, give option={label: column}.")
    for name in ("probability", *COLUMNS, *COLUMNS_OF_OTHER_KINDS):
        value = keywords.get(name)
        are_names = isinstance(value, (list, tuple)) and all(isinstance(own, str) for own in value)
        if are_names and name not in REPEATED:
            raise TypeError(f"{name}= takes the name of one column. To use several, join them into one first.")
        if _columns.is_array(value) and not are_names:
            raise TypeError(f"{name}= cannot be an array beside a table. Name its columns, or give only arrays.")


def as_json(name: str, value: Any) -> object:
    if name in SWITCHES:
        return bool(value)
    if name in ("bins", "seed"):
        return operator.index(value)
    if name == "yes_above":
        return float(value)
    if name not in REPEATED:
        return str(value)
    if isinstance(value, Mapping):
        return [f"{key}={own}" for key, values in value.items() for own in as_texts(values)]
    if name in ("only", "order") and isinstance(value, str):
        return value.split(",")
    return as_texts(value)


def as_texts(value: Any) -> list[str]:
    return [str(own) for own in value] if _columns.is_array(value) else [str(value)]


def take_arrays(keywords: dict[str, Any]) -> tuple[dict[str, Any], Classes | None]:
    """Gives the arrays as columns, and leaves each one's name in its place among the keywords."""
    arrays: dict[str, Any] = {}
    classes = None
    chances = keywords.pop("probability", None)
    labels = keywords.pop("classes", None)
    if isinstance(chances, Mapping):
        arrays, classes = columns_of_models(chances, labels, keywords)
    elif _columns.is_array(chances):
        arrays, classes = columns_of_model(chances, labels, keywords)
    for name in COLUMNS + COLUMNS_OF_OTHER_KINDS:
        if _columns.is_array(keywords.get(name)):
            if name in arrays or len(_columns.split(keywords[name]) or []) > 1:
                raise Error("bad-table", f"{name}= needs one column of its own", "Give it one value for each row.")
            arrays[name] = keywords[name]
            keywords[name] = name
    if not arrays or (chances is not None and not _columns.is_array(chances)):
        raise TypeError("give a data frame or a path, or else arrays such as probability=y_prob, outcome=y_true")
    # No array is to be taken for what it was not given as.
    for name in ("forecaster", "question", "time"):
        keywords.setdefault(name, "none")
    return arrays, classes


def columns_of_model(chances: Any, labels: Any, keywords: dict[str, Any]) -> tuple[dict[str, Any], Classes | None]:
    columns = _columns.split(chances) or [chances]
    if len(columns) == 1:
        if labels is not None:
            raise Error("bad-value", "classes= needs a column of chances for each", "Name what yes means with yes=.")
        keywords["probability"] = "probability"
        return {"probability": columns[0]}, None
    classes = _classes.find(chances, len(columns), labels, keywords)
    columns = classes.columns(chances)
    if len(columns) > 2 or keywords.get("scale") == "odds":
        keywords["option"] = [f"{label}=prob_{place}" for place, label in enumerate(classes.labels)]
        return {f"prob_{place}": column for place, column in enumerate(columns)}, classes
    if classes.labels != [0, 1] or classes.yes != 1:
        keywords["yes"] = classes.labels[classes.yes]
    keywords["probability"] = "probability"
    return {"probability": classes.chance_of_yes(columns)}, classes


def columns_of_models(
    models: Mapping[Any, Any], labels: Any, keywords: dict[str, Any]
) -> tuple[dict[str, Any], Classes | None]:
    each = {}
    classes = None
    for name, chances in models.items():
        each[str(name)], classes = columns_of_model(chances, labels, keywords)
    if len({len(columns) for columns in each.values()}) > 1:
        raise Error("bad-table", "the models have different numbers of classes", "Give each the same columns.")
    if "option" in keywords:
        return stacked(each, keywords), classes
    keywords["probability"] = list(each)
    keywords["wide"] = True
    return {name: columns["probability"] for name, columns in each.items()}, classes


def stacked(models: dict[str, dict[str, Any]], keywords: dict[str, Any]) -> dict[str, Any]:
    """Choices have a column for each class, so one model's rows go below another's."""
    arrays: dict[str, list[Any]] = {}
    names = []
    for name, columns in models.items():
        for label, values in columns.items():
            arrays.setdefault(label, []).extend(_columns.as_list(values))
        names += [name] * len(columns["prob_0"])
    rows = len(names) // len(models)
    if any(len(columns["prob_0"]) != rows for columns in models.values()):
        raise Error("bad-table", "the models have different numbers of rows", "Give arrays of one length.")
    keywords.setdefault("question", range(1, rows + 1))
    for name in COLUMNS:
        if _columns.is_array(keywords.get(name)):
            keywords[name] = _columns.as_list(keywords[name]) * len(models)
    keywords["forecaster"] = names
    return arrays
