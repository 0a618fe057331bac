"""Other people's clients against the built program. Run `cargo build` first."""

import os
import re
import subprocess
from pathlib import Path

import pytest

BINARY = str(Path(__file__).resolve().parents[2] / "target/debug/calibrant")


class Ledger:
    def __init__(self, folder):
        self.folder, self.binary, self.servers = folder, BINARY, []
        self.env = os.environ | {"CALIBRANT_HOME": str(folder / "home"), "CALIBRANT_AS": "human:sam", "TZ": "UTC"}
        self.env["CALIBRANT_NOW"] = "2026-12-01T09:00:00Z"

    def run(self, *words):
        return subprocess.check_output([BINARY, *words], cwd=self.folder, env=self.env, text=True)

    def commit(self):
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        for words in (["init", "-q"], ["add", "PREDICTIONS.md"], ["commit", "-qm", "work"]):
            subprocess.run([*git, *words], cwd=self.folder, check=True)

    def serve(self):
        command = [BINARY, "serve", "--listen", "127.0.0.1:0"]
        self.servers.append(subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE, text=True))
        return re.search(r"http://\S+", self.servers[-1].stdout.readline())[0]


@pytest.fixture
def ledger(tmp_path):
    ledger = Ledger(tmp_path)
    ledger.run("init")
    ledger.run("add", "Will it ship?", "--id", "ship", "--resolves", "Yes if tagged.", "--by", "2026-12-20")
    yield ledger
    for server in ledger.servers:
        server.terminate()
        server.wait()
