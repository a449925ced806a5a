/** Works out all that the page shows about a script. */

import type {
  Bytewright,
  DecompileReport,
  InputOptions,
  Mod,
  Mode,
  Range,
  Report,
  SourceMark,
} from "#bytewright";
import { type Bytes, type Text, indexInContent } from "../encoding.js";
import { dumpLine } from "../hex.js";
import { EXTENSIONS, type Script, encode, isText, withExtension } from "../script.js";
import { type Differences, differences } from "./differences.js";
import { originLines } from "./origins.js";

export type View = "listing" | "decompiled" | "graph" | "differences" | "run";

export interface Job {
  script: Script;
  mode: Mode;
  /** The costly views are worked out only while they are shown. */
  view: View;
  /** The NPC of a level; by default the first that compiles. */
  npc?: number;
  /** The function to draw, or "" for all. */
  drawn?: string;
  /** The same document, when it last gave output. */
  earlier?: Pick<Job, "script" | "mode">;
  /** The folder that the script is in, with its other documents. */
  folder?: { id: string; edits: Script[] };
}

export interface Analysis extends Npcs {
  /** Its places are those in the editor. */
  report: Report;
  /** Absent if errors left no bytecode. */
  output?: Output;
  /** In place of an output: that of the job's earlier text. */
  outdated?: Output;
  /** Whether the job's folder is not at hand, so that the script was taken alone. */
  lacksFolder?: boolean;
}

interface Npcs {
  /** The chosen NPC of a level. */
  npc?: number;
  /** That one, and those that compile. */
  npcs?: number[];
}

export interface Drawing {
  drawn: string;
  svg?: string;
}

export interface Output {
  bytecode: Bytes;
  listing: string;
  /** For each instruction, its line in the listing. */
  listingLines: Uint32Array;
  /** For each instruction, its line in the input, or 0 if it has none. */
  originLines: Uint32Array;
  functions: string[];
  decompiled?: DecompileReport;
  graph?: Drawing;
  /** For GS2 source text only. */
  differences?: Differences;
}

interface Built extends Npcs {
  report: Report;
  bytecode?: Bytes;
  sourceMap?: SourceMark[];
}

/** A picture of more than this is slow to paint, so by default one function stands for it. */
const MOST_INSTRUCTIONS_DRAWN_WHOLE = 1000;

export function analyse(bytewright: Bytewright, job: Job, mod?: Mod): Analysis {
  const { script, earlier } = job;
  const built = build(bytewright, job, mod);
  const output = outputOf(bytewright, job, built, mod);
  const earlierJob = !output && earlier && { ...job, ...earlier, earlier: undefined };
  return {
    report: isText(script) ? withEditorPlaces(built.report, script) : built.report,
    npc: built.npc,
    npcs: built.npcs,
    output,
    outdated: earlierJob ? analyse(bytewright, earlierJob, mod).output : undefined,
  };
}

function outputOf(
  bytewright: Bytewright,
  job: Job,
  { report, bytecode, sourceMap, npc }: Built,
  mod?: Mod,
): Output | undefined {
  if (!bytecode) return undefined;
  const { name, format } = job.script;
  const options = { name: withExtension(name, EXTENSIONS[format].bytecode), format, mod };
  const { text, instructions = [] } = bytewright.disassemble(bytecode, {
    ...options,
    instructions: true,
  });
  if (text === undefined) return undefined;
  const functions = bytewright.info(bytecode, options).info?.functions ?? [];
  // The lines of a binary level's scripts are not the lines of its hex dump.
  const marks = isText(job.script) ? (sourceMap ?? []) : [];
  const output: Output = {
    bytecode,
    listing: text,
    listingLines: Uint32Array.from(instructions, ({ line }) => line),
    originLines:
      report.kind === "bytecode"
        ? Uint32Array.from(instructions, ({ offset }) => dumpLine(offset))
        : originLines(marks, instructions.length),
    functions: [...new Set(functions.map((entry) => entry.name))],
  };

  if (job.view === "decompiled") output.decompiled = bytewright.decompile(bytecode, options);
  if (job.view === "graph") output.graph = draw(bytewright, output, job.drawn, options);
  if (format === "gs2" && report.kind === "source" && isText(job.script)) {
    const shown = {
      diagnostics: report.diagnostics,
      bytecode,
      instructions,
      lines: output.originLines,
    };
    output.differences = differences(bytewright, job.script, job.mode, shown, npc);
  }
  return output;
}

function draw(
  bytewright: Bytewright,
  output: Output,
  wanted: string | undefined,
  options: InputOptions,
): Drawing {
  const { bytecode, functions, listingLines } = output;
  const usual = listingLines.length > MOST_INSTRUCTIONS_DRAWN_WHOLE ? functions[0] : "";
  for (const drawn of [wanted, usual, ""]) {
    if (drawn === undefined) continue;
    const svg = bytewright.graph(bytecode, { ...options, function: drawn || undefined }).text;
    if (svg !== undefined) return { drawn, svg };
  }
  return { drawn: "" };
}

/** Gets bytecode from whatever kind of file the script is. */
function build(bytewright: Bytewright, { script, mode, npc }: Job, mod?: Mod): Built {
  const input = encode(script);
  const options = { name: script.name, format: script.format, mod };
  const { kind } = bytewright.info(input, options);
  if (kind === "bytecode") return { report: bytewright.check(input, options), bytecode: input };
  if (kind === "defines") return { report: bytewright.check(input, options) };
  if (kind === "assembly") {
    const { bytecode } = bytewright.assemble(input, options);
    return { report: bytewright.check(input, options), bytecode };
  }

  const { scripts } = bytewright.compile(input, { ...options, mode, sourceMap: true });
  // Only `check` looks for what goes wrong in the running game.
  const report = bytewright.check(input, { ...options, mode });
  const sound = scripts.flatMap((script) => script.npc ?? []);
  // An NPC with errors is missing from the scripts, but stays the chosen one.
  const chosen = npc !== undefined && (sound.includes(npc) || !report.ok) ? npc : sound[0];
  const { bytecode, sourceMap } = scripts.find((script) => script.npc === (chosen ?? null)) ?? {};
  const npcs = [...new Set(sound.concat(chosen ?? []))].sort((a, b) => a - b);
  return { report, bytecode, sourceMap, npc: chosen, npcs };
}

function withEditorPlaces(report: Report, text: Text): Report {
  const moved = ({ start, end }: Range): Range => ({
    start: { ...start, utf16: indexInContent(text, start) },
    end: { ...end, utf16: indexInContent(text, end) },
  });
  const diagnostics = report.diagnostics.map(({ range, fix, ...rest }) => ({
    ...rest,
    range: range && moved(range),
    fix: fix && { ...fix, range: moved(fix.range) },
  }));
  return { ...report, diagnostics };
}
