"""Times the server under many writers, `audit` beside git itself, and `merge`, and prints Markdown.

Usage: record.py [crowd] [audit] [merge]
Build with `cargo build --release` first.
"""

import json
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from speed import CALIBRANT, FOLDER, Command, generated, side_by_side

WRITERS = 100
SECONDS = 30
PAGES = ["/", "/questions", "/questions/q50", "/review"]


def write_until(stop: threading.Event, address: str, writer: int) -> dict[str, float]:
    """Forecasts without a pause. Returns the wait for each reason that the server acknowledged."""
    connection = HTTPConnection(address)
    waits: dict[str, float] = {}
    while not stop.is_set():
        why = f"writer {writer} line {len(waits)}"
        question = 10 * ((writer * 37 + len(waits)) % 1000)
        request = {"id": f"q{question}", "probability": 0.6, "why": why, "forecaster": f"agent:w{writer}"}
        start = time.perf_counter()
        connection.request("POST", "/api/v1/add_forecast", json.dumps(request))
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, body
        waits[why] = time.perf_counter() - start
    return waits


def read_for_a_while(address: str) -> dict[str, list[float]]:
    connection = HTTPConnection(address)
    waits: dict[str, list[float]] = {page: [] for page in PAGES}
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        for page in PAGES:
            start = time.perf_counter()
            connection.request("GET", page)
            response = connection.getresponse()
            response.read()
            assert response.status == 200, page
            waits[page].append(time.perf_counter() - start)
            time.sleep(0.05)
    return waits


def crowd() -> None:
    ledger = generated("ledger", 10**5)
    command: Command = [CALIBRANT, "serve", "--listen", "127.0.0.1:0", "--file", ledger, "--as", "agent:f1"]
    stop = threading.Event()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(WRITERS) as pool:
        assert server.stdout
        address = server.stdout.readline().split("http://")[1].strip()
        try:
            writers = [pool.submit(write_until, stop, address, writer) for writer in range(WRITERS)]
            waits = read_for_a_while(address)
            stop.set()
            acknowledged = {why: wait for writer in writers for why, wait in writer.result().items()}
        finally:
            stop.set()
            server.terminate()

    lines = ledger.read_text(encoding="utf-8").splitlines()
    written = [line.rsplit(" · ", 1)[1] for line in lines if " · agent:w" in line]
    assert sorted(written) == sorted(acknowledged), "a line was lost, or written twice"
    waits["add_forecast"] = list(acknowledged.values())
    print("| Request | Count | Median | Slowest |\n|---|--:|--:|--:|")
    for name, own in waits.items():
        print(f"| `{name}` | {len(own):,} | {1000 * statistics.median(own):,.0f} ms | {1000 * max(own):,.0f} ms |")


def versions(per_question: int) -> Iterator[str]:
    """A thousand questions from the start. Each commit adds a line to one, and resolves the one before."""
    lines = "".join(f"- 2026-01-01 09:00 · agent:f{who} · {30 + who}% · on plan\n" for who in range(per_question))
    terms = "- resolves: Yes if the log shows it.\n- resolve_by: 2026-12-31\n- status: open\n"
    outcome = "- status: resolved\n- outcome: yes\n- resolved: 2026-03-01 10:00\n- source: log\n"
    sections = [f"# Will project {n} finish?\n\n- id: q{n}\n{terms}\n## Forecasts\n\n{lines}" for n in range(1000)]
    for commit in range(1000):
        sections[commit] += "- 2026-02-01 09:00 · human:sam · 60% · nearly there\n"
        if commit:
            sections[commit - 1] = sections[commit - 1].replace("- status: open\n", outcome)
        yield "\n".join(["# Your rules\n\n- format: 1\n", *sections])


def repository(per_question: int) -> Path:
    folder = FOLDER / f"history-{per_question}"
    shutil.rmtree(folder, ignore_errors=True)
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    with subprocess.Popen(["git", "-C", folder, "fast-import", "--quiet"], stdin=subprocess.PIPE) as git:
        assert git.stdin
        for text in versions(per_question):
            data = text.encode()
            git.stdin.write(b"commit refs/heads/main\ncommitter A <a@example.org> 0 +0000\ndata 0\n")
            git.stdin.write(b"M 644 inline PREDICTIONS.md\ndata %d\n%s\n" % (len(data), data))
    subprocess.run(["git", "-C", folder, "checkout", "-q", "main"], check=True)
    return folder


def audit() -> None:
    print("| 1,000 commits of 1,000 questions | `audit` | `git log -p` |\n|---|--:|--:|")
    for per_question in (1, 10):
        folder = repository(per_question)
        ours: Command = [CALIBRANT, "audit", "--strict", "--file", folder]
        timings = side_by_side({"audit": ours, "git": ["git", "-C", folder, "log", "-p"]})
        cells = " | ".join(f"{timing.seconds:.1f} s, {timing.mebibytes:.0f} MiB" for timing in timings.values())
        print(f"| {1000 * (per_question + 1):,} forecasts | {cells} |")


def table(rows: int, voided: range) -> str:
    text = "| id | Question | Resolves | Resolve by | Status |\n|---|---|---|---|---|\n"
    for row in range(rows):
        text += f"| q{row} | Will {row} finish? | The log. | 2026-12-31 | {'void' if row in voided else 'open'} |\n"
    return text


def merge() -> None:
    print("| Questions in a table | `merge` | `git merge-file` |\n|---|--:|--:|")
    FOLDER.mkdir(parents=True, exist_ok=True)
    base, ours, theirs, copy = (FOLDER / f"{name}.md" for name in ("base", "ours", "theirs", "copy"))
    for rows in (4_000, 40_000):
        # Both branches void every fourth row, and one of them the rows halfway between those too.
        for path, voided in [(base, range(0)), (ours, range(0, rows, 2)), (theirs, range(0, rows, 4))]:
            path.write_text(table(rows, voided), encoding="utf-8")
        fresh: Command = ["sh", "-c", 'cp "$2" "$4" && "$0" merge "$1" "$4" "$3"', CALIBRANT, base, ours, theirs, copy]
        timings = side_by_side({"merge": fresh, "git": ["git", "merge-file", "--union", "-p", ours, base, theirs]})
        print(f"| {rows:,} | {' | '.join(f'{timing.seconds:.2f} s' for timing in timings.values())} |")


if __name__ == "__main__":
    suites = {"crowd": crowd, "audit": audit, "merge": merge}
    for suite in sys.argv[1:] or suites:
        suites[suite]()
        print()
