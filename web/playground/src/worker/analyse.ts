/** Works out all that the page shows about a script. */

import type {
  Bytewright,
  DecompileReport,
  InputOptions,
  Mod,
  Mode,
  Report,
  SourceMark,
} from "#bytewright";
import { dumpLine } from "../hex.js";
import { type Bytes, EXTENSIONS, type Script, encode, withExtension } from "../script.js";
import { type Difference, differences } from "./differences.js";
import { originLines } from "./origins.js";

export type View = "listing" | "decompiled" | "graph" | "differences";

export interface Job {
  script: Script;
  mode: Mode;
  /** The costly views are worked out only while they are shown. */
  view: View;
  /** The NPC of a level; by default the first that compiles. */
  npc?: number;
  /** The function to draw, or "" for all. */
  drawn?: string;
}

export interface Analysis {
  report: Report;
  /** Absent if errors left no bytecode. */
  output?: Output;
}

export interface Output extends Built {
  listing: string;
  /** For each instruction, its line in the listing. */
  listingLines: Uint32Array;
  /** For each instruction, its line in the input, or 0 if it has none. */
  originLines: Uint32Array;
  functions: string[];
  decompiled?: DecompileReport;
  graph?: { drawn: string; svg: string };
  /** For GS2 source only. */
  differences?: Difference[];
}

interface Built {
  bytecode: Bytes;
  npc?: number;
  /** The NPCs of a level that compile. */
  npcs?: number[];
  sourceMap?: SourceMark[];
}

/** A picture of more than this is slow to paint, so by default one function stands for it. */
const MOST_INSTRUCTIONS_DRAWN_WHOLE = 1000;

export function analyse(bytewright: Bytewright, job: Job, folderMod?: Mod): Analysis {
  const { name, format, content } = job.script;
  // In a mod, a GS2 script named `.txt` would be taken for the game's text.
  const mod = format === "soulfu" ? folderMod : undefined;
  const [report, built] = build(bytewright, job, { name, format, mod });
  if (!built) return { report };

  const { bytecode, sourceMap, ...rest } = built;
  const options = { name: withExtension(name, EXTENSIONS[format].bytecode), format, mod };
  const { text, instructions = [] } = bytewright.disassemble(bytecode, {
    ...options,
    instructions: true,
  });
  if (text === undefined) return { report };
  const functions = bytewright.info(bytecode, options).info?.functions ?? [];
  const output: Output = {
    ...rest,
    bytecode,
    listing: text,
    listingLines: Uint32Array.from(instructions, ({ line }) => line),
    originLines:
      typeof content === "string"
        ? originLines(sourceMap ?? [], instructions.length)
        : Uint32Array.from(instructions, ({ offset }) => dumpLine(offset)),
    functions: [...new Set(functions.map((entry) => entry.name))],
  };

  if (job.view === "decompiled") output.decompiled = bytewright.decompile(bytecode, options);
  if (job.view === "graph") output.graph = draw(bytewright, output, job.drawn, options);
  if (format === "gs2" && report.kind === "source") {
    const shown = { diagnostics: report.diagnostics, instructions, lines: output.originLines };
    output.differences = differences(bytewright, job.script, job.mode, shown, built.npc);
  }
  return { report, output };
}

function draw(
  bytewright: Bytewright,
  output: Output,
  wanted: string | undefined,
  options: InputOptions,
): Output["graph"] {
  const { bytecode, functions, listingLines } = output;
  const usual = listingLines.length > MOST_INSTRUCTIONS_DRAWN_WHOLE ? functions[0] : "";
  for (const drawn of [wanted, usual, ""]) {
    if (drawn === undefined) continue;
    const svg = bytewright.graph(bytecode, { ...options, function: drawn || undefined }).text;
    if (svg !== undefined) return { drawn, svg };
  }
  return undefined;
}

/** Gets bytecode from whatever kind of file the script is. */
function build(
  bytewright: Bytewright,
  { script, mode, npc }: Job,
  options: InputOptions,
): [Report, Built?] {
  const input = encode(script);
  if (typeof script.content !== "string")
    return [bytewright.check(input, options), { bytecode: input }];

  const { kind } = bytewright.info(input, options);
  if (kind === "defines") return [bytewright.check(input, options)];
  if (kind === "assembly") {
    const { bytecode } = bytewright.assemble(input, options);
    return [bytewright.check(input, options), bytecode && { bytecode }];
  }

  const { scripts, ...report } = bytewright.compile(input, { ...options, mode, sourceMap: true });
  const chosen = scripts.find((script) => script.npc === npc) ?? scripts[0];
  const npcs = scripts.flatMap((script) => script.npc ?? []);
  return [
    report,
    chosen && {
      bytecode: chosen.bytecode,
      sourceMap: chosen.sourceMap,
      npc: chosen.npc ?? undefined,
      npcs,
    },
  ];
}
