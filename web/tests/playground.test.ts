/** The built playground, driven in Chromium. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PLAYGROUND_DIST } from "../scripts/paths.js";
import { ORIGIN, browserTest } from "./support/browser.js";
import { PUBLIC_SET, SOULFU_SAMPLES, filesIn } from "./support/files.js";
import { bytewright, compiled } from "./support/installed.js";
import { playgroundTest } from "./support/playground.js";

const SCRIPT = 'function onCreated() {\n  hearts = 3;\n  echo("ready");\n}\n';
const MISCOMPILED = "const K = -1.5;\nspeed = K;\nplain = 1;\n";

playgroundTest("each example shows its point", async (user) => {
  await user.sees("#problem-summary", "No problems");
  await user.sees("#editor .tok-keyword", "function");
  const examples = [
    [/^What the reference/, "#difference-summary", /corrects .* on \d+ lines/],
    [/^Mistakes/, "#problem-list", /typographic quotes/],
    [/^An ember/, "#editor .tok-macroName", /#define/],
  ] as const;
  for (const [title, selector, text] of examples) {
    await user.chooseExample(title);
    await user.sees(selector, text);
  }
  await user.sees("#problem-summary", "No problems");
});

playgroundTest("mistakes are underlined while typing, and Fix mends them", async (user, page) => {
  await user.write('a = "🙂"; b = * 2;');
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "*");
  await user.sees("#output-note", "last text without errors");
  await user.write("a = 1\nb = 2;");
  await user.press("Fix");
  await user.sees("#editor", "a = 1;");
  await user.sees("#problem-summary", "No problems");
});

playgroundTest("a line lights its instructions, and an instruction its line", async (user) => {
  await user.write(SCRIPT);
  await user.line("#editor", "hearts").click();
  assert.deepEqual(await user.lit("#listing"), [
    'OP_TYPE_VAR "hearts"',
    "OP_TYPE_NUMBER 3",
    "OP_ASSIGN",
  ]);
  await user.line("#listing", '"ready"').click();
  assert.deepEqual(await user.lit("#editor"), ['echo("ready");']);
});

playgroundTest(
  "the decompiled source has its verdict, and the graph is drawn",
  async (user, page) => {
    await user.press("Decompiled", "tab");
    await user.sees("#verdict", /^Recompiles to identical bytes$/);
    await user.sees("#decompiled-text", "this.prices = {40, 15, 60};");
    await user.press("Graph", "tab");
    await page.getByLabel("Function").selectOption("sell");
    await page
      .getByAltText("Control flow of sell")
      .evaluate((image: HTMLImageElement) => image.decode());
    const [name, svg] = await user.download("Graph");
    assert.equal(name, "shop.svg");
    assert.equal((await user.download("Decompiled source"))[0], "shop.decompiled.gs2");
    assert.match(Buffer.from(svg).toString(), />sell</);
  },
);

playgroundTest("the switch shows what the reference gets wrong", async (user, page) => {
  await user.write(MISCOMPILED);
  await user.sees("#listing .cm-differs", "OP_TYPE_NUMBER -1.5");
  assert.deepEqual(await user.download("Bytecode"), ["shop.gs2bc", compiled(MISCOMPILED)]);

  await user.press("--compat", "radio");
  await user.sees("#listing .cm-differs", "OP_TYPE_NUMBER 1.5");
  await user.sees("#problem-summary", "1 warning");
  assert.deepEqual(await user.download("Bytecode"), [
    "shop.gs2bc",
    compiled(MISCOMPILED, { mode: "compat" }),
  ]);

  await user.press(/^Differences/, "tab");
  assert.deepEqual(await page.locator("#difference-list mark").allTextContents(), [
    "OP_TYPE_NUMBER 1.5",
    "OP_TYPE_NUMBER -1.5",
  ]);
});

playgroundTest("Open asks for files", async (user, page) => {
  const chooser = page.waitForEvent("filechooser");
  await user.settle();
  await user.press("Open");
  await (await chooser).setFiles({ name: "a.gs2", mimeType: "", buffer: Buffer.from(SCRIPT) });
  await user.sees("#listing", '"ready"');
});

playgroundTest("a level offers its NPCs", async (user, page) => {
  await user.open(
    "inn.nw",
    "GLEVNW01\nNPC - 1 1\nfirst = 1;\nNPCEND\nNPC - 2 2\nsecond = 2;\nNPCEND\n",
  );
  await page.getByLabel("NPC").selectOption("2");
  await user.sees("#listing", '"second"');
  assert.deepEqual(await user.download("Bytecode"), ["inn.npc2.gs2bc", compiled("second = 2;")]);
});

playgroundTest("dropped bytecode can be read and patched", async (user, page) => {
  await user.drop({ "lost.gs2bc": compiled(SCRIPT) });
  await user.sees("#hex", "00 00 00 01");
  await user.sees("#listing", '"ready"');
  await user.press("Edit as assembly");
  await user.line("#editor", "OP_TYPE_NUMBER 3").click();
  await page.keyboard.press("End");
  await page.keyboard.type("00");
  assert.deepEqual(await user.download("Bytecode"), [
    "lost.gs2bc",
    compiled(SCRIPT.replace("3", "300")),
  ]);

  await user.drop({ "FLOW.RUN": readFileSync(join(SOULFU_SAMPLES, "unlinked/FLOW.RUN")) });
  await user.sees("#listing", ".format soulfu");
  await user.press("Decompiled", "tab");
  await user.press("Edit this source");
  await user.sees("#file-name", "FLOW.SRC");
  await user.sees("#problem-summary", "No problems");

  await user.drop({ "cut.gs2bc": compiled(SCRIPT).slice(0, 40) });
  await user.sees("#problem-list .error", /^byte \d+/);
});

playgroundTest("an archive lists its members, which use its names", async (user, page) => {
  await user.open("datafile.sdf", readFileSync(join(SOULFU_SAMPLES, "mod.sdf")));
  await page.getByLabel("Filter members").fill("critter");
  assert.deepEqual(await page.locator("#members option").allTextContents(), [
    "CRITTER.RUN",
    "CRITTER.SRC",
  ]);
  await user.chooseMember("CRITTER.RUN");
  await user.sees("#listing", /\bOIL\b/);
  await user.chooseMember("CRITTER.SRC");
  await user.sees("#editor", "MAX_OIL");
  const expected = new Uint8Array(readFileSync(join(SOULFU_SAMPLES, "unlinked/CRITTER.RUN")));
  assert.deepEqual(await user.download("Bytecode"), ["CRITTER.RUN", expected]);
});

playgroundTest("files dropped together are one mod, edits included", async (user) => {
  await user.drop({
    "DEFINE.TXT": "#define LIVES 77\n",
    "WBAT.SRC": "int Spawn()\n  return(LIVES)\n",
  });
  await user.sees("#file-name", "WBAT.SRC");
  await user.sees("#listing", " 77");
  await user.chooseMember("DEFINE.TXT");
  await user.write("#define LIVES 88\n");
  await user.sees("#problem-summary", "No problems");
  await user.chooseMember("WBAT.SRC");
  await user.sees("#listing", " 88");
});

playgroundTest("a server's classes dropped together keep both modes", async (user) => {
  await user.drop({ "door.txt": MISCOMPILED, "lock.txt": SCRIPT });
  await user.sees("#file-name", "door.txt");
  await user.press("--compat", "radio");
  await user.sees("#listing", "OP_TYPE_NUMBER 1.5");
});

playgroundTest("pasted hex opens, or says what is wrong", async (user, page) => {
  await user.press("Paste hex");
  for (const [text, error] of [
    ["00 0g", "not hexadecimal"],
    ["68 69 21 0a", "do not start as"],
  ] as const) {
    await page.keyboard.insertText(text);
    await user.press("Load");
    await user.sees("#hex-error", error);
    await page.locator("#hex-text").selectText();
  }
  await page.keyboard.insertText(Buffer.from(compiled(SCRIPT)).toString("hex"));
  await user.press("Load");
  await user.sees("#listing", '"ready"');
});

playgroundTest("script text is never HTML", async (user, page) => {
  const markup = "</text><img src=x id=planted onerror=alert(1)>";
  const listing =
    bytewright.disassemble(compiled(`function f() { echo("${markup}"); }`)).text ?? "";
  await user.open(
    `${markup}.gs2bc`,
    bytewright.assemble(listing.replace('"f"', `"${markup}"`)).bytecode ?? "",
  );
  await user.sees("#listing", markup);
  await user.press("Decompiled", "tab");
  await user.sees("#decompiled", markup);
  await user.press("Graph", "tab");
  await page.getByLabel("Function").selectOption(markup);
  await page.getByAltText(markup).evaluate((image: HTMLImageElement) => image.decode());
  await user.drop({ "a.gs2": `a[i] += "${markup}";` });
  await user.press(/^Differences/, "tab");
  await user.sees("#difference-list", markup);
  assert.equal(await page.locator("#planted").count(), 0);
});

playgroundTest(
  "typing goes on while the worker is busy with the largest script",
  async (user, page) => {
    const folder = PUBLIC_SET && join(PUBLIC_SET, "src");
    const scripts = folder
      ? filesIn(folder, ".gs2").map((name) => readFileSync(join(folder, name)))
      : [];
    const standIn = Array.from({ length: 2500 }, (_, index) =>
      SCRIPT.replace("onCreated", `f${index}`),
    ).join("");
    await user.open("large.gs2", scripts.sort((a, b) => b.length - a.length)[0] ?? standIn);
    await user.sees("#status", /\d,\d+ instructions/);

    // Only lines in sight may be laid out, even of a listing that changes behind another tab.
    await user.press("Graph", "tab");
    await page.locator("#editor .cm-content").press("ControlOrMeta+End");
    await page.keyboard.type("\nw = 1;");
    await user.settle();
    assert((await page.locator(".cm-line").count()) < 500);

    // A paused worker stands for one that is busy for any length of time.
    const [worker] = page.workers();
    await worker?.evaluate(
      "var handle = onmessage, held = []; onmessage = (job) => held.push(job)",
    );
    await page.keyboard.type("\nx = * 2;", { delay: 200 });
    await user.sees("#editor", "x = * 2;");
    const queued = await worker?.evaluate("onmessage = handle; held.forEach(handle); held.length");
    assert.equal(queued, 1);
    await user.sees(".cm-lintRange-error", "*");
  },
  { needsChromium: "pauses the worker" },
);

playgroundTest("the keyboard reaches everything", async (user, page) => {
  const visited = [];
  for (let step = 0; step < 16; step++) {
    await page.keyboard.press("Tab");
    visited.push(
      await page
        .locator(":focus")
        .evaluate((it) => it.ariaLabel ?? (it.textContent.trim() || it.tagName)),
    );
  }
  assert.deepEqual(visited.slice(0, 5), ["Examples", "Open", "Paste hex", "Download", "Share"]);
  assert.deepEqual(visited.slice(6, 9), ["New", "Rename", "shop.gs2kept once edited"]);
  assert.deepEqual(visited.slice(9, 14), ["Format", "Language", "INPUT", "Source", "Disassembly"]);
  assert.deepEqual(visited.slice(14), ["Edit as assembly", "Disassembly"]);

  await page.getByRole("tab", { name: "Disassembly" }).press("ArrowRight");
  await user.sees("#verdict", "identical");
  await page.getByRole("button", { name: "Examples" }).press("Enter");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await user.sees("#file-name", "miscompiled.gs2");
});

playgroundTest("menus and the list of documents follow the arrow keys", async (user, page) => {
  await user.type("a = 1;");
  await page.getByRole("button", { name: "Examples" }).press("ArrowDown");
  for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await user.sees("#file-name", "mistakes.gs2");
  await user.settle();

  // With errors, only the last item is enabled.
  await page.getByRole("button", { name: "Download" }).press("ArrowDown");
  await user.sees("#downloads :focus", "The editor's text");
  await page.keyboard.press("Escape");

  await page.getByTitle("mistakes.gs2").press("ArrowDown");
  await user.sees("#file-name", "shop.gs2");
  await user.sees("#document-list :focus", "shop.gs2");
});

playgroundTest(
  "on a phone, every control is large enough for a finger",
  async (user, page) => {
    await user.drop({
      "inn.nw": "GLEVNW01\nNPC - 1 1\na = 1\nb = 2;\nNPCEND\n",
      "lock.txt": SCRIPT,
    });
    await user.sees("#problem-list", "Fix");
    const tooSmall = () =>
      page
        .locator("button:visible, select:visible, label:visible, [type=search]")
        .evaluateAll((controls: HTMLElement[]) =>
          controls
            .filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44)
            .map((it) => it.outerHTML),
        );
    assert.deepEqual(await tooSmall(), []);
    await user.press("Fix");
    await user.press("Graph", "tab");
    await user.press("Examples");
    assert.deepEqual(await tooSmall(), []);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, needsChromium: "emulates touch" },
);

playgroundTest(
  "the theme follows the system, then the user",
  async (user, page) => {
    const paper = () =>
      page.locator("#input").evaluate((pane) => getComputedStyle(pane).backgroundColor);
    assert.equal(await paper(), "rgb(18, 21, 28)");
    await user.press("Switch between light and dark");
    await page.reload();
    assert.equal(await paper(), "rgb(255, 255, 255)");
  },
  { colorScheme: "dark", needsChromium: "emulates a dark system" },
);

playgroundTest("no control is cut off at any width", async (user, page) => {
  const level = `GLEVNW01\nNPC - 1 1\n${MISCOMPILED}NPCEND\n`;
  await user.drop({ "inn.nw": level, "lock.txt": SCRIPT });
  await user.sees("#npc", "NPC 1");
  for (const width of [320, 360, 820, 1080]) {
    await page.setViewportSize({ width, height: 700 });
    for (const tab of ["Disassembly", "Decompiled", "Graph", /^Differences/]) {
      await user.press(tab, "tab");
      const overflowing = await page
        .locator("html, .pane, .bar, .strip")
        .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
      assert.equal(overflowing, 0, `${String(tab)} at ${width}`);
    }
  }
});

playgroundTest("the page works from the disk, offline", async (user, page) => {
  await page.context().setOffline(true);
  await user.visit(pathToFileURL(join(PLAYGROUND_DIST, "index.html")).href);
  await user.sees("#listing", '"lantern"');
});

browserTest("the package works in a page, as a module and as a plain script", async (page) => {
  await page.goto(`${ORIGIN}/package/`);
  await page.addScriptTag({ url: "global.js" });
  for (const factory of ["GS2Compiler", '(await import("./index.js")).default']) {
    const compile = `new (await (${factory})()).GS2Context().compile(${JSON.stringify(SCRIPT)})`;
    const bytes = await page.evaluate<number[]>(`(async () => [...${compile}.getBytecode()])()`);
    assert.deepEqual(Uint8Array.from(bytes), compiled(SCRIPT));
  }
});
