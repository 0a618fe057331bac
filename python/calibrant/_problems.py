"""Refusals and warnings."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from . import _native


class Error(ValueError):
    """The data or an argument was refused.

    Attributes:
        code: The stable name of the problem, such as "unknown-column".
        message: What is wrong, and where.
        hint: What to do about it.
        suggestions: Ways to go on. Each has `keywords` to add to the call, and their `meaning`.
    """

    __module__ = "calibrant"

    def __init__(self, code: str, message: str, hint: str, suggestions: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(code, message, hint, suggestions)
        self.code = code
        self.message = message
        self.hint = hint
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        lines = [f"{self.message}. {self.hint}"]
        for suggestion in self.suggestions:
            keywords = ", ".join(f"{name}={value!r}" for name, value in suggestion["keywords"].items())
            lines.append(f"  {keywords}: {suggestion['meaning']}.")
        return "\n".join(lines)


class Warning(UserWarning):
    """Something that may make a result mislead. Its `code` is the stable name of the problem."""

    __module__ = "calibrant"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except _native.Refusal as refusal:
        raise Error(**json.loads(refusal.args[0])) from None


def warn_of(problems: str) -> None:
    """Points at the line that called the public function which called this."""
    for problem in json.loads(problems):
        warnings.warn(Warning(f"{problem['message']}. {problem['hint']}", problem["code"]), stacklevel=3)
