//! Every operator and built-in, with every pair from a set of awkward operands.

const OPERANDS: [&str; 14] = [
    "0", "1", "-1", "2.5", "-2.5", "5", r#""""#, r#""ab""#, r#""AB""#, r#""3x""#, r#""b,a""#,
    "null", "unset", "{1, 5}",
];

const FORMS: &str = r#"a + b; a - b; a * b; a / b; a % b; a ^ b; a & b; a | b; a xor b; a << b; a >> b;
    a == b; a != b; a < b; a <= b; a > b; a >= b; a && b; a || b; a @ b; a in b; a in |b, 2.5|;
    a in <b, 5>; -a; !a; ~a; a ? 1 : 2; ++a; int(a); float(a); abs(a); sin(a); cos(a); arctan(a); exp(a);
    log(a, b); min(a, b); max(a, b); vecx(a); vecy(a); getangle(a, b); getdir(a, b); char(a);
    a.length(); a.trim(); a.pos(b); a.positions(b); a.charat(b); a.substring(b); a.substring(1, b);
    a.starts(b); a.ends(b); a.tokenize(b); a.size(); a.type(); a.index(b); a[b]; a.indices(b);
    a.subarray(b); format("%d|%5s|%.2f", a, b, b); format("%-4i|%03d|%g|%e", a, a, b, b);
    format("%x", a)"#;

/// Each form, with its cases: assignments to `a` and `b`, and then the form.
pub(super) fn all() -> impl Iterator<Item = (&'static str, Vec<String>)> {
    FORMS.split(';').map(str::trim).map(|form| {
        let mut words = form.split(|letter: char| !letter.is_alphabetic());
        let seconds = match words.any(|word| word == "b") {
            true => &OPERANDS[..],
            false => &OPERANDS[..1],
        };
        let cases = OPERANDS.iter().flat_map(|a| {
            let case = move |b| format!("a = {a}; b = {b}; r = {form};");
            seconds.iter().map(case)
        });
        (form, cases.collect())
    })
}

pub(super) fn script(case: &str) -> String {
    format!("{case} echo(r);")
}
