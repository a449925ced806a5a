//! The exact bytes of both modes.

use crate::*;
use bytewright_gs2::compile::Header;

#[test]
fn compat_gives_the_reference_bytes_for_every_probe() {
    for (path, source) in files("probes", "gs2") {
        let expected = std::fs::read(path.with_extension("gs2bc")).unwrap();
        assert_eq!(
            bytecode_with(source, &options(Mode::Compat)),
            expected,
            "{path:?}"
        );
    }
}

#[test]
fn every_defect_probe_draws_a_warning_in_compat() {
    for (path, source) in files("probes", "gs2") {
        let is_defect = path
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("defect-");
        assert!(
            !is_defect || !compile_with(source, &options(Mode::Compat)).1.is_empty(),
            "{path:?}"
        );
    }
}

#[test]
fn sound_code_has_the_same_bytes_in_both_modes() {
    for source in [
        "x = -a * b; y = -2 / c;",
        "a = b = c = 1;",
        "if (a && b || !c) { f(); }",
        "x = !(a || b); y = -(a < b && c < d);",
        "switch (x) { case 1: f(); break; case 2: default: return; }",
        "function f() { if (a) return 1; else return 2; }",
        "function f() {} function f() {}",
        "x = o.(@a[0]); y = -2147483648;",
        "do = 1; { a }; b = 5.size;",
    ] {
        let compat = bytecode_with(source, &options(Mode::Compat));
        // The array statement is the one leak here.
        assert_eq!(
            bytecode(source) == compat,
            !source.starts_with("do"),
            "{source}"
        );
    }
}

#[test]
fn corrections_have_the_official_shape() {
    for (source, expected) in [
        (
            "a[i] += 1;",
            r#"TYPE_VAR "a", CONV_TO_OBJECT, TYPE_VAR "i", CONV_TO_FLOAT, TYPE_VAR "a", CONV_TO_OBJECT, TYPE_VAR "i", CONV_TO_FLOAT, ARRAY, CONV_TO_FLOAT, TYPE_NUMBER 1, ADD, ARRAY_ASSIGN"#,
        ),
        (
            "x = 1 && 2 || 3;",
            r#"TYPE_VAR "x", TYPE_NUMBER 1, AND 4 i16, TYPE_NUMBER 2, OR 6 i16, TYPE_NUMBER 3, INLINE_CONDITIONAL, ASSIGN"#,
        ),
        (
            "if (k = 1);",
            r#"TYPE_VAR "k", TYPE_NUMBER 1, EQ, IF 4 i16"#,
        ),
        (
            "x = s.substring(2);",
            r#"TYPE_VAR "x", TYPE_VAR "s", CONV_TO_STRING, TYPE_NUMBER 2, TYPE_NUMBER -1, OBJ_SUBSTR, ASSIGN"#,
        ),
        (
            "x = 1 in <2, 3|;",
            r#"TYPE_VAR "x", TYPE_NUMBER 1, TYPE_NUMBER 2, TYPE_NUMBER 3, IN_RANGE 2, ASSIGN"#,
        ),
        (
            "destroy;",
            r#"TYPE_ARRAY, TYPE_VAR "destroy", CALL, INDEX_DEC"#,
        ),
        (
            "do int(1); while (0);",
            "CMD_CALL, TYPE_NUMBER 1, INT, INDEX_DEC, TYPE_NUMBER 0, SET_INDEX_TRUE 0",
        ),
    ] {
        assert_eq!(
            bytecode(source),
            assembled(&format!("{expected}, RET")),
            "{source}"
        );
    }
}

#[test]
fn compat_follows_the_reference_into_its_corners() {
    for (source, expected) in [
        (
            "f(1 && 2) || 3;",
            r#"TYPE_ARRAY, TYPE_NUMBER 1, AND 8 i16, TYPE_NUMBER 2, TYPE_VAR "f", CALL, CONV_TO_FLOAT, OR 9 i16, TYPE_NUMBER 3, INLINE_CONDITIONAL"#,
        ),
        (
            "(a = b += 1).m = 2;",
            r#"TYPE_VAR "a", TYPE_VAR "b", COPY_LAST_OP, CONV_TO_FLOAT, TYPE_NUMBER 1, ADD, ASSIGN, ASSIGN, CONV_TO_OBJECT, TYPE_VAR "m", MEMBER_ACCESS, COPY_LAST_OP, TYPE_NUMBER 2, ASSIGN"#,
        ),
        (
            "switch (function () break;) { default: ; }",
            r#".function "public.function_100_1" 2, SET_INDEX 1 i16, SET_INDEX 8 i16, TYPE_ARRAY, FUNC_PARAMS_END, JMP, SET_INDEX 13 i16, TYPE_NUMBER 0, RET, THIS, TYPE_VAR "function_100_1", MEMBER_ACCESS, CONV_TO_OBJECT, SET_INDEX 1, INDEX_DEC"#,
        ),
        (
            "this.(x[1]) = 2;",
            r#"THIS, TYPE_VAR "x", CONV_TO_OBJECT, TYPE_NUMBER 1, TYPE_NUMBER 2, ARRAY_ASSIGN"#,
        ),
    ] {
        assert_eq!(
            bytecode_with(source, &options(Mode::Compat)),
            assembled(&format!("{expected}, RET")),
            "{source}"
        );
    }
}

#[test]
fn only_the_jumps_that_need_it_are_wide() {
    let source = format!(
        "if (c) a = 1; function f() {{ {} }}",
        "a = 1;".repeat(11_000)
    );
    let listing = listing(&bytecode(&source));
    assert!(listing.contains("OP_IF L6 i16\n") && listing.contains("OP_SET_INDEX L33013\n"));
    assert_eq!(
        compile_with(source, &options(Mode::Compat)).1[0].code.name,
        "compat-long-jump"
    );
}

#[test]
fn the_header_key_follows_the_code() {
    let header = Header::Named {
        kind: "weapon".into(),
        name: "A,B".into(),
        cacheable: true,
    };
    let with_header = |source| {
        bytecode_with(
            source,
            &Options {
                header: header.clone(),
                ..Options::default()
            },
        )
    };
    let (first, second) = (with_header("a = 1;"), with_header("a = 2;"));
    assert!(first.starts_with(b" 7weapon,A,B,1,"));
    assert_eq!(first, with_header("a  =  1;"));
    assert_eq!(read(&first).header.unwrap().name(), b"A,B");
    assert_ne!(
        read(&first).header.unwrap().key,
        read(&second).header.unwrap().key
    );
}

#[test]
fn joined_classes_are_the_literals_passed_to_join() {
    let (scripts, _) = compile_with(
        r#"join("b"); this.join("a"); join("b"); join(c); join("d" @ e);"#,
        &Options::default(),
    );
    assert_eq!(scripts[0].joined_classes, [b"a", b"b"]);
}
