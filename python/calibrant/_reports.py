"""What the functions return."""

import html
import json
import warnings
from array import array
from typing import Any

from . import _columns, _native
from ._classes import Classes, column_names
from ._keywords import Data
from ._problems import Error, Warning, refusing, warn_of

OTHER_KINDS = {"choice", "number", "date", "quantile"}


class Record(dict[str, Any]):
    """Part of a report. It is a dict whose keys are also attributes."""

    __module__ = "calibrant"

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r} here, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Report:
    """A result. Each key of the command's JSON is an attribute, as in `report.overall.brier`.

    A notebook shows it as a page, and `print` as the terminal would.
    """

    __module__ = "calibrant"

    def __init__(self, forms: tuple[str, str, str, str]) -> None:
        self._json, self._text, self._html, _ = forms
        self._record: Record = json.loads(self._json, object_hook=Record)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`, as plain dicts and lists."""
        return dict(json.loads(self._json))

    def to_html(self) -> str:
        """The page that the command writes with `--html`, which needs no other file."""
        return self._html

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("overall", "forecasters") and self._record.get("overall", {}).get("n") == 0:
            for kind in OTHER_KINDS & self._record.keys():
                message = f"{name} is about yes/no forecasts, and there are none. Use {kind}.{name}."
                warnings.warn(Warning(message, "no-forecast"), stacklevel=2)
        return getattr(self._record, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._record]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        # A frame of its own keeps the page's styles apart from the notebook's.
        style = "width: 100%; height: 48rem; border: 0; resize: vertical"
        return f'<iframe title="Calibrant report" sandbox style="{style}" srcdoc="{html.escape(self._html)}"></iframe>'


class Recalibration(Report):
    """A report on whether a correction would have helped, which can also apply that correction."""

    __module__ = "calibrant"

    def __init__(
        self, forms: tuple[str, str, str, str], correction: _native.Correction, classes: Classes | None
    ) -> None:
        super().__init__(forms)
        self._correction = correction
        self._classes = classes

    def apply(self, new: Data, *, force: bool = False) -> Any:
        """Corrects new forecasts, and returns their chances on the scale that they came in.

        Args:
            new: An array of chances, or a table with the columns that were fitted on.
            force: Correct them even where the test showed no gain. Otherwise those are returned
                as they are, with a warning.

        Returns:
            A NumPy array with a row for each forecast, or a list if NumPy is not installed. It has two
            dimensions if a forecast has several chances. A missing chance is NaN.
        """
        if not _columns.is_path(new) and not _columns.is_frame(new) and not _columns.is_array(new):
            raise TypeError(f"give an array or a table, such as [{new!r}]")
        classes = self._classes or Classes([0, 1], yes=1, are_logits=False)
        is_pair = False
        with refusing():
            if self._is_table(new):
                table = _columns.table(new, "the new forecasts")
            else:
                columns = classes.columns(new)
                is_pair = len(columns) == 2 and self.kind == "yes-no"
                if is_pair:
                    columns = [classes.chance_of_yes(columns)]
                table = _columns.table_of("the new forecasts", self._named(columns))
            corrected, problems = self._correction.apply(table, force)
        warn_of(problems)
        results = [array("d", column) for column in corrected]
        if is_pair:
            # Only the difference of two logits counts.
            no = [0.0 if classes.are_logits else 1 - chance for chance in results[0]]
            results.insert(1 - classes.yes, array("d", no))
        return as_array(results)

    def _is_table(self, new: Data) -> bool:
        """A frame with just a column for each class stands for an array, as it could in the fit."""
        if self._classes is not None and len(column_names(new)) == len(self._classes.labels):
            return False
        return _columns.is_path(new) or _columns.is_frame(new)

    def _named(self, columns: list[Any]) -> list[tuple[object, Any]]:
        if (len(columns) == 1) != (self.kind == "yes-no"):
            message = f"the correction is for {self.kind} forecasts, and these have {len(columns)} columns"
            raise Error("bad-value", message, "Give them as the earlier ones were given.")
        if len(columns) == 1:
            return [("probability", columns[0])]
        return [(f"prob_{place}", column) for place, column in enumerate(columns)]


def as_array(columns: "list[array[float]]") -> Any:
    try:
        import numpy
    except ImportError:
        return list(columns[0]) if len(columns) == 1 else [list(row) for row in zip(*columns, strict=True)]
    return numpy.array(columns[0]) if len(columns) == 1 else numpy.column_stack(columns)
