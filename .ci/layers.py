"""Checks the imports of the Rust source: each points to a lower layer, and none forms a circle.

An import counts against the file that defines the name, however many re-exports lie between.
Tests may import anything.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# From the bottom up. A module may import from earlier rows, but not from its own row.
LAYERS = [
    ["text", "locking"],
    ["diagnostic"],
    ["keyword", "disk", "content", "secrets"],
    ["time", "probability", "storage"],
    ["scoring"],
    ["ledger"],
    ["view", "tables", "members"],
    ["screen", "exchange"],
    ["training"],
    ["trial"],
    ["operations"],
    ["reports"],
    ["server"],
    ["cli"],
    ["bridge", "fuzzing"],
]

# No file under the first path may reach one under the second, even through other files.
APART = [
    ("trial/analysis", "training"),
    ("trial/analysis", "screen"),
]

Name = tuple[str, ...]

NOT_CODE = re.compile(
    r"""//[^\n]* | \br(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'""",
    re.DOTALL | re.VERBOSE,
)
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\n(?:pub\S* )?mod (\w+)(;| \{.*?^\})", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\buse\s+([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


@dataclass
class Module:
    file: str
    # What each imported name stands for, as it is written.
    imports: dict[str, Name] = field(default_factory=dict)
    # The paths that its code uses. A bare re-export is not among them.
    paths: set[Name] = field(default_factory=set)


def expand(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` tree brings in, with its path."""
    stack: list[Name] = [()]
    path: Name = ()
    alias = ""
    for token in re.findall(r"\bas\s+\w+|[\w*]+|[{},]", tree + ","):
        if token == "{":
            stack.append(stack[-1] + path)
            path = ()
        elif token in ",}":
            if path:
                whole = stack[-1] + path
                if whole[-1] == "self":
                    whole = whole[:-1]
                yield alias or whole[-1], whole
            path = ()
            alias = ""
            if token == "}":
                stack.pop()
        elif token.split()[0] == "as":
            alias = token.split()[1]
        else:
            path += (token,)


def parse(file: str, code: str) -> Module:
    module = Module(file)
    body = USE.sub("", code)
    words = set(re.findall(r"\w+", re.sub(r"\bmod \w+;", "", body)))
    for use in USE.finditer(code):
        is_export = code[: use.start()].rstrip().endswith(("pub", ")"))
        for name, path in expand(use[1]):
            module.imports[name] = path
            if name in words or not is_export:
                module.paths.add(path)
    module.paths.update(tuple(path.split("::")) for path in PATH.findall(body))
    return module


def read_modules(source: Path) -> dict[Name, Module]:
    modules = {}
    tests = []
    for path in sorted(source.rglob("*.rs")):
        file = path.relative_to(source)
        name = tuple(part for part in file.with_suffix("").parts if part not in ("mod", "lib"))
        code = NOT_CODE.sub("", path.read_text(encoding="utf-8"))
        tests += [name + (test[1],) for test in TEST_MODULE.finditer(code)]
        modules[name] = parse(file.as_posix(), TEST_MODULE.sub("", code))
    for name in [*tests, ("main",)]:
        modules.pop(name, None)
    return modules


def home(modules: dict[Name, Module], start: Name, path: Name) -> Name:
    """The module that defines what `path` names in the module `start`."""
    here = start
    for place, segment in enumerate(path):
        imported = modules[here].imports.get(segment)
        if segment == "crate":
            here = ()
        elif segment == "super":
            here = here[:-1]
        elif here + (segment,) in modules and (imported is None or place + 1 < len(path)):
            here += (segment,)
        elif imported and imported[0] != segment:
            return home(modules, here, imported + path[place + 1 :])
        elif imported and here + (segment,) in modules:
            return here + (segment,)
        elif segment != "self":
            break
    return here


def import_graph(source: Path) -> dict[str, set[str]]:
    """The files that each file imports from."""
    modules = read_modules(source)
    graph = {}
    for name, module in modules.items():
        files = {modules[home(modules, name, path)].file for path in module.paths}
        graph[module.file] = files - {module.file, "lib.rs"}
    graph.pop("lib.rs", None)
    return graph


def upward_imports(graph: dict[str, set[str]]) -> Iterator[str]:
    heights = {name: height for height, row in enumerate(LAYERS) for name in row}
    tops = {file: file.split("/")[0].removesuffix(".rs") for file in graph}
    for file, imported in graph.items():
        if tops[file] not in heights:
            yield f"{file} is in no layer: add {tops[file]} to LAYERS"
            continue
        for other in sorted(imported):
            if tops[other] != tops[file] and heights.get(tops[other], -1) >= heights[tops[file]]:
                yield f"{file} imports {other}, which is not below it"


def circles(graph: dict[str, set[str]]) -> Iterator[str]:
    rest = {file: sorted(imported) for file, imported in graph.items()}
    while True:
        try:
            TopologicalSorter(rest).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle: " + " → ".join(circle)
            rest[circle[0]].remove(circle[1])


def forbidden_routes(graph: dict[str, set[str]]) -> Iterator[str]:
    for origin, forbidden in APART:
        routes = [[file] for file in graph if file.startswith(origin)]
        seen = {route[0] for route in routes}
        for route in routes:
            for other in sorted(graph[route[-1]] - seen):
                seen.add(other)
                if other.startswith(forbidden):
                    yield f"{origin} must not reach {forbidden}: " + " → ".join([*route, other])
                else:
                    routes.append([*route, other])


def problems(source: Path) -> list[str]:
    graph = import_graph(source)
    return [*upward_imports(graph), *circles(graph), *forbidden_routes(graph)]


if __name__ == "__main__":
    found = problems(Path(__file__).parent.parent / "src")
    print("\n".join(found) or "Every import points down, and there is no circle.")
    sys.exit(1 if found else 0)
