"""The manual's scripts for the digest, run as written, with stand-ins for the programs that would send it."""

import json
import re
import subprocess
from email import message_from_bytes, policy
from pathlib import Path

import pytest

MANUAL = Path(__file__).resolve().parents[2] / "docs/journal.md"
MAIL, CHAT = re.findall(r"```bash\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
TITLE = 'Will "Zoë" pay 100%s $(date)?'


def sent_by(script, ledger):
    """What the script would send, or None."""
    sent, sender = ledger.folder / "sent", ledger.folder / "sender"
    sender.write_text(f"#!/bin/sh\ncat > {sent}\n")
    sender.chmod(0o755)
    script, senders = re.subn(r"/usr/sbin/sendmail|curl", str(sender), script)
    assert senders == 1
    script = script.replace("/path/to/calibrant", ledger.binary).replace("/path/to", str(ledger.folder))
    subprocess.run(["sh", "-c", script], env=ledger.env, check=True)
    return sent.read_bytes() if sent.exists() else None


@pytest.mark.parametrize("script", [MAIL, CHAT], ids=["mail", "chat"])
def test_a_quiet_week_sends_nothing(script, ledger):
    assert sent_by(script, ledger) is None


def test_the_mail_is_html_that_names_what_is_due(ledger):
    ledger.run("edit", "ship", "--title", TITLE, "--by", "today")
    mail = message_from_bytes(sent_by(MAIL, ledger), policy=policy.default)
    assert (mail["Subject"], mail.get_content_type()) == ("Forecasts this week", "text/html")
    assert "Will &#34;Zoë&#34; pay 100%s $(date)?" in mail.get_content()


def test_the_chat_message_is_json_that_names_what_is_due(ledger):
    ledger.run("edit", "ship", "--title", TITLE, "--by", "today")
    # Some chats read text between dollars as a formula.
    assert TITLE.replace("$", r"\$") in json.loads(sent_by(CHAT, ledger))["text"]
