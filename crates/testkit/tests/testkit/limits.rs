//! Long and deep input, through every command, on a stack as small as WebAssembly's.

use bytewright::{Format, Mode};
use bytewright_testkit::scaling::SHAPES;
use bytewright_testkit::{gs2, promises};

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    // Unoptimised frames are several times larger than those that the limit was chosen for.
    let size = if cfg!(debug_assertions) {
        4 << 20
    } else {
        1 << 20
    };
    std::thread::Builder::new()
        .stack_size(size)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]

fn flat_input_has_no_limit() {
    on_a_small_stack(|| {
        for shape in SHAPES.iter().filter(|shape| shape.is_gs2()) {
            let source = shape.text(1000).into_bytes();
            for mode in [Mode::Corrected, Mode::Compat] {
                assert_eq!(
                    gs2::compile(&source, mode).is_ok(),
                    !shape.has_errors(),
                    "{}",
                    shape.name
                );
            }
            promises::gs2_source(&source).expect(shape.name);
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
    on_a_small_stack(move || {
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
                (40..=256).contains(&deepest),
                "`{open}` nests {deepest} deep"
            );

            let source = nested(deepest).into_bytes();
            promises::default_output_verifies(&source).expect(open);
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
