"""Read figures out of the prose fields of the CIA World Factbook."""

import re
from functools import cache
from typing import Any

from packages import FACTBOOK

NAME = "CIA World Factbook"
NUMBER = r"(-?\d[\d,]*(?:\.\d+)?)(?: (million|billion|trillion))?"
_MULTIPLES = {None: 1.0, "million": 1e6, "billion": 1e9, "trillion": 1e12}


@cache
def _profile(code: str) -> Any:
    (member,) = (name for name in FACTBOOK.names() if name.endswith(f"/{code}.json"))
    return FACTBOOK.json(member)


def _field(code: str, path: str) -> Any:
    node = _profile(code)
    for part in path.split("/"):
        node = node.get(part, {})
    return node


def text(code: str, path: str) -> str:
    """The text at a path such as `Geography/Area/total`, or nothing."""
    return str(_field(code, path).get("text") or "")


def number(prose: str, after: str = "") -> float:
    """The first number in `prose`, or the one that follows the words `after`."""
    match = re.search((re.escape(after) + r"(?: \([^)]*\))? " if after else "") + NUMBER, prose)
    if not match:
        raise LookupError(f"no number after {after!r} in {prose!r}")
    return float(match[1].replace(",", "")) * _MULTIPLES[match[2]]


def dated(code: str, path: str, year: int) -> float | None:
    """The latest figure of a field, if it is for `year`.

    A field with parts gives its date once, at the end of a later part.
    """
    prose = text(code, path)
    if not re.match(r"\$?-?\d", prose):
        return None
    parent, _, part = path.rpartition("/")
    parts = list(_field(code, parent)) if "/" in parent else [part]
    for later in parts[parts.index(part) :]:
        if later != "text" and (
            date := re.search(r"\((?:\w+ )*(\d{4})(?: est\.?)?\)", text(code, f"{parent}/{later}"))
        ):
            return number(prose) if int(date[1]) == year else None
    return None
