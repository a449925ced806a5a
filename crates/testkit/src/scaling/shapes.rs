//! Scripts that grow in one direction only.

/// A script with one repeated part.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// What it is called in reports.
    pub name: &'static str,
    /// The name of the file that holds it.
    pub file: &'static str,
    /// What stands before the parts, one part, and what follows. `%` is the part's number.
    pieces: [&'static str; 3],
}

impl Shape {
    /// The script with `count` parts. All parts are equally long.
    pub fn text(&self, count: usize) -> String {
        let [before, part, after] = self.pieces;
        let parts = (0..count).map(|number| part.replace('%', &(1_000_000 + number).to_string()));
        [before, &parts.collect::<String>(), after].concat()
    }

    /// Whether it is GS2. SoulFu's format ends at 64 KiB, so its scripts must stay small.
    pub fn is_gs2(&self) -> bool {
        !self.file.ends_with(".SRC")
    }

    /// Whether it is meant to be refused.
    pub fn has_errors(&self) -> bool {
        self.name.contains("errors")
    }
}

const fn shape(file: &'static str, name: &'static str, pieces: [&'static str; 3]) -> Shape {
    Shape { name, file, pieces }
}

const fn gs2(name: &'static str, pieces: [&'static str; 3]) -> Shape {
    shape("script.gs2", name, pieces)
}

const fn soulfu(name: &'static str, pieces: [&'static str; 3]) -> Shape {
    shape("SCRIPT.SRC", name, pieces)
}

/// Every shape.
#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    gs2("statements", ["function f() {\n", "a = g(b, 1);\n", "}"]),
    gs2("branches", ["function f() {\n", "if (a && b) g(); else c++;\n", "}"]),
    gs2("loops", ["function f() {\n", "for (v : a) { while (b) if (c) break; }\n", "}"]),
    gs2("breaks", ["function f() { while (a) {\n", "if (b) break; if (c) continue;\n", "} }"]),
    gs2("functions", ["", "function f%(a) { return g%(a); }\n", ""]),
    gs2("duplicate-functions", ["", "function f() { }\n", ""]),
    gs2("lambdas", ["function f() {\n", "g(function () { return 1; });\n", "}"]),
    gs2("strings", ["function f() {\n", "join(\"s%\");\n", "}"]),
    gs2("floats", ["function f() {\n", "a = -1.%; b = 1.%;\n", "}"]),
    gs2("constants", ["", "const K% = %; a = K%;\n", ""]),
    gs2("enum", ["enum E { ", "M%, ", "LAST } a = E.LAST;"]),
    gs2("long-string", ["a = \"", "%\\n", "\";"]),
    gs2("joins", ["a = b", " @ c", ";"]),
    gs2("sums", ["a = b", " + -c * 2", ";"]),
    gs2("logic-test", ["if (b", " && c || d", ") f();"]),
    gs2("logic-value", ["a = b", " && c || d", ";"]),
    gs2("ternaries", ["a = ", "b ? 1 : ", "2;"]),
    gs2("members", ["a = b", ".c", ";"]),
    gs2("calls", ["a = b", ".c(1)[2]", ";"]),
    gs2("methods", ["a = b", ".trim().substring(1, 2)", ";"]),
    gs2("else-if", ["if (a) f();", " else if (a == %) g();", ""]),
    gs2("cases", ["switch (a) {\n", "case %: f(); break;\n", "}"]),
    gs2("labels", ["switch (a) {\n", "case %:\n", "f(); }"]),
    gs2("items", ["a = {", "%, ", "0};"]),
    gs2("arguments", ["f(", "a ? b : c, ", "0);"]),
    gs2("warnings-on-a-line", ["", "if (a = 1) b; ", ""]),
    gs2("errors-on-a-line", ["", "a = ; ) é ", ""]),
    gs2("gs1-errors", ["", "say2 Mind the step;\n", ""]),
    shape("level.nw", "npcs-with-errors", ["GLEVNW01\n", "NPC - 1 1\na = ;\nNPCEND\n", ""]),
    soulfu("soulfu-statements", ["Spawn()\n  int a\n  a = 1\n", "  a = a + 2\n", ""]),
    soulfu("soulfu-branches", ["Spawn()\n  int a\n  a = 1\n", "  if(a)\n    a++\n", "  a++\n"]),
    soulfu("soulfu-functions", ["", "G%()\n  return(1)\n", ""]),
    soulfu("soulfu-strings", ["Spawn()\n  int a\n", "  a = \"%\"\n", ""]),
    soulfu("soulfu-macros", ["", "#define M% %\n", "Spawn()\n  return(1)\n"]),
    soulfu("soulfu-errors", ["Spawn()\n", "  a% = b%\n", ""]),
];
