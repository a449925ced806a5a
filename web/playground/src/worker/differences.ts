/** Finds the source lines that the reference compiler gets wrong, by compiling in both modes. */

import type { Bytewright, Diagnostic, Mode } from "bytewright";
import { type Script, encode } from "../script.js";
import { originLines } from "./origins.js";

export interface Difference {
  line: number;
  source: string;
  /** What the reference's code will do, where that changes the result. */
  consequences: string[];
  /** The line's instructions in each mode. */
  compat: string[];
  corrected: string[];
}

export function differences(
  bytewright: Bytewright,
  script: Script,
  shown: Mode,
  npc?: number,
): Difference[] {
  // The modes differ in the half that they take by default, so both take the one that is shown.
  const side = shown === "compat" ? "all" : "client";
  const compile = (mode: Mode) => {
    const report = bytewright.compile(encode(script), {
      format: "gs2",
      mode,
      side,
      sourceMap: true,
    });
    return { ...report, script: report.scripts.find((script) => script.npc === (npc ?? null)) };
  };
  const [compat, corrected] = [compile("compat"), compile("corrected")];

  const known = new Set(corrected.diagnostics.map(identity));
  const consequences = new Map<number, string[]>();
  for (const diagnostic of compat.diagnostics) {
    const line = diagnostic.range?.start.line;
    if (line && !known.has(identity(diagnostic))) append(consequences, line, diagnostic.message);
  }

  const [before, after] = [compat, corrected].map(({ script }) => {
    const code = new Map<number, string[]>();
    if (!script || !compat.script || !corrected.script) return code;
    const { instructions = [] } = bytewright.disassemble(script.bytecode, { format: "gs2" });
    const lines = originLines(script.sourceMap ?? [], instructions.length);
    for (const { index, mnemonic, operands } of instructions) {
      // Labels are numbered by address, so one added instruction would change every later jump.
      const values = operands.filter((operand) => !/^L\d+$/.test(operand));
      append(code, lines[index] ?? 0, [mnemonic, ...values].join(" "));
    }
    return code;
  });

  return String(script.content)
    .split("\n")
    .map((source, index) => ({
      line: index + 1,
      source: source.trim(),
      consequences: consequences.get(index + 1) ?? [],
      compat: before?.get(index + 1) ?? [],
      corrected: after?.get(index + 1) ?? [],
    }))
    .filter(
      (line) =>
        line.consequences.length > 0 || line.compat.join("\n") !== line.corrected.join("\n"),
    );
}

function identity({ code, range }: Diagnostic): string {
  return `${code} ${range?.start.offset ?? ""}`;
}

function append(lists: Map<number, string[]>, key: number, item: string): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}
