use bytewright_testkit::shrink::shrink;

#[test]
fn only_what_the_failure_needs_is_kept() {
    let source = b"function f(a) { if (a > 1) { g(1, -(b * 2), 3); } else return 4; }";
    let shrunk = shrink(source, |candidate| {
        candidate.windows(3).any(|part| part == b"b *")
    });
    assert_eq!(shrunk.trim_ascii(), b"b *");
}
