/** Packing a SoulFu mod in the playground. */

import assert from "node:assert/strict";
import { bytewright } from "./support/installed.js";
import { playgroundTest } from "./support/playground.js";

const bat = (hits: number) => `Spawn()\n  int self\n  self = FindSelf()\n  self.hits = ${hits}\n`;

const GAME = {
  "CBAT.SRC": bat(3),
  "CONFIG.DAT": "settings",
  "DEFINE.TXT": "#proper hits B 82\n",
  "RANDOM.DAT": "1234",
  "WSTART.SRC": "Spawn()\n  return 1\n",
};

function packed(files: Record<string, string>): Uint8Array {
  const { bytes } = bytewright.pack(files);
  assert.ok(bytes);
  return bytes;
}

playgroundTest("an archive is packed again with its edits", async (user) => {
  await user.open("stock.sdf", packed(GAME));
  await user.chooseMember("CBAT.SRC");
  await user.write(bat(300));
  await user.sees("#problem-list", "stored as 44");
  await user.chooseMember("WSTART.SRC");
  const expected = packed({ ...GAME, "CBAT.SRC": bat(300) });
  assert.deepEqual(await user.download("The game's archive"), ["datafile.sdf", expected]);
  await user.sees("#toast", "Packed, with a warning. CBAT.SRC, line 4");
});

playgroundTest("loose files are packed, unless a script has an error", async (user) => {
  await user.drop(GAME);
  assert.deepEqual((await user.download("The game's archive"))[1], packed(GAME));
  await user.write("Spawn()\n  oops\n");
  await user.press("Download");
  await user.press(/^The game's archive /);
  await user.sees("#toast", "Not packed. CBAT.SRC, line 2: unknown name");
});
