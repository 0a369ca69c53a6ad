//! The games that can be named in a spec: the built-in ones, and any that a program registers.

use std::collections::HashMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use unicode_normalization::UnicodeNormalization;

use crate::{AnyGame, InputError, Opt, Options, Script, games};

/// A game's card in the catalogue.
#[non_exhaustive]
pub struct Entry {
    /// Lower-case words joined by hyphens.
    pub name: &'static str,
    pub title: &'static str,
    /// Other names. Letter case, accents, spaces and punctuation do not matter.
    pub aliases: &'static [&'static str],
    /// The rule page, in Markdown.
    pub rules: &'static str,
    pub options: &'static [Opt],
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Compiled(fn(&Options) -> Result<AnyGame, InputError>),
    Scripted(&'static Script),
}

impl Entry {
    /// A game with no other names and no options.
    pub const fn new(
        name: &'static str,
        title: &'static str,
        rules: &'static str,
        build: fn(&Options) -> Result<AnyGame, InputError>,
    ) -> Entry {
        Entry { name, title, aliases: &[], rules, options: &[], source: Source::Compiled(build) }
    }

    #[doc(hidden)]
    pub fn scripted(name: &'static str, title: &'static str, rules: &'static str, script: &'static Script) -> Entry {
        Entry { name, title, aliases: &[], rules, options: &[], source: Source::Scripted(script) }
    }

    pub const fn with_aliases(self, aliases: &'static [&'static str]) -> Entry {
        Entry { aliases, ..self }
    }

    pub const fn with_options(self, options: &'static [Opt]) -> Entry {
        Entry { options, ..self }
    }

    /// The [revision](Script::revision) of a scripted game.
    #[doc(hidden)]
    pub fn revision(&self) -> Option<u64> {
        match self.source {
            Source::Compiled(_) => None,
            Source::Scripted(script) => Some(script.revision),
        }
    }

    pub(crate) fn build(&self, options: &Options) -> Result<AnyGame, InputError> {
        match self.source {
            Source::Compiled(build) => build(options),
            Source::Scripted(script) => (script.build)(options),
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.revision().is_none() && BUILT_IN.contains_key(&folded(self.name))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name, self.title].into_iter().chain(self.aliases.iter().copied())
    }
}

/// By their folded names. Every line of a file of records looks here several times.
static BUILT_IN: LazyLock<HashMap<String, &'static Entry>> = LazyLock::new(|| {
    let entries = games::FAMILIES.iter().flat_map(|family| family.iter());
    entries.flat_map(|&entry| entry.names().map(move |name| (folded(name), entry))).collect()
});

static REGISTERED: RwLock<Vec<&'static Entry>> = RwLock::new(Vec::new());

/// Every game, the built-in ones first.
pub fn entries() -> Vec<&'static Entry> {
    let registered = REGISTERED.read().unwrap_or_else(PoisonError::into_inner);
    games::FAMILIES.iter().flat_map(|family| family.iter()).chain(registered.iter()).copied().collect()
}

/// Adds a game of one's own, for the rest of the process. Registering the same entry again does nothing.
pub fn register(entry: &'static Entry) -> Result<(), InputError> {
    let name = entry.name;
    if name.is_empty() || !name.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-') {
        return Err(InputError::new(format!("`{name}` cannot name a game; use lower-case letters, digits and `-`")));
    }
    // A scripted game takes the place of its earlier definition, as when a notebook's cell is run again.
    let is_replaced = |known: &Entry| known.name == name && known.revision().is_some() && entry.revision().is_some();
    match entry.names().filter_map(lookup).find(|known| !is_replaced(known)) {
        Some(known) if std::ptr::eq(known, entry) => {}
        Some(known) => return Err(InputError::new(format!("`{name}` shares a name with `{}`; rename it", known.name))),
        None => {
            let mut registered = REGISTERED.write().unwrap_or_else(PoisonError::into_inner);
            registered.retain(|known| !is_replaced(known));
            registered.push(entry);
        }
    }
    Ok(())
}

/// The game that goes by `name`.
pub(crate) fn lookup(name: &str) -> Option<&'static Entry> {
    let wanted = folded(name);
    let registered = REGISTERED.read().unwrap_or_else(PoisonError::into_inner);
    let own = || registered.iter().copied().find(|entry| entry.names().any(|name| folded(name) == wanted));
    BUILT_IN.get(&wanted).copied().or_else(own)
}

pub(crate) fn unknown(name: &str) -> InputError {
    let entries = entries();
    let typed = folded(&name.chars().take(64).collect::<String>());
    let likeness =
        |entry: &Entry| entry.names().map(|name| strsim::jaro_winkler(&folded(name), &typed)).fold(0.0, f64::max);
    let nearest = entries.iter().map(|entry| (likeness(entry), entry.name)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.filter(|&(likeness, _)| likeness > 0.85).map(|(_, name)| format!(" (did you mean `{name}`?)"));
    let names: Vec<&str> = entries.iter().map(|entry| entry.name).collect();
    let name = InputError::quote(name.trim());
    let hint = hint.unwrap_or_default();
    InputError::new(format!("there is no game {name}{hint}; the games are: {}", names.join(", ")))
}

fn folded(name: &str) -> String {
    // Unicode decomposes no stroke, and counts the ʻokina as a letter. Capitals make a Turkish ı and i the same.
    let plain = |letter: char| match letter {
        'Ø' => Some('O'),
        'Ł' => Some('L'),
        'Đ' => Some('D'),
        'ʻ' | 'ʼ' => None,
        _ => letter.is_alphanumeric().then_some(letter),
    };
    name.nfkd().flat_map(char::to_uppercase).filter_map(plain).collect()
}
