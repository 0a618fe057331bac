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
  await loading(page, () => press(page, "Sign in as human:kit"));
  await upload(page, SHARED, "Import it into the ledger");
  await press(page, 'You are "Kit"');
  await sees(page, "Added 1 question and 1 forecast");
  await sees(page, "Skipped other people's lines, as you write only as yourself: 6");
  assert.doesNotMatch(site.ledger(), /human:sam/i);
});
