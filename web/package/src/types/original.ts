import type { Input } from "./options.js";

/** What `GS2Compiler()` resolves to. */
export interface MainModule {
  GS2Context: new () => GS2Context;
}

/** The original's objects had to be deleted. Ours need not be, so this does nothing. */
export interface Deletable {
  delete(): void;
}

export interface GS2Context extends Deletable {
  /** Compiles to bare bytecode. */
  compile(source: Input): CompilerResponse;
  /** Compiles to bytecode with a network header. */
  compile(source: Input, type: string, name: string, saveToDisk: boolean): CompilerResponse;
}

export interface CompilerResponse extends Deletable {
  readonly success: boolean;
  /** The bytecode, which is empty after a failure. */
  getBytecode(): Uint8Array<ArrayBuffer>;
  getErrors(): VectorString;
}

export interface VectorString extends Deletable {
  size(): number;
  get(index: number): string | undefined;
}
