import type {
  CompileOptions,
  DisassembleOptions,
  FormatOptions,
  GraphOptions,
  Input,
  InputOptions,
  Mod,
  PackOptions,
  RunOptions,
} from "./options.js";
import type {
  AssembleReport,
  CompileReport,
  DecompileReport,
  DisassembleReport,
  ExtractReport,
  FormatReport,
  GraphReport,
  InfoReport,
  PackReport,
  Report,
  RunReport,
} from "./reports.js";

/**
 * The toolchain. Every method is synchronous and works for both formats.
 *
 * A fault in the input is reported in the result. Only a wrong argument throws, with a `TypeError`.
 * A later release may add fields to a result, and values to a union such as `Verdict`.
 */
export interface Bytewright {
  /** Compiles source, or a weapon, NPC, animation or level file. */
  compile(source: Input, options?: CompileOptions): CompileReport;
  /** Finds the faults in source or assembly, or verifies bytecode. */
  check(input: Input, options?: CompileOptions): Report;
  /** Formats source, if it has no syntax error and its bytecode and comments stay the same. */
  format(source: Input, options?: FormatOptions): FormatReport;
  /** Runs GS2 source or bytecode without a server. The script reaches nothing outside. */
  run(script: Input, options?: RunOptions): RunReport;
  /** Lists bytecode as assembly text, which `assemble` turns back into the same bytes. */
  disassemble(bytecode: Input, options?: DisassembleOptions): DisassembleReport;
  /** Turns assembly text into bytecode. */
  assemble(assembly: Input, options?: InputOptions): AssembleReport;
  /** Recovers source from bytecode, and says whether it compiles to the same bytes. */
  decompile(bytecode: Input, options?: InputOptions): DecompileReport;
  /** Draws the control flow of bytecode. */
  graph(bytecode: Input, options?: GraphOptions): GraphReport;
  /** Describes bytecode or an archive. */
  info(input: Input, options?: InputOptions): InfoReport;
  /** Takes the members out of a SoulFu archive. Text members get ordinary line ends. */
  extract(archive: Input): ExtractReport;
  /** Compiles and checks a SoulFu mod, whose files are given by name, and makes the game's archive. */
  pack(files: Record<string, Input>, options?: PackOptions): PackReport;
  /** Gathers the surroundings of SoulFu scripts, from files by name or from an archive. Both are copied. */
  createMod(files: Record<string, Input> | ArrayBufferView | ArrayBuffer): Mod;
}
