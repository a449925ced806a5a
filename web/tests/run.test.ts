/** Running a script, from the package and in the playground. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { bytewright, compiled } from "./support/installed.js";
import { playgroundTest } from "./support/playground.js";

test("the package runs source and bytecode, with classes and a clock", () => {
  const source = `join("Bank"); function buy(n, what) { sleep(1); echo(twice(n) SPC what); play(n); return n; }`;
  const classes = { bank: compiled("function twice(n) { return 2 * n; }") };
  for (const script of [source, compiled(source)]) {
    const options = { classes, call: "buy", arguments: [1.5, "é"], seconds: 2, trace: true };
    const { ok, run } = bytewright.run(script, options);
    assert(ok && run);
    assert.deepEqual(run.lines, [
      { kind: "echo", seconds: 1, text: "3 é" },
      { kind: "trace", seconds: 1, text: "play(1.5)" },
    ]);
    assert.deepEqual([run.returned, run.engineCalls], ["1.5", [{ name: "play", count: 1 }]]);
  }
  assert.throws(() => bytewright.run("", { seconds: -1 }), TypeError);
});

test("each limit of a run holds in WebAssembly", () => {
  const cases = [
    ["while (true) {}", 1000, /1000 steps/],
    ["function f() { f(); } f();", undefined, /nested calls/],
    ['s = "x"; while (true) s @= s;', undefined, /memory/],
    ["a[4000000000] = 1;", undefined, /memory/],
    ['s = format("%99999999999d", 1);', undefined, /memory/],
  ] as const;
  for (const [source, steps, expected] of cases) {
    const { diagnostics, run } = bytewright.run(source, { steps });
    assert.match(diagnostics.find(({ code }) => code === "run-limit")?.message ?? "", expected);
    assert.equal(run?.callStack[0]?.line, 1);
  }
});

playgroundTest("Run shows what this text writes, and where it fails", async (user, page) => {
  await user.press("New");
  await user.write('sleep(1); echo("<b>" @ 6 * 7); play("ding");');
  await user.press("Run", "tab");
  await user.sees("#run-lines", "<b>42");
  await user.sees("#run-summary", "gave 0: play");
  await page.getByLabel("Trace").check();
  await user.press("Run");
  await user.sees("#run-lines", '[1 s] play("ding")');

  await user.write("function f() { f(); } f();");
  await user.sees("#run-summary", "Choose Run");
  assert.equal(await page.locator("#run-lines li").count(), 0);
  await user.press("Run");
  await user.sees("#run-lines", /nested calls.*in f at line 1/);
});
