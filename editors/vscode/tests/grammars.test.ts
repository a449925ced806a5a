/** Runs the grammars in VS Code's own engine. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";
import manifest from "../package.json";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then((module) => loadWASM(module))
    .then(() => ({ createOnigScanner, createOnigString })),
  async loadGrammar(scope) {
    const path = manifest.contributes.grammars.find((it) => it.scopeName === scope)?.path;
    return path ? parseRawGrammar(await readFile(path, "utf8"), path) : null;
  },
});

/** Tests that `source` has each token, and that its innermost scope starts as given. */
function check(language: string, source: string, expected: Record<string, string>): void {
  test(`${language}: ${JSON.stringify(source)}`, async () => {
    const grammar = await registry.loadGrammar(`source.${language}`);
    assert.ok(grammar);
    const scopes = new Map<string, string | undefined>();
    let state = INITIAL;
    for (const line of source.split("\n")) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      for (const it of tokens)
        scopes.set(line.slice(it.startIndex, it.endIndex).trim(), it.scopes.at(-1));
      state = ruleStack;
    }
    const found = Object.entries(expected).map(([token, scope]) => [
      token,
      scopes.get(token)?.slice(0, scope.length),
    ]);
    assert.deepEqual(Object.fromEntries(found), expected);
  });
}

check("gs2", '//#CLIENTSIDE\npublic function go() { this.for = "a\\n" SPC 0x1F; } // done', {
  "//#CLIENTSIDE": "keyword.control.directive",
  function: "storage.type",
  go: "entity.name.function",
  this: "variable.language",
  for: "variable.other.property",
  "\\n": "constant.character.escape",
  SPC: "keyword.operator",
  "0x1F": "constant.numeric",
  "// done": "comment.line",
});
check("gs2", '/* one\nif */ x = "two\nelse"; while', {
  if: "comment.block",
  else: "string.quoted",
  while: "keyword.control",
});
check("gs2", 'if (playerenters) say2 He said "hi // to #n;\nhide; x = playerx + #v(1);', {
  playerenters: "support.constant.event",
  say2: "support.function.command",
  'He said "hi // to': "string.unquoted",
  "#n": "constant.other.placeholder",
  hide: "support.function.command",
  playerx: "support.variable",
  "#v": "constant.other.placeholder",
});
check("gs2", "putnpc a.png,{ hide; },1,2; return", { "hide;": "string", return: "keyword" });
check("gs2", "if (strequals(#c,hello)) { message Hi }\nbreak;", {
  strequals: "support.function.text",
  Hi: "string.unquoted",
  break: "keyword.control",
});
check("gs2", 'setimg("a.png"); message = 1; x = say2 + 2;', {
  setimg: "entity.name.function",
  message: "variable.other",
  say2: "variable.other",
  "2": "constant.numeric",
});
check("gs2", 'GLEVNW01\nSIGN 1 2\nA " mark\nSIGNEND\nNPC - 1 2\nreturn;\nNPCEND', {
  'A " mark': "string.unquoted",
  NPC: "keyword.other.host",
  return: "keyword.control",
  NPCEND: "keyword.other.host",
});

check("soulfu", "#define LIVES 3 // start\n#proper oil B 0", {
  "#define": "keyword.control.directive",
  LIVES: "entity.name.constant",
  "// start": "comment.line",
  oil: "variable.other.property",
  B: "storage.type",
});
check("soulfu", 'FLOAT Burn(int me)\n  IF(me.oil > 1.5)\n    LAMP.Say("open\n  return(TRUE)', {
  FLOAT: "storage.type",
  Burn: "entity.name.function",
  IF: "keyword.control",
  oil: "variable.other.property",
  "1.5": "constant.numeric",
  LAMP: "entity.name.namespace",
  open: "string.quoted",
  return: "keyword.control",
  TRUE: "variable.other.constant",
});

check("bytewright-asm", '.format gs2 1\ngo:\n  4 | OP_TYPE_VAR "a;b" ; why\n  6 | OP_IF L10 i16', {
  ".format": "keyword.control.directive",
  "1": "constant.numeric",
  "go:": "entity.name.label",
  "4 |": "comment.other.annotation",
  OP_TYPE_VAR: "support.function.mnemonic",
  "a;b": "string.quoted",
  "; why": "comment.line",
  L10: "entity.name.label",
});
check("bytewright-asm", ".format soulfu 1\n  003b  a0 80 | PUSH [I00].ALPHA\nL0046: ADD -1.5", {
  "003b  a0 80 |": "comment.other.annotation",
  PUSH: "support.function.mnemonic",
  "[I00].ALPHA": "variable.other",
  "L0046:": "entity.name.label",
  ADD: "support.function.mnemonic",
  "-1.5": "constant.numeric",
});
