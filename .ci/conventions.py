"""Checks two habits of the Rust source that the compiler cannot.

1. Below `cli/`, no message spells a flag. It names a `Control`, which each front end words itself.
2. No `match` on a kind of question has a catch-all arm, so a new kind makes the compiler list every place to extend.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from layers import NOT_CODE, TEST_MODULE

MAY_SPELL_FLAGS = (
    "cli/",
    "diagnostic/remedy.rs",
    # These are git's own flags.
    "operations/git/",
)
FLAG = re.compile(r"(?<![\w!<-])--[a-z]{2}[\w-]*")
KIND_PATTERN = re.compile(r"\b(Kind|KindName)::[A-Z]")
CATCH_ALL = re.compile(r"[a-z_]+")


def spelt_flags(code: str) -> Iterator[str]:
    for piece in NOT_CODE.finditer(code):
        if not piece[0].startswith("//"):
            yield from FLAG.findall(piece[0])


def patterns_of_each_match(code: str) -> Iterator[list[str]]:
    """Relies on rustfmt, which starts each arm on a line one step deeper than its `match`."""
    lines = NOT_CODE.sub('""', code).splitlines()
    for start, opening in enumerate(lines):
        if not re.search(r"\bmatch\b.*\{$", opening):
            continue
        depth = len(opening) - len(opening.lstrip())
        patterns = []
        for line in lines[start + 1 :]:
            own_depth = len(line) - len(line.lstrip())
            if line and own_depth <= depth:
                break
            if own_depth == depth + 4 and "=>" in line:
                patterns.append(re.split(r" if |=>", line)[0].strip())
        yield patterns


def has_open_match_on_kind(code: str) -> bool:
    for patterns in patterns_of_each_match(code):
        is_on_kind = any(KIND_PATTERN.search(pattern) for pattern in patterns)
        if is_on_kind and any(CATCH_ALL.fullmatch(pattern) for pattern in patterns):
            return True
    return False


def problems(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.rs")):
        file = path.relative_to(source).as_posix()
        if path.name == "tests.rs":
            continue
        code = TEST_MODULE.sub("", path.read_text(encoding="utf-8"))
        if not file.startswith(MAY_SPELL_FLAGS):
            for flag in spelt_flags(code):
                yield f"{file} spells {flag}: name a Control in a Remedy instead"
        if file == "ledger/kind/mod.rs":
            code = code.replace("Self::", "Kind::")
        if has_open_match_on_kind(code):
            yield f"{file} matches on a kind of question with a catch-all arm: list the kinds instead"


if __name__ == "__main__":
    found = list(problems(Path(__file__).parent.parent / "src"))
    print("\n".join(found) or "No flag is spelt below cli/, and every match on a kind lists the kinds.")
    sys.exit(1 if found else 0)
