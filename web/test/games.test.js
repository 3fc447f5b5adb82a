// Following a game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BROWSERS, playlab, report, shipped, visit, write } from "./lab.js";

function page(script, ...flags) {
  const file = `${script.replace(/.*\/|\.luau/g, "")}.html`;
  playlab("replay", script, "--page", file, ...flags);
  return file;
}

const zone = (page, title) => page.locator(".scene section", { has: page.getByRole("heading", { name: title, exact: true }) });
const forward = (page) => page.getByRole("button", { name: "Forward" }).first().click();

test("a game steps forward and back, and plays", () =>
  visit(report("tiles", "game = 'shanghai'\ntrials = 200"), async (page) => {
    const game = page.locator(".game").first();
    const [scene, counter] = [game.locator(".scene"), game.locator("output")];
    const start = await scene.innerHTML();
    await forward(page);
    assert.equal(await scene.locator('[stroke="#d55e00"]').count(), 2);
    await game.getByRole("button", { name: "Back" }).click();
    assert.equal(await scene.innerHTML(), start);
    await game.getByRole("button", { name: "Play" }).click();
    await counter.getByText(/^3 of/).waitFor();
    await game.getByRole("slider").press("End");
    assert.match(await game.locator("[aria-current]").textContent(), /stuck .* the game was lost at/);
  }));

test("every built-in game has a large view from its start", async () => {
  for (const game of ["werewolf", "tictactoe", "othello", "gobblet", "nim", "memory"]) {
    const params = game === "nim" ? "params.stones = 12" : "";
    await visit(report(game, `game = '${game}'\ntrials = 100\n${params}`), async (page) => {
      const { width } = await page.locator(".scene svg > rect").first().boundingBox();
      assert.ok(width > 300, game);
    });
  }
});

test("a script's table has each seat's hand, and marks what changes", () =>
  visit(page(shipped("games/tricks.luau")), async (page) => {
    assert.match(await page.locator("[aria-current]").textContent(), /^the deal: /);
    assert.equal(await zone(page, "player 3").locator(".row b").count(), 13);
    await forward(page);
    const card = (await page.locator("[aria-current]").textContent()).replace("player 1 chooses ", "");
    assert.deepEqual(await page.locator(".scene .gone").allTextContents(), [card]);
    for (let step = 0; step < 4; step++) await forward(page);
    const [, taker] = /^(player \d) takes the trick$/.exec(await page.locator("[aria-current]").textContent());
    assert.equal(await zone(page, taker).locator(".counter .new").textContent(), "1 was 0");
  }));

test("a card shows its row when pointed at", () =>
  visit(page(shipped("games/bazaar/bazaar.luau")), async (page) => {
    await page.locator(".scene b:visible", { hasText: "Purse" }).first().hover();
    assert.match(await page.locator(".tooltip").textContent(), /^name: Purse, .*cost: 3/);
  }));

test("going through the seats keeps the reader's place, and a seat sees no other's hand", () =>
  visit(page(shipped("games/market.luau")), async (page) => {
    await page.getByRole("slider").fill("31");
    for (const index of [1, 2, 3, 4]) {
      await page.getByRole("combobox").selectOption({ index });
      assert.equal(await page.locator(".scene").getByText("hands").count(), 0);
      assert.equal(await page.locator(".steps [data-turn]").count(), 8);
      assert.match(await page.locator(".steps li").last().textContent(), /^the game ends/);
    }
    await page.getByRole("combobox").selectOption({ index: 0 });
    assert.match(await page.locator("output").textContent(), /^32 of/);
  }));

test("a seat's view of a long game goes on to its end", () => {
  write("long.luau", "return { players = 2, turn = function(s) s.n = (s.n or 0) + choose(1, { 1 }) return s.n == 3000 and win(2) end }");
  return visit(page("long.luau", "--set", "max_turns=5000"), async (page) => {
    await page.getByRole("combobox").selectOption({ index: 2 });
    await page.getByRole("slider").press("End");
    assert.equal(await page.locator("output").textContent(), "3002 of 3002");
    assert.match(await page.locator(".scene .counter").textContent(), /^n 3000/);
  });
});

playlab("run", shipped("games/summit.luau"));
for (const browser of BROWSERS) {
  test(`a finding's link opens its game at the step that shows it, in ${browser}`, () =>
    visit(
      "outputs/summit/report.html",
      async (page) => {
        await page.locator("tr", { hasText: "never worth taking" }).getByRole("link").press("Enter");
        const game = page.locator(".game", { hasText: "'rest' is never worth taking" });
        await game.locator(".moment").waitFor();
        const [, player, taken] = /(player \d) is offered 'rest', and takes '(\w+)'/.exec(await game.locator(".moment p").textContent());
        assert.equal(await game.locator("[aria-current]").textContent(), `${player} chooses ${taken}`);
        const odds = Object.fromEntries((await game.locator(".moment li").allTextContents()).map((item) => item.split(": ")));
        assert.ok(parseFloat(odds.rest) < parseFloat(odds[taken]));
        assert.equal(await game.locator(".steps li", { hasText: "chooses rest" }).count(), 0);

        assert.equal(await game.locator(".curves polyline").count(), 2);
        await game.locator(".forecast button").first().press("Enter");
        assert.match(await game.locator("[aria-current]").textContent(), /^a roll gives/);
        const before = await game.getByRole("slider").inputValue();
        await game.getByRole("slider").press("ArrowLeft");
        assert.equal(await game.getByRole("slider").inputValue(), String(before - 1));
      },
      { browser },
    ));
}

test("a report leads to no file beside it", () => {
  playlab("run", shipped("experiments/nim.toml"));
  return visit("outputs/nim/report.html", async (page) => {
    assert.ok((await page.locator("a[href^='#game']").count()) > 4);
    assert.equal(await page.locator("a:not([href^='#'], [href^='data:'])").count(), 0);
  });
});
