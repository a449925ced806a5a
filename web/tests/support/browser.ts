/** The system's Chromium, or the Firefox that `FIREFOX` names, and the built files on localhost. */

import { context } from "esbuild";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { type BrowserContextOptions, type Page, chromium, firefox } from "playwright-core";
import { DIST } from "../../scripts/paths.js";

const server = await context({});
const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: DIST });
export const ORIGIN = `http://127.0.0.1:${port}`;

// This channel drives a stock Firefox. Playwright is held at 1.64, as 1.66 sends a command that
// Firefox 157 lacks.
const { CHROMIUM, FIREFOX } = process.env;
const browser = await (FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX })
  : chromium.launch({ executablePath: CHROMIUM ?? findChromium() }));
after(() => Promise.all([browser.close(), server.dispose()]));

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return found ?? assert.fail("Chromium is not on the path; set CHROMIUM");
}

export interface TestOptions extends BrowserContextOptions {
  /** What the test needs that Playwright cannot do in Firefox. */
  needsChromium?: string;
}

/** Runs `flow` in a new profile. It also fails on an error in the page, or a request to elsewhere. */
export function browserTest(
  name: string,
  flow: (page: Page) => Promise<void>,
  { needsChromium, ...options }: TestOptions = {},
): void {
  test(name, { skip: Boolean(FIREFOX) && needsChromium }, async () => {
    const profile = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      ...options,
    });

    const faults: string[] = [];
    profile.on("weberror", (error) => faults.push(error.error().message));
    profile.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    profile.on("request", (request) => {
      if (!/^(blob:|data:|file:)/.test(request.url()) && !request.url().startsWith(ORIGIN))
        faults.push(request.url());
    });
    try {
      await flow(await profile.newPage());
      assert.deepEqual(faults, []);
    } finally {
      await profile.close();
    }
  });
}
