/** Packing a SoulFu mod with the npm package. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { native, scratchFolder } from "./support/files.js";
import { bytewright } from "./support/installed.js";

const GAME = {
  "CONFIG.DAT": "settings",
  "RANDOM.DAT": new Uint8Array(256),
  "DEFINE.TXT": "#define LIVES 3\r\n#proper hits B 82\r\n",
  "GENERIC.SRC": "int Twice(int n)\n  return(n * 2)\n",
  "wstart.src": "Spawn()\n  Twice(LIVES)\n",
};

function packedGame(): Uint8Array {
  const { bytes } = bytewright.pack(GAME);
  assert.ok(bytes);
  return bytes;
}

test("the archive is the program's", () => {
  const [folder, output] = [scratchFolder(), join(scratchFolder(), "datafile.sdf")];
  for (const [name, contents] of Object.entries(GAME)) writeFileSync(join(folder, name), contents);
  native("pack", folder, "-o", output);
  assert.deepEqual(packedGame(), new Uint8Array(readFileSync(output)));
});

test("a mod on a base gets its findings by file", () => {
  const source = "Spawn()\n  int self\n  self = FindSelf()\n  self.hits = 100 * LIVES\n";
  const mod = { "cbat.src": source, "notes.md": "", "BAT.PCX": "image" };
  const { ok, bytes, files } = bytewright.pack(mod, { base: packedGame() });
  assert.ok(ok && bytes);
  assert.deepEqual(
    files.map(({ name, member, diagnostics }) => [name, member, diagnostics[0]?.code]),
    [
      ["cbat.src", "CBAT.SRC", "property-overflow"],
      ["notes.md", null, "left-out"],
    ],
  );
  assert.equal(files[0]?.diagnostics[0]?.range?.start.line, 4);
  assert.equal(bytewright.extract(bytes).members.length, 10);
});

test("what the game cannot start with is refused, and wrong arguments throw", () => {
  const lone = { "GENERIC.SRC": GAME["GENERIC.SRC"] };
  const refused = bytewright.pack(lone);
  assert.deepEqual([refused.ok, refused.bytes], [false, undefined]);
  assert.match(refused.diagnostics[0]?.message ?? "", /CONFIG\.DAT/);
  const allowed = bytewright.pack(lone, { allowMissing: true, allow: ["missing-essential"] });
  assert.deepEqual([allowed.ok, allowed.diagnostics], [true, []]);

  assert.throws(() => bytewright.pack(lone, { base: new Uint8Array(9) }), TypeError);
  assert.throws(() => bytewright.pack(lone, { allow: ["no-such-code"] }), TypeError);
  assert.throws(() => bytewright.pack([] as never), TypeError);
});
