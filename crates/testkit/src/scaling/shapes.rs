//! Inputs that grow in one direction only.

/// An input with one repeated part.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// What it is called in reports.
    pub name: &'static str,
    /// How the parts are stored.
    pub layout: Layout,
    /// The name of the file that holds it, or of each file. `%` is the part's number.
    file: &'static str,
    /// What stands before the parts, one part, and what follows.
    pieces: [&'static str; 3],
}

/// How the parts of a [`Shape`] are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In one script.
    Script,
    /// In one file, as a script each.
    Level,
    /// In a file each.
    Folder,
    /// In a SoulFu archive, as a source and its bytecode each.
    Archive,
}

impl Shape {
    /// The text with `count` parts. All parts are equally long.
    pub fn text(&self, count: usize) -> String {
        let [before, part, after] = self.pieces;
        let parts: String = (0..count).map(|index| numbered(part, index)).collect();
        [before, &parts, after].concat()
    }

    /// The name and text of each source file, for `count` parts.
    pub fn files(&self, count: usize) -> Vec<(String, String)> {
        let file = |index| (numbered(self.file, index), numbered(self.pieces[1], index));
        match self.layout {
            Layout::Script | Layout::Level => vec![(self.file.to_owned(), self.text(count))],
            Layout::Folder | Layout::Archive => (0..count).map(file).collect(),
        }
    }

    /// Whether it is GS2.
    pub fn is_gs2(&self) -> bool {
        !self.file.ends_with(".SRC")
    }

    /// Whether it is meant to be refused.
    pub fn has_errors(&self) -> bool {
        self.name.contains("errors")
    }
}

fn numbered(pattern: &str, index: usize) -> String {
    pattern.replace('%', &(1_000_000 + index).to_string())
}

const fn shape(
    name: &'static str,
    layout: Layout,
    file: &'static str,
    pieces: [&'static str; 3],
) -> Shape {
    Shape {
        name,
        layout,
        file,
        pieces,
    }
}

const fn gs2(name: &'static str, pieces: [&'static str; 3]) -> Shape {
    shape(name, Layout::Script, "script.gs2", pieces)
}

const fn soulfu(name: &'static str, pieces: [&'static str; 3]) -> Shape {
    shape(name, Layout::Script, "SCRIPT.SRC", pieces)
}

/// A SoulFu script that calls the first of its neighbours.
const NEIGHBOUR: &str = "int Get()\n  return(1)\nint Spawn()\n  return(S1000000.Get())\n";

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
    gs2("quote-errors", ["", "x = ) \\\"\n", "\""]),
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
    gs2("gs1-errors", ["", "say22 Mind the step;\n", ""]),
    shape("markers", Layout::Script, "script.gs2", ["//#CLIENTSIDE\n", "//#GS1\ng();\n//#GS2\nf();\n", ""]),
    shape("weapon", Layout::Script, "weaponBow.txt", ["GRAWP001\r\nREALNAME Bow\r\nSCRIPT\r\n", "f(%);\r\n", "SCRIPTEND\r\n"]),
    shape("npcs", Layout::Level, "level.nw", ["GLEVNW01\n", "NPC - 1 1\n//#CLIENTSIDE\nf(%);\nNPCEND\n", ""]),
    shape("npcs-with-warnings", Layout::Level, "level.nw", ["GLEVNW01\n", "NPC - 1 1\nif (a = 1) f();\nNPCEND\n", ""]),
    shape("npcs-with-errors", Layout::Level, "level.nw", ["GLEVNW01\n", "NPC - 1 1\na = ;\nNPCEND\n", ""]),
    shape("files", Layout::Folder, "s%.gs2", ["", "function f() { return g(%); }\n", ""]),
    shape("files-with-errors", Layout::Folder, "s%.gs2", ["", "a = ;\n", ""]),
    soulfu("soulfu-statements", ["Spawn()\n  int a\n  a = 1\n", "  a = a + 2\n", ""]),
    soulfu("soulfu-branches", ["Spawn()\n  int a\n  a = 1\n", "  if(a)\n    a++\n", "  a++\n"]),
    soulfu("soulfu-functions", ["", "G%()\n  return(1)\n", ""]),
    soulfu("soulfu-strings", ["Spawn()\n  int a\n", "  a = \"%\"\n", ""]),
    soulfu("soulfu-macros", ["", "#define M% %\n", "Spawn()\n  return(1)\n"]),
    soulfu("soulfu-errors", ["Spawn()\n", "  a% = b%\n", ""]),
    shape("soulfu-files", Layout::Folder, "S%.SRC", ["", NEIGHBOUR, ""]),
    shape("soulfu-call-errors", Layout::Folder, "S%.SRC", ["", "Spawn()\n  T%.Get()\n", ""]),
    shape("soulfu-archive", Layout::Archive, "S%.SRC", ["", NEIGHBOUR, ""]),
];
