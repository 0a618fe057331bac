import test from "node:test";
import { fill, inspect, sees, serve } from "./site.js";

const PAGES = {
  today: "/",
  new: "/new",
  questions: "/questions",
  question: "/questions/will-the-university-pilot-become-a",
  resolved: "/questions/will-the-clinic-trial-become-a-contract",
  choice: "/questions/what-will-the-board-decide-about",
  number: "/questions/how-long-will-the-security-audit-take",
  review: "/review",
  scores: "/scores?form=compare&a=agent:scout&b=human:you",
  calculators: "/calculators",
  api: "/api",
  missing: "/nowhere",
};

test("every page of the demo is accessible and fits a phone", async (t) => {
  const page = await (await serve(t, "--demo")).open();
  for (const [name, address] of Object.entries(PAGES)) {
    await t.test(name, async () => {
      const response = await page.goto(address);
      if (response.ok() === (name === "missing"))
        throw new Error(`${address} gave ${response.status()}`);
      if (name === "resolved") await page.getByText("Edit", { exact: true }).click();
      if (name === "choice") await page.locator(".timeline .pool polyline").nth(1).waitFor();
      await inspect(page, name);
    });
  }
  await page.goto("/new");
  await fill(page, { Tags: "hiring", "In a word": "likely" });
  await sees(page, "3 of your 5 questions on hiring came true: 60%.");
  await sees(page, "You have used “likely” for");
});
