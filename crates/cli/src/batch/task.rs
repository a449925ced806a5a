//! What sets the commands apart.

use super::Tally;
use crate::console::Abilities;
use crate::files::{Artifact, Problem};
use bytewright::{Fixed, Input, Kind, Report, json};
use bytewright_project::Project;
use std::path::Path;

/// What a command does with one input.
pub(crate) trait Task: Sync {
    type Output: json::Output + Clone;

    /// How the summary starts.
    const DONE: &str;
    /// The kinds of file that it looks for in a folder or an archive.
    const READS: &[Kind];
    /// Whether its text needs a line that names the input, when several are printed.
    const NEEDS_HEADING: bool = true;
    /// Whether it takes an archive as one input, when there is no folder to write to.
    const TAKES_ARCHIVES: bool = false;

    /// Whether its outputs are of no use without their mod's DEFINE.TXT.
    const NEEDS_DEFINES: bool = false;
    /// Whether its outputs are only compared with the files that they would replace.
    const ONLY_COMPARES: bool = false;
    /// Whether it looks at the other GS2 files of an input's server.
    const NEEDS_NEIGHBOURS: bool = false;

    fn makes(&self) -> Product {
        Product::Text
    }

    /// Whether a search leaves out a script that it found, as the command cannot work on it.
    fn passes_over(&self, _input: Input<'_>) -> bool {
        false
    }

    /// What the input is to become before the command runs.
    fn fix(&self, _input: Input<'_>, _setting: Setting) -> Option<Fixed> {
        None
    }

    fn run(&self, input: Input<'_>, setting: Setting) -> Report<Self::Output>;

    /// Adds to the summary what is true of an input whether or not it fails.
    fn survey(&self, _input: Input<'_>, _setting: Setting, _tally: &mut Tally) {}

    /// What to write or print. `path` names the input.
    fn artifacts(
        &self,
        input: Input<'_>,
        output: Self::Output,
        path: &Path,
        shown_on: Abilities,
    ) -> Vec<Artifact>;

    /// Adds what is particular to this command to the summary, and returns a remark for `-v`.
    fn remark(&self, _output: &Self::Output, _tally: &mut Tally) -> Option<String> {
        None
    }

    /// If the input is a level, the numbers of its NPCs that gave an output, in order.
    fn npcs(&self, _output: &Self::Output) -> Option<Vec<u32>> {
        None
    }

    /// Why the input counts as failed, although its output is worth keeping.
    fn shortfall(&self, _output: &Self::Output) -> Option<Problem> {
        None
    }
}

/// What is known of an input from outside the file.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) path: &'a Path,
    pub(crate) project: &'a Project,
    /// The `gs2default` of the server that it lies in.
    pub(crate) gs2_default: Option<bool>,
    /// Whether a search through a folder turned it up, among files of all kinds.
    pub(crate) is_found: bool,
}

/// What a command makes, which decides where that goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Product {
    Nothing,
    /// It goes beside the input, unless `-o` is given.
    Bytecode,
    /// The input's new contents, which take its place. Those of a stream go to standard output.
    Edit,
    /// As `Edit`, but it goes nowhere.
    TrialEdit,
    /// It goes to standard output, unless `-o` is given.
    Text,
    /// As text, but several of them in one stream would be no use.
    Image,
}
