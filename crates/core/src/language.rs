//! What an editor asks about source, and the answers. A format gives them by implementing
//! [`Language`], and the language server turns them into the protocol's shapes.
//!
//! Every offset counts in a file's [`SourceText`](crate::SourceText), like those of diagnostics.

use crate::Span;

/// One of the files that can name each other, such as the scripts of a mod.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// Its path, or at least its name.
    pub name: &'a str,
    /// Its contents, unsaved changes included.
    pub bytes: &'a [u8],
}

/// Where the user is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// An index into the files.
    pub file: usize,
    /// It may lie past the end of the text.
    pub offset: u32,
}

/// A stretch of one of the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// An index into the files.
    pub file: usize,
    /// The stretch.
    pub span: Span,
}

/// The answers about one set of files. It is made anew for each question, so it should read a
/// file only when an answer needs it. The files may have any errors.
pub trait Language {
    /// What a file defines, in the order of its text.
    fn symbols(&self, file: usize) -> Vec<Symbol>;

    /// Where the name at the cursor is defined.
    fn definitions(&self, at: Cursor) -> Vec<Site>;

    /// Every place that names the same thing as the name at the cursor, its definitions too.
    fn references(&self, at: Cursor) -> Vec<Site>;

    /// The name at the cursor, unless no new name for it could be safe.
    fn renamable(&self, at: Cursor) -> Result<Span, Refusal>;

    /// The edits that give it `new_name`, if the scripts then mean what they mean now.
    fn rename(&self, at: Cursor, new_name: &str) -> Result<Vec<Replacement>, Refusal>;

    /// What could stand at the cursor. The editor filters it by what has been typed.
    fn completions(&self, at: Cursor) -> Option<Completions>;

    /// What the name at the cursor is.
    fn hover(&self, at: Cursor) -> Option<Hover>;

    /// The innermost call whose arguments the cursor is in.
    fn signature(&self, at: Cursor) -> Option<Signature>;
}

/// What a name stands for, as far as an editor has icons for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A function, built-in or command.
    Function,
    /// A variable or parameter of one function. Searches of the workspace leave these out.
    Local,
    /// A variable that outlives a call.
    Variable,
    /// A macro, constant or member of an enum.
    Constant,
    /// A field of an object.
    Property,
    /// A script, class or NPC.
    Script,
    /// A reserved word.
    Keyword,
}

/// A definition, for an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name as it is written.
    pub name: String,
    /// What it is.
    pub category: Category,
    /// Its signature, type or value.
    pub detail: String,
    /// The whole definition.
    pub span: Span,
    /// The name, within `span`.
    pub name_span: Span,
    /// What is defined inside it.
    pub children: Vec<Symbol>,
}

/// One edit of a rename.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// What goes.
    pub site: Site,
    /// What takes its place. That need not be the whole new name.
    pub text: String,
}

/// Why a rename would not be safe, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

/// The candidates for one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What a candidate replaces: the part of a name that stands before the cursor.
    pub span: Span,
    /// The candidates, the nearest definitions first.
    pub items: Vec<Completion>,
}

/// One candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The text to insert.
    pub name: String,
    /// What it is.
    pub category: Category,
    /// Its signature, type or value.
    pub detail: String,
}

/// A description of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The name that is described.
    pub span: Span,
    /// Its definition, as code.
    pub code: String,
    /// Plain text about it, which may be empty.
    pub note: String,
}

/// The function of a call that is being written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// What stands before the parameters, such as `int Twice(`.
    pub opening: String,
    /// Each parameter. They are shown with commas between them.
    pub parameters: Vec<String>,
    /// What follows the parameters, such as `)`.
    pub closing: String,
    /// The index of the argument that the cursor is in. It may be one too many.
    pub active: usize,
    /// Plain text about the function, which may be empty.
    pub note: String,
}

impl Signature {
    /// The whole signature on one line.
    pub fn label(&self) -> String {
        let parameters = self.parameters.join(", ");
        format!("{}{parameters}{}", self.opening, self.closing)
    }
}
