import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fill, inspect, loading, press, root, sees, serve } from "./site.js";

const FATEBOOK = fs.readFileSync(`${root}/tests/fixtures/imports/fatebook.csv`, "utf8");
const SHARED = FATEBOOK.replace('"Sam",0.35', '"Kit",0.35');

const file = (text) => ({ name: "t.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

async function upload(page, text, button) {
  await page.goto("/scores");
  await page.locator("[name=file]").setInputFiles(file(text));
  await loading(page, () => press(page, button));
}

async function started(t, options) {
  const site = await serve(t);
  site.run("init");
  return [site, await site.open(options)];
}

test("an unclear table is shown with menus, scored, and imported from its result", async (t) => {
  const [site, page] = await started(t);
  await upload(
    page,
    "claim,smoker,model_a,<i>relapsed\nAnn is ill,0,0.9,1\nBo is ill,1,0.2,0\nCy is ill,1,0.3,0\n",
    "Score it",
  );
  await sees(page, "Cannot tell which column holds the outcome");
  await page.getByRole("cell", { name: "Bo is ill" }).waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /--\w/);
  await inspect(page, "unclear-file");
  await page.getByLabel("Outcome", { exact: true }).selectOption("<i>relapsed");
  await press(page, "Score it");
  await sees(page, "0.047");
  await inspect(page, "scored-file");
  await press(page, "Import it into the ledger");
  await sees(page, "Added 3 questions");
  assert.equal(JSON.parse(site.run("score", "--json")).overall.brier.toFixed(3), "0.047");
});

test("a suggestion is one button without scripts, and a doubtful result says why", async (t) => {
  const [, page] = await started(t, { javaScriptEnabled: false });
  await upload(page, "y_true,y_prob\njunk,0.9\nkeep,0.2\njunk,0.6\nkeep,0.4\n", "Score it");
  await press(page, 'The forecast is the chance that "y_true" is "junk"');
  await sees(page, "0.093");
  await fill(page, { "Value for yes": "keep" });
  await press(page, "Score it again");
  await sees(page, /point the wrong way.*“Value for yes”/);
});

test("outcomes can come from a second file", async (t) => {
  const [, page] = await started(t);
  await upload(page, "game,p\na,0.8\nb,0.3\n", "Score it");
  await page.getByText("More settings").click();
  await page.locator("[name=outcomes]").setInputFiles(file("game,result\nb,no\na,yes\n"));
  await press(page, "Score it");
  await sees(page, "Cannot tell how these rows match");
  await inspect(page, "second-file");
  await press(page, 'Rows go together when they have the same "game"');
  await sees(page, "0.065");
});

test("a shared download asks which name is yours", async (t) => {
  for (const [answer, name] of [
    ['You are "Sam"', "human:sam"],
    ["None of them: keep every name", "human:Sam"],
  ]) {
    const [site, page] = await started(t);
    await upload(page, SHARED, "Import it into the ledger");
    await sees(page, "Which of these is you?");
    if (name === "human:sam") await inspect(page, "which-name");
    assert.doesNotMatch(site.ledger(), /picnic/);
    await press(page, answer);
    await sees(page, "Added 6 questions and 7 forecasts");
    assert.ok(site.ledger().includes(`· ${name} ·`) && site.ledger().includes("· human:Kit ·"));
  }
});

test("a member imports only their own rows", async (t) => {
  const [site, page] = await started(t);
  await page.goto(
    JSON.parse(site.run("member", "add", "kit", "--public-url", site.url, "--json")).link,
  );
  await loading(page, () => press(page, "Sign in as kit"));
  await upload(page, SHARED, "Import it into the ledger");
  await press(page, 'You are "Kit"');
  await sees(page, "Added 1 question and 1 forecast");
  await sees(page, "Skipped other people's lines, as you write only as yourself: 6");
  assert.doesNotMatch(site.ledger(), /human:sam/i);
});

test("a file's forecasters are ranked, compared and corrected", async (t) => {
  const [, page] = await started(t);
  let table = "forecaster,question,probability,outcome,topic\n";
  for (let number = 0; number < 160; number++) {
    const leansYes = number % 2 === 0;
    const happened = Number(leansYes === number % 8 < 6);
    table += `ann,q${number},${leansYes ? 0.99 : 0.01},${happened},t${number % 3}\n`;
    if (number > 3)
      table += `bob,q${number},${leansYes ? 0.75 : 0.25},${happened},t${number % 3}\n`;
  }
  await upload(page, table, "Score it");
  await sees(page, "bob ranks first");
  await sees(page, "The forecasts of ann are too sure");
  await inspect(page, "fair-ranking");
  await page.getByLabel("By", { exact: true }).selectOption("log");
  await press(page, "Compare");
  await sees(page, "bob is better on these questions");
  await inspect(page, "compared-file");
  await press(page, "Test a correction");
  await sees(page, "ann: when you say 99%, say 75%");
  await inspect(page, "corrected-file");
  await page.getByText("Weights, groups and clusters").click();
  await page.getByLabel("Luck is shared by").selectOption("topic");
  await press(page, "Compare");
  await sees(page, "but that could be luck");
});

test("choices, ranges and quantiles are scored, each with its chart", async (t) => {
  const [, page] = await started(t);
  await upload(
    page,
    "question,low,mid,high,outcome\na,0.6,0.3,0.1,low\nb,0.2,0.3,0.5,mid\n",
    "Score it",
  );
  await page.getByText("Choices, ranges and quantiles").click();
  await page.getByLabel("The options are in order").check();
  await press(page, "Score it again");
  await sees(page, "Ranked probability score");
  await inspect(page, "scored-choices");

  await upload(page, "from,upto,came\n10,20,15\n5,8,9\n", "Score it");
  await page.getByText("Choices, ranges and quantiles").click();
  for (const [label, column] of Object.entries({ Low: "from", High: "upto", Outcome: "came" })) {
    await page.getByLabel(label, { exact: true }).selectOption(column);
  }
  await fill(page, { Level: "90%" });
  await press(page, "Score it");
  await sees(page, "50% held the answer, where 90% should have");
  await inspect(page, "scored-ranges");

  await upload(
    page,
    "question,quantile,value,observed\na,0.25,8,9\na,0.5,10,9\na,0.75,12,9\n",
    "Score it",
  );
  await page.getByRole("img", { name: /Coverage chart/ }).waitFor();
  await inspect(page, "scored-quantiles");
});
