import type { Format, Header } from "./options.js";

/** What every command returns. Output may stand beside errors: what a damaged file still holds. */
export interface Report {
  /** Whether there were no errors. */
  ok: boolean;
  format: Format;
  /** What the input was taken for: `"defines"` is a DEFINE.TXT, `"other"` a server's settings. */
  kind: "source" | "assembly" | "bytecode" | "archive" | "defines" | "other";
  /** Up to 100 findings. Warnings never crowd out errors. */
  diagnostics: Diagnostic[];
  /** The number of findings beyond those. */
  omitted: number;
  /** The number of errors, omitted ones included. */
  errors: number;
  /** The number of warnings, omitted ones included. */
  warnings: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** The stable name of its kind, such as `"missing-semicolon"`. */
  code: string;
  /** What is wrong. The wording may change. */
  message: string;
  /** The place in a text. */
  range: Range | null;
  /** The place in bytecode or an archive, in bytes. */
  offset: number | null;
  /** The index of the instruction at `offset`. */
  instruction: number | null;
  /** The function that holds the instruction. */
  function: string | null;
  /** Another place that explains the finding. */
  related: { range: Range; message: string } | null;
  /** What to do about it. */
  help: string | null;
  /** The edit that `help` describes. */
  fix: { range: Range; replacement: string } | null;
}

export interface Range {
  start: Position;
  /** Just past the last character. */
  end: Position;
}

export interface Position {
  /** The index into the JavaScript string, as `slice` takes it. */
  utf16: number;
  /** Counted from 1. */
  line: number;
  /** In characters, counted from 1. */
  column: number;
  /** In a binary level: the NPC, counted from 1, within whose script `line` counts. */
  npc?: number;
  /** In bytes, counted from 0. A string and a UTF-16 file count as UTF-8. */
  offset: number;
}

export interface CompileReport extends Report {
  /** One script, or one for each NPC of a level. Those with errors are left out. */
  scripts: Script[];
}

export interface Script {
  bytecode: Uint8Array<ArrayBuffer>;
  /** The length of `bytecode`. */
  size: number;
  /** The number of the NPC in a level, counted from 1. */
  npc: number | null;
  /** The classes that it names in calls of `join`. */
  joinedClasses: string[];
  /** With `"official"`, the rules that its bytes depend on and that are only inferred, if any. */
  inferences?: string[];
  /** Present if it was asked for. */
  sourceMap?: SourceMark[];
}

/** The place that the instructions from this one up to the next mark come from. */
export interface SourceMark extends Position {
  instruction: number;
}

export interface AssembleReport extends Report {
  bytecode?: Uint8Array<ArrayBuffer>;
  /** The length of `bytecode`. */
  size?: number;
}

export interface DisassembleReport extends Report {
  /** The listing. */
  text?: string;
  /** Present if they were asked for. */
  instructions?: Instruction[];
}

export interface Instruction {
  index: number;
  /** Its line in the text, counted from 1. */
  line: number;
  /** Its place in the bytecode. */
  offset: number;
  label: string | null;
  mnemonic: string;
  /** As the text spells them. */
  operands: string[];
  comment: string | null;
}

export type Verdict =
  "identical" | "identical-with-compat" | "identical-with-official" | "not-identical";

/** The three fields are absent after an error. */
export interface FormatReport extends Report {
  /** The formatted text, without a byte-order mark. A file that is not Unicode is read as Latin-1. */
  text?: string;
  /** The formatted file, in the encoding and with the line ends that it had. */
  bytes?: Uint8Array<ArrayBuffer>;
  /** Whether that differs from the input. */
  changed?: boolean;
}

export interface DecompileReport extends Report {
  /** The source, for reading. Bytes that are not UTF-8 stand as Latin-1 characters. */
  text?: string;
  /** The source exactly, for saving or compiling. */
  bytes?: Uint8Array<ArrayBuffer>;
  /** What came of compiling it again. */
  verdict?: Verdict;
  /** Whether every function became source; any other stands as commented assembly. */
  complete?: boolean;
  /** Whether the verdict holds only apart from the bytes after a GS2 file's last segment. */
  trailerDiffers?: boolean;
}

export interface GraphReport extends Report {
  /** The SVG or DOT. */
  text?: string;
}

export interface InfoReport extends Report {
  info?: Info;
}

export interface Info {
  /** The size of the file. All sizes and offsets are in bytes. */
  size: number;
  /** For GS2: the network header. */
  header: Required<Header> | null;
  /** For GS2: whether the official compiler made it. */
  official: boolean | null;
  /** For SoulFu: whether the game has linked it. */
  linked: boolean | null;
  sections: { name: string; size: number }[];
  functions: FunctionInfo[];
  /** What GS2 code outside all functions calls. */
  topLevelCalls: string[];
  /** The string table. */
  strings: string[];
  /** For an archive. */
  members: { name: string; size: number }[];
}

export interface FunctionInfo {
  name: string;
  /** For SoulFu: its result and parameter types. */
  signature: string | null;
  /** For SoulFu: whether the game calls it through a fixed slot. */
  fast: boolean;
  offset: number;
  size: number;
  /** How many instructions it has. */
  instructions: number;
  /** What it calls. A GS2 method has a dot in front. */
  calls: string[];
}

export interface ExtractReport extends Report {
  members: { name: string; bytes: Uint8Array<ArrayBuffer> }[];
}

/** The findings are those about the archive as a whole. It has an error if any file has one. */
export interface PackReport extends Report {
  /** The archive, unless there are errors. */
  bytes?: Uint8Array<ArrayBuffer>;
  /** Its size in bytes. */
  size?: number;
  /** Each source, and each other file with a finding. `member` is null if it was left out. */
  files: (Report & { name: string; member: string | null })[];
}

/** A fault or a limit is an error, and leaves what the script did until then. */
export interface RunReport extends Report {
  run?: Run;
}

export interface Run {
  /** What the script echoed, and any trace, in order, with the time on the simulated clock. */
  lines: { kind: "echo" | "trace"; seconds: number; text: string }[];
  /** The game's functions that it called. Each gave 0. */
  engineCalls: { name: string; count: number }[];
  /** What `call` returned, written as source. */
  returned: string | null;
  /** The time on the simulated clock. */
  seconds: number;
  /** The number of timers, events and sleeping functions that were not yet due. */
  waiting: number;
  steps: number;
  /** After a fault, the calls that were under way, innermost first. */
  callStack: StackFrame[];
}

export interface StackFrame {
  /** Null for top-level code. */
  function: string | null;
  /** The joined class that has the code, unless the script itself does. */
  class: string | null;
  /** The line there, from 1; null for bytecode. */
  line: number | null;
  instruction: number;
}
