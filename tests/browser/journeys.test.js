import assert from "node:assert/strict";
import test from "node:test";
import { fill, inspect, press, root, sees, serve } from "./site.js";

const ASK = ["add", "Will it ship?", "--id", "ship", "--resolves", "Yes if tagged.", "--by", "+2w"];

test("from an empty folder to the review, by keyboard and without scripts", async (t) => {
  const site = await serve(t);
  const page = await site.open({ javaScriptEnabled: false });
  await page.goto("/");
  await press(page, "Start a ledger here");
  await page.locator("[name=title]:focus").waitFor();
  // Each entry is typed into the field that has the focus, and Tab moves on. A fold opens on Enter.
  const typed = [
    "Will it ship?",
    "tomorrow",
    "35%",
    "175%",
    "",
    "\n",
    "it slips",
    "40%",
    "\n",
    "on plan",
  ];
  for (const text of typed) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("likely\n");
  await page.locator("[name=probability][aria-invalid]:focus").waitFor();
  assert.equal(await page.getByLabel("Why").inputValue(), "on plan");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("75%\n");
  await sees(page, "40 points above the base rate");

  await page.getByText("Update by Bayes' rule").click();
  await fill(page, { "New evidence": "tests pass", "Likelihood ratio": "3" });
  await press(page, "Update");
  await sees(page, "You now say 90%");
  await page.goto("/");
  await press(page, "It happened");
  await sees(page, "You now say 40%");

  site.run("edit", "will-it-ship", "--by", "today");
  for (const outcome of ["Yes", "No"]) {
    await page.goto("/");
    await fill(page, { Source: "the tags" });
    await press(page, outcome);
    await sees(page, `Resolved: ${outcome.toLowerCase()}`);
    if (outcome === "Yes") await press(page, "Undo").then(() => sees(page, "is open again"));
  }
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await sees(page, "moved you toward the outcome on 1");
  assert.match(site.ledger(), /· human:sam · 75% \(likely\) · on plan\n/);
  site.run("check", "--strict");
});

test("choice and number questions, and a form that has gone out of date", async (t) => {
  const site = await serve(t);
  site.run("init");
  const page = await site.open();
  for (const [kind, fields] of [
    [
      "Choice",
      { "Option 1": "Build", "Chance of 1": "60", "Option 2": "Buy", "Chance of 2": "40" },
    ],
    ["Number", { Unit: "days", Low: "10", High: "25" }],
  ]) {
    await page.goto("/new");
    await page.getByRole("radio", { name: kind }).check();
    await fill(page, { Question: kind, Due: "today", ...fields });
    await press(page, "Save question");
    await page.getByRole("heading", { name: kind }).waitFor();
  }
  site.run("edit", "number", "--resolves", "The other log.");
  await fill(page, { Low: "12", High: "20", Why: "a long reason" });
  await press(page, "Save forecast");
  await sees(page, "has changed since the form was opened");
  await inspect(page, "changed");
  await press(page, "Save forecast");
  await sees(page, "You now say 12 to 20");
  await page.goto("/questions/choice");
  await fill(page, { Build: "1", Buy: "99", Why: "a new quote" });
  await press(page, "Save forecast");
  await sees(page, "You now say Build 1% · Buy 99%");
  await page.goto("/");
  await fill(page, { Source: "minutes" });
  await press(page, "Buy");
  await sees(page, "Resolved: Buy");
  await fill(page, { Source: "log", Outcome: "19" });
  await press(page, "Resolve");
  await sees(page, "Resolved: 19");
});

test("a Fatebook file is scored and then imported", async (t) => {
  const site = await serve(t);
  const page = await site.open();
  await page.goto("/");
  await inspect(page, "start");
  site.run("init");
  for (const [button, says] of [
    ["Score it", "Scores of 3 final forecasts"],
    ["Import it into the ledger", "Added 6 questions and 7 forecasts"],
  ]) {
    await page.goto("/scores");
    await page.locator("[name=file]").setInputFiles(`${root}/tests/fixtures/imports/fatebook.csv`);
    await press(page, button);
    await sees(page, says);
    await inspect(page, button.split(" ")[0].toLowerCase());
  }
});

test("two members forecast blind", async (t) => {
  const site = await serve(t);
  site.run("init");
  site.run(...ASK);
  for (const [name, chance] of [
    ["ann", "90%"],
    ["bo", "50%"],
  ]) {
    const { link } = JSON.parse(
      site.run("member", "add", name, "--public-url", site.url, "--json"),
    );
    const page = await site.open();
    await page.goto("/");
    await sees(page, "This ledger is for its members");
    await page.goto(link);
    if (name === "bo") await inspect(page, "sign-in");
    await press(page, `Sign in as ${name}`);
    await page.getByRole("link", { name: "Will it ship?" }).last().click();
    await fill(page, { "Your forecast": chance, Why: `${name} thinks so` });
    assert.doesNotMatch(await page.content(), /90%|ann thinks/);
    if (name === "bo") await inspect(page, "blind");
    await press(page, "Save forecast");
    await sees(page, "ann thinks so");
  }
  assert.equal(JSON.parse(site.run("show", "ship", "--json")).pooled.toFixed(2), "0.75");
});

test("markup in a title, reason, tag or name shows as text", async (t) => {
  const site = await serve(t);
  const markup = `"'></text><blink>${"x".repeat(60)}`;
  site.run("init");
  for (const id of ["closed", "open"]) {
    site.run(
      "add",
      markup,
      "--id",
      id,
      "--resolves",
      markup,
      "--by",
      "tomorrow",
      "--tag",
      markup,
      "--base-rate",
      "30%",
      "--class",
      markup,
    );
    for (const who of ["human:sam", "kit&amp;"])
      site.run("forecast", id, "60%", "--why", markup, "--word", markup, "--as", who);
    site.run("trigger", id, "20%", markup);
  }
  site.run("resolve", "closed", "yes", "--source", markup, "--early");
  const page = await site.open({ viewport: { width: 360, height: 720 } });
  for (const address of [
    "/",
    "/new",
    "/questions",
    "/questions/open",
    "/questions/closed",
    "/review",
    "/scores",
    `/questions?text=${markup}`,
  ]) {
    await page.goto(address);
    assert.equal(await page.locator("blink").count(), 0, address);
    assert.match(await page.locator("main").textContent(), /<blink>|kit&amp;/, address);
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `${address} overflows`,
    );
  }
});
