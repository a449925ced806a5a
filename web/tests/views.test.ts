/** The playground's views and downloads tell the truth about the open document. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SOULFU_SAMPLES } from "./support/files.js";
import { compiled } from "./support/installed.js";
import { playgroundTest } from "./support/playground.js";

playgroundTest(
  "while there are errors, each view shows this script or none",
  async (user, page) => {
    const views = ["Decompiled", "Graph", /^Differences/, "Disassembly"];
    await user.chooseExample(/^What the reference/);
    for (const view of views) await user.press(view, "tab");

    await user.press("New");
    await user.write("function mine() { own = 1; }");
    await user.type(" *");
    await user.sees("#output-note", "Out of date");
    await user.sees("#listing", '"own"');
    await user.press("Decompiled", "tab");
    await user.sees("#decompiled-text", "own = 1;");
    await user.press("Graph", "tab");
    assert.deepEqual(await page.locator("#function option").allTextContents(), [
      "All functions",
      "mine",
    ]);
    await user.press(/^Differences/, "tab");
    assert.equal(await page.locator("#difference-list li").count(), 0);

    await user.chooseExample(/^Mistakes/);
    for (const view of views) {
      await user.press(view, "tab");
      assert.equal(await page.locator(".view:visible").count(), 0);
    }
  },
);

playgroundTest("a typo in an NPC does not switch to another", async (user, page) => {
  await user.open(
    "inn.nw",
    "GLEVNW01\nNPC - 1 1\nfirst = 1;\nNPCEND\nNPC - 2 2\nsecond = 2;\nNPCEND\n",
  );
  await user.sees("#listing", '"first"');
  await user.line("#editor", "first").click();
  await page.keyboard.press("End");
  await page.keyboard.type("*");
  await user.sees("#output-note", "Out of date");
  await user.sees("#listing", '"first"');
  assert.equal(await page.getByLabel("NPC").inputValue(), "1");
  await page.getByLabel("NPC").selectOption("2");
  await user.sees("#listing", '"second"');
});

playgroundTest("Differences shows a jump that goes astray", async (user, page) => {
  await user.write("function f() {\n  while (a && b) {\n    c = 1;\n  }\n  d = 2;\n}");
  await user.press(/^Differences/, "tab");
  assert.deepEqual(await page.locator("#difference-list mark").allTextContents(), [
    "OP_IF → the top",
    "OP_IF → line 5",
  ]);
});

playgroundTest("Differences says that --compat adds the server half", async (user) => {
  await user.write("secret = 1;\n//#CLIENTSIDE\nshown = 2;");
  await user.press(/^Differences/, "tab");
  for (const mode of ["Default", "--compat"]) {
    await user.press(mode, "radio");
    await user.sees(
      "#difference-summary",
      /^--compat compiles the whole text, with the server half/,
    );
    await user.sees("#difference-count", "1");
  }
  await user.write("//#CLIENTSIDE\nshown = 2;");
  await user.sees("#difference-summary", "the same code");
});

playgroundTest("--official holds through reloads, links and decompiling", async (user, page) => {
  const source = "function f() {\n  while (a && b) c = 2 * 3;\n}";
  const official = compiled(source, { mode: "official" });
  await user.write(source);
  await user.press("--official", "radio");
  await user.reload();
  assert.deepEqual((await user.download("Bytecode"))[1], official);
  await user.press(/^Differences/, "tab");
  await user.sees("#difference-summary", "leaves --official out");
  await user.sees("#difference-list .good", "OP_IF → line");

  const link = await user.share();
  await user.press("Default", "radio");
  await page.goto("about:blank");
  await user.visit(link);
  assert(await page.getByRole("radio", { name: "--official" }).isChecked());

  await user.press("Default", "radio");
  await user.open("lost.gs2bc", official);
  await user.press("Decompiled", "tab");
  await user.sees("#verdict", "identical bytes with --official");
  await user.press("Edit this source");
  assert.deepEqual(await user.download("Bytecode"), ["lost.gs2bc", official]);
});

playgroundTest("a binary level opens, with a choice of NPC", async (user, page) => {
  const tiles = "\xff\x08\x00".repeat(17);
  const npcs = "!!#first = 1;\n!!#a = 1;\xa7b = *;\n!!#setimg door.png;\n";
  await user.open(
    "inn.graal",
    Buffer.from(`GR-V1.01${tiles}#\n\xff\xff\xff\n${npcs}#\n`, "latin1"),
  );
  await user.reload();
  await user.sees("#listing", '"first"');
  await user.sees("#problem-list .place", "NPC 2, 2:5");
  await page.getByLabel("NPC", { exact: true }).selectOption("3");
  await user.sees("#listing", '"door.png"');
  assert.deepEqual(await user.download("Bytecode"), [
    "inn.npc3.gs2bc",
    compiled("setimg door.png;"),
  ]);
});

playgroundTest("a file keeps its encoding and its line ends", async (user, page) => {
  const forms: Record<string, (text: string) => Buffer> = {
    "latin1.gs2": (text) => Buffer.from(text, "latin1"),
    "dos.gs2": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    "mac.gs2": (text) => Buffer.from(text.replaceAll("\n", "\r")),
    "little.gs2": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    "big.gs2": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  for (const [name, saved] of Object.entries(forms)) {
    await user.open(name, saved('echo("café\nnoir");\na = 1\nb = 2;\n'));
    await user.sees("#file-name", name);
    await user.press("Default", "radio");
    await user.press("Fix");
    await user.reload();
    const mended = new Uint8Array(saved('echo("café\nnoir");\na = 1;\nb = 2;\n'));
    assert.deepEqual(await user.download("The editor's text"), [name, mended]);
    await user.press("--compat", "radio");
    const bytecode = compiled(mended, { mode: "compat" });
    assert.deepEqual(await user.download("Bytecode"), [`${name}bc`, bytecode]);
    await user.press("Default", "radio");
    assert(await page.locator("#input-note").isHidden());
  }
});

playgroundTest("a file that cannot keep its bytes says so", async (user) => {
  await user.open("mixed.gs2", "a = 1;\r\nb = 2;\n");
  await user.sees("#input-note", "mixed line ends");
  await user.open("latin1.gs2", Buffer.from('echo("café");', "latin1"));
  await user.sees("#file-name", "latin1.gs2");
  await user.type(" // €");
  await user.sees("#input-note", "as UTF-8");
});

playgroundTest("advice names no flag that the page lacks", async (user, page) => {
  await user.open("PROPS.RUN", readFileSync(join(SOULFU_SAMPLES, "unlinked/PROPS.RUN")));
  await user.sees("#problem-list", "open it together with this file");
  assert.doesNotMatch((await page.locator("#problem-list").textContent()) ?? "", /--/);
});

playgroundTest("the list of problems never covers the cursor", async (user, page) => {
  await user.write("a = 1;\n".repeat(80));
  await user.type("b = * 2; c = * 3; d = * 4;");
  await user.sees("#problem-summary", "error");
  await page.waitForFunction(() => {
    const [cursor, editor] = ["#editor .cm-cursor", "#editor"].map((selector) =>
      document.querySelector(selector)?.getBoundingClientRect(),
    );
    return cursor && editor && cursor.height > 0 && cursor.bottom <= editor.bottom + 1;
  });
});

playgroundTest("a graph that would stall the page is offered as a download", async (user, page) => {
  const one = (_: unknown, index: number) => `function f${index}() { if (a) { b = c + 1; } }\n`;
  await user.open("large.gs2", Array.from({ length: 1000 }, one).join(""));
  await user.sees("#status", "1,000 functions");
  await user.press("Graph", "tab");
  await page.getByAltText("Control flow of f0").waitFor();
  await page.getByLabel("Function").selectOption("");
  await user.sees("#canvas", "too large to show");
  assert.equal(await page.locator("#canvas img").count(), 0);
  assert.match(Buffer.from((await user.download("Graph"))[1]).toString(), />f999</);
});
