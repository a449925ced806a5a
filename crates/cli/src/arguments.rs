//! The command line of `bytewright`. The comments on its items are the help text.

use bytewright::{Code, CompileOptions, Format, FormatOptions, Header, Mode, Side, Warnings};
use bytewright_core::{Diagnostics, escape};
use bytewright_project::{OutputFormat, Patterns, Project};
use clap::builder::RangedU64ValueParser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, FromArgMatches, Parser, Subcommand, ValueEnum};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
A PATH is a file, a folder, a SoulFu archive, a member of one, or - for standard input.

Examples:
  bytewright compile weapon.gs2              write weapon.gs2bc
  bytewright check server/                   report every mistake on a Graal server
  bytewright fmt scripts/                    format them in place
  bytewright run weapon.gs2                  try it without a server
  bytewright pack mod/ -o datafile.sdf       build a SoulFu mod
  bytewright decompile weapon.gs2bc          print its source
  bytewright disasm datafile.sdf/WMAIN.RUN   list one script of an archive

Exit status: 0 success, 1 some input failed, 2 wrong usage, 130 interrupted.";

/// A command line that parses but cannot be carried out.
pub(crate) struct WrongUsage(pub(crate) String);

/// Compile, check, disassemble and decompile GS2 and SoulFu scripts
#[derive(Parser)]
#[command(name = "bytewright", version, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

// Start-up is most of a small compile, so only the subcommand in use is built.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Compile source to bytecode, beside each input
    Compile {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        dialect: Dialect,
        /// GS2: put the network header in front; alone, it takes both values from each weapon or class file
        #[arg(long, value_name = "TYPE,NAME")]
        header: Option<Option<OsString>>,
        /// Write nothing, and fail for each output that is missing or stale
        #[arg(long)]
        check: bool,
    },
    /// Report mistakes in source or assembly, and verify bytecode
    Check {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        dialect: Dialect,
        /// Add each missing ; and apply the fixes that keep the bytecode, in place
        #[arg(long)]
        fix: bool,
    },
    /// Format source in place, with proof that its bytecode stays the same
    Fmt(Formatting),
    /// Run a GS2 script without a server, and print what it echoes
    Run(Running),
    /// Show what changed between two files, folders or archives, by function, as source
    #[command(
        override_usage = "bytewright diff [OPTIONS] OLD NEW",
        after_help = "Exit status: 0 the same, 1 different, 2 trouble."
    )]
    Diff {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        dialect: Dialect,
    },
    /// Print bytecode as assembly text
    Disasm {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
    },
    /// Assemble text to bytecode, beside each input
    Asm {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
    },
    /// Print bytecode as source, and say whether that compiles to the same bytes
    Decompile {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
    },
    /// Print the header, functions, calls and strings of bytecode, or the members of an archive
    Info {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
    },
    /// Draw the control flow of bytecode, or who calls whom, as SVG
    Graph {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        output: Output,
        /// Draw who calls and joins whom in one folder or archive
        #[arg(long)]
        calls: bool,
        /// Draw only this function; with --calls, only its callers and callees
        #[arg(long, value_name = "NAME")]
        function: Option<String>,
        /// Write Graphviz's DOT, not SVG
        #[arg(long)]
        dot: bool,
    },
    /// Write the members of a SoulFu archive to a folder
    Extract {
        /// The archive, such as datafile.sdf, or one member, such as datafile.sdf/WMAIN.SRC
        archive: PathBuf,
        /// The folder to write to [default: the archive's name without its extension]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Compile a SoulFu mod, and write the game's archive
    Pack(Packing),
    /// Print the reason for a diagnostic, with an example
    Explain {
        /// Its code, such as no-effect
        code: String,
    },
    /// Serve an editor over standard input and output, by the Language Server Protocol
    Lsp {
        /// The only transport. Some editors pass this of their own accord
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
#[group(skip)]
pub(crate) struct Common {
    /// Print errors only
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub(crate) quiet: bool,
    /// Also say what became of each file
    #[arg(short, long, global = true)]
    pub(crate) verbose: bool,
    /// Print results and diagnostics as one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// How to print diagnostics [default: full]
    #[arg(long, global = true, value_name = "FORMAT", value_parser = output_formats())]
    pub(crate) output_format: Option<OutputFormat>,
    /// Count the diagnostics by code; they are listed too only with an output format
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    statistics: Option<bool>,
    /// Work on up to N files at once [default: one per core]
    #[arg(short, long, global = true, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", value_enum, default_value_t)]
    pub(crate) color: ColorChoice,
    /// Silence the warnings with these codes, separated by commas
    #[arg(short = 'A', long, global = true, value_name = "CODE", value_delimiter = ',', value_parser = crate::codes::allowable)]
    pub(crate) allow: Vec<String>,
    /// Fail a file that has warnings, and write nothing for it
    #[arg(long, global = true)]
    pub(crate) deny_warnings: bool,
    /// Replace existing files, whatever they hold
    #[arg(long, global = true)]
    pub(crate) force: bool,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Inputs {
    /// Files, folders or archives; - for standard input
    // `--header` may have taken the only path, so the commands themselves require one.
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Leave out the files and folders that fit this pattern, such as '*.gani' or 'world/old'
    #[arg(long, value_name = "GLOB", value_parser = Patterns::parse)]
    pub(crate) exclude: Vec<Patterns>,
    /// Take the inputs as this format, whatever their content and extension
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// SoulFu: take macros and property names from FILE, not from DEFINE.TXT
    #[arg(long, value_name = "FILE")]
    pub(crate) defines: Option<PathBuf>,
    /// SoulFu: take what the mod lacks from this archive, and report only what the mod brings
    #[arg(long, value_name = "ARCHIVE")]
    pub(crate) base: Option<PathBuf>,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Formatting {
    #[command(flatten)]
    pub(crate) inputs: Inputs,
    /// Write nothing, and fail for each file that would change
    #[arg(long)]
    pub(crate) check: bool,
    /// GS2: the spaces for each level [default: 2]
    #[arg(long, value_name = "N", value_parser = among(FormatOptions::INDENTS))]
    pub(crate) indent: Option<usize>,
    /// GS2: the columns that a line should fit [default: 100]
    #[arg(long, value_name = "N", value_parser = among(FormatOptions::LINE_WIDTHS))]
    pub(crate) line_width: Option<usize>,
}

fn among(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Running {
    /// Source or bytecode; - for standard input
    pub(crate) path: PathBuf,
    /// After onCreated, call this function with these arguments
    #[arg(long, num_args = 1.., value_names = ["NAME", "ARGUMENT"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    pub(crate) call: Vec<OsString>,
    /// Then let the simulated clock run this long, for timers, events and sleep
    #[arg(long, value_name = "N", default_value_t = 0.0, value_parser = duration, allow_negative_numbers = true)]
    pub(crate) seconds: f64,
    /// The seed of random
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Stop a script that takes more steps than this
    #[arg(long, value_name = "N", default_value_t = bytewright::RunOptions::default().steps)]
    pub(crate) steps: u64,
    /// Take joined classes from this folder [default: the server's scripts, or the script's own folder]
    #[arg(long, value_name = "FOLDER")]
    pub(crate) classes: Option<PathBuf>,
    /// In a level, run the script of this NPC, counted from 1
    #[arg(long, value_name = "N")]
    pub(crate) npc: Option<u32>,
    #[command(flatten)]
    pub(crate) dialect: Dialect,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|it| (0.0..f64::INFINITY).contains(it));
    seconds.ok_or("expected 0 or more seconds, such as 2.5")
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Packing {
    /// The mod: its sources, images, sounds and other files
    pub(crate) folder: PathBuf,
    /// The archive to write, such as datafile.sdf
    #[arg(short, long, value_name = "ARCHIVE")]
    pub(crate) output: PathBuf,
    /// Take every member that the folder lacks from this archive
    #[arg(long, value_name = "ARCHIVE")]
    pub(crate) base: Option<PathBuf>,
    /// Pack although members are missing that the game or a script needs
    #[arg(long)]
    pub(crate) allow_missing: bool,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Output {
    /// Write to this file; for a folder or several inputs, to this folder; - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Args)]
#[group(skip)]
pub(crate) struct Dialect {
    /// GS2: give the reference compiler's exact bytes, and warn where they are wrong
    #[arg(long)]
    compat: bool,
    /// GS2: give the official Graal compiler's exact bytes, and warn where they mean something else
    #[arg(long, conflicts_with = "compat")]
    official: bool,
    /// GS2: use neither of those, whatever bytewright.toml says
    #[arg(long, conflicts_with_all = ["compat", "official"])]
    default_mode: bool,
    /// With --official: the number in the names of anonymous functions [default: that of a decompiled source, or 1000]
    #[arg(long, value_name = "N", requires = "official")]
    lambda_id: Option<u32>,
    /// GS2: the half to compile where there is a //#CLIENTSIDE [default: client; all with --compat]
    #[arg(long, value_enum)]
    side: Option<SideName>,
}

fn output_formats() -> impl TypedValueParser<Value = OutputFormat> {
    PossibleValuesParser::new(["full", "concise", "github"]).map(|name| match &*name {
        "concise" => OutputFormat::Concise,
        "github" => OutputFormat::Github,
        _ => OutputFormat::Full,
    })
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Gs2,
    Soulfu,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideName {
    Client,
    Server,
    All,
}

impl Arguments {
    /// Parses the process's arguments. Exits after help, the version or a mistake.
    pub(crate) fn of_process() -> Self {
        let root = || clap::Command::new("bytewright").disable_help_subcommand(true);
        let all = Command::augment_subcommands(root());
        let first_word = std::env::args_os().nth(1);
        match first_word.and_then(|word| all.find_subcommand(word)) {
            Some(named) => Self::of_subcommand(root(), named).unwrap_or_else(|error| error.exit()),
            None => Self::parse(),
        }
    }

    /// Clap copies global options into every subcommand and merges their values back, which takes
    /// longer than compiling a small script. Here it sees one subcommand that owns them.
    fn of_subcommand(root: clap::Command, named: &clap::Command) -> clap::error::Result<Self> {
        let with_common = Common::augment_args(named.clone())
            .mut_args(|option| option.global(false))
            .next_help_heading(None);
        let mut matches = root.subcommand(with_common).try_get_matches()?;
        let (_, options) = matches.subcommand().expect("the first word names it");
        Ok(Self {
            common: Common::from_arg_matches(options)?,
            command: Command::from_arg_matches_mut(&mut matches)?,
        })
    }
}

impl Common {
    /// These flags, with a project's choices where none was given.
    pub(crate) fn over(&self, project: &Project) -> Self {
        Self {
            output_format: self.output_format.or(project.output_format),
            statistics: self.statistics.or(Some(project.statistics)),
            ..self.clone()
        }
    }

    pub(crate) fn wants_statistics(&self) -> bool {
        self.statistics == Some(true)
    }

    /// How diagnostics are listed as text, if they are.
    pub(crate) fn listing(&self) -> Option<OutputFormat> {
        let by_default = (!self.wants_statistics()).then_some(OutputFormat::Full);
        self.output_format.or(by_default).filter(|_| !self.json)
    }

    /// The warnings to look for.
    pub(crate) fn warnings(&self) -> Warnings {
        if self.quiet && !self.deny_warnings {
            Warnings::None
        } else {
            Warnings::Except(self.allow.clone())
        }
    }

    /// Whether a warning of the command line's own is to be looked for.
    pub(crate) fn wants(&self, code: &Code) -> bool {
        Diagnostics::new(self.warnings()).wants(code)
    }
}

impl Inputs {
    pub(crate) fn format(&self) -> Option<Format> {
        self.format.map(|name| match name {
            FormatName::Gs2 => Format::Gs2,
            FormatName::Soulfu => Format::SoulFu,
        })
    }

    /// Reads the value of `--header`. What follows a bare `--header` is one more input.
    pub(crate) fn header(&mut self, value: Option<OsString>) -> Result<Header, WrongUsage> {
        let Some(value) = value else {
            return Ok(Header::FromFile);
        };
        if value == "-" || Path::new(&value).exists() {
            self.paths.insert(0, value.into());
            return Ok(Header::FromFile);
        }
        let mut parts = value.as_encoded_bytes().splitn(2, |&byte| byte == b',');
        match (parts.next(), parts.next()) {
            (Some(kind @ [_, ..]), Some(name @ [_, ..])) => Ok(Header::Named {
                kind: kind.to_vec(),
                name: name.to_vec(),
                cacheable: true,
            }),
            _ => Err(WrongUsage(format!(
                "`--header` takes TYPE,NAME, such as `weapon,Bow`; `{}` is neither that nor a file",
                escape::excerpt(value.as_encoded_bytes())
            ))),
        }
    }
}

impl Output {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }
}

impl Dialect {
    /// A project's `options`, with these flags laid over them.
    pub(crate) fn over(&self, mut options: CompileOptions) -> CompileOptions {
        if self.compat {
            options.mode = Mode::Compat;
        } else if self.official {
            options.mode = Mode::Official;
        } else if self.default_mode {
            options.mode = Mode::Corrected;
        }
        options.lambda_id = self.lambda_id;
        let side = self.side.map(|name| match name {
            SideName::Client => Side::Client,
            SideName::Server => Side::Server,
            SideName::All => Side::All,
        });
        options.side = side.or(options.side);
        options
    }
}
