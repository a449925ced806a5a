/** The contents of a file. A string is taken as UTF-8; pass bytes to keep another encoding. */
export type Input = string | ArrayBufferView | ArrayBuffer;

export type Format = "gs2" | "soulfu";

/** `"compat"` gives the reference compiler's bytes, defects included; `"official"` the Graal compiler's. */
export type Mode = "corrected" | "compat" | "official";

/** A DEFINE.TXT and the scripts that call each other. Made by `createMod`. */
export interface Mod {
  readonly [Symbol.toStringTag]: "Mod";
}

export interface InputOptions {
  /** The file's name. Its extension helps to tell the format, and SoulFu scripts go by it. */
  name?: string;
  /** Overrides the format that the content and the name suggest. */
  format?: Format;
  /** The codes of the warnings to leave out. */
  allow?: readonly string[];
  /** The surroundings of a SoulFu script. Without them, the game's property names are used. */
  mod?: Mod;
}

/** All but `sourceMap` apply to GS2 only. */
export interface CompileOptions extends InputOptions {
  /** `"corrected"` by default. */
  mode?: Mode;
  /**
   * The half of a script with `//#CLIENTSIDE`: by default the client's. `"unsplit"`, the default
   * with `"compat"`, is the whole text as given, in which every marker is a comment.
   */
  side?: "client" | "server" | "all" | "unsplit";
  /** The server's `gs2default`: whether client code is GS2 before any `//#GS1` or `//#GS2`. */
  gs2Default?: boolean;
  /** With `"official"`, the number in the names of anonymous functions; 1000 by default. */
  lambdaId?: number;
  /** A network header for the bytecode. `true` takes its type and name from a weapon file. */
  header?: Header | boolean;
  /** Whether to say which place in the source each instruction comes from. */
  sourceMap?: boolean;
}

export interface Header {
  /** `"weapon"` or `"class"`. */
  type: string;
  name: string;
  /** Whether a client may keep the script on disk; true by default. */
  cacheable?: boolean;
}

/** Neither concerns SoulFu, where the game fixes the indent and a line cannot be broken. */
export interface FormatOptions extends InputOptions {
  /** The spaces for each level, from 1 to 16; 2 by default. */
  indent?: number;
  /** The columns that a line should fit, from 20 to 1000; 100 by default. */
  lineWidth?: number;
}

export interface DisassembleOptions extends InputOptions {
  /** Whether to give each instruction as an object too. */
  instructions?: boolean;
}

export interface GraphOptions extends InputOptions {
  /** The function to draw; by default all of them. */
  function?: string;
  /** `"svg"` by default. */
  notation?: "svg" | "dot";
}

export interface PackOptions {
  /** The archive that supplies every member that the files lack. */
  base?: ArrayBufferView | ArrayBuffer;
  /** Packs although members are missing that the game or a script needs. */
  allowMissing?: boolean;
  /** The codes of the warnings to leave out. */
  allow?: readonly string[];
}

export interface RunOptions extends CompileOptions {
  /** A function to call after `onCreated`. */
  call?: string;
  /** Its arguments. A string that is a number's usual text is passed as that number. */
  arguments?: readonly (string | number)[];
  /** How long the simulated clock then runs, for timers, events and `sleep`; 0 by default. */
  seconds?: number;
  /** The seed of `random`; 0 by default. */
  seed?: number;
  /** The limit on steps; 250 million by default. */
  steps?: number;
  /** In a level with several scripts, the NPC to run, counted from 1. */
  npc?: number;
  /** Whether `lines` also has each call of the game's functions. */
  trace?: boolean;
  /** The source or bytecode of the classes that the script may join, by name. */
  classes?: Record<string, Input>;
}
