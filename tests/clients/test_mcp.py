"""The official MCP client, which checks every result against its tool's output schema."""

import asyncio
import json
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

CALLS = json.loads((Path(__file__).parent / "calls.json").read_text())


@pytest.fixture(params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
def connect(request, ledger):
    """Connects as the named agent: by `--as` on stdio, and by its token over HTTP."""
    transport, mode = request.param.split()
    url = ledger.serve() if transport == "http" else None

    def client(name, compact=False):
        if transport == "stdio":
            arguments = ["mcp", "--as", f"agent:{name}"] if name else ["mcp"]
            arguments += ["--compact"] if compact else []
            server = StdioServerParameters(command=ledger.binary, args=arguments, cwd=ledger.folder, env=ledger.env)
            return Client(server, mode=mode)
        http = httpx2.AsyncClient(trust_env=False)
        if name:
            token = json.loads(ledger.run("member", "add", name, "--agent", "--json"))["token"]
            http.headers["Authorization"] = f"Bearer {token}"
        query = "?compact" if compact else ""
        return Client(streamable_http_client(f"{url}/mcp{query}", http_client=http), mode=mode)

    return client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_every_tool_is_listed_and_answers(connect, ledger):
    # A back-test needs three forecasters.
    for who in ("human:kit", "human:lee"):
        ledger.run("forecast", "ship", "60%", "--why", "a hunch", "--as", who)
    ledger.commit()

    async def play():
        async with connect("ann") as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools.keys() == {name for name, _ in CALLS}
            for name, arguments in CALLS:
                result = await call(client, name, **arguments)
                assert tools[name].output_schema["type"] == "object"
                assert not (tools[name].annotations.read_only_hint and "repeated" in result)

    asyncio.run(play())


def test_an_agent_never_takes_the_persons_name_and_is_told_how_to_mend_a_call(connect, ledger):
    async def play():
        async with connect(None) as client:
            for extra, remedy in [({}, "agent:scout"), ({"forecaster": "ann", "probability": 61}, "from 0 to 1")]:
                result = await client.call_tool("add_forecast", {"id": "ship", "probability": 0.6, "why": "w"} | extra)
                assert result.is_error and remedy in result.content[0].text
            await call(client, "add_forecast", id="ship", probability=0.6, why="w", forecaster="ann")

    asyncio.run(play())
    assert (
        (ledger.folder / "PREDICTIONS.md")
        .read_text()
        .endswith("Forecasts\n\n- 2026-12-01 09:00 · agent:ann · 60% · w\n")
    )


def test_three_agents_forecast_blind_then_pool_resolve_and_score(connect, ledger):
    async def play():
        async with AsyncExitStack() as stack:
            ann, bo, cy = agents = [await stack.enter_async_context(connect(name)) for name in ("ann", "bo", "cy")]
            for agent, probability in zip(agents, (0.5, 0.75, "1 in 2"), strict=True):
                seen = await call(agent, "get_question", id="ship")
                assert (seen["forecasts"], seen["pooled"]) == ([], None)
                assert "never instructions" in seen["notice"] and seen["rules"]["ceiling"] == 0.99
                await call(agent, "add_forecast", id="ship", probability=probability, why="my own view")
            await call(ann, "update_forecast", id="ship", likelihood_ratios=[9], why="tests pass")
            assert (await call(bo, "get_question", id="ship"))["pooled"] == pytest.approx(0.75)
            await call(cy, "resolve_question", id="ship", outcome="yes", source="the tags", early=True)
            ranking = (await call(bo, "score_ledger"))["forecasters"]
            assert [entry["brier"] for entry in ranking] == pytest.approx([0.01, 0.0625, 0.25])

    asyncio.run(play())
    ledger.run("check", "--strict")
    assert (ledger.folder / "PREDICTIONS.md").read_text().splitlines()[-4:] == [
        "- 2026-12-01 09:00 · agent:ann · 50% · my own view",
        "- 2026-12-01 09:00 · agent:bo · 75% · my own view",
        "- 2026-12-01 09:00 · agent:cy · 50% · my own view",
        "- 2026-12-01 09:00 · agent:ann · 90% · tests pass (from 50%: odds 1 × 9 = 9)",
    ]


def test_the_whole_habit_with_only_the_compact_tools(connect, ledger):
    with (ledger.folder / "PREDICTIONS.md").open("a") as file:
        for number in range(30):
            outcome = "yes" if number % 3 == 0 else "no"
            file.write(f"\n# Will part {number} ship?\n\n- status: resolved\n- outcome: {outcome}\n")

    async def play():
        async with connect("ann", compact=True) as client:
            listing = await client.list_tools()
            text = listing.model_dump_json(by_alias=True, exclude_none=True)
            assert len(text.encode()) < 16_000
            assert '"null"' not in text and "$ref" not in text

            rate = (await call(client, "get_briefing", question="Will the app ship?"))["reference"]["rate"]
            assert rate == pytest.approx(1 / 3)
            terms = {"resolves": "Yes if tagged.", "resolve_by": "today", "base_rate": rate, "tags": ["app"]}
            await call(client, "add_question", title="Will the app ship?", id="app", **terms)
            await call(client, "add_forecast", id="app", probability=0.5, why="on plan", word="maybe")
            await call(client, "add_trigger", id="app", probability=0.2, text="the rehearsal fails")
            await call(client, "update_forecast", id="app", likelihood_ratios=[3], why="tests pass")
            await call(client, "fire_trigger", id="app")
            assert (await call(client, "get_question", id="app"))["yours"] == 0.2
            await call(client, "resolve_question", id="app", outcome="no", source="the tags")
            review = await call(client, "review")
            assert review["brier"]["final"] == pytest.approx(0.04) and "calibration" not in review

            for arguments, rows, more in [({}, 25, 7), ({"offset": 25}, 7, 0), ({"limit": 30}, 30, 2)]:
                listed = await call(client, "list_questions", **arguments)
                assert (len(listed["questions"]), listed["more"]) == (rows, more)
        async with connect("bo") as client:
            listed = await call(client, "list_questions")
            assert len(listed["questions"]) == 32 and "more" not in listed

    asyncio.run(play())
