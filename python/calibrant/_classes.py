"""Arrays with a column for each class, as `predict_proba` gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import _columns
from ._problems import Error

# So many rows show whether two columns are the chances of no and yes.
ROWS_CHECKED = 2000
# Two chances that were each rounded to a whole percent, and a little more for binary fractions.
ROUNDING = 0.021
HINT = "Say which class each column is for, as in classes=model.classes_."


@dataclass(frozen=True)
class Classes:
    """The class of each column."""

    labels: list[Any]
    # Of two columns, the one for yes.
    yes: int
    are_logits: bool

    def columns(self, chances: Any) -> list[Any]:
        """One for each class. A frame whose columns are named for the classes may have them in any order."""
        columns = _columns.split(chances) or [chances]
        names = [str(name) for name in column_names(chances)]
        wanted = [str(label) for label in self.labels]
        if sorted(names) == sorted(wanted):
            return [columns[names.index(name)] for name in wanted]
        return columns

    def chance_of_yes(self, columns: Sequence[Any]) -> Any:
        """Two columns as one, on the same scale."""
        yes, no = columns[self.yes], columns[1 - self.yes]
        if self.are_logits:
            pairs = zip(_columns.as_list(yes), _columns.as_list(no), strict=True)
            return [float(own) - float(other) for own, other in pairs]
        for pair in zip(_columns.as_list(no[:ROWS_CHECKED]), _columns.as_list(yes[:ROWS_CHECKED]), strict=True):
            if all(isinstance(chance, float) for chance in pair) and abs(sum(pair) - 1) > ROUNDING:
                hint = 'If they are two models, give probability={"first": …, "second": …}.'
                raise Error("bad-value", f"the chances {pair[0]} and {pair[1]} of two classes do not add up to 1", hint)
        return yes


def column_names(chances: Any) -> list[Any]:
    is_frame = _columns.is_from(chances, "pandas", "DataFrame") or _columns.is_from(chances, "polars", "DataFrame")
    return list(chances.columns) if is_frame else []


def find(chances: Any, count: int, given: Any, keywords: dict[str, Any]) -> Classes:
    """The classes of so many columns. Their order is never guessed from the outcomes."""
    outcomes = outcome_values(keywords.get("outcome"))
    labels = list(range(count)) if given is None else _columns.as_list(given)
    names = column_names(chances)
    if given is None and names and not outcomes <= set(labels) and outcomes <= set(names):
        labels = names
    if len(set(labels)) != count or len(labels) != count:
        raise Error("bad-value", f"there are {count} columns of chances, and {len(set(labels))} classes", HINT)
    if strangers := outcomes - set(labels):
        raise Error("bad-value", f"the outcome {min(strangers, key=str)!r} is not one of {labels}", HINT)
    yes = keywords.get("yes", labels[1]) if count == 2 else labels[1]
    if yes not in labels:
        raise Error("bad-value", f"yes={yes!r} is not one of the classes", f"Give one of {labels}.")
    return Classes(labels, labels.index(yes), keywords.get("scale") == "logit")


def outcome_values(outcomes: Any) -> set[Any]:
    if not _columns.is_array(outcomes):
        return set()
    first, *_ = _columns.split(outcomes) or [outcomes]
    return {own for own in set(_columns.as_list(first)) if _columns.text(own)}
