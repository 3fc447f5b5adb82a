// Drives the pages in Chromium, from file://. PLAYLAB names the program, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "playlab-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

const playlab = (...words) => execFileSync(process.env.PLAYLAB, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
const leduc = JSON.stringify(fileURLToPath(new URL("../../games/leduc.luau", import.meta.url)));

function report(name, experiment) {
  writeFileSync(join(folder, `${name}.toml`), experiment);
  playlab("run", `${name}.toml`);
  return `outputs/${name}/report.html`;
}

/** Fails on any error in the page, and on any request but that for a page itself. */
async function visit(file, use, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(join(folder, file)).href);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

const sweep = report("sweep", "game = 'shanghai'\ntrials = 2000\nshow = ['cleared', 'pairs']\ngrid.policy.centre = [0.5, -3, 0, 0.1, 10, 2]");

test("a report opens with its answer, and says all that the Markdown says", () =>
  visit(sweep, async (page) => {
    const { headline } = JSON.parse(readFileSync(join(folder, "outputs/sweep/manifest.json")));
    assert.equal(await page.locator("h1 + p").textContent(), headline);
    const rows = readFileSync(join(folder, "outputs/sweep/summary.md"), "utf8").match(/^\| (?!--).*/gm);
    assert.equal(await page.locator("tr").count(), rows.length);
  }));

test("a table sorts by numbers and filters, from the keyboard", () =>
  visit(sweep, async (page) => {
    const weights = () => page.locator("table").first().locator("tbody tr:visible td:nth-child(2)").allTextContents();
    await page.getByRole("button", { name: "centre" }).first().press("Enter");
    assert.deepEqual(await weights(), ["−3", "0", "0.1", "0.5", "2", "10"]);
    await page.keyboard.press("Enter");
    assert.equal((await weights())[0], "10");
    await page.getByRole("searchbox").first().fill("-3");
    assert.deepEqual(await weights(), ["−3"]);
  }));

test("a mark gives its value and interval, and a figure its data", () =>
  visit(sweep, async (page) => {
    await page.locator(".hint").first().hover();
    assert.match(await page.locator(".tooltip").textContent(), /^centre −3: [\d.]+% \([\d.]+–[\d.]+\)$/);
    await page.locator(".chart").first().press("ArrowRight");
    assert.match(await page.locator(".tooltip").textContent(), /^centre 0: /);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the data").first().click()]);
    assert.deepEqual(readFileSync(await download.path()), readFileSync(join(folder, "outputs/sweep/figures/cleared-lines.csv")));
  }));

test("a game steps forward and back, and plays", () =>
  visit(sweep, async (page) => {
    const game = page.locator(".game").first();
    const [scene, counter] = [game.locator(".scene"), game.locator("output")];
    const start = await scene.innerHTML();
    await game.getByRole("button", { name: "Forward" }).click();
    assert.notEqual(await scene.innerHTML(), start);
    await game.getByRole("button", { name: "Back" }).click();
    assert.equal(await scene.innerHTML(), start);
    await game.getByRole("button", { name: "Play" }).click();
    await counter.getByText(/^3 of/).waitFor();
    await game.getByRole("slider").press("End");
    assert.match(await game.locator("[aria-current]").textContent(), /stuck|cleared/);
  }));

test("every built-in game has a view", async () => {
  for (const game of ["werewolf", "tictactoe", "othello", "gobblet", "nim", "memory"]) {
    const params = game === "nim" ? "params.stones = 12" : "";
    await visit(report(game, `game = '${game}'\ntrials = 100\n${params}`), async (page) => {
      assert.ok(await page.locator(".scene svg").first().isVisible(), game);
    });
  }
});

test("a seat's view is what replay --as prints", async () => {
  report("leduc", `game = ${leduc}\ntrials = 10`);
  playlab("replay", "leduc.toml", "--trial", "3", "--page", "game.html");
  await visit("game.html", async (page) => {
    for (const player of [1, 2]) {
      await page.getByRole("combobox").selectOption({ index: player });
      const told = playlab("replay", "leduc.toml", "--trial", "3", "--as", String(player)).trim().split("\n").slice(1);
      assert.deepEqual(await page.locator(".steps li:visible").allTextContents(), told);
    }
  });
});

test("a user's text stays text", async () => {
  const text = `</script><!--<img src=x onerror="alert(1)">&amp;'`;
  const luau = `[==[${text}]==]`;
  const script = `return { players = 2, show = function() return ${luau} end, turn = function() choose(1, { ${luau} }) return win(1) end }`;
  writeFileSync(join(folder, "text.luau"), script);
  const toml = JSON.stringify(text);
  const file = report("text", `title = ${toml}\nstudy = ${toml}\ngame = 'text.luau'\ncases = [{ label = ${toml} }, { label = 'b' }]`);
  await visit(file, async (page) => {
    assert.equal(await page.title(), text);
    assert.equal(await page.locator(".scene pre").first().textContent(), text);
    assert.equal(await page.locator("img").count(), 0);
  });
  await visit("outputs/index.html", async (page) => {
    await page.getByRole("link", { name: text }).click();
    assert.equal(await page.locator("h1").textContent(), text);
  });
});

test("it reads on a phone in the dark, with scripts off", () =>
  visit(
    sweep,
    async (page) => {
      assert.ok((await page.locator("main").boundingBox()).width <= 360);
      for (const part of [".lead", "td", ".chart svg", ".scene svg", ".steps li"]) {
        const { x, width } = await page.locator(part).first().boundingBox();
        assert.ok(x + width <= 360, part);
      }
    },
    { javaScriptEnabled: false, colorScheme: "dark", viewport: { width: 360, height: 700 } },
  ));

test("a page for 10,000 cells stays under 5 MB", () => {
  const axis = "{ from = 0, to = 0.99, step = 0.01 }";
  const file = report("large", `game = 'shanghai'\ntrials = 20\nbaseline.policy.centre = 0\ngrid.policy = { centre = ${axis}, length = ${axis} }`);
  assert.ok(statSync(join(folder, file)).size < 5e6);
  return visit(file, async (page) => assert.ok(await page.locator(".chart svg").first().isVisible()));
});
