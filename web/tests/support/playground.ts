/** The playground, as a user handles it. */

import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";
import { ORIGIN, type TestOptions, browserTest } from "./browser.js";

export const ADDRESS = `${ORIGIN}/playground/`;

export function playgroundTest(
  name: string,
  flow: (user: User, page: Page) => Promise<void>,
  options?: TestOptions,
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
  constructor(readonly page: Page) {}

  private get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Source", exact: true });
  }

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
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.press("Delete");
    await this.page.keyboard.insertText(text);
    await this.settle();
  }

  /** Types at the end of the text, key by key. */
  async type(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  async undo(): Promise<void> {
    await this.editor.press("ControlOrMeta+z");
    await this.settle();
  }

  /** The whole text of the open document, as its download has it. */
  async text(): Promise<string> {
    return Buffer.from((await this.download("The editor's text"))[1]).toString();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settle();
  }

  /** The same user in a second tab. */
  async inNewTab(address = ADDRESS): Promise<User> {
    const user = new User(await this.page.context().newPage());
    await user.visit(address);
    return user;
  }

  documentNames(): Promise<string[]> {
    return this.page.locator("#document-list .name").allTextContents();
  }

  async chooseDocument(name: string): Promise<void> {
    await this.page.locator("#document-list").getByTitle(name, { exact: true }).click();
    await this.settle();
  }

  async chooseExample(title: RegExp): Promise<void> {
    await this.press("Examples");
    await this.press(title);
  }

  async rename(name: string): Promise<void> {
    await this.press("Rename");
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  async share(): Promise<string> {
    await this.press("Share");
    await this.sees("#toast", /link/i);
    return this.page.evaluate(() => location.href);
  }

  async open(name: string, contents: string | Uint8Array): Promise<void> {
    const file = { name, mimeType: "", buffer: Buffer.from(contents) };
    await this.page.locator("#picker").setInputFiles(file);
    await this.settle();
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
    await this.settle();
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
    const contents = new Uint8Array(await readFile(await download.path()));
    // Firefox would number the next file of the same name.
    await download.delete();
    return [download.suggestedFilename(), contents];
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
