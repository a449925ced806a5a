/** The forms of hex that people paste. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { dump, parse } from "../playground/src/hex.js";

const BYTES = Uint8Array.of(0, 1, 0xab, 0x41, 0x20);

test("every usual spelling gives the same bytes", () => {
  const spellings = [
    "0001ab4120",
    " 00 01\r\nAB 41 20\n",
    "{ 0x0, 0x01, 0xAB, 0x41, 0x20 };",
    '"\\x00\\x01\\xab\\x41\\x20"',
    "00-01-AB-41-20",
    "00000000: 0001 ab41 20                             ...A ",
    "00000000  00 01 ab 41 20                                    |...A |\n00000005",
    dump(BYTES),
  ];
  for (const text of spellings) assert.deepEqual(parse(text), BYTES, text);
});

test("a dump of every byte reads back", () => {
  const all = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  assert.deepEqual(parse(dump(all)), all);
});

test("a fault is named", () => {
  assert.throws(() => parse("00 zz"), /“zz” is not hexadecimal/);
  assert.throws(() => parse("00 123"), /“123” has an odd number/);
  assert.throws(() => parse(" "), /no bytes/);
  assert.throws(() => parse("00000000  00 |.|\n*\n00000020"), /repeated lines/);
});
