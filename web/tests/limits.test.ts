/** The limits hold on WebAssembly's stack of 1 MiB. */

import type { CompileOptions } from "#bytewright";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SOULFU_SAMPLES } from "./support/files.js";
import { COMMANDS, bytewright, compiled } from "./support/installed.js";

const NESTING_LIMIT = 256;
const CHAIN_LENGTH = 100_000;

type Shape = (size: number) => string;

function nest(open: string, core: string, close = ""): Shape {
  return (depth) => open.repeat(depth) + core + close.repeat(depth);
}

function value(shape: Shape): Shape {
  return (size) => `x = ${shape(size)};`;
}

function items(item: (index: number) => string, separator: string): Shape {
  return (length) => Array.from({ length }, (_, index) => item(index)).join(separator);
}

const GS2_NESTS: Record<string, Shape> = {
  parentheses: value(nest("(", "a", ")")),
  "right operands": value(nest("a - (", "b", ")")),
  "logical operands": value(nest("a && (b || ", "c", ")")),
  negation: value(nest("!", "a")),
  assignments: value(nest("(a = ", "b", ")")),
  casts: value(nest("int(", "a", ")")),
  calls: value(nest("f(", "a", ")")),
  methods: value(nest("a.f(", "b", ")")),
  indexes: value(nest("a[", "0", "]")),
  members: value(nest("a.(", "b", ")")),
  arrays: value(nest("{1, ", "2", "}")),
  ternaries: value(nest("a ? ", "b", " : c")),
  ranges: value(nest("(a in |0, ", "b", "|)")),
  lambdas: nest("f = function () { ", "g();", " };"),
  blocks: nest("{ ", "f();", " }"),
  ifs: nest("if (a) { f(); ", "g();", " }"),
  "ifs without braces": nest("if (a) ", "b = 1;"),
  elses: nest("if (a) { f(); } else { g(); ", "h();", " }"),
  whiles: nest("while (a) { ", "f();", " }"),
  dos: nest("do { ", "f();", " } while (a);"),
  fors: nest("for (i = 0; i < 2; i++) { ", "f();", " }"),
  "for-eaches": nest("for (a : b) { ", "f();", " }"),
  switches: nest("switch (a) { case 1: ", "f();", " break; }"),
  withs: nest("with (a) { ", "f();", " }"),
  "new blocks": nest('new A("n") { ', "b = 1;", " }"),
};

const GS2_CHAINS: Record<string, Shape> = {
  ...Object.fromEntries(
    ["@", "SPC", "+", "&&", "||", "=="].map((sign) => [sign, value(items(() => "a", ` ${sign} `))]),
  ),
  members: value(items(() => "a", ".")),
  "method calls": value(items(() => "f()", ".")),
  indexes: value((length) => `a${"[0]".repeat(length)}`),
  ternaries: value((length) => `${"a ? b : ".repeat(length)}c`),
  "list items": value((length) => `{${items(String, ", ")(length)}}`),
  arguments: (length) => `f(${items(String, ", ")(length)});`,
  statements: items((index) => `a = ${index};`, "\n"),
  "else ifs": items((index) => `if (a == ${index}) { f(); }`, " else "),
  cases: (length) =>
    `switch (a) { ${items((index) => `case ${index}: f(); break;`, "\n")(length)} }`,
  functions: items((index) => `function f${index}() { g(); }`, "\n"),
};

/** Takes a script through every command, and expects the decompiler to give it back. */
function assertRoundTrip(source: string, options: CompileOptions = {}): void {
  const bytecode = compiled(source, options);
  assert.equal(bytewright.check(bytecode).errors, 0);
  assert.deepEqual(
    bytewright.assemble(bytewright.disassemble(bytecode).text ?? "").bytecode,
    bytecode,
  );
  assert(bytewright.info(bytecode).ok);
  assert(bytewright.graph(bytecode).ok);
  assert.equal(bytewright.decompile(bytecode).verdict, "identical");
}

for (const [name, shape] of Object.entries(GS2_NESTS)) {
  test(`GS2 ${name} nest to the limit, and are refused past it`, () => {
    const refusal = (depth: number) =>
      bytewright.check(shape(depth)).diagnostics.find(({ code }) => code === "too-deep");
    // The outermost construct is nested in nothing, and need not count.
    assert(refusal(NESTING_LIMIT + 2) && refusal(CHAIN_LENGTH));
    // A shape may take two levels a step, and the statement around it may take one.
    let deepest = NESTING_LIMIT;
    while (refusal(deepest)) deepest--;
    assert(deepest >= NESTING_LIMIT / 2, `only ${deepest} deep`);
    assertRoundTrip(shape(deepest));
    assert(bytewright.decompile(compiled(shape(deepest), { mode: "compat" })).ok);
  });
}

for (const [name, shape] of Object.entries(GS2_CHAINS)) {
  test(`a GS2 chain of ${name} has no limit`, () => assertRoundTrip(shape(CHAIN_LENGTH)));
}

test("SoulFu nests as deep as its lines allow", () => {
  const ifs = items((level) => `${"  ".repeat(level + 1)}if(a)`, "\n")(125);
  assertRoundTrip(`int Spawn(int a)\n${ifs}\n${"  ".repeat(126)}a = 1\n  return(a)\n`, {
    format: "soulfu",
  });
  assertRoundTrip(`int Spawn(int a)\n  a = ${nest("a-(", "a", ")")(15)}\n`, { format: "soulfu" });
  for (const line of [nest("(", "a", ")"), nest("!", "a"), items(() => "a", "+")]) {
    const { diagnostics } = bytewright.check(`int Spawn(int a)\n  a = ${line(CHAIN_LENGTH)}\n`, {
      format: "soulfu",
    });
    assert(diagnostics.length > 0 && diagnostics.every(({ code }) => code !== "aborted"));
  }
});

test("bytecode that nests deeper than any source is kept as assembly", () => {
  const listing = bytewright.disassemble(compiled("x = !a;")).text ?? "";
  const deep = listing.replace(/^.*\| OP_NOT\n/m, (line) => line.repeat(CHAIN_LENGTH));
  assert.notEqual(deep, listing);
  assert.equal(bytewright.decompile(bytewright.assemble(deep).bytecode ?? "").complete, false);
});

test("every command refuses an input over its limit by name, however large it is", () => {
  const archive = new Uint8Array(2 ** 30 + 1);
  archive.set(readFileSync(join(SOULFU_SAMPLES, "mod.sdf")));
  const inputs = [
    [new Uint8Array(2 ** 26 + 1).fill(32), /64 MiB/],
    // More than WebAssembly could take in.
    [new Uint8Array(2 ** 32 - 1), /64 MiB/],
    [archive, /1 GiB/],
  ] as const;
  for (const [input, limit] of inputs) {
    for (const command of COMMANDS)
      assert.match(bytewright[command](input).diagnostics[0]?.message ?? "", limit, command);
  }
  assertRoundTrip("a = 1;");
});

test("a long string used often does not make a listing too long for a string", () => {
  const bytecode = compiled(`f("${"x".repeat(2 ** 20)}");`);
  const listing = bytewright.disassemble(bytecode).text ?? "";
  const copies = listing.replace(
    /^.*OP_TYPE_STRING.*\n/m,
    (line) => line + "OP_TYPE_STRING index 0\n".repeat(600),
  );
  const repeated = bytewright.assemble(copies).bytecode ?? "";
  const text = bytewright.disassemble(repeated).text ?? "";
  assert(text.length < 2 ** 21);
  assert.deepEqual(bytewright.assemble(text).bytecode, repeated);
});

test("the instance outlives a caller that has used up its stack", () => {
  const source = value(nest("f(", "a", ")"))(100);
  const expected = compiled(source);
  let failures = 0;
  const descend = (): Uint8Array => {
    try {
      return descend();
    } catch {
      failures++;
      return compiled(source);
    }
  };
  assert.deepEqual(descend(), expected);
  assert(failures > 1);
  assert.deepEqual(compiled(source), expected);
});
