import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, fill, folder, inspect, loading, press, sees, serve, unfold } from "./site.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };
const ASK = ["--resolves", "The log.", "--by", "today"];

/** A folder whose user has only a login for a name. */
const unnamed = (t) => folder(t, { CALIBRANT_AS: undefined, USER: "sjones" });

/** So many questions about late releases, of which every fourth came true. */
function releases(count) {
  let text = "";
  for (let number = 0; number < count; number += 1) {
    text += `# Will release ${number} be delayed?\n- resolves: log\n- resolve_by: 2026-06-30\n`;
    text += `- status: resolved\n- outcome: ${number % 4 ? "no" : "yes"}\n- source: log\n\n`;
    text += "- 2026-05-01 10:00 · human:sam · 60% · plan\n\n";
  }
  return text;
}

test("on a small phone a first question takes four fields and one button, with no scrolling", async (t) => {
  const site = unnamed(t);
  await site.start(["serve"]);
  const page = await site.open(SMALL_PHONE);
  await page.goto("/");
  await page.getByRole("navigation").getByRole("link", { name: "Train" }).waitFor();
  await inspect(page, "first-page");
  await fill(page, { "Your name": "Sam Jones" });
  await loading(page, () => press(page, "Start a ledger here"));

  const fields = page.locator("form input:not([type=radio], .picker)").filter({ visible: true });
  const names = await fields.evaluateAll((inputs) => inputs.map((input) => input.name));
  assert.deepEqual(names, ["title", "resolve_by", "base_rate", "probability"]);
  await fill(page, {
    Question: "Will it ship?",
    Due: "next friday",
    "Base rate": "35%",
    "Your chance": "60",
  });
  await sees(page, "Fri 11 Dec 2026");
  const save = await page.getByRole("button", { name: "Save question" }).boundingBox();
  assert.equal(await page.evaluate(() => scrollY), 0);
  assert.ok(save.y + save.height <= 640, `the button ends at ${save.y + save.height}`);
  await press(page, "Save question");

  await sees(page, "Self-judged by Sam Jones.");
  assert.equal(await page.getByText("Pool").count(), 0, "one person is no pool");
  assert.doesNotMatch(await page.locator("body").innerText(), /human:|sjones|will-it-ship/);
  assert.match(site.ledger(), /resolve_by: 2026-12-11\n[^]* · human:Sam Jones · 60%/);
  site.run("check", "--strict");
});

test("a newcomer to a ledger is asked for a name, and their forecasts follow a change of it", async (t) => {
  const site = unnamed(t);
  site.run("init");
  site.write(`${site.ledger()}- floor: 0.1%\n- decimals: 1\n`);
  site.run("add", "Will it ship?", "--id", "ship", ...ASK);
  await site.start(["serve"]);
  const page = await site.open();
  await page.goto("/questions/ship");
  await inspect(page, "unnamed");
  await fill(page, { "First, what should this journal call you?": "Smm" });
  await loading(page, () => press(page, "Save name"));
  await fill(page, { "Your forecast": "0.5%", Why: "far behind" });
  await loading(page, () => press(page, "Save forecast"));
  assert.equal(await page.locator(".figures dd b").first().textContent(), "0.5%");

  await page.getByRole("link", { name: "Change name" }).click();
  await fill(page, { "What should this journal call you?": "Sam" });
  await press(page, "Save name");
  await sees(page, "You are Sam");
  site.run("forecast", "ship", "2%", "--why", "from the terminal");
  assert.deepEqual(site.ledger().match(/human:\w+/g), ["human:Sam", "human:Sam"]);
});

test("a date is asked, forecast, resolved and reviewed", async (t) => {
  const site = await serve(t);
  site.run("init");
  const page = await site.open(PHONE);
  await page.goto("/new");
  await page.getByRole("radio", { name: "Date" }).check();
  await press(page, "Quarter");
  await fill(page, {
    Question: "When will it ship?",
    Earliest: "5 Dec",
    "Best guess": "in 10 days",
    Latest: "15 Dec",
  });
  await inspect(page, "new-date");
  await press(page, "Save question");
  await page.getByRole("heading", { name: "When will it ship?" }).waitFor();
  assert.match(site.ledger(), /2026-12-31\n[^]*2026-12-05 to 2026-12-15 \(best 2026-12-11\)/);

  await site.start(["serve"], "2026-12-22T09:00:00Z");
  await page.reload();
  await unfold(page, "Resolve");
  await fill(page, { Outcome: "yesterday" });
  await press(page, "Save outcome");
  await sees(page, "missed");
  assert.match(await page.locator(".outcome").textContent(), /21 Dec/);
  await page.goto("/review");
  await sees(page, "1 resolved question");
  assert.equal(JSON.parse(site.run("review", "--json")).ranges.overrun, 2);
});

test("the form shows similar questions as you type, and from ten offers their rate", async (t) => {
  const site = await serve(t);
  const page = await site.open();
  const offer = page.getByRole("button", { name: /as the base rate/ });
  for (const [count, offers] of [
    [9, 0],
    [12, 1],
  ]) {
    site.write(releases(count));
    await page.goto("/new");
    await fill(page, { Question: "Will delays hit the next release?" });
    await sees(page, "From your ledger");
    assert.equal(await page.locator("#briefing a").count(), 5);
    assert.equal(await offer.count(), offers);
  }
  await offer.click();
  await fill(page, { Due: "friday", "Your chance": "30%" });
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Will delays hit the next release?" }).waitFor();
  assert.match(site.ledger(), /base_rate: 25%/);

  await page.getByRole("link", { name: "Ask again" }).click();
  assert.equal(await page.getByLabel("Base rate", { exact: true }).inputValue(), "25%");
  assert.equal(await page.getByLabel("Due", { exact: true }).inputValue(), "");
});

test("long options fit a phone, a due question keeps its trigger, and parted ranges are noticed", async (t) => {
  const site = await serve(t);
  const long = "Renew-the-contract-with-the-present-supplier-for-a-further-three-years";
  site.run("init");
  site.run(
    "add",
    "Which?",
    ...ASK,
    "--option",
    `${long}|${long.replaceAll("-", " ")}`,
    "-p",
    "60|40",
  );
  site.run("trigger", "which", "10|90", "the quote rises");
  site.run("add", "Cost?", ...ASK, "--unit", "USD", "-p", "10k to 20k");
  site.run("forecast", "cost", "30k to 40k", "--why", "a quote", "--as", "human:kit");
  const page = await site.open();
  await page.goto("/");
  await sees(page, "If the quote rises");
  await inspect(page, "long-today");
  await page.goto("/questions/which");
  await inspect(page, "long-options");
  await page.goto("/questions/cost");
  await sees(page, "Two of the ranges do not overlap");
  const bounds = page.locator(".estimate.number").first().locator("input");
  const tops = await bounds.evaluateAll((all) => all.map((own) => own.getBoundingClientRect().top));
  assert.deepEqual(tops, [tops[0], tops[0], tops[0]], "the three fields are in line");
});

test("the calculators read a list without spaces, and keep each other's answers", async (t) => {
  const page = await (await serve(t, "--demo")).open();
  await page.goto("/calculators");
  await fill(page, { Forecasts: "61,70" });
  await loading(page, () => press(page, "Pool"));
  await fill(page, { Value: "3/1" });
  await loading(page, () => press(page, "Convert"));
  assert.equal(await page.getByLabel("Forecasts").inputValue(), "61,70");
  // The mean of the two log-odds is 0.6473.
  assert.match(await page.locator("#pool").innerText(), /65\.6%/);
  assert.match(await page.locator("#odds").innerText(), /25%/);
});
