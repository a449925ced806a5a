/** The playground keeps what its user has typed. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import released from "./samples/release-0.1.0.json" with { type: "json" };
import { SOULFU_SAMPLES } from "./support/files.js";
import { compiled } from "./support/installed.js";
import { ADDRESS, type User, playgroundTest } from "./support/playground.js";

const ARCHIVE = readFileSync(join(SOULFU_SAMPLES, "mod.sdf"));

function member(name: string): string {
  return readFileSync(join(SOULFU_SAMPLES, "src", name), "utf8");
}

async function typeNew(user: User, text: string): Promise<void> {
  await user.press("New");
  await user.page.keyboard.type(text);
}

async function openArchive(user: User, name: string): Promise<void> {
  await user.open("datafile.sdf", ARCHIVE);
  await user.sees("#document-list [aria-current=true]", "datafile.sdf");
  await user.chooseMember(name);
}

playgroundTest("documents are made, renamed and deleted", async (user, page) => {
  await typeNew(user, "one = 1;");
  await user.press("--compat", "radio");
  await typeNew(user, "two = 2;");
  await user.rename("untitled.gs2");
  await page.locator("#new-name:invalid").waitFor();
  await user.press("Cancel");
  await user.rename("two.gs2");
  await user.reload();
  assert.deepEqual(await user.documentNames(), ["two.gs2", "untitled.gs2"]);

  await user.press("Delete");
  await page.keyboard.press("Escape");
  assert.equal(await user.text(), "two = 2;");
  await user.press("Delete");
  await user.press("Delete for good");
  await user.reload();
  assert.deepEqual(await user.documentNames(), ["untitled.gs2"]);
  assert.equal(await user.text(), "one = 1;");
  assert(await page.getByRole("radio", { name: "--compat" }).isChecked());
});

playgroundTest("Undo after opening bytecode or an archive harms nothing", async (user, page) => {
  await typeNew(user, "mine = 1;");
  await user.drop({ "lost.gs2bc": compiled("lost = 1;") });
  await user.sees("#file-name", "lost.gs2bc");
  await page.keyboard.press("ControlOrMeta+z");
  await user.sees("#listing", '"lost"');
  await openArchive(user, "FLOW.SRC");
  await user.undo();
  assert.equal(await user.text(), member("FLOW.SRC"));

  await user.reload();
  assert.deepEqual(await user.documentNames(), ["lost.gs2bc", "untitled.gs2"]);
  await user.chooseDocument("untitled.gs2");
  assert.equal(await user.text(), "mine = 1;");
});

playgroundTest(
  "an example, Edit this source and Edit as assembly displace nothing",
  async (user) => {
    await user.write("mine = 1; // a remark");
    await user.chooseExample(/^A shopkeeper/);
    await user.sees("#editor", "MARKUP");
    await user.reload();
    await user.press("Decompiled", "tab");
    await user.press("Edit this source");
    await user.press("Edit as assembly");
    await user.reload();
    assert.deepEqual(await user.documentNames(), ["shop (2).gs2", "shop (2).gs2asm", "shop.gs2"]);
    await user.chooseDocument("shop.gs2");
    assert.equal(await user.text(), "mine = 1; // a remark");
  },
);

playgroundTest("two tabs that type in one document keep both texts", async (first) => {
  await typeNew(first, "first = 1;");
  await first.reload();
  const second = await first.inNewTab();
  await second.sees("#editor", "first = 1;");
  await second.write("second = 2;");
  await first.sees("#toast", "Another tab changed untitled.gs2");

  for (const [user, text] of [
    [first, "first = 1;"],
    [second, "second = 2;"],
  ] as const) {
    await user.reload();
    assert.deepEqual(await user.documentNames(), ["untitled (2).gs2", "untitled.gs2"]);
    assert.equal(await user.text(), text);
  }
});

playgroundTest("a tab that missed another's change does not overwrite it", async (first, page) => {
  await page.addInitScript(() =>
    addEventListener("storage", (event) => event.stopImmediatePropagation()),
  );
  await first.open("a.gs2", "");
  await first.sees("#file-name", "a.gs2");
  await first.reload();
  const second = await first.inNewTab();
  await second.type("second = 2;");
  await second.settle();
  await first.type("first = 1;");
  await first.sees("#file-name", "a (2).gs2");
  await second.reload();
  assert.deepEqual([await first.text(), await second.text()], ["first = 1;", "second = 2;"]);
});

playgroundTest("a tab that only looks follows the one that types", async (first) => {
  await typeNew(first, "a = 1;");
  const second = await first.inNewTab();
  await first.type(" b = 2;");
  await second.sees("#editor", "a = 1; b = 2;");
  assert.deepEqual(await second.documentNames(), ["untitled.gs2"]);

  await first.press("Delete");
  await first.press("Delete for good");
  await second.sees("#toast", "deleted in another tab");
  assert.equal(await second.text(), "a = 1; b = 2;");
});

playgroundTest("a shared link opens beside the user's own text, and only once", async (user) => {
  await user.write("const K = -1.5;\nspeed = K;");
  await user.press("--compat", "radio");
  const link = await user.share();
  await user.write("mine = 1;");
  await user.press("Default", "radio");

  for (const query of ["?first", "?again"]) {
    await user.visit(ADDRESS + query + new URL(link).hash);
    await user.sees("#listing", "OP_TYPE_NUMBER 1.5");
  }
  await user.type("theirs = 2;");
  await user.visit(link.slice(0, -8));
  await user.sees("#toast", "damaged");
  assert.deepEqual(await user.documentNames(), ["shop (2).gs2", "shop.gs2"]);
  await user.sees("#editor", "theirs = 2;");
  await user.chooseDocument("shop.gs2");
  assert.equal(await user.text(), "mine = 1;");
});

playgroundTest("the draft and the links of release 0.1.0 open whole", async (user, page) => {
  const latin1 = new Uint8Array(Buffer.from('const K = -1.5;\necho("café" @ K);\n', "latin1"));
  const isTheInn = async () => {
    await user.sees("#file-name", "inn.gs2");
    assert.deepEqual(await user.download("The editor's text"), ["inn.gs2", latin1]);
    assert.deepEqual((await user.download("Bytecode"))[1], compiled(latin1, { mode: "compat" }));
  };
  await page.evaluate((draft) => localStorage.setItem("bytewright.draft", draft), released.draft);
  await user.reload();
  await isTheInn();
  await user.press("Delete");
  await user.press("Delete for good");

  await user.visit(ADDRESS + released.latin1Link);
  await isTheInn();
  await user.visit(ADDRESS + released.soulfuLink);
  await user.sees("#listing", ".format soulfu");
  assert.equal(await user.text(), "// 🙂\nint Spawn()\n  return(77)\n");
  await user.visit(ADDRESS + released.bytecodeLink);
  await user.sees("#file-name", "lost.gs2bc");
  assert.deepEqual(await user.download("Bytecode"), ["lost.gs2bc", compiled("lost = 1;")]);
});

playgroundTest(
  "a mod's edits are marked, and outlive a reload and closing it",
  async (user, page) => {
    const isKept = async () => {
      await user.sees("#members", "● CRITTER.SRC");
      await user.sees("#document-list", "edited, in datafile.sdf");
      await user.sees("#status", "instructions");
      assert.equal(await user.text(), `${member("CRITTER.SRC")}// mine`);
    };
    await openArchive(user, "CRITTER.SRC");
    await user.type("// mine");
    await isKept();
    await user.reload();
    await isKept();
    await openArchive(user, "CRITTER.SRC");
    await isKept();
    await user.press("Close the member list");
    await user.sees("#file-name", "shop.gs2");
    assert(await page.locator("#folder").isHidden());
    await user.chooseDocument("CRITTER.SRC");
    await isKept();
    await user.share();
    await user.sees("#toast", "the rest of datafile.sdf stays behind");
    await user.reload();
    await page.waitForURL(ADDRESS);
    assert.deepEqual(await user.documentNames(), ["CRITTER.SRC"]);

    await user.press("Delete");
    await user.press("Delete for good");
    await user.chooseMember("CRITTER.SRC");
    assert.equal(await user.text(), member("CRITTER.SRC"));
  },
);

playgroundTest("each file of a mod has a history of its own", async (user) => {
  const files = { "WA.SRC": "// a", "WB.SRC": "// b" };
  await user.drop(files);
  await user.sees("#file-name", "WA.SRC");
  await user.type("1");
  await user.chooseMember("WB.SRC");
  await user.undo();
  assert.equal(await user.text(), "// b");
  await user.chooseMember("WA.SRC");
  assert.equal(await user.text(), "// a1");
  await user.undo();
  assert.equal(await user.text(), "// a");
});

playgroundTest(
  "the source recovered from a member stands beside the archive's own",
  async (user) => {
    await openArchive(user, "CALLER.RUN");
    await user.press("Decompiled", "tab");
    await user.press("Edit this source");
    await user.sees("#file-name", "CALLER (2).SRC");
    const original = new Uint8Array(readFileSync(join(SOULFU_SAMPLES, "unlinked/CALLER.RUN")));
    assert.deepEqual((await user.download("Bytecode"))[1], original);
    await user.chooseMember("CALLER.SRC");
    assert.equal(await user.text(), member("CALLER.SRC"));
    assert.deepEqual(await user.documentNames(), ["CALLER (2).SRC", "CALLER.SRC"]);
  },
);

playgroundTest(
  "edits to an archive's GENERIC.SRC and DEFINE.TXT count in its scripts",
  async (user) => {
    await openArchive(user, "GENERIC.SRC");
    await user.type("int Fresh(int n)\nreturn n\n");
    await user.chooseMember("DEFINE.TXT");
    await user.type("#define LIVES 77\n");
    await user.chooseMember("FLOW.SRC");
    await user.write("int Spawn()\n  return(Fresh(LIVES))\n");
    await user.sees("#problem-summary", "No problems");
    await user.sees("#listing", " 77");
  },
);

playgroundTest("full storage is reported until there is room again", async (user, page) => {
  await user.open("ballast.gs2", `//${"x".repeat(2000)}`);
  await user.sees("#file-name", "ballast.gs2");
  await typeNew(user, "a = 1;");
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1;) {
      try {
        localStorage.setItem(`other${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  const more = " // more than there is room for";
  await user.type(more);
  await user.sees("#unsaved", "Not saved: untitled.gs2");
  const isLeavingFree = () =>
    page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert(!(await isLeavingFree()));

  await user.chooseDocument("ballast.gs2");
  await user.press("Delete");
  await user.press("Delete for good");
  assert((await page.locator("#unsaved").isHidden()) && (await isLeavingFree()));
  await user.reload();
  assert.equal(await user.text(), `a = 1;${more}`);
});

playgroundTest("with storage refused, the page says so and goes on working", async (user, page) => {
  await page.addInitScript(
    `for (const area of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, area, { get() { throw new DOMException("", "SecurityError"); } });`,
  );
  await user.reload();
  await typeNew(user, "one = 1;");
  await typeNew(user, "two = 2;");
  await user.sees("#unsaved", "full or refused");
  await user.chooseDocument("untitled.gs2");
  assert.equal(await user.text(), "one = 1;");
});
