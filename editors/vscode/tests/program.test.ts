import assert from "node:assert/strict";
import { test } from "node:test";
import { whyUnusable } from "../src/program";

test("a missing program says how to get it", async () => {
  const problem = await whyUnusable("no-such-bytewright");
  assert.match(problem ?? "", /not found.*cargo install.*bytewright\.path/);
});

test("a program without the subcommand says how to update it", async () => {
  assert.match((await whyUnusable(process.execPath)) ?? "", /has no language server.*update/);
});

const built = process.env.BYTEWRIGHT;

test("the real program is usable", { skip: !built && "BYTEWRIGHT names no program" }, async () => {
  assert.equal(await whyUnusable(built ?? ""), undefined);
});
