//! Uses every public item, with its type spelled out. These are promised for good, so a line may be
//! added here, but none changed.

use bytewright::{
    Archive, Code, CompileOptions, Decompiled, Diagnostic, Fix, Format, FunctionInfo, GraphOptions,
    Header, HeaderInfo, Info, Input, Kind, ListedInstruction, Listing, Location, Locator, Member,
    MemberInfo, Mod, Mode, Notation, Place, Related, Report, Script, SectionInfo, Severity, Side,
    SourceMark, Span, TokenKind, Verdict, Warnings,
};
use std::fmt::Debug;
use std::hash::Hash;

const DOOR: &[u8] = b"join(\"lock\");\nfunction onCreated() { hide(); }";

fn door() -> Script {
    let mut options = CompileOptions::default();
    options.mode = Mode::Corrected;
    options.side = Some(Side::All);
    options.source_map = true;
    options.header = Some(Header::Named {
        kind: b"class".to_vec(),
        name: b"door".to_vec(),
        cacheable: false,
    });
    let report: Report<Vec<Script>> = bytewright::compile(Input::new("door.gs2", DOOR), &options);
    report.output.unwrap().remove(0)
}

#[test]
fn the_types_have_the_usual_traits() {
    fn shared<T: Clone + Debug + Send + Sync>() {}
    fn value<T: Clone + Debug + Eq + Send + Sync + 'static>() {}
    fn key<T: Copy + Debug + Eq + Hash + Send + Sync + 'static>() {}
    fn default<T: Default>() {}

    shared::<(Input<'_>, Locator<'_>, Archive<'_>, Member<'_>, Mod)>();
    value::<(CompileOptions, Header, Script, GraphOptions, Warnings)>();
    value::<(Listing, ListedInstruction<'_>, Decompiled, Report<()>)>();
    value::<(Info, HeaderInfo, SectionInfo, FunctionInfo, MemberInfo)>();
    value::<(Diagnostic, Place, Related, Fix)>();
    key::<(Severity, Verdict, TokenKind, Mode, Side, &Code)>();
    key::<(Format, Kind, Notation, Span, SourceMark, Location)>();
    default::<(CompileOptions, GraphOptions, Mod, Info, Report<()>, Span)>();
    assert_eq!(
        <(Mode, Notation, Warnings)>::default(),
        (Mode::Corrected, Notation::Svg, Warnings::All)
    );
}

#[test]
fn formats_and_kinds_keep_their_names() {
    for (format, names) in [
        (Format::Gs2, ["gs2", "GS2", "gs2", "gs2asm", "gs2bc"]),
        (Format::SoulFu, ["soulfu", "SoulFu", "SRC", "sfasm", "RUN"]),
    ] {
        let found = [
            format.name(),
            &format.to_string(),
            format.source_extension(),
            format.assembly_extension(),
            format.bytecode_extension(),
        ];
        assert_eq!(found, names);
        assert_eq!(Format::from_name(names[0]), Some(format));
    }
    for (kind, name, limit) in [
        (Kind::Source, "source", 64_u64 << 20),
        (Kind::Assembly, "assembly", 64 << 20),
        (Kind::Bytecode, "bytecode", 64 << 20),
        (Kind::Archive, "archive", 1 << 30),
        (Kind::Defines, "defines", 64 << 20),
        (Kind::Other, "other", 64 << 20),
    ] {
        assert_eq!((kind.name(), kind.size_limit()), (name, limit));
        let refusal: Result<(), Box<Diagnostic>> = kind.check_size(limit + 1);
        assert!(refusal.is_err() && kind.check_size(limit).is_ok());
    }
    assert_eq!(
        bytewright::by_extension("a.nw"),
        Some((Format::Gs2, Kind::Source))
    );
}

#[test]
fn a_script_says_where_it_comes_from() {
    let script = door();
    assert_eq!(script.npc, None::<u32>);
    assert_eq!(script.joined_classes, vec![b"lock".to_vec()]);
    let first: SourceMark = script.source_map[0];
    assert_eq!(first.instruction, 0_u32);
    let locator: Locator<'_> = Input::new("", DOOR).locator();
    assert_eq!(locator.locate(first.offset).line, 1);
    assert_eq!(locator.text(), DOOR);
}

#[test]
fn the_options_choose_a_part_of_a_weapon() {
    let weapon = b"GRAWP001\nREALNAME Bow\nSCRIPT\nsave();\n//#CLIENTSIDE\nshoot();\nSCRIPTEND\n";
    for (side, call) in [(Side::Client, "shoot"), (Side::Server, "save")] {
        let mut options = CompileOptions::default();
        (options.mode, options.side) = (Mode::Compat, Some(side));
        options.header = Some(Header::FromFile);
        let scripts = bytewright::compile(Input::new("", weapon), &options).output;
        let info = bytewright::info(Input::new("", &scripts.unwrap()[0].bytecode)).output;
        assert_eq!(info.unwrap().top_level_calls, [call.as_bytes()]);
    }
}

#[test]
fn a_report_holds_diagnostics() {
    let input = Input::new("a.gs2", b"x = 1 y = 2;").with_format(Format::Gs2);
    assert_eq!((input.name(), input.bytes().len()), ("a.gs2", 12));
    let report: Report<()> = bytewright::check(input, &CompileOptions::default());
    let counts: [usize; 3] = [report.errors, report.warnings, report.omitted];
    assert_eq!((report.is_ok(), counts), (false, [1, 0, 0]));

    let found: &Diagnostic = &report.diagnostics[0];
    let code: &'static Code = found.code;
    assert_eq!(
        (code.name, code.severity),
        ("missing-semicolon", Severity::Error)
    );
    assert!(bytewright::codes().any(|known| known.summary == code.summary));
    let error: &dyn std::error::Error = found;
    assert!(error.to_string().starts_with("error[missing-semicolon]: "));
    assert!(found.is_error() && found.message.contains(';') && found.help.is_some());
    assert_eq!(found.place, Place::Text(Span { start: 5, end: 5 }));
    let fix: &Fix = found.fix.as_ref().unwrap();
    assert_eq!((fix.span.range(), fix.replacement.as_str()), (5..5, ";"));
    let at: Location = input.locator().locate(5);
    assert_eq!([at.line, at.column, at.utf16], [1_u32, 6, 5]);
    assert_eq!(report.map(|()| 1).output, None);

    let unclosed = bytewright::check(Input::new("", b"x = (1;"), &CompileOptions::default());
    let related: &Related = unclosed.diagnostics[0].related.as_ref().unwrap();
    assert!(related.span.start == 6 && !related.message.is_empty());
}

#[test]
fn bytecode_has_places_of_its_own() {
    let place = |bytes: &[u8]| {
        let report = bytewright::check(Input::new("a.gs2bc", bytes), &CompileOptions::default());
        report.diagnostics[0].place.clone()
    };
    let bytecode = door().bytecode;
    assert!(matches!(place(&bytecode[..60]), Place::Byte(1_u32..)));

    let listing = bytewright::disassemble(Input::new("", &bytecode));
    let mut listing = listing.output.unwrap();
    let first = listing.instructions().next().unwrap();
    let (offset, line) = (first.offset, first.line as usize - 1);
    let mut lines: Vec<_> = listing.text.lines().collect();
    lines.insert(line, "OP_ADD");
    listing.text = lines.join("\n");
    let broken = bytewright::assemble(Input::new("", listing.text.as_bytes()));
    let expected = Place::Instruction {
        offset,
        index: 0,
        function: None,
    };
    assert_eq!(place(&broken.output.unwrap()), expected);

    let not_assembly = bytewright::assemble(Input::new("", DOOR));
    assert_eq!(not_assembly.diagnostics[0].place, Place::File);
}

#[test]
fn warnings_can_be_chosen() {
    let severities = |warnings: Warnings| -> Vec<Severity> {
        let input = Input::new("", b"if (this.a = 1) hide();").with_warnings(&warnings);
        let found = bytewright::check(input, &CompileOptions::default()).diagnostics;
        found.iter().map(|found| found.code.severity).collect()
    };
    assert_eq!(severities(Warnings::All), [Severity::Warning]);
    assert_eq!(severities(Warnings::None), []);
    let allowed = vec!["assignment-in-condition".to_owned()];
    assert_eq!(severities(Warnings::Except(allowed)), []);
}

#[test]
fn bytecode_is_listed() {
    let bytecode: Vec<u8> = door().bytecode;
    let listing: Listing = bytewright::disassemble(Input::new("", &bytecode))
        .output
        .unwrap();
    let last: ListedInstruction<'_> = listing.instructions().last().unwrap();
    let parts: (Option<&str>, &str, Vec<&str>, Option<&str>) =
        (last.label, last.mnemonic, last.operands, last.comment);
    let line = listing.text.lines().nth(last.line as usize - 1).unwrap();
    assert!(line.contains(parts.1));

    let tokens: Vec<(TokenKind, Span)> = listing.tokens().collect();
    for kind in [
        TokenKind::Annotation,
        TokenKind::Label,
        TokenKind::Directive,
        TokenKind::Mnemonic,
        TokenKind::Number,
        TokenKind::Word,
        TokenKind::String,
        TokenKind::Comment,
    ] {
        assert!(tokens.iter().any(|token| token.0 == kind), "{kind:?}");
    }
    let again: Report<Vec<u8>> = bytewright::assemble(Input::new("", listing.text.as_bytes()));
    assert_eq!(again.output, Some(bytecode));
}

#[test]
fn bytecode_is_decompiled_and_drawn() {
    let bytecode = door().bytecode;
    let input = Input::new("", &bytecode);
    let source: Decompiled = bytewright::decompile(input).output.unwrap();
    assert!(source.complete && source.text.starts_with(b"//"));
    assert_eq!(source.verdict, Verdict::Identical);
    assert_ne!(Verdict::IdenticalWithCompat, Verdict::NotIdentical);

    let mut options = GraphOptions::default();
    options.function = Some("oncreated".to_owned());
    options.notation = Notation::Dot;
    let drawing: Report<String> = bytewright::graph(input, &options);
    assert!(drawing.output.unwrap().contains("digraph"));
}

#[test]
fn bytecode_is_described() {
    let bytecode = door().bytecode;
    let info: Info = bytewright::info(Input::new("", &bytecode)).output.unwrap();
    assert_eq!(
        (info.size, info.official, info.linked),
        (bytecode.len(), Some(false), None::<bool>)
    );
    assert!(info.strings.contains(&b"lock".to_vec()));
    let header: HeaderInfo = info.header.unwrap();
    assert_eq!(
        (header.kind, header.name, header.cacheable),
        (b"class".to_vec(), b"door".to_vec(), false)
    );
    let code: &SectionInfo = &info.sections[3];
    let function: &FunctionInfo = &info.functions[0];
    assert_eq!((code.name, &*function.name), ("code", &b"onCreated"[..]));
    assert_eq!(
        (function.signature.as_deref(), function.fast),
        (None, false)
    );
    assert_eq!(function.calls, [b"hide"]);
    assert!(function.instructions <= function.size && function.size < code.size);
    assert!(function.offset < info.size);
}

#[test]
fn an_archive_is_a_mod() {
    let file = [
        &b"----------------SOULFU DATA FILE0000000000000001----------------"[..],
        b"\0\0\0\0\x01\0\0\x10DEFINE\0\0----------------#define LIVES 3\0",
    ]
    .concat();
    let input = Input::new("datafile.sdf", &file);
    let archive: Archive<'_> = Archive::read(input).output.unwrap();
    let members: &[Member<'_>] = archive.members();
    assert_eq!((members[0].name(), members[0].size()), ("DEFINE.TXT", 16));
    let defines: Vec<u8> = archive.member("define.txt").unwrap().contents();
    assert_eq!(defines, b"#define LIVES 3\n");
    let listed: &MemberInfo = &bytewright::info(input).output.unwrap().members[0];
    assert_eq!((listed.name.as_str(), listed.size), ("DEFINE.TXT", 16));

    let compiles = |within: Mod| {
        let script = Input::new("A.SRC", b"int Spawn()\n  return(LIVES)\n").with_mod(&within);
        bytewright::compile(script, &CompileOptions::default()).is_ok()
    };
    assert!(compiles(archive.to_mod()));
    assert!(!compiles(archive.to_mod_with_defines(b"")));
    assert!(compiles(Mod::new([("DEFINE.TXT", defines)]).whole()));
}

#[cfg(feature = "json")]
#[test]
fn every_report_has_a_json_shape() {
    use bytewright::json;

    fn fields<T: json::Output>(input: Input<'_>, report: Report<T>) -> String {
        let value = serde_json::to_value(json::report(input, &report)).unwrap();
        let mut fields = value.as_object().unwrap().clone();
        for shared in "format kind ok errors warnings omitted diagnostics".split(' ') {
            assert!(fields.remove(shared).is_some(), "{shared}");
        }
        fields.keys().cloned().collect::<Vec<_>>().join(" ")
    }

    let (bytecode, options) = (door().bytecode, CompileOptions::default());
    let (source, code) = (Input::new("", DOOR), Input::new("", &bytecode));
    let listing = bytewright::disassemble(code);
    let text = listing.output.clone().unwrap().text;
    let assembly = Input::new("", text.as_bytes());
    let found = [
        fields(source, bytewright::check(source, &options)),
        fields(source, bytewright::compile(source, &options)),
        fields(assembly, bytewright::assemble(assembly)),
        fields(code, listing),
        fields(code, bytewright::decompile(code)),
        fields(code, bytewright::graph(code, &GraphOptions::default())),
        fields(code, bytewright::info(code)),
    ];
    let expected = [
        "",
        "scripts",
        "size",
        "instructions text",
        "complete text trailerDiffers verdict",
        "text",
        "info",
    ];
    assert_eq!(found, expected);
}
