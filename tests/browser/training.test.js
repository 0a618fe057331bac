import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, inspect, loading, sees, serve } from "./site.js";

/** The same moves by keyboard alone, or by touch alone on a phone. */
const HANDS = {
  keyboard: (page) => ({
    go: () => loading(page, () => page.keyboard.press("Space")),
    stop: () => loading(page, () => page.keyboard.press("Escape")),
    choose: (number) => loading(page, () => page.keyboard.press(`${number}`)),
    tick: (number) => page.keyboard.press(`${number}`),
    submit: () => loading(page, () => page.keyboard.press("Enter")),
    slide: () => page.keyboard.press("PageUp"),
    type: (values) =>
      page.keyboard.type(values[0]).then(async () => {
        for (const value of values.slice(1))
          await page.keyboard.press("Tab").then(() => page.keyboard.type(value));
      }),
  }),
  touch: (page) => ({
    go: () => loading(page, () => page.tap("#go")),
    stop: () => loading(page, () => page.tap("#stop button")),
    choose: (number) => loading(page, () => page.tap(`.buttons [value="${number}"]`)),
    tick: (number) => page.tap(`.radios [value="${number}"]`),
    submit: () => loading(page, () => page.tap("#go")),
    slide: () => page.tap("[type=range]", { position: { x: 200, y: 20 } }),
    async type(values) {
      for (const [place, value] of values.entries()) {
        await page.locator(".inputs input").nth(place).tap();
        await page.keyboard.insertText(value);
      }
    },
  }),
};

for (const [way, handsOn] of Object.entries(HANDS)) {
  test(`each drill and the lesson, to the end, by ${way}`, async (t) => {
    const site = await serve(t, ...(way === "touch" ? ["--training-only"] : []));
    const page = await site.open(way === "touch" ? PHONE : {});
    const hands = handsOn(page);
    const look = (name) => way === "keyboard" && inspect(page, `train-${name}`);
    const begin = async (drill) => {
      await page.goto(`/train/${drill}`);
      await look(drill);
      await hands.go();
    };

    await t.test("base rates", async () => {
      await begin("base-rates");
      for (let answer = 0; answer < 20; answer++) {
        if (answer === 0) await look("base-rates-question");
        await hands.choose(1 + (answer % 4));
        await sees(page, "Count the crowd");
        if (answer === 9)
          await sees(page, "of the last 10 right").then(() => look("base-rates-feedback"));
        await hands.go();
      }
      await hands.stop();
      await sees(page, "Settings");
    });

    await t.test("evidence", async () => {
      await begin("evidence");
      for (let round = 1; round <= 8; round++) {
        await sees(page, `Round ${round} of 8`);
        await hands.slide();
        const belief = await page.inputValue("[type=range]");
        assert.notEqual(belief, "50");
        if (round === 2) await look("evidence-question");
        await hands.submit();
        await sees(page, `you said ${belief}%`);
        if (round === 2) await look("evidence-feedback");
        await hands.go();
      }
      await sees(page, "The formula alone ends at");
      await look("evidence-ending");
    });

    await t.test("intervals, both ways", async () => {
      await begin("intervals");
      await hands.type(["3,5", "20", "0.09k"]);
      await sees(page, /= (US\$)?90/);
      await look("intervals-question");
      await hands.submit();
      await sees(page, /You said 3.5 to (US\$)?90/);
      await look("intervals-feedback");
      await hands.stop();
      await page.getByLabel("Mode").selectOption("Which is larger?");
      await loading(page, () => page.click("#go"));
      for (let answer = 0; answer < 6; answer++) {
        await hands.tick(1 + (answer % 2));
        if (answer === 0) await look("two-way-question");
        await hands.choose(1 + answer);
        if (answer === 5) await sees(page, "Your calibration").then(() => look("two-way-feedback"));
        await hands.go();
      }
    });

    await t.test("the lesson", async () => {
      await begin("lesson");
      const seen = new Set();
      while (await page.locator("#stop").count()) {
        const inputs = await page.locator(".inputs input").count();
        const kind = `${inputs}-${await page.locator(".tree, .range, .verdict").count()}${await page.locator(".tree").count()}`;
        if (!seen.has(kind)) await look(`lesson-${kind}`);
        seen.add(kind);
        if (inputs === 0) await hands.go();
        else await hands.type(["10", "20", "30", "40", "50"].slice(0, inputs)).then(hands.submit);
      }
      await sees(page, "You have finished the lesson");
    });

    await site.start(["serve", ...(way === "touch" ? ["--training-only"] : [])]);
    await page.goto("/train/progress");
    await sees(page, "of 20; the ladder aims at 80%");
    await look("progress");
    for (const address of ["/train", "/train/learn"])
      await page.goto(address).then(() => look(address.split("/").pop()));
  });
}

test("Space never skips a question, a clock runs out, and a bad setting is pointed at", async (t) => {
  const page = await (await serve(t)).open();
  await page.goto("/train/base-rates");
  await page.getByLabel("Seconds").fill("soon");
  await loading(page, () => page.keyboard.press("Enter"));
  await page.locator("[name=clock][aria-invalid]:focus").fill("2");
  await page.getByLabel("Level").selectOption("13");
  await loading(page, () => page.keyboard.press("Enter"));
  await page.keyboard.press("Space");
  await sees(page, "Time ran out");
  await sees(page, "Level 13 of 16 · judged in 9 answers");
  await inspect(page, "train-time-out");
});

test("the needle swings to the slider, or jumps there when motion is reduced", async (t) => {
  const page = await (await serve(t)).open();
  await page.goto("/train/evidence");
  await page.getByLabel("ghost needle").check();
  await loading(page, () => page.click("#go"));
  await page.locator(".ghost").waitFor();
  const slideTo = (value) =>
    page.locator("[type=range]").evaluate((slider, value) => {
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
      return document.querySelector(".needle").getAttribute("transform");
    }, value);
  assert.equal(await slideTo(75), "rotate(0.0)");
  await page.locator('.needle[transform="rotate(45.0)"]').waitFor();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.reload();
  assert.equal(await slideTo(25), "rotate(-45.0)");
});

test("the review links to the drill that fits a finding", async (t) => {
  const page = await (await serve(t, "--demo")).open();
  await page.goto("/review");
  await page.getByRole("link", { name: "Practise:" }).last().click();
  await page.getByRole("button", { name: "Start" }).waitFor();
});
