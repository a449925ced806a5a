/** Whatever a user does in two tabs, short of deleting it, no typed text is lost. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import released from "./samples/release-0.1.0.json" with { type: "json" };
import { SOULFU_SAMPLES } from "./support/files.js";
import { compiled } from "./support/installed.js";
import { type User, playgroundTest } from "./support/playground.js";

const SEEDS = (process.env.SEEDS ?? "1").split(",").map(Number);
const STEPS = 60;
const ARCHIVE = readFileSync(join(SOULFU_SAMPLES, "mod.sdf"));

type Pick = <T>(choices: T[]) => T | undefined;

/** A linear congruential generator, so that a seed gives the same choices everywhere. */
function picker(seed: number): Pick {
  return (choices) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((seed / 2 ** 32) * choices.length)];
  };
}

const ACTIONS: Record<string, (user: User, pick: Pick) => Promise<unknown>> = {
  reload: (user) => user.reload(),
  new: (user) => user.press("New"),
  example: (user, pick) => user.chooseExample(pick([/^A shop/, /^An ember/]) ?? /^/),
  source: (user) => user.drop({ "shop.gs2": "opened = 1;" }),
  bytecode: (user) => user.drop({ "shop.gs2bc": compiled("lost = 1;") }),
  archive: (user) => user.drop({ "datafile.sdf": ARCHIVE }),
  files: (user) => user.drop({ "FLOW.SRC": "// a", "GENERIC.SRC": "// b" }),
  async link({ page }) {
    await page.evaluate((link) => (location.hash = link), released.soulfuLink);
    await page.waitForFunction(() => !location.hash);
  },
  close: (user) => pressIfThere(user, "Close the member list"),
  assembly: (user) => pressIfThere(user, "Edit as assembly"),
  async decompiled(user) {
    await user.press("Decompiled", "tab");
    await pressIfThere(user, "Edit this source");
    await user.press("Disassembly", "tab");
  },
  async member(user, pick) {
    const name = pick(["FLOW.SRC", "GENERIC.SRC"]) ?? "";
    if (await user.page.locator("#folder").isVisible()) await user.chooseMember(name);
  },
  async document(user, pick) {
    await pick(await user.page.locator("#document-list button").all())?.click();
  },
  async rename(user, pick) {
    await user.rename(pick(["shop.gs2", "FLOW.SRC", "other.gs2"]) ?? "");
    // A name that is taken leaves the dialog open.
    await user.page.keyboard.press("Escape");
  },
  async undoAndRedo(user) {
    const editor = user.page.locator("#editor .cm-content");
    if (await editor.isVisible()) await editor.focus();
    await user.page.keyboard.press("ControlOrMeta+z");
    await user.page.keyboard.press("ControlOrMeta+Shift+Z");
  },
};

async function pressIfThere(user: User, name: string): Promise<void> {
  if (await user.page.getByRole("button", { name }).isVisible()) await user.press(name);
}

/** The end of every document, where the typing was done. */
async function everyEnding(user: User): Promise<string> {
  let endings = "";
  for (const entry of await user.page.locator("#document-list button").all()) {
    await entry.click();
    if (await user.page.locator("#editor").isHidden()) continue;
    await user.type("");
    await user.settle();
    endings += await user.page.locator("#editor").innerText();
  }
  return endings;
}

for (const seed of SEEDS)
  playgroundTest(`random actions lose no text, with seed ${seed}`, async (first) => {
    const pick = picker(seed);
    const tabs = [first, await first.inNewTab()];
    const [typed, done]: [string[], string[]] = [[], []];
    for (let step = 0; step < STEPS; step++) {
      const user = pick(tabs) ?? first;
      const [name, action] = pick(Object.entries(ACTIONS)) ?? assert.fail();
      done.push(`${tabs.indexOf(user)}:${name}`);
      await user.page.bringToFront();
      await action(user, pick);
      await user.settle();
      if (!pick([true, true, false]) || (await user.page.locator("#editor").isHidden())) continue;
      typed.push(`w${step}w`);
      await user.type(` //w${step}w`);
    }

    const later = await first.inNewTab();
    const endings = await everyEnding(later);
    assert(typed.length > STEPS / 3);
    const lost = typed.filter((word) => !endings.includes(word));
    assert.deepEqual(lost, [], done.join(" "));
  });
