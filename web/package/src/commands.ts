/** The commands: each converts its arguments, calls the module, and joins bytes to the report. */

import * as wasm from "../generated/bindings.js";
import { type Bytes, aborted, read } from "./answers.js";
import { checkOptions, toBytes } from "./arguments.js";
import { type Own, call } from "./instance.js";
import { createMod, modHandle } from "./mod.js";
import { pack } from "./pack.js";
import { runner } from "./run.js";
import type { Bytewright } from "./types/bytewright.js";
import type { CompileOptions, Format, Input, InputOptions } from "./types/options.js";
import type { AssembleReport, Report, Script } from "./types/reports.js";

/** Enough of an input to tell an archive, whose limit is higher, from a script. */
const HEAD_BYTES = 64;

export const bytewright: Bytewright = {
  compile(source, options = {}) {
    const [report, bytecodes] = run<Report & { scripts?: Script[] }>(source, options, (file, own) =>
      file.compile(compileOptions(options, own)),
    );
    const scripts = (report.scripts ?? []).map((script, index) => ({
      ...script,
      bytecode: bytecodes[index] as Bytes,
    }));
    return { ...report, scripts };
  },

  check: (input, options = {}) =>
    run(input, options, (file, own) => file.check(compileOptions(options, own)))[0],

  format(source, options = {}) {
    const [report, [bytes]] = run(source, options, (file) =>
      file.formatSource(options.indent, options.lineWidth),
    );
    return bytes ? { ...report, bytes } : report;
  },

  run: (script, options = {}) =>
    run(script, options, (file, own) =>
      runner(options, compileOptions(options, own), own).run(file),
    )[0],

  disassemble: (bytecode, options = {}) =>
    run(bytecode, options, (file) => file.disassemble(options.instructions ?? false))[0],

  assemble(assembly, options = {}) {
    const [report, [bytecode]] = run<AssembleReport>(assembly, options, (file) => file.assemble());
    return bytecode ? { ...report, bytecode } : report;
  },

  decompile(bytecode, options = {}) {
    const [report, [bytes]] = run(bytecode, options, (file) => file.decompile());
    return bytes ? { ...report, bytes } : report;
  },

  graph: (bytecode, options = {}) =>
    run(bytecode, options, (file) => file.graph(options.function, options.notation ?? "svg"))[0],

  info: (input, options = {}) => run(input, options, (file) => file.info())[0],

  extract(archive) {
    const [report, attachments] = run(archive, {}, (file) => file.extract());
    const decoder = new TextDecoder();
    const members = Array.from({ length: attachments.length / 2 }, (_, index) => ({
      name: decoder.decode(attachments[2 * index]),
      bytes: attachments[2 * index + 1] as Bytes,
    }));
    return { ...report, members };
  },

  pack,
  createMod,
};

/** Runs a command on an input, and gives its report and its attachments. */
function run<R extends Report>(
  input: Input,
  options: InputOptions,
  command: (file: wasm.File, own: Own) => wasm.Answer,
): [R, Bytes[]] {
  checkOptions(options);
  const { name = "", format, allow = [], mod } = options;
  const bytes = toBytes(input);
  let detected = { format: format ?? "gs2", kind: "other" };
  try {
    return call((own) => {
      const open = (contents: Uint8Array) => own(new wasm.File(name, contents, format, [...allow]));
      // An input that is over its limit is refused without being copied in.
      const refusal = open(bytes.subarray(0, HEAD_BYTES)).refuseSize(bytes.length);
      if (refusal) return read<R>(own(refusal));

      const file = open(bytes);
      if (mod) file.setMod(modHandle(mod));
      detected = { format: file.format() as Format, kind: file.kind() };
      return read<R>(own(command(file, own)));
    });
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return [{ ...detected, ...aborted(error) } as R, []];
  }
}

function compileOptions(
  { mode = "corrected", side, gs2Default, lambdaId, sourceMap = false, header }: CompileOptions,
  own: Own,
): wasm.Options {
  const options = own(new wasm.Options(mode, side, gs2Default, sourceMap));
  if (lambdaId !== undefined) options.setLambdaId(lambdaId);
  if (header === true) options.takeHeaderFromFile();
  else if (header)
    options.setHeader(toBytes(header.type), toBytes(header.name), header.cacheable ?? true);
  return options;
}
