import assert from "node:assert/strict";
import test from "node:test";
import { fill, folder, inspect, press, sees, serve, unfold } from "./site.js";

const ASK = ["--resolves", "The log.", "--by", "2026-12-20"];

test("four mistakes are put right from the question's page, and the review shows what happened", async (t) => {
  const site = await serve(t);
  site.run("init");
  site.run("add", "Will it shp?", "--id", "ship", ...ASK, "--base-rate", "50%");
  site.run("trigger", "ship", "4%", "it slips");
  const page = await site.open();
  await page.goto("/questions/ship");
  for (const chance of ["8%", "9%", "80%"]) {
    await fill(page, { "Your forecast": chance, Why: "on plan" });
    await press(page, "Save forecast");
    await sees(page, `You now say ${chance}`);
  }
  await press(page, "Retract: your line 1, 8%");
  await sees(page, "Retracted your 8%");
  await inspect(page, "retracted");
  await press(page, "Retract: your line 2, 9%");
  await sees(page, "Retracted your 9%");
  await press(page, "Withdraw your trigger 1");
  await sees(page, "Your trigger is withdrawn");

  await unfold(page, "Edit");
  await fill(page, { Question: "Will it ship?" });
  await press(page, "Save changes");
  await page.getByRole("heading", { name: "Will it ship?" }).waitFor();

  await unfold(page, "Resolve");
  await page.getByLabel("Outcome").selectOption("No");
  await fill(page, { Source: "the tags" });
  await page.getByLabel("It is certain before it is due").check();
  await press(page, "Save outcome");
  await sees(page, "Resolved: no");
  await site.start(["serve"], "2027-01-05T09:00:00Z");
  await page.reload();
  assert.equal(await page.getByText("Delete", { exact: true }).count(), 0);
  await unfold(page, "Change outcome");
  await inspect(page, "correcting");
  await page.getByLabel("Outcome").selectOption("Yes");
  await press(page, "Save correction");
  await sees(page, "outcome changed from no to yes");

  await page.goto("/new");
  await fill(page, {
    Question: "Needless",
    Due: "friday",
    "Your chance": "5%",
  });
  await press(page, "Save question");
  await unfold(page, "Delete");
  await sees(page, "That cannot be undone");
  await inspect(page, "deleting");
  await press(page, "Yes, delete it");
  await sees(page, "Deleted “Needless”");
  assert.doesNotMatch(site.ledger(), /needless/i);

  await page.goto("/review?quarter=2026-Q4");
  await sees(page, "1 resolved question, 2026-Q4");
  for (const name of [/First forecasts/, /Final forecasts/]) {
    assert.match(await page.getByRole("row", { name }).textContent(), /0\.040/);
  }
  await sees(page, "You wrote no trigger");
  await sees(page, "2 retractions");
  site.run("check", "--strict");
});

test("a stale edit that is sent again keeps the newer one, and options are renamed and added", async (t) => {
  const site = await serve(t);
  site.run("init");
  site.run("add", "Which?", ...ASK, "--option", "Build|Bye", "-p", "60|40");
  const page = await site.open();
  await page.goto("/questions/which");
  site.run("edit", "which", "--by", "2027-02-02");
  await unfold(page, "Edit");
  await fill(page, { "Option 2": "Buy" });
  await press(page, "Save changes");
  await sees(page, "has changed since the form was opened");
  assert.equal(await page.getByLabel("Due", { exact: true }).inputValue(), "2027-02-02");
  await inspect(page, "stale-edit");
  await press(page, "Save changes");
  await sees(page, "Your changes are saved");
  await unfold(page, "Edit");
  await fill(page, { "Add an option": "Rent" });
  await press(page, "Save changes");
  await sees(page, "Rent 0%");
  assert.match(site.ledger(), /resolve_by: 2027-02-02\n[^]*Build 60% \| Buy 40% \| Rent 0%/);
});

test("Today offers the due date for a late forecast, and doubts show on the pages", async (t) => {
  const site = folder(t);
  site.run("init");
  for (const id of ["kept", "shut-out"]) {
    site.run("add", `Will ${id} ship?`, "--id", id, ...ASK, "-p", "90%");
  }
  await site.start(["serve"], "2026-12-28T09:00:00Z");
  const page = await site.open();
  for (const id of ["kept", "shut-out"]) {
    await page.goto(`/questions/${id}`);
    await fill(page, { "Your forecast": "1%", Why: "hindsight" });
    await press(page, "Save forecast");
    await sees(page, "made after the due date");
  }
  await unfold(page, "Retract");
  await sees(page, "it will be marked as retracted late");
  await inspect(page, "doubts");
  await page.goto("/");
  await inspect(page, "known-since");
  await fill(page, { "Known since": "now", Source: "log" });
  await page.getByRole("button", { name: "No", exact: true }).first().click();
  await sees(page, "Resolved: no");
  assert.equal(await page.getByLabel("Known since").inputValue(), "2026-12-20");
  await fill(page, { Source: "log" });
  await press(page, "No");
  await sees(page, "1 forecast came after the answer was known");

  for (const address of ["/review", "/scores"]) {
    await page.goto(address);
    await sees(page, "There is a doubt about 1 scored forecast");
    await inspect(page, `doubt-${address.slice(1)}`);
    if (address === "/scores") await unfold(page, "Choose which forecasts are scored");
    await page.getByLabel("Strict").check();
    await press(page, "Show");
    await sees(page, "scored strictly");
    await sees(page, "0.810");
  }
  await page.getByRole("link", { name: /came before their answers/ }).click();
  await sees(page, "Keep the ledger in git");
  site.commit();
  site.write(site.ledger().replace("90%", "9%"));
  site.commit();
  await page.reload();
  await sees(page, "1 finding in 2 commits");
  await inspect(page, "audit");
});
