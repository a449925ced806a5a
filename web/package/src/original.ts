/** The interface of `@xtjoeytx/gs2-parser`, so that its users need only change the import. */

import { toBytes } from "./arguments.js";
import { load } from "./load.js";
import type { Input } from "./types/options.js";
import type { CompilerResponse, MainModule } from "./types/original.js";
import type { CompileReport } from "./types/reports.js";

/** Loads a compiler that gives the reference compiler's bytes. Emscripten's `options` are ignored. */
export function GS2Compiler(options?: unknown): Promise<MainModule>;
export async function GS2Compiler(): Promise<MainModule> {
  const bytewright = await load();

  class GS2Context {
    delete = nothing;

    compile(source: Input, type?: string, name = "", saveToDisk: unknown = true): CompilerResponse {
      const header = type !== undefined && { type, name, cacheable: Boolean(saveToDisk) };
      const report = bytewright.compile(source, { format: "gs2", mode: "compat", header });
      const errors = errorLines(report, source);
      const bytecode = (errors.length === 0 && report.scripts[0]?.bytecode) || new Uint8Array();
      return {
        success: errors.length === 0,
        getBytecode: () => bytecode,
        getErrors: () => ({ size: () => errors.length, get: (at) => errors[at], delete: nothing }),
        delete: nothing,
      };
    }
  }

  return { GS2Context };
}

/** The errors in the reference's wording, which existing callers match on. */
function errorLines({ ok, diagnostics, scripts }: CompileReport, source: Input): string[] {
  if (ok) return scripts.length === 1 ? [] : ["this file does not hold exactly one script"];
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const faulty = errors.flatMap(({ range }) => range?.start.line ?? []);
  const lines = firstLines(source, Math.max(0, ...faulty));
  const quote = (line: number) => `malformed input at line ${line}: ${lines[line - 1] ?? ""}`;
  return [
    ...new Set(errors.map(({ range, message }) => (range ? quote(range.start.line) : message))),
  ];
}

function firstLines(source: Input, count: number): string[] {
  // An input that was refused for its size may be too long for a string.
  if (count === 0) return [];
  const text = typeof source === "string" ? source : new TextDecoder().decode(toBytes(source));
  return text.split(/\r\n?|\n/, count);
}

function nothing(): void {
  // The garbage collector does what `delete` once did.
}
