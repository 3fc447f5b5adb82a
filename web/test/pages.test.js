// A report's tables and figures, on a screen, on a phone and on paper.

import assert from "node:assert/strict";
import { readFileSync, rmSync, statSync } from "node:fs";
import { test } from "node:test";
import { BROWSERS, path, read, report, visit, write } from "./lab.js";

const PHONE = { viewport: { width: 390, height: 800 } };
const sweep = report("sweep", "game = 'shanghai'\ntrials = 2000\nshow = ['cleared', 'pairs']\ngrid.policy.centre = [0.5, -3, 0, 0.1, 10, 2]");
const grid = report(
  "grid",
  `game = 'shanghai'
trials = 3000
show = ['cleared']
best = { metric = 'cleared', goal = 'max', per = ['policy.length'] }
grid.policy = { centre = [0, 0.2, 2, 2.5, 12], overlap = [-1, 0, 1, 2], length = [0, 1, 2, 3] }
figures = [{ kind = 'heatmap', size = 200 }]`,
);

const column = (table, number) => table.locator(`tbody tr:visible td:nth-child(${number})`).allTextContents();

async function allSetups(page) {
  await page.getByText("All 80 setups").click();
  return page.locator("details table");
}

test("a report opens with its answer, and says all that the Markdown says", () =>
  visit(sweep, async (page) => {
    const { headline } = JSON.parse(read("outputs/sweep/manifest.json"));
    assert.equal(await page.locator("h1 + p").textContent(), headline);
    const rows = read("outputs/sweep/summary.md").match(/^\| (?!--).*/gm);
    assert.equal(await page.locator("tr:not(.filters)").count(), rows.length);
  }));

for (const browser of BROWSERS) {
  test(`a table sorts and filters from the keyboard, in ${browser}`, () =>
    visit(
      sweep,
      async (page) => {
        const weights = () => column(page.locator("table").first(), 2);
        await page.getByRole("button", { name: "centre" }).first().press("Enter");
        assert.deepEqual(await weights(), ["−3", "0", "0.1", "0.5", "2", "10"]);
        await page.keyboard.press("Enter");
        assert.equal((await weights())[0], "10");
        await page.getByLabel("Filter by centre").first().pressSequentially("-3");
        assert.deepEqual(await weights(), ["−3"]);
      },
      { browser },
    ));

  test(`a grid has one table of all its setups, which sorts by the unrounded values, in ${browser}`, () =>
    visit(
      grid,
      async (page) => {
        const table = await allSetups(page);
        await table.getByRole("button", { name: "games cleared" }).click();
        const rows = read("outputs/grid/figures/cleared-heatmap.csv").trim().split("\n").slice(1);
        const estimates = new Map(rows.map((row) => [row.split(",")[0], Number(row.split(",").at(-3))]));
        const sorted = (await column(table, 1)).map((cell) => estimates.get(cell));
        assert.deepEqual(sorted, [...estimates.values()].sort((a, b) => a - b));
      },
      { browser },
    ));
}

test("our figure beside a published one sorts by its unrounded value", () => {
  const claim = "claims = [{ source = 'x', metric = 'first_wins', value = 0.5 }]";
  return visit(report("claims", `game = 'tictactoe'\nmethod = 'simulate'\ntrials = 777\n${claim}`), async (page) => {
    const ours = page.locator("table", { hasText: "tolerance" }).locator("td:nth-child(4)");
    const value = Number(await ours.getAttribute("data-value"));
    assert.ok(Math.abs(100 * value - parseFloat(await ours.textContent())) <= 0.5);
    assert.ok(Math.abs(777 * value - Math.round(777 * value)) < 0.001, "a whole number of wins");
  });
});

test("a filter heeds its own column and whole numbers, and says so in print", () =>
  visit(grid, async (page) => {
    const table = await allSetups(page);
    await table.getByLabel("Filter by centre").fill("2");
    assert.deepEqual(await column(table, 2), Array(16).fill("2"));
    await table.getByLabel("Filter by overlap").fill("< 1");
    await page.emulateMedia({ media: "print" });
    assert.ok(await page.getByText("Filtered to 8 of 80 rows (centre: 2; overlap: < 1).").isVisible());
  }));

test("a filter finds a phrase in a column of text", () =>
  visit(report("pairs", "game = 'shanghai'\ntrials = 50\nshow = ['pairs']\nbaseline.policy = { centre = 0, length = 0 }\ngrid.policy = { centre = [0, 2, 2.5, 20], length = [0, 2] }"), async (page) => {
    const table = page.locator("table", { hasText: "Holm" });
    await table.getByLabel("Filter by setup").fill("centre 2");
    assert.deepEqual(await column(table, 1), ["centre 2, length 0", "centre 2, length 2"]);
  }));

test("a mark gives its value and interval, and a figure its data", () =>
  visit(sweep, async (page) => {
    await page.locator(".hint:visible").first().hover();
    assert.match(await page.locator(".tooltip").textContent(), /^centre −3: [\d.]+% \([\d.]+–[\d.]+\)$/);
    await page.locator(".chart").first().press("ArrowRight");
    assert.match(await page.locator(".tooltip").textContent(), /^centre 0: /);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the data").first().click()]);
    assert.deepEqual(readFileSync(await download.path(), "utf8"), read("outputs/sweep/figures/cleared-lines.csv"));
  }));

test("no two marks have one label", () =>
  visit(grid, async (page) => {
    const labels = (await page.locator(".wide .hint").allTextContents()).map((hint) => hint.split(":")[0]);
    assert.equal(new Set(labels).size, 80);
  }));

test("a bar answers at its foot", () =>
  visit(report("bars", "game = 'shanghai'\ntrials = 200\ngrid.layout = ['turtle', 'cairn']\nfigures = [{ kind = 'bars', metric = 'pairs' }]"), async (page) => {
    const bar = page.locator('.wide path[fill="#0072b2"]').first();
    await bar.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await bar.boundingBox();
    await page.mouse.move(x + width / 4, y + height - 2);
    assert.match(await page.locator(".tooltip").textContent(), /^Turtle: /);
  }));

test("on a phone, a hidden column is named and a figure's text is legible", () =>
  visit(
    grid,
    async (page) => {
      await page.getByText(/Scroll sideways for .*“cannot be told from”/).waitFor();
      const sizes = await page.locator(".chart text:visible").evaluateAll((all) => all.map((text) => text.getAttribute("font-size") * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)));
      assert.ok(sizes.length > 0 && Math.max(...sizes) >= 9 && Math.min(...sizes) >= 7, `${Math.min(...sizes)}`);
    },
    PHONE,
  ));

test("a table of 24 columns loses none on A4", () => {
  const experiment = "game = 'werewolf'\nmethod = 'exact'\ngrid = { players = { from = 7, to = 29, step = 1 }, wolves = [1, 2] }\ntables = [{ columns = ['wolves', 'village_wins'], across = 'players' }]";
  const A4 = { viewport: { width: 718, height: 1000 } };
  return visit(
    report("wide", experiment),
    async (page) => {
      await page.emulateMedia({ media: "print" });
      const ends = await page.locator("table").first().locator("tbody td").evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right));
      assert.equal(ends.length, 48);
      assert.ok(Math.max(...ends) <= A4.viewport.width);
    },
    A4,
  );
});

test("the index has the latest first, and no link to a page that is not there", async () => {
  const make = (name) => report(name, `title = '${name} study'\ngame = 'nim'\nparams.stones = 5\ntrials = 10`);
  rmSync(path(make("absent")));
  make("zebra");
  await visit("outputs/index.html", async (page) => {
    assert.equal(await page.getByRole("link").first().textContent(), "zebra study");
    assert.ok(await page.getByText("absent study (no page yet)").isVisible());
    assert.equal(await page.locator("a:not([href$='report.html'])").count(), 0);
  });
});

test("a user's text stays text", async () => {
  const text = `</script><!--<img src=x onerror="alert(1)">&amp;'`;
  const luau = `[==[${text}]==]`;
  const script = `return { players = 2, setup = function() return { [ ${luau} ] = { ${luau} } } end, show = function() return ${luau} end, turn = function() choose(1, { ${luau}, { [ ${luau} ] = ${luau} } }, { [ ${luau} ] = 1 }) return win(1) end }`;
  write("text.luau", script);
  const toml = JSON.stringify(text);
  const file = report("text", `title = ${toml}\nstudy = ${toml}\ngame = 'text.luau'\ncases = [{ label = ${toml} }, { label = 'b' }]`);
  await visit(file, async (page) => {
    assert.equal(await page.title(), text);
    assert.equal(await page.locator(".scene pre").first().textContent(), text);
    assert.equal(await page.locator("img").count(), 0);
  });
  await visit("outputs/index.html", async (page) => {
    await page.getByRole("link", { name: text }).first().click();
    assert.equal(await page.locator("h1").textContent(), text);
  });
});

test("it reads on a phone in the dark, with scripts off", () =>
  visit(
    sweep,
    async (page) => {
      assert.ok((await page.locator("main").boundingBox()).width <= 360);
      for (const part of [".lead", "td", ".chart svg:visible", ".scene svg", ".steps li"]) {
        const { x, width } = await page.locator(part).first().boundingBox();
        assert.ok(x + width <= 360, part);
      }
    },
    { javaScriptEnabled: false, colorScheme: "dark", viewport: { width: 360, height: 700 } },
  ));

test("a page for 10,000 cells stays under 5 MB", () => {
  const axis = "{ from = 0, to = 0.99, step = 0.01 }";
  const file = report("large", `game = 'shanghai'\ntrials = 20\nbaseline.policy.centre = 0\ngrid.policy = { centre = ${axis}, length = ${axis} }`);
  assert.ok(statSync(path(file)).size < 5e6);
  return visit(file, async (page) => assert.ok(await page.locator(".chart svg:visible").first().isVisible()));
});
