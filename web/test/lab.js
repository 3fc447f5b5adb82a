// Makes pages in a scratch folder, and opens them from file://. PLAYLAB names the program, and CHROMIUM
// and FIREFOX the browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "playlab-"));
const LAUNCHERS = {
  chromium: () => chromium.launch({ executablePath: process.env.CHROMIUM }),
  // This channel drives an ordinary Firefox, through WebDriver BiDi. From 1.65, Playwright sends a
  // command that Firefox ESR 153 does not know, so package.json holds it at 1.64.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX }),
};
export const BROWSERS = Object.keys(LAUNCHERS);
const running = {};
after(async () => {
  for (const browser of Object.values(running)) await browser.close();
  rmSync(folder, { recursive: true });
});

export const path = (file) => join(folder, file);
export const read = (file) => readFileSync(path(file), "utf8");
export const write = (file, text) => writeFileSync(path(file), text);
export const shipped = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
export const playlab = (...words) => execFileSync(process.env.PLAYLAB, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

export function report(name, experiment) {
  write(`${name}.toml`, experiment);
  playlab("run", `${name}.toml`);
  return `outputs/${name}/report.html`;
}

/** Fails on any error in the page, and on any request but that for a page itself. */
export async function visit(file, use, { browser = "chromium", ...options } = {}) {
  running[browser] ??= await LAUNCHERS[browser]();
  const page = await running[browser].newPage(options);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.isNavigationRequest() || request.url().startsWith("data:") || faults.push(request.url()));
  await page.goto(pathToFileURL(path(file)).href);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}
