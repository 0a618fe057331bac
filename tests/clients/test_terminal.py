"""The questions that the program asks only at a terminal."""

import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

FATEBOOK = (Path(__file__).parents[1] / "fixtures/imports/fatebook.csv").read_text()


def answering(ledger, typed, *words):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE}
    ran = subprocess.run([ledger.binary, *words], cwd=ledger.folder, env=ledger.env, timeout=30, check=False, **streams)
    asked = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return ran.returncode, asked, ran.stdout.decode()


def test_the_readings_of_an_unclear_table_are_a_numbered_choice(ledger):
    (ledger.folder / "t.csv").write_text("a,a_outcome,b,b_outcome\n0.6,1,0.1,0\n")
    status, asked, shown = answering(ledger, "7\n2\n", "score", "t.csv")
    assert '2. "b" is the chance of "b_outcome"' in asked
    assert "is not one of the choices" in asked
    assert (status, "0.010" in shown) == (0, True)
    assert answering(ledger, "\n", "score", "t.csv")[::2] == (1, "")


def test_a_shared_download_asks_which_name_is_yours(ledger):
    (ledger.folder / "t.csv").write_text(FATEBOOK.replace('"Sam",0.35', '"Kit",0.35'))
    status, asked, _ = answering(ledger, "2\n", "import", "t.csv")
    assert (status, '2. You are "Kit"' in asked) == (0, True)
    assert "· human:sam · 35%" in (ledger.folder / "PREDICTIONS.md").read_text()


def played(ledger, prompts_and_keys, *words):
    """Types each answer once its prompt has come, and returns what was recorded."""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([ledger.binary, "train", *words], cwd=ledger.folder, env=ledger.env, **streams) as game:
        os.close(theirs)
        signal.alarm(60)
        for prompt, keys in [*prompts_and_keys, ("[Space]", "\x03")]:
            asked = ""
            while prompt not in asked:
                asked += os.read(ours, 1 << 16).decode()
            os.write(ours, keys.encode())
        assert game.wait() == 0
        signal.alarm(0)
    os.close(ours)
    return json.loads(subprocess.check_output([ledger.binary, "train", "export", "--json"], env=ledger.env))["answers"]


def test_a_typed_percentage_is_that_confidence_and_not_the_key_of_its_first_digit(ledger):
    [row] = played(ledger, [("pick", "2\r"), ("sure", "60\r")], "intervals", "--two-way", "--seed", "2")
    assert (row["answer"], row["points"]) == (0.6, pytest.approx(36 if row["right"] else -44))


def test_only_the_field_that_was_refused_is_asked_for_again(ledger):
    typed = [("Lowest", "1\r"), ("Best guess", "many\r"), ("Highest", "9\r"), ("Best guess", "5\r")]
    [row] = played(ledger, typed, "intervals", "--seed", "2")
    assert [row["low"], row["answer"], row["high"]] == [1, 5, 9]
