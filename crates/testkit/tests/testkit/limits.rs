//! Long and deep input on a small stack. WebAssembly has 1 MiB.

use bytewright::{Format, Input, Mod, Mode};
use bytewright_testkit::scaling::{Layout, SHAPES};
use bytewright_testkit::{formatting, gs2, promises};

fn on_a_stack_of(size: usize, work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(size)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn flat_input_has_no_limit() {
    // Unoptimised code that recursed along these parts would overflow this stack.
    on_a_stack_of(512 << 10, || {
        let scripts = SHAPES.iter().filter(|shape| shape.layout == Layout::Script);
        for shape in scripts.filter(|shape| shape.is_gs2()) {
            let source = shape.text(1000).into_bytes();
            for mode in [Mode::Corrected, Mode::Compat] {
                assert_eq!(
                    gs2::compile(&source, mode).is_ok(),
                    !shape.has_errors(),
                    "{}",
                    shape.name
                );
            }
            promises::default_output_verifies(&source).expect(shape.name);
            formatting::holds(Input::new("a.gs2", &source), &Mod::default()).expect(shape.name);
            promises::output_decompiles(&source, Mode::Corrected).expect(shape.name);
        }
    });
}

#[test]
fn nesting_is_compiled_or_refused() {
    let nestings = [
        ["x = ", "(", "a", ")", ";"],
        ["x = ", "!", "a", "", ";"],
        ["x = ", "-(1 + ", "a", ")", ";"],
        ["x = ", "a && (b || ", "a", ")", ";"],
        ["x = ", "f(", "a", ")", ";"],
        ["x = ", "a[", "a", "]", ";"],
        ["x = ", "a.(\"\" @ ", "a", ")", ";"],
        ["x = ", "{", "a", "}", ";"],
        ["x = ", "a ? ", "a", " : b", ";"],
        ["x = ", "a in |1, (", "a", ")|", ";"],
        ["", "{ ", "f();", " }", ""],
        ["", "if (a) ", "f();", " else g();", ""],
        ["", "for (v : a) ", "f();", "", ""],
        ["", "do ", "f();", " while (a);", ""],
        ["", "with (a) ", "return;", "", ""],
        ["", "switch (a) { case 1: ", "f();", " }", ""],
        ["", "new A(b) { ", "f();", " }", ""],
        ["", "f(function () { ", "f();", " });", ""],
    ];
    // Unoptimised frames are several times larger than those that the limit was chosen for.
    let size = if cfg!(debug_assertions) {
        4 << 20
    } else {
        1 << 20
    };
    on_a_stack_of(size, move || {
        for [before, open, middle, close, after] in nestings {
            let nested = |depth| {
                [
                    before,
                    &open.repeat(depth),
                    middle,
                    &close.repeat(depth),
                    after,
                ]
                .concat()
            };
            let is_accepted =
                |&depth: &usize| gs2::compile(nested(depth).as_bytes(), Mode::Corrected).is_ok();
            let deepest = Vec::from_iter(1..1000).partition_point(is_accepted);
            assert!(
                (40..=257).contains(&deepest),
                "`{open}` nests {deepest} deep"
            );

            let source = nested(deepest).into_bytes();
            promises::default_output_verifies(&source).expect(open);
            formatting::holds(Input::new("a.gs2", &source), &Mod::default()).expect(open);
            for mode in [Mode::Corrected, Mode::Compat] {
                promises::bytecode(Format::Gs2, &gs2::bytecode(&source, mode).expect(open))
                    .expect(open);
                let refusal = gs2::compile(nested(20_000).as_bytes(), mode).diagnostics;
                assert!(
                    refusal.iter().any(|error| error.code.name == "too-deep"),
                    "{open}"
                );
            }
        }
    });
}
