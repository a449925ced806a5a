/** The commands: each converts its arguments, calls the module, and joins bytes to the report. */

import * as wasm from "../generated/bindings.js";
import { concatenate, isArrayBuffer, toBytes } from "./convert.js";
import { type Own, call, defineMod, modHandle } from "./instance.js";
import type { Bytewright } from "./types/bytewright.js";
import type { CompileOptions, Format, Input, InputOptions } from "./types/options.js";
import type { AssembleReport, Diagnostic, InfoReport, Report, Script } from "./types/reports.js";

type Bytes = Uint8Array<ArrayBuffer>;

export const bytewright: Bytewright = {
  compile(source, options = {}) {
    const [report, bytecodes] = run<Report & { scripts?: Script[] }>(source, options, (file, own) =>
      file.compile(compileOptions(options, own)),
    );
    const scripts = zip(report.scripts, bytecodes, (script, bytecode) => ({ ...script, bytecode }));
    return { ...report, scripts };
  },

  check: (input, options = {}) =>
    run(input, options, (file, own) => file.check(compileOptions(options, own)))[0],

  disassemble: (bytecode, options = {}) =>
    run(bytecode, options, (file) => file.disassemble(options.instructions ?? false))[0],

  assemble(assembly, options = {}) {
    const [report, [bytecode]] = run<AssembleReport>(assembly, options, (file) => file.assemble());
    return { ...report, bytecode };
  },

  decompile(bytecode, options = {}) {
    const [report, [bytes]] = run(bytecode, options, (file) => file.decompile());
    return { ...report, bytes };
  },

  graph: (bytecode, options = {}) =>
    run(bytecode, options, (file) => file.graph(options.function, options.notation ?? "svg"))[0],

  info: (input, options = {}) => run(input, options, (file) => file.info())[0],

  extract(archive) {
    const [{ info, ...report }, contents] = run<InfoReport>(archive, {}, (file) => file.extract());
    return {
      ...report,
      members: zip(info?.members, contents, ({ name }, bytes) => ({ name, bytes })),
    };
  },

  createMod(files) {
    if (ArrayBuffer.isView(files) || isArrayBuffer(files)) {
      const archive = toBytes(files);
      return defineMod(() => wasm.Mod.ofArchive(archive));
    }
    const names = Object.keys(files);
    const parts = Object.values(files).map(toBytes);
    const sizes = Uint32Array.from(parts, (part) => part.length);
    const contents = concatenate(parts);
    return defineMod(() => new wasm.Mod(names, sizes, contents));
  },
};

/** Runs a command on an input, and gives its report and its attachments. */
function run<R extends Report>(
  input: Input,
  { name = "", format, allow = [], mod }: InputOptions,
  command: (file: wasm.File, own: Own) => wasm.Answer,
): [R, Bytes[]] {
  const bytes = toBytes(input);
  let taken = { format: format ?? "gs2", kind: "other" };
  try {
    return call((own) => {
      const file = own(new wasm.File(name, bytes, format, [...allow]));
      if (mod) file.setMod(modHandle(mod));
      taken = { format: file.format() as Format, kind: file.kind() };
      const answer = own(command(file, own));
      const attachments: Bytes[] = [];
      for (let next; (next = answer.nextAttachment());) attachments.push(next as Bytes);
      return [JSON.parse(answer.json() as string) as R, attachments];
    });
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return [{ ...taken, ...aborted(error) } as R, []];
  }
}

/** The report on work that the JavaScript engine cut short. */
function aborted(cause: unknown): Omit<Report, "format" | "kind"> {
  const diagnostic: Diagnostic = {
    severity: "error",
    code: "aborted",
    message: `the work was cut short: ${String(cause)}`,
    help: "WebAssembly has 4 GiB of memory and a string holds about 500 MB; the `bytewright` program has neither limit",
    range: null,
    offset: null,
    instruction: null,
    function: null,
    related: null,
    fix: null,
  };
  return { ok: false, errors: 1, warnings: 0, omitted: 0, diagnostics: [diagnostic] };
}

function compileOptions(
  { mode = "corrected", side, sourceMap = false, header }: CompileOptions,
  own: Own,
): wasm.Options {
  const options = own(new wasm.Options(mode, side, sourceMap));
  if (header === true) options.takeHeaderFromFile();
  else if (header)
    options.setHeader(toBytes(header.type), toBytes(header.name), header.cacheable ?? true);
  return options;
}

/** Joins each item of a report to its attachment. */
function zip<T, U>(
  items: T[] | undefined,
  attachments: Bytes[],
  join: (item: T, bytes: Bytes) => U,
): U[] {
  return attachments.flatMap((bytes, index) => (items?.[index] ? [join(items[index], bytes)] : []));
}
