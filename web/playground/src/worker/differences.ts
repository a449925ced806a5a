/** Finds the source lines that the reference compiler gets wrong, by comparing --compat with the default. */

import type { Bytewright, CompileOptions, Diagnostic, Instruction, Mode } from "#bytewright";
import { type Bytes, areEqual } from "../encoding.js";
import { type Script, encode } from "../script.js";
import { originLines } from "./origins.js";

export interface Differences {
  /** Of the part of the text that the chosen mode compiles. */
  lines: Difference[];
  /** Whether the modes compile different parts, as of a script with a server half. */
  partsDiffer: boolean;
  bytesDiffer: boolean;
}

export interface Difference {
  line: number;
  source: string;
  /** What only one of the modes says about the line: mostly, what the reference's code will do. */
  messages: string[];
  /** The line's instructions in each mode; none unless both modes compile the script. */
  compat: string[];
  corrected: string[];
  /** Whether the reference only leaves out a pop, and the compiler has no warning about that. */
  isLeak: boolean;
}

/** What one mode makes of a script. */
interface Version {
  diagnostics: Diagnostic[];
  bytecode?: Bytes;
  instructions: Instruction[];
  /** The source line of each instruction. */
  lines: Uint32Array;
}

type ByLine = Map<number, string[]>;

/** A jump's target, by its number. One added instruction changes this in every later jump. */
const LABEL = /^L(\d+)$/;
const WIDTH = /^[iu](?:16|32)$/;
/** What follows this in an instruction's text says where it jumps to. */
const ARROW = " → ";
const TARGET = new RegExp(`${ARROW}[\\w ]+$`);

export function differences(
  bytewright: Bytewright,
  script: Script,
  mode: Mode,
  shown: Version,
  npc?: number,
): Differences {
  const compile = (options: CompileOptions) => {
    const { name, format } = script;
    const report = bytewright.compile(encode(script), { name, format, ...options });
    const found = report.scripts.find((found) => found.npc === (npc ?? null));
    return { diagnostics: report.diagnostics, ...found };
  };
  // Lines can be compared only if both modes take the part that is shown.
  const side = mode === "compat" ? "unsplit" : "client";
  const versionIn = (wanted: Mode): Version => {
    if (wanted === mode) return shown;
    const { diagnostics, bytecode, sourceMap } = compile({ mode: wanted, side, sourceMap: true });
    const instructions =
      (bytecode && bytewright.disassemble(bytecode, { instructions: true }).instructions) ?? [];
    const lines = originLines(sourceMap ?? [], instructions.length);
    return { diagnostics, bytecode, instructions, lines };
  };
  const [compat, corrected] = [versionIn("compat"), versionIn("corrected")];

  const [own, other] = mode === "compat" ? [compat, corrected] : [corrected, compat];
  const ofItsOwnPart = compile({ mode: mode === "compat" ? "corrected" : "compat" }).bytecode;
  return {
    lines: compare(script, compat, corrected),
    partsDiffer: differ(ofItsOwnPart, other.bytecode),
    bytesDiffer: differ(ofItsOwnPart, own.bytecode),
  };
}

function differ(first?: Bytes, second?: Bytes): boolean {
  return first && second ? !areEqual(first, second) : first !== second;
}

function compare(script: Script, compat: Version, corrected: Version): Difference[] {
  const refusals = corrected.diagnostics.filter(({ severity }) => severity === "error");
  const messagesAt = messagesByLine([
    ...without(compat.diagnostics, corrected.diagnostics),
    ...without(refusals, compat.diagnostics),
  ]);
  const bothCompile = compat.instructions.length > 0 && corrected.instructions.length > 0;
  const [compatAt, correctedAt] = bothCompile ? [compat, corrected].map(codeByLine) : [];

  const lines = String(script.content).split("\n");
  return lines.flatMap((source, index) => {
    const line = index + 1;
    const messages = messagesAt.get(line) ?? [];
    const code = { compat: compatAt?.get(line) ?? [], corrected: correctedAt?.get(line) ?? [] };
    // A sound jump moves along with a change at its target, so targets alone make no difference.
    const isSameBut = (ignored?: string) =>
      outline(code.compat, ignored) === outline(code.corrected, ignored);
    if (messages.length === 0 && isSameBut()) return [];
    const isLeak = messages.length === 0 && isSameBut("OP_INDEX_DEC");
    return { line, source: source.trim(), messages, ...code, isLeak };
  });
}

/** Instructions without their targets, and without any that are `ignored`. */
function outline(code: string[], ignored?: string): string {
  const kept = code.filter((text) => text !== ignored);
  return kept.map((text) => text.replace(TARGET, "")).join("\n");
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
  const placeOf = (index: number) => {
    if (index === 0) return "the top";
    return lines[index] ? `line ${lines[index]}` : "the end";
  };
  const spelt = (operand: string) => {
    const target = LABEL.exec(operand)?.[1];
    if (target) return ARROW + placeOf(Number(target));
    return WIDTH.test(operand) ? "" : ` ${operand}`;
  };
  return byLine(
    instructions.map(({ index, mnemonic, operands }) => [
      lines[index],
      mnemonic + operands.map(spelt).join(""),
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
