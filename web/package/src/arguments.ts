/** Checks the callers' arguments, which plain JavaScript does not, and turns inputs into bytes. */

import type {
  CompileOptions,
  DisassembleOptions,
  FormatOptions,
  GraphOptions,
  Header,
  Input,
  PackOptions,
  RunOptions,
} from "./types/options.js";

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isString = (value: unknown) => typeof value === "string";
const STRING: Rule = ["a string", isString];
const BOOLEAN: Rule = ["true or false", (value) => typeof value === "boolean"];
const COUNT: Rule = [
  "a whole number, 0 or more",
  (value) => Number.isSafeInteger(value) && (value as number) >= 0,
];
const between = (least: number, most: number): Rule => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
];
const isInput = (value: unknown) => isString(value) || isBinary(value);
const isArgument = (value: unknown) => isString(value) || Number.isFinite(value);

/** One table for all methods, so that one object can serve several of them. */
const OPTIONS: Record<
  keyof (CompileOptions &
    DisassembleOptions &
    FormatOptions &
    GraphOptions &
    PackOptions &
    RunOptions),
  Rule
> = {
  name: STRING,
  format: STRING,
  allow: ["an array of strings", (value) => Array.isArray(value) && value.every(isString)],
  mod: ["a result of createMod", (value) => tagOf(value) === "Mod"],
  mode: STRING,
  side: STRING,
  gs2Default: BOOLEAN,
  lambdaId: between(0, 2 ** 32 - 1),
  header: ["true, false or { type, name, cacheable? }", isHeader],
  sourceMap: BOOLEAN,
  indent: between(1, 16),
  lineWidth: between(20, 1000),
  instructions: BOOLEAN,
  function: STRING,
  notation: STRING,
  base: ["a typed array or an ArrayBuffer", isBinary],
  allowMissing: BOOLEAN,
  call: STRING,
  arguments: [
    "an array of strings and numbers",
    (value) => Array.isArray(value) && value.every(isArgument),
  ],
  seconds: ["a number, 0 or more", (value) => Number.isFinite(value) && (value as number) >= 0],
  seed: COUNT,
  steps: COUNT,
  npc: COUNT,
  trace: BOOLEAN,
  classes: [
    "an object of sources or bytecode by name",
    (value) => isRecord(value) && Object.values(value as object).every(isInput),
  ],
};

/** An unknown option is an error: passed over, a misspelt one would quietly give other bytes. */
export function checkOptions(options: object): void {
  if (!isRecord(options)) throw new TypeError("the options must be an object");
  const rules = new Map(Object.entries(OPTIONS));
  for (const [name, value] of Object.entries(options)) {
    const rule = rules.get(name);
    if (!rule) throw new TypeError(`unknown option ${JSON.stringify(name)}`);
    const [expected, holds] = rule;
    if (value !== undefined && !holds(value)) throw new TypeError(`${name} must be ${expected}`);
  }
}

export function toBytes(input: Input): Uint8Array {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isBinary(input)) return new Uint8Array(input);
  throw new TypeError("the input must be a string, a typed array or an ArrayBuffer");
}

export function isBinary(value: unknown): value is ArrayBufferView | ArrayBuffer {
  return ArrayBuffer.isView(value) || tagOf(value) === "ArrayBuffer";
}

/** Whether it is an object whose contents are its properties, unlike an array or a `Map`. */
export function isRecord(value: unknown): boolean {
  return tagOf(value) === "Object";
}

function isHeader(value: unknown): boolean {
  if (!isRecord(value)) return typeof value === "boolean";
  const { type, name, cacheable = true, ...others } = value as Record<keyof Header, unknown>;
  const isWhole = isString(type) && isString(name) && typeof cacheable === "boolean";
  return isWhole && Object.keys(others).length === 0;
}

/** Unlike `instanceof`, this also knows an object from another frame or sandbox. */
function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
