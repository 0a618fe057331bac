"""The OpenAPI document and the skill are valid, and true of the program."""

import re
import shlex
import subprocess

import httpx2
import openapi_spec_validator


def test_the_api_keeps_to_its_valid_description(ledger):
    description = f"{ledger.serve()}/api/v1/openapi.json"
    openapi_spec_validator.validate(httpx2.get(description, trust_env=False).json())
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--seed", "1", "--max-examples", "30", "--checks", checks, "--phases", "coverage,fuzzing"]
    subprocess.run(["schemathesis", "run", description, *options], cwd=ledger.folder, check=True)


def test_the_skill_is_valid_and_its_commands_run(ledger):
    skill, folder = ledger.run("skill"), ledger.folder / "calibrant"
    folder.mkdir()
    (folder / "SKILL.md").write_text(skill)
    subprocess.run(["agentskills", "validate", folder], check=True)
    ledger.run("edit", "ship", "--id", "earlier")
    commands = re.findall(r"`calibrant (.*?)`", skill)
    assert len(commands) == 10
    for command in commands:
        ledger.run(*shlex.split(command), "--json", "--as", "agent:scout")
