//! The GS2 files of one Graal server.

use crate::{Format, Input, Kind};
use bytewright_gs2::server as gs2;

/// A set of GS2 files in memory: a server's weapons, classes, NPCs and levels. Within it,
/// [`check`](crate::check()) also finds the mistakes that only other files show.
///
/// It keeps what the files name, and not their text.
///
/// ```
/// use bytewright::{CompileOptions, Input, Server};
///
/// let class = Input::new("scripts/shop.txt", b"function buyItem() {}");
/// let weapon = Input::new("Sign.gs2", br#"join("shop"); buyItme();"#);
/// let server = Server::from_iter([class, weapon]);
/// let report = bytewright::check(weapon.with_server(&server), &CompileOptions::default());
/// assert_eq!(report.diagnostics[0].fix.as_ref().unwrap().replacement, "buyItem");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Server(pub(crate) gs2::Server);

/// What a [`Server`] keeps of one file. Making it is the work, which threads can share.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Survey {
    name: String,
    names: gs2::Survey,
}

impl Survey {
    pub fn of(input: Input<'_>) -> Self {
        let is_read = matches!(
            (input.format(), input.kind()),
            (Format::Gs2, Kind::Source | Kind::Other)
        ) && Kind::Source.check_size(input.bytes().len() as u64).is_ok();
        Self {
            name: input.name().into(),
            names: if is_read {
                gs2::Survey::of(input.name(), input.bytes())
            } else {
                gs2::Survey::default()
            },
        }
    }
}

impl Server {
    /// Adds a file, or replaces the one of that name. Anything but GS2 source adds nothing.
    ///
    /// The name is a path. A `.txt` file in a `scripts` folder is a class, and where there is one,
    /// a `join` of any other class is reported. Any plain source can be joined by its file's stem.
    ///
    /// Returns whether the findings in other files may have changed.
    pub fn insert(&mut self, input: Input<'_>) -> bool {
        self.insert_survey(Survey::of(input))
    }

    #[doc(hidden)]
    pub fn insert_survey(&mut self, survey: Survey) -> bool {
        self.0.insert(&survey.name, survey.names)
    }

    /// Takes out the file of this name, and returns whether there was one.
    pub fn remove(&mut self, name: &str) -> bool {
        self.0.remove(name)
    }

    /// Declares a function, variable, event or type that this server's engine has and our table lacks.
    pub fn add_engine_name(&mut self, name: &str) {
        self.0.add_engine_name(name.as_bytes());
    }
}

impl<'a> FromIterator<Input<'a>> for Server {
    fn from_iter<I: IntoIterator<Item = Input<'a>>>(inputs: I) -> Self {
        let mut server = Self::default();
        inputs
            .into_iter()
            .for_each(|input| _ = server.insert(input));
        server
    }
}
