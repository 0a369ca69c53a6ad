//! The games that can be named in a spec: the built-in ones, and any that a program registers.

use std::sync::{PoisonError, RwLock};

use crate::{AnyGame, InputError, Opt, Options, games, suggestion};

/// A game's card in the catalogue.
pub struct Entry {
    /// Lower-case words joined by hyphens.
    pub name: &'static str,
    pub title: &'static str,
    /// Other names. Letter case, accents, spaces and punctuation do not matter.
    pub aliases: &'static [&'static str],
    /// The rule page, in Markdown.
    pub rules: &'static str,
    pub options: &'static [Opt],
    pub build: fn(&Options) -> Result<AnyGame, InputError>,
}

impl Entry {
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name, self.title].into_iter().chain(self.aliases.iter().copied())
    }
}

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
    match entry.names().find_map(|name| find(name).ok()) {
        Some(known) if std::ptr::eq(known, entry) => {}
        Some(known) => return Err(InputError::new(format!("`{name}` shares a name with `{}`; rename it", known.name))),
        None => REGISTERED.write().unwrap_or_else(PoisonError::into_inner).push(entry),
    }
    Ok(())
}

pub(crate) fn find(name: &str) -> Result<&'static Entry, InputError> {
    let entries = entries();
    let exact = entries.iter().find(|entry| entry.name == name);
    let wanted = folded(name);
    let found = exact.or_else(|| entries.iter().find(|entry| entry.names().any(|name| folded(name) == wanted)));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = entries.iter().map(|entry| entry.name).collect();
        let (hint, name) = (suggestion(&wanted, names.iter().copied()), InputError::quote(name.trim()));
        InputError::new(format!("there is no game {name}{hint}; the games are: {}", names.join(", ")))
    })
}

fn folded(name: &str) -> String {
    deunicode::deunicode(name).chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
