/** Formatting, from the package and in the playground. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { counterpart } from "../playground/src/editors/counterpart.js";
import { bytewright } from "./support/installed.js";
import { playgroundTest } from "./support/playground.js";

const MESSY = "int Go( int a )\n\n\n  a=a*2// é\n  return (a+1)\n";
const TIDY = "int Go(int a)\n\n  a = a * 2 // é\n  return(a + 1)\n";

test("the package formats, and keeps the encoding", () => {
  const forms = [
    (text: string) => Buffer.from(text),
    (text: string) => Buffer.from(text, "latin1"),
    (text: string) => Buffer.from(`\ufeff${text}`),
    (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
  ];
  for (const form of forms) {
    const { text, bytes, changed } = bytewright.format(form(MESSY), { name: "A.SRC" });
    assert.deepEqual([text, bytes, changed], [TIDY, new Uint8Array(form(TIDY)), true]);
  }
  assert.equal(bytewright.format(TIDY, { indent: 4, lineWidth: 80 }).changed, false);
});

test("the package formats GS2, in the style that is asked for", () => {
  const source = "if(a){setimg  b.png;c={10,20,30,40,50};}";
  assert.equal(
    bytewright.format(source, { name: "a.gs2", indent: 4, lineWidth: 24 }).text,
    "if (a) {\n    setimg  b.png;\n    c = {\n        10, 20, 30, 40,\n        50\n    };\n}\n",
  );
});

test("the package gives no text for a syntax error, and refuses wrong options", () => {
  const { ok, text, bytes, diagnostics } = bytewright.format("Go()\n  return(1\n");
  assert.deepEqual([ok, text, bytes], [false, undefined, undefined]);
  assert.equal(diagnostics[0]?.range?.start.line, 2);
  for (const options of [{ indent: 0 }, { indent: 2.5 }, { lineWidth: 1001 }])
    assert.throws(() => bytewright.format(TIDY, options), TypeError);
});

test("the cursor keeps to its word, or to its blank line", () => {
  const cases = [
    ["|a=b", "|a = b"],
    ["a=b|c", "a = b|c"],
    ["a  =  |b", "a = |b"],
    ["a|  =  b", "a| = b"],
    ["a\n\n|\n\n  b", "a\n\n  |b"],
    ["a\n|\n\n  b", "a\n|\n  b"],
    ["a  |\n b", "a|\nb"],
    ["a\n\n\n|", "a\n|"],
  ] as const;
  for (const [before, after] of cases) {
    const place = counterpart(before.replace("|", ""), after.replace("|", ""), before.indexOf("|"));
    assert.equal(place, after.indexOf("|"), before);
  }
});

playgroundTest("Format is one step of the history, and the cursor stays", async (user, page) => {
  await user.open("A.SRC", MESSY.replace("(a+1)\n", "(a+"));
  await user.type("1)");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Shift+Alt+F");
  await user.settle();
  await page.keyboard.type("0");
  await user.settle();
  assert.equal(await user.text(), TIDY.replace("+ 1", "+ 10"));
  await user.undo();
  assert.equal(await user.text(), TIDY);
  await user.undo();
  assert.equal(await user.text(), MESSY.trimEnd());
});

playgroundTest("Format lays out GS2", async (user) => {
  await user.open("a.gs2", "function f(){return 1+2;}");
  await user.press("Format");
  await user.settle();
  assert.equal(await user.text(), "function f() {\n  return 1 + 2;\n}\n");
});

playgroundTest("Format keeps the encoding, and says why it does nothing", async (user, page) => {
  const saved = (text: string) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1");
  await user.open("A.SRC", saved(MESSY));
  await user.press("Format");
  assert.deepEqual(Buffer.from((await user.download("The editor's text"))[1]), saved(TIDY));
  await user.press("Format");
  await user.sees("#toast", "formatted already");

  await user.write("Go( )\n  return(1\n");
  await user.press("Format");
  await user.sees("#toast", /^Not formatted: line 2: .*\(/);
  assert.equal(await user.text(), "Go( )\r\n  return(1\r\n");

  await user.chooseDocument("A.SRC");
  await user.write(TIDY);
  await user.press("Edit as assembly");
  assert(await page.getByRole("button", { name: "Format" }).isHidden());
});
