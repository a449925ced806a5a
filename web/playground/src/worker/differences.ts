/** Finds the source lines that the reference compiler gets wrong, by compiling in both modes. */

import type { Bytewright, CompileOptions, Diagnostic, Instruction, Mode } from "#bytewright";
import { type Script, encode } from "../script.js";
import { originLines } from "./origins.js";

export interface Difference {
  line: number;
  source: string;
  /** What only one of the modes says about the line: mostly, what the reference's code will do. */
  messages: string[];
  /** The line's instructions in each mode; none unless both modes compile the script. */
  compat: string[];
  corrected: string[];
}

/** What one mode makes of a script. */
interface Version {
  diagnostics: Diagnostic[];
  instructions: Instruction[];
  /** The source line of each instruction. */
  lines: Uint32Array;
}

type ByLine = Map<number, string[]>;

/** A label or an operand's width. One added instruction changes these in every later jump. */
const ENCODING = /^(?:L\d+|[iu]16|[iu]32)$/;

export function differences(
  bytewright: Bytewright,
  script: Script,
  mode: Mode,
  shown: Version,
  npc?: number,
): Difference[] {
  const other = inOtherMode(bytewright, script, mode, npc);
  const [compat, corrected] = mode === "compat" ? [shown, other] : [other, shown];

  const refusals = corrected.diagnostics.filter(({ severity }) => severity === "error");
  const messages = messagesByLine([
    ...without(compat.diagnostics, corrected.diagnostics),
    ...without(refusals, compat.diagnostics),
  ]);
  const [before, after] = other.instructions.length > 0 ? [compat, corrected].map(codeByLine) : [];

  return String(script.content)
    .split("\n")
    .map((source, index) => ({
      line: index + 1,
      source: source.trim(),
      messages: messages.get(index + 1) ?? [],
      compat: before?.get(index + 1) ?? [],
      corrected: after?.get(index + 1) ?? [],
    }))
    .filter(
      (line) => line.messages.length > 0 || line.compat.join("\n") !== line.corrected.join("\n"),
    );
}

function inOtherMode(bytewright: Bytewright, script: Script, mode: Mode, npc?: number): Version {
  // The modes differ in the half that they take by default, so this takes the one that is shown.
  const choices: CompileOptions =
    mode === "compat" ? { mode: "corrected", side: "all" } : { mode: "compat", side: "client" };
  const { scripts, diagnostics } = bytewright.compile(encode(script), {
    ...choices,
    format: "gs2",
    sourceMap: true,
  });
  const { bytecode, sourceMap = [] } = scripts.find((found) => found.npc === (npc ?? null)) ?? {};
  const instructions =
    (bytecode && bytewright.disassemble(bytecode, { instructions: true }).instructions) ?? [];
  return { diagnostics, instructions, lines: originLines(sourceMap, instructions.length) };
}

function without(diagnostics: Diagnostic[], others: Diagnostic[]): Diagnostic[] {
  const identity = ({ code, range }: Diagnostic) => `${code} ${range?.start.offset ?? ""}`;
  const known = new Set(others.map(identity));
  return diagnostics.filter((diagnostic) => !known.has(identity(diagnostic)));
}

function messagesByLine(diagnostics: Diagnostic[]): ByLine {
  return byLine(diagnostics.map(({ range, message }) => [range?.start.line, message]));
}

function codeByLine({ instructions, lines }: Version): ByLine {
  return byLine(
    instructions.map(({ index, mnemonic, operands }) => [
      lines[index],
      [mnemonic, ...operands.filter((operand) => !ENCODING.test(operand))].join(" "),
    ]),
  );
}

function byLine(items: [line: number | undefined, text: string][]): ByLine {
  const lists: ByLine = new Map();
  for (const [line = 0, text] of items) {
    const list = lists.get(line) ?? [];
    list.push(text);
    lists.set(line, list);
  }
  return lists;
}
