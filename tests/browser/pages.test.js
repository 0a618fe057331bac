import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, fill, inspect, sees, serve, unfold } from "./site.js";

const PAGES = {
  today: "/",
  new: "/new",
  questions: "/questions",
  question: "/questions/will-the-university-pilot-become-a",
  resolved: "/questions/will-the-clinic-trial-become-a-contract",
  choice: "/questions/what-will-the-board-decide-about",
  number: "/questions/how-much-will-the-security-audit-cost",
  date: "/questions/when-will-version-5-ship",
  "resolved-date": "/questions/when-will-the-new-search-ship",
  review: "/review",
  digest: "/digest",
  scores: "/scores?form=compare&a=agent:scout&b=human:manager",
  calculators: "/calculators",
  api: "/api",
  missing: "/nowhere",
};
const FOR_PROGRAMS = /human:|`|(^|\s)--[a-z]|Authorization|X-Calibrant/;

test("every page of the demo is accessible and fits a phone", async (t) => {
  const page = await (await serve(t, "--demo")).open();
  for (const [name, address] of Object.entries(PAGES)) {
    await t.test(name, async () => {
      const response = await page.goto(address);
      assert.equal(response.ok(), name !== "missing", `${address} gave ${response.status()}`);
      await page.getByRole("navigation").getByRole("link", { name: "Train" }).waitFor();
      if (name === "resolved") await unfold(page, "Edit");
      if (name === "choice") await page.locator(".timeline .pool polyline").nth(2).waitFor();
      await inspect(page, name);
    });
  }
  await page.goto("/new");
  await unfold(page, "Reason, tags, how it resolves");
  await fill(page, { Tags: "hiring", "In a word": "likely" });
  await sees(page, "From your ledger");
  await sees(page, "You have used “likely” for");
  await inspect(page, "briefed");
});

test("no page that the demo links to reads like a command line", async (t) => {
  const page = await (await serve(t, "--demo")).open();
  const waiting = new Set([...Object.values(PAGES), "/questions/none", "/questions?status=void"]);
  let walked = 0;
  // A set's loop also visits what is added on the way.
  for (const address of waiting) {
    if (/^\/(api|train\/)|\.ics|like=/.test(address)) continue;
    await page.goto(address);
    const { text, links } = await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      const hints = [...document.querySelectorAll("input")].map((input) => input.placeholder);
      const links = [...document.links].map((link) => link.pathname + link.search);
      return { text: [document.title, document.body.innerText, ...hints].join("\n"), links };
    });
    const faults = text.split("\n").filter((line) => FOR_PROGRAMS.test(line));
    assert.deepEqual(faults, [], address);
    links.forEach((link) => waiting.add(link));
    walked += 1;
  }
  assert.ok(walked > 50, `only ${walked} pages were found`);
});

test("each tab is 44 px high and wide on a phone", async (t) => {
  const page = await (await serve(t, "--demo")).open(PHONE);
  await page.goto("/");
  const tabs = await page.getByRole("navigation").getByRole("link").all();
  assert.equal(tabs.length, 6);
  for (const tab of tabs) {
    const { width, height } = await tab.boundingBox();
    assert.ok(Math.min(width, height) >= 44, `${await tab.textContent()}: ${width} by ${height}`);
  }
});
