//! The reference page of GS1's words.

use super::{code, table};
use bytewright_gs2::gs1::{Role, WORDS, Word};

const INTRODUCTION: &str = "\
# GS1 words

What each word of [GS1](gs1.md) becomes in GS2. `$1` is the first argument's value, and `@$1` the same as a text.

| Letter | The argument is |
|---|---|
| N | a GS2 expression |
| D | `up`, `left`, `down`, `right`, or an expression |
| T | text, without quotes |
| V | text that names a variable |
| C | one message code, as the place that it reads |
";

pub(super) fn page() -> String {
    let sections: [(&str, &[Role]); 4] = [
        ("Commands", &[Role::Command]),
        ("Text functions", &[Role::Function, Role::Call]),
        ("Message codes", &[Role::Code]),
        ("Aliases", &[Role::Alias]),
    ];
    let mut page = INTRODUCTION.to_owned();
    for (title, roles) in sections {
        let words = WORDS.iter().filter(|word| roles.contains(&word.role));
        let rows = words.map(|word| [code(word.name), word.letters.into(), code(&meaning(word))]);
        page += &format!(
            "\n## {title}\n\n{}",
            table(["Word", "Arguments", "In GS2"], rows)
        );
    }
    let events = WORDS.iter().filter_map(|word| match word.role {
        Role::Event(bit) => Some([code(word.name), bit.to_string()]),
        _ => None,
    });
    page + "\n## Events\n\n" + &table(["Name", "Bit of the event mask"], events)
}

fn meaning(word: &Word) -> String {
    let arguments: Vec<_> = (1..=word.letters.len())
        .map(|number| format!("${number}"))
        .collect();
    word.meaning.map_or_else(
        || format!("{}({})", word.name, arguments.join(", ")),
        str::to_owned,
    )
}
