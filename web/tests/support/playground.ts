/** The playground, as a user handles it. */

import { readFile } from "node:fs/promises";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { ORIGIN, browserTest } from "./browser.js";

export const ADDRESS = `${ORIGIN}/playground/`;

export function playgroundTest(
  name: string,
  flow: (user: User, page: Page) => Promise<void>,
  options?: BrowserContextOptions,
): void {
  browserTest(
    name,
    async (page) => {
      const user = new User(page);
      await user.visit(ADDRESS);
      await flow(user, page);
    },
    options,
  );
}

export class User {
  constructor(private readonly page: Page) {}

  async visit(address: string): Promise<void> {
    await this.page.goto(address);
    await this.settle();
  }

  /** Waits until the page shows the result of all that has been done. */
  async settle(): Promise<void> {
    await this.page.locator("body[aria-busy=false]").waitFor();
  }

  /** Waits until the element that `selector` finds holds `text`. */
  async sees(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  async press(name: string | RegExp, role: "button" | "tab" | "radio" = "button"): Promise<void> {
    await this.page.getByRole(role, { name, exact: true }).first().click();
    await this.settle();
  }

  async write(text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Source", exact: true }).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settle();
  }

  async open(name: string, contents: string | Uint8Array): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("Open");
    await (await chooser).setFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const entries = Object.entries(files).map(
      ([name, contents]) => [name, [...Buffer.from(contents)]] as const,
    );
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of entries)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, entries);
    await this.page.dispatchEvent("#editor .cm-content", "drop", { dataTransfer });
  }

  async chooseMember(name: string): Promise<void> {
    await this.page.getByLabel("Members", { exact: true }).selectOption(name);
    await this.sees("#file-name", name);
    await this.settle();
  }

  async download(item: string): Promise<[name: string, contents: Uint8Array]> {
    await this.press("Download");
    const started = this.page.waitForEvent("download");
    await this.press(new RegExp(`^${item} `));
    const download = await started;
    return [download.suggestedFilename(), new Uint8Array(await readFile(await download.path()))];
  }

  line(pane: string, text: string): Locator {
    return this.page.locator(`${pane} .cm-line`, { hasText: text }).first();
  }

  /** The lit lines of a pane, without the numbers in front of instructions. */
  async lit(pane: string): Promise<string[]> {
    const lines = await this.page.locator(`${pane} .cm-lit`).allTextContents();
    return lines.map((line) => line.replace(/^[\da-f ]*\|/, "").trim());
  }
}
