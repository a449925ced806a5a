//! The reason for each diagnostic, with an example. They are data, in the files of `explanations/`:
//!
//! ```text
//! == CODE [FLAGS]
//! The reason, which `explain` prints after the code's summary.
//! ---
//! An example that draws the code.
//! +++
//! What changes, so that it no longer does.
//! ```
//!
//! In an example, `-- NAME --` starts a file, and `$ COMMAND` gives the arguments of a run of
//! `bytewright`. The default is one file, and `check FLAGS .`. The corrected form keeps the files and
//! commands that it does not replace. Where no small example exists, `~~~` starts one in words.
//! ␀, ␍, ␉ and ⍽ stand for NUL, CR, a tab and a no-break space. A test runs every example.

/// Each text, with the name of the file that its examples have by default.
const TEXTS: [(&str, &str); 3] = [
    (include_str!("explanations/gs2.txt"), "example.gs2"),
    (include_str!("explanations/soulfu.txt"), "EXAMPLE.SRC"),
    (include_str!("explanations/shared.txt"), "example.gs2"),
];

pub struct Explanation {
    pub code: &'static str,
    pub flags: &'static str,
    pub reason: &'static str,
    pub example: Example,
}

pub enum Example {
    InWords(&'static str),
    Runs { wrong: Form, right: Form },
}

/// One of the two forms of an example.
#[derive(Default)]
pub struct Form {
    /// Names and contents.
    pub files: Vec<(&'static str, String)>,
    pub commands: Vec<&'static str>,
}

pub fn all() -> impl Iterator<Item = Explanation> {
    TEXTS.into_iter().flat_map(|(text, file_name)| {
        let entries = text.trim_start_matches("== ").split("\n== ");
        entries.map(move |entry| Explanation::read(entry.trim_end(), file_name))
    })
}

impl Explanation {
    fn read(entry: &'static str, file_name: &'static str) -> Self {
        let split = |text: &'static str, mark| text.split_once(mark).unwrap_or((text, ""));
        let (heading, body) = split(entry, "\n");
        let (code, flags) = split(heading.trim_end(), " ");
        let (reason, example) = match body.split_once("\n~~~") {
            Some((reason, words)) => (reason, Example::InWords(words.trim())),
            None => {
                let (reason, forms) = split(body, "\n---");
                let (wrong, right) = split(forms, "\n+++");
                let wrong = Form::read(wrong, file_name);
                let right = Form::read(right, wrong.files.first().map_or(file_name, |it| it.0));
                (reason, Example::Runs { wrong, right })
            }
        };
        Self {
            code,
            flags,
            reason: reason.trim_end(),
            example,
        }
    }
}

impl Form {
    /// The `text` starts with the rest of the line that opens it.
    fn read(text: &'static str, file_name: &'static str) -> Self {
        let mut form = Self::default();
        for line in text.lines().skip(1) {
            let name = line
                .strip_prefix("-- ")
                .and_then(|it| it.strip_suffix(" --"));
            match (name, line.strip_prefix("$ "), form.files.last_mut()) {
                (Some(name), ..) => form.files.push((name, String::new())),
                (_, Some(command), _) => form.commands.push(command),
                (.., Some((_, contents))) => contents.extend([line, "\n"]),
                (.., None) => form.files.push((file_name, format!("{line}\n"))),
            }
        }
        form
    }
}
