"""The keyword arguments, which are named as the command's flags are."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict


class Array(Protocol):
    """A list, a NumPy array, or a series of pandas, polars or pyarrow."""

    def __len__(self) -> int: ...


class Frame(Protocol):
    """A frame of pandas, polars, pyarrow or DuckDB."""

    def __arrow_c_stream__(self) -> object: ...


Data: TypeAlias = str | os.PathLike[str] | Frame | Mapping[str, Any] | Array
# The name of a column of the data. Where there are no data, it is the column itself.
Column: TypeAlias = str | Array
Label: TypeAlias = str | int | float | bool


class Reading(TypedDict, total=False):
    """How to read a table."""

    probability: Column
    outcome: Column
    predicted: Column
    forecaster: Column
    question: Column
    time: Column
    resolved: Column
    weight: Column
    wide: bool
    yes: Label | Sequence[Label]
    void: Label | Sequence[Label]
    yes_above: float
    where: str | Sequence[str] | Mapping[str, Label | Sequence[Label]]
    join: str | Sequence[str]
    scale: Literal["fraction", "percent", "logit", "odds"]
    date_order: Literal["dmy", "mdy", "ymd"]
    skip_invalid: bool
    sheet: str
    format: str
    option: Sequence[str] | Mapping[Any, str]
    option_column: Column
    low: Column
    high: Column
    best: Column
    level: Column | float
    unit: Column
    quantile: Column
    value: Column


class Shared(Reading, total=False):
    outcomes: Data
    classes: Array
    use: Literal["first", "final", "time-weighted", "all"]
    cluster: Column
    kind: Literal["yes-no", "choice", "number", "date", "quantile"]
    quarter: str
    since: str
    until: str
    tag: str
    strict: bool


class ScoreKeywords(Shared, total=False):
    group_by: Column
    only: str | Sequence[str]
    bins: int
    binning: Literal["uniform", "quantile"]
    seed: int
    ordered: bool
    order: str | Sequence[Label]
    who: str


class CompareKeywords(Shared, total=False):
    measure: Literal["brier", "log"]


class RecalibrateKeywords(Shared, total=False):
    who: str
