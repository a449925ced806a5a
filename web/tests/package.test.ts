/** The npm package, from its tarball. */

import type { CompileOptions, Mode } from "#bytewright";
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import manifest from "../package/package.json" with { type: "json" };
import { ROOT, WEB } from "../scripts/paths.js";
import { npm, run } from "../scripts/run.js";
import { PUBLIC_SET, SOULFU_SAMPLES, filesIn, native, scratchFolder } from "./support/files.js";
import {
  COMMANDS,
  PROJECT,
  bytewright,
  compiled,
  installed,
  writeInProject,
} from "./support/installed.js";

const GS2 = "function onCreated() { while (this.n < 3) { this.n++; } }";
const SOULFU = "int Spawn()\n  int n\n  n = 0\n  while(n < 3)\n    n++\n  return(n)\n";

function read(...path: string[]): Uint8Array {
  return new Uint8Array(readFileSync(join(...path)));
}

/** Leaves the JavaScript beside each file. */
function checkTypes(...files: string[]): void {
  const flags = ["--ignoreConfig", "--strict", "--module", "node16"];
  npm(["exec", "--", "tsc", ...flags, ...files], WEB);
}

/** Compares every script of a folder with what the native program makes of it, in both modes. */
function assertNativeBytes(folder: string): number {
  const scripts = filesIn(folder, ".gs2");
  assert(scripts.length > 0);
  for (const [mode, ...flags] of [["corrected"], ["compat", "--compat"]] as [Mode, ...string[]][]) {
    const out = scratchFolder();
    native("compile", "-q", ...flags, folder, "-o", out);
    for (const name of scripts) {
      assert.deepEqual(
        compiled(read(folder, name), { mode }),
        read(out, `${name}bc`),
        `${name}, ${mode}`,
      );
    }
  }
  return scripts.length;
}

test("the examples compile to the native bytes", () => {
  const folder = scratchFolder();
  const filter = (path: string) => !path.endsWith("mistakes.gs2");
  cpSync(join(WEB, "playground/examples"), folder, { recursive: true, filter });
  assertNativeBytes(folder);
});

test(
  "the public set compiles to the native bytes",
  { skip: !PUBLIC_SET && "no corpus" },
  async (t) => {
    const [sources, references] = [
      join(PUBLIC_SET ?? "", "src"),
      join(PUBLIC_SET ?? "", "reference"),
    ];
    t.diagnostic(`${assertNativeBytes(sources)} scripts`);
    const context = new (await installed.GS2Compiler()).GS2Context();
    for (const name of filesIn(sources, ".gs2")) {
      assert.deepEqual(
        context.compile(read(sources, name)).getBytecode(),
        read(references, `${name}bc`),
        name,
      );
    }
  },
);

for (const [format, source] of [
  ["gs2", GS2],
  ["soulfu", SOULFU],
] as const) {
  test(`every command works on ${format}`, () => {
    const bytecode = compiled(source, { format });
    const checked = bytewright.check(bytecode);
    assert.deepEqual([checked.ok, checked.format, checked.kind], [true, format, "bytecode"]);
    assert.deepEqual(
      bytewright.assemble(bytewright.disassemble(bytecode).text ?? "").bytecode,
      bytecode,
    );

    const { bytes = "", text = "", verdict } = bytewright.decompile(bytecode);
    assert.equal(verdict, "identical");
    assert.match(text, /while/);
    assert.deepEqual(compiled(bytes, { format }), bytecode);

    const name = bytewright.info(bytecode).info?.functions[0]?.name;
    assert.match(name ?? "", /^(onCreated|SPAWN)$/);
    assert.match(bytewright.graph(bytecode, { function: name }).text ?? "", /^<svg/);
    assert.match(bytewright.graph(bytecode, { notation: "dot" }).text ?? "", /style=dashed/);
  });
}

test("a mod comes from files or from an archive", () => {
  const archive = read(SOULFU_SAMPLES, "mod.sdf");
  const files = Object.fromEntries(
    bytewright.extract(archive).members.map(({ name, bytes }) => [name, bytes]),
  );
  const source = files["CALLER.SRC"] ?? "";
  assert(!bytewright.compile(source, { name: "CALLER.SRC" }).ok);
  for (const mod of [bytewright.createMod(files), bytewright.createMod(archive)]) {
    assert.deepEqual(
      compiled(source, { name: "CALLER.SRC", mod }),
      read(SOULFU_SAMPLES, "unlinked/CALLER.RUN"),
    );
  }
});

test("positions index the JavaScript string", () => {
  for (const before of ["", "\ufeff", "// é\r\n", 'a = "🙂𝄞";', 'a = "\ud800";']) {
    const source = `${before}b = * 2;`;
    const { start, end } = bytewright.check(source).diagnostics[0]?.range ?? assert.fail(source);
    assert.equal(source.slice(start.utf16, end.utf16), "*");
  }
});

test("options reach the compiler", () => {
  const halves = 'join("server");\n//#CLIENTSIDE\njoin("client");';
  const joined = (source: string, options: CompileOptions) =>
    bytewright.compile(source, options).scripts[0]?.joinedClasses;
  assert.deepEqual(joined(halves, {}), ["client"]);
  assert.deepEqual(joined(halves, { side: "server" }), ["server"]);
  const switching = '//#CLIENTSIDE\njoin("a");\n//#GS1\njoin("b");\n//#GS2\njoin("c");';
  assert.deepEqual(joined(switching, { side: "unsplit" }), ["a", "b", "c"]);
  assert.deepEqual(joined(switching, { gs2Default: true }), ["a"]);
  assert.deepEqual(joined(switching, { gs2Default: false }), ["c"]);

  const headerOf = (bytecode: Uint8Array) => bytewright.info(bytecode).info?.header;
  const header = { type: "class", name: "door", cacheable: false };
  assert.deepEqual(headerOf(compiled(GS2, { header })), header);
  const weapon = `GRAWP001\nREALNAME Bow\nSCRIPT\n${GS2}\nSCRIPTEND\n`;
  assert.deepEqual(headerOf(compiled(weapon, { header: true })), {
    type: "weapon",
    name: "Bow",
    cacheable: true,
  });

  const marks = bytewright.compile("a = 1;\nb = 2;", { sourceMap: true }).scripts[0]?.sourceMap;
  assert.equal(marks?.find(({ line }) => line === 2)?.instruction, 3);

  const doubtful = "if (a = 1) { f(); }";
  const allow = bytewright.check(doubtful).diagnostics.map(({ code }) => code);
  assert(allow.length > 0);
  assert.deepEqual(bytewright.check(doubtful, { allow }).diagnostics, []);
});

test("bad input gives a diagnostic", () => {
  const cut = compiled(GS2).slice(0, 30);
  for (const command of COMMANDS)
    assert.equal(bytewright[command](cut).diagnostics[0]?.severity, "error", command);
  assert.equal(bytewright.extract(compiled(GS2)).diagnostics[0]?.code, "wrong-kind");
});

test("a wrong argument throws, and says what is wrong", () => {
  const wrongOptions: [unknown, RegExp][] = [
    [{ mode: "fast" }, /unknown mode "fast"/],
    [{ compat: true }, /unknown option "compat"/],
    [{ allow: ["no-such-code"] }, /unknown code "no-such-code"/],
    [{ allow: "too-deep" }, /allow must be an array/],
    [{ name: 7 }, /name must be a string/],
    [{ header: "weapon,Bow" }, /header must be/],
    [{ header: { type: "weapon", name: "Bow", saveToDisk: false } }, /header must be/],
    [{ mod: {} }, /createMod/],
    ["compat", /options must be an object/],
  ];
  for (const [options, message] of wrongOptions)
    assert.throws(() => bytewright.compile(GS2, options as never), { name: "TypeError", message });
  assert.throws(() => bytewright.compile(7 as never), /must be a string/);
  assert.throws(() => bytewright.createMod(compiled(GS2)), /not a SoulFu archive/);
  assert.throws(() => bytewright.createMod(new Map() as never), /files by name/);
});

test("a mod outlives the instance, and the bytes that it was made from", () => {
  const archive = read(SOULFU_SAMPLES, "mod.sdf");
  const mod = bytewright.createMod(archive);
  const source = bytewright.extract(archive).members.find(({ name }) => name === "CALLER.SRC");
  archive.fill(0);
  // Whatever the module throws makes the package start a new instance.
  assert.throws(() => bytewright.compile(GS2, { mode: "fast" as Mode }));
  assert(bytewright.compile(source?.bytes ?? assert.fail(), { name: "CALLER.SRC", mod }).ok);
});

test("the original interface gives the reference's bytes and wording", async () => {
  const context = new (await installed.GS2Compiler()).GS2Context();
  const miscompiled = "const K = -1.5; a = K;";
  assert.notDeepEqual(compiled(miscompiled), compiled(miscompiled, { mode: "compat" }));
  assert.deepEqual(
    context.compile(miscompiled).getBytecode(),
    compiled(miscompiled, { mode: "compat" }),
  );

  const headed = context.compile(GS2, "weapon", "Bow", false);
  assert(headed.success && headed.getErrors().size() === 0);
  assert.match(Buffer.from(headed.getBytecode()).toString("latin1"), /^..weapon,Bow,0,/);

  const failed = context.compile("a = 1;\n  b = ;");
  assert.deepEqual(
    [failed.success, failed.getBytecode().length, failed.getErrors().size()],
    [false, 0, 1],
  );
  assert.equal(failed.getErrors().get(0), "malformed input at line 2:   b = ;");
  failed.delete();
  context.delete();
});

test("require gives the original's factory", () => {
  const script = `require("bytewright")().then((m) => console.log(new m.GS2Context().compile("a = 1;").success));`;
  assert.equal(run(process.execPath, [writeInProject("old.cjs", script)], PROJECT), "true\n");
});

test("the types serve a strict TypeScript project, with import and with require", () => {
  const code = `
    import GS2Compiler, { type CompileOptions, type Diagnostic, load } from "bytewright";
    export async function use(): Promise<[Diagnostic[], boolean]> {
      const { GS2Context } = await GS2Compiler({ noInitialRun: true });
      // @ts-expect-error
      void ({ mode: "fast" } satisfies CompileOptions);
      return [(await load()).check("").diagnostics, new GS2Context().compile("").success];
    }`;
  const required = `
    import GS2Compiler = require("bytewright");
    export async function use(): Promise<[GS2Compiler.Diagnostic[], boolean]> {
      const module: GS2Compiler.MainModule = await GS2Compiler({ noInitialRun: true });
      await Promise.all([GS2Compiler.default(), GS2Compiler.GS2Compiler()]);
      // @ts-expect-error
      GS2Compiler.compile?.("");
      const { diagnostics } = (await GS2Compiler.load()).check("");
      return [diagnostics, new module.GS2Context().compile("").success];
    }`;
  const files = Object.entries({ "typed.mts": code, "typed.cts": code, "required.cts": required });
  checkTypes(...files.map(([name, text]) => writeInProject(name, text)));

  // What the types allow must also run.
  for (const [name] of files) {
    const built = JSON.stringify(`./${name.replace(/ts$/, "js")}`);
    const script = `console.log(await (await import(${built})).use());`;
    const output = run(process.execPath, [writeInProject("use.js", script)], PROJECT);
    assert.equal(output, "[ [], true ]\n", name);
  }
});

test("the types have exactly the fields that the reports have", () => {
  const archive = read(SOULFU_SAMPLES, "mod.sdf");
  const bytecode = compiled(GS2, { header: { type: "weapon", name: "Bow" } });
  const reports = {
    CompileReport: bytewright.compile(GS2, { sourceMap: true }),
    Report: bytewright.check("const a = 1; const a = 2; b = 1 c = 2;"),
    DisassembleReport: bytewright.disassemble(bytecode, { instructions: true }),
    AssembleReport: bytewright.assemble(bytewright.disassemble(bytecode).text ?? ""),
    DecompileReport: bytewright.decompile(bytecode),
    FormatReport: bytewright.format(SOULFU, { name: "A.SRC" }),
    GraphReport: bytewright.graph(bytecode),
    "InfoReport[]": [bytewright.info(bytecode), bytewright.info(archive)],
    ExtractReport: bytewright.extract(archive),
    PackReport: bytewright.pack({ "A.SRC": SOULFU }, { base: archive, allowMissing: true }),
  };
  // In a literal, TypeScript refuses a field too many as well as one too few.
  const literal = (value: unknown) =>
    JSON.stringify(value, (_, part: unknown) => (part instanceof Uint8Array ? "BYTES" : part));
  const lines = Object.entries(reports).map(
    ([type, report]) => `(${literal(report)}) satisfies import("bytewright").${type};`,
  );
  const code = lines.join("\n").replaceAll('"BYTES"', "new Uint8Array()");
  checkTypes(writeInProject("reports.mts", code));
});

test("the examples in the manual and the README run", () => {
  for (const page of [join(ROOT, "docs/embedding.md"), join(WEB, "package/README.md")]) {
    const examples = [...readFileSync(page, "utf8").matchAll(/```js\n(.*?)```/gs)];
    assert(examples.length > 0);
    for (const [, code = ""] of examples)
      run(process.execPath, [writeInProject("example.js", code)], PROJECT);
  }
});

test("the package has the version of the program", () => {
  assert.equal(native("--version"), `bytewright ${manifest.version}\n`);
});

test("the module, with its glue, stays under 600 KB gzipped", (t) => {
  const size = gzipSync(read(PROJECT, "node_modules/bytewright/index.js")).length;
  t.diagnostic(`${size} bytes`);
  assert(size < 600_000);
});

test("the official mode takes a lambda number, and its code decompiles with proof", () => {
  const source = "this.f = function () { return 2 * 3; };";
  const listing = (options: CompileOptions) =>
    bytewright.disassemble(compiled(source, options)).text ?? "";
  assert.match(listing({}), /OP_MUL/);
  assert.doesNotMatch(listing({ mode: "official" }), /OP_MUL/);
  assert.match(listing({ mode: "official" }), /function_1000_1/);
  assert.match(listing({ mode: "official", lambdaId: 737 }), /function_737_1/);
  for (const lambdaId of [-1, 1.5, 2 ** 32])
    assert.throws(() => listing({ mode: "official", lambdaId }), TypeError);

  const bytecode = compiled(source, { mode: "official", lambdaId: 737 });
  const { verdict, text = "" } = bytewright.decompile(bytecode);
  assert.equal(verdict, "identical-with-official");
  assert.deepEqual(compiled(text, { mode: "official" }), bytecode);
});
