/** Highlighting. It only colours text: diagnostics come from the real compiler. */

import { StreamLanguage, type StreamParser, type StringStream } from "@codemirror/language";

/** A pattern, and the name of the highlighting tag for what it matches. */
type Rule = [RegExp, string | null];

const STRING: Rule = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const CHARACTER: Rule = [/^'\\?.'/, "string"];
const NUMBER: Rule = [/^(?:0x[\da-f]+|\d*\.?\d+)/i, "number"];
const LINE_COMMENT: Rule = [/^\/\/.*/, "comment"];
const CALL: Rule = [/^\w+(?=\s*\()/, "typeName"];

const GS2: Rule[] = [
  [/^\/\/#(?:CLIENTSIDE|GS1|GS2)/, "macroName"],
  LINE_COMMENT,
  CHARACTER,
  NUMBER,
  [
    /^(?:public|function|if|else|elseif|for|while|do|break|continue|return|new|with|switch|case|default|const|enum|in|xor|SPC|NL|TAB)\b/,
    "keyword",
  ],
  [/^(?:true|false|null|pi)\b/, "atom"],
  [/^(?:thiso?|playero?|level|temp|params)\b/, "macroName"],
  CALL,
  [/^[\w$]+/, null],
];

const SOULFU: Rule[] = [
  LINE_COMMENT,
  [/^#\w+/, "macroName"],
  [/^"[^"]*"?/, "string"],
  CHARACTER,
  NUMBER,
  [/^(?:if|else|while|return|int|float)\b/i, "keyword"],
  CALL,
  [/^\w+/, null],
];

const ASSEMBLY_HEAD: Rule[] = [
  [/^[\da-f .]*\|/i, "meta"],
  [/^;.*/, "comment"],
  [/^[^\s;"]+:/, "labelName"],
  [/^\.\w+/, "keyword"],
  [/^[^\s;"]+/, "typeName"],
];

const ASSEMBLY_OPERAND: Rule[] = [
  [/^;.*/, "comment"],
  STRING,
  [/^-?\.?\d[\w.+-]*/, "number"],
  [/^L_?[\da-f]+\b/i, "labelName"],
  [/^[^\s,;"]+/, null],
];

function tokenBy(rules: Rule[], stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  const rule = rules.find(([pattern]) => stream.match(pattern));
  if (!rule) stream.next();
  return rule?.[1] ?? null;
}

/** GS2's block comments and strings may span lines. Each pattern matches the rest of one. */
const GS2_SPANS = { comment: /^.*?\*\//, string: /^(?:[^"\\]|\\.)*"/ };

const gs2: StreamParser<{ inside?: keyof typeof GS2_SPANS }> = {
  startState: () => ({}),
  token(stream, state) {
    const inside =
      state.inside ?? (stream.match("/*") ? "comment" : stream.match('"') ? "string" : undefined);
    if (!inside) return tokenBy(GS2, stream);
    state.inside = stream.match(GS2_SPANS[inside]) ? undefined : inside;
    if (state.inside) stream.skipToEnd();
    return inside;
  },
  languageData: { commentTokens: { line: "//" } },
};

const soulfu: StreamParser<unknown> = {
  token: (stream) => tokenBy(SOULFU, stream),
  languageData: { commentTokens: { line: "//" } },
};

const assembly: StreamParser<{ afterHead: boolean }> = {
  startState: () => ({ afterHead: false }),
  token(stream, state) {
    if (stream.sol()) state.afterHead = false;
    const tag = tokenBy(state.afterHead ? ASSEMBLY_OPERAND : ASSEMBLY_HEAD, stream);
    state.afterHead ||= tag === "keyword" || tag === "typeName";
    return tag;
  },
  languageData: { commentTokens: { line: ";" } },
};

const hex: StreamParser<unknown> = {
  token(stream) {
    if (stream.sol()) return tokenBy([[/^\w+:/, "meta"]], stream);
    if (stream.match(/^ \w\w/)) return stream.current() === " 00" ? "meta" : null;
    stream.skipToEnd();
    return "string";
  },
};

export const LANGUAGES = {
  gs2: StreamLanguage.define(gs2),
  soulfu: StreamLanguage.define(soulfu),
  assembly: StreamLanguage.define(assembly),
  hex: StreamLanguage.define(hex),
};

export type LanguageName = keyof typeof LANGUAGES;
