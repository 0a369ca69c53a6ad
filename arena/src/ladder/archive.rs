//! A ladder's folder: `ladder.json` lists its agents, and `games-NNNNNN.jsonl` hold its games. Only the newest file of
//! games is ever rewritten, so saving takes no longer as the ladder grows.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tavola_env::{Error, InputError, Rules};
use tavola_store::Lock;

use super::Entrant;
use crate::GameRecord;
use crate::run_folder::numbered_files;

const INDEX: &str = "ladder.json";
const PREFIX: &str = "games-";
const SUFFIX: &str = ".jsonl";
const VERSION: u32 = 1;
const GAMES_IN_A_FILE: usize = 400;
const LARGEST_FILE: u64 = 1 << 30;

#[derive(Deserialize)]
struct Index {
    spec: String,
    agents: Vec<Entrant>,
    checksum: u32,
    #[serde(default)]
    rules_version: Option<u32>,
}

impl Index {
    /// `None` if it is missing or damaged.
    fn of(folder: &Path) -> Result<Option<Index>, Error> {
        let path = folder.join(INDEX);
        if path.exists() { Index::read(&path) } else { Ok(None) }
    }

    /// `None` if it is damaged.
    fn read(path: &Path) -> Result<Option<Index>, Error> {
        let bytes = read(path)?;
        refuse_newer(&bytes, VERSION, path)?;
        Ok(serde_json::from_slice(&bytes)
            .ok()
            .filter(|index: &Index| index.checksum == checksum(&index.spec, &index.agents)))
    }
}

fn checksum(spec: &str, agents: &[Entrant]) -> u32 {
    crc32fast::hash(serde_json::json!([spec, agents]).to_string().as_bytes())
}

/// A scripted game raises its version when its rules change. Any other does so for new features alone.
fn rules_version(rules: &Rules) -> Option<u32> {
    rules.is_scripted().then(|| rules.encoding().layout().version)
}

/// The spec that a ladder's index gives, or else its games.
pub fn stored_spec(folder: &Path) -> Result<Option<String>, Error> {
    if let Some(index) = Index::of(folder)? {
        return Ok(Some(index.spec));
    }
    let Some((_, newest)) = numbered_files(folder, PREFIX, SUFFIX)?.pop() else { return Ok(None) };
    Ok(read_games(&newest)?.0.pop().map(|game| game.spec))
}

fn games_file(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{PREFIX}{number:06}{SUFFIX}"))
}

pub fn is_in(folder: &Path) -> bool {
    folder.join(INDEX).exists() || games_file(folder, 0).exists()
}

pub fn owns(name: &str) -> bool {
    let number = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    [INDEX, Lock::FILE].contains(&name) || number.is_some_and(|digits| digits.parse::<u32>().is_ok())
}

/// The pairs that have been read. A file may have been copied, or joined to another, and a pair counts only once.
#[derive(Default)]
struct Seen(HashSet<u64>);

impl Seen {
    fn new_pairs<'a>(&mut self, games: &'a [GameRecord]) -> impl Iterator<Item = [&'a GameRecord; 2]> {
        games.as_chunks().0.iter().map(<[_; 2]>::each_ref).filter(|pair| {
            let mut hasher = DefaultHasher::new();
            pair.map(|game| (game.pair, &game.identities, &game.start, &game.steps)).hash(&mut hasher);
            self.0.insert(hasher.finish())
        })
    }
}

#[derive(Default)]
pub struct Archive {
    /// Without one, all games stay in `newest`.
    folder: Option<(PathBuf, Lock)>,
    /// The files that will not change again.
    closed: Vec<PathBuf>,
    /// The games that are in none of those, and the number of the file that they go to.
    newest: Vec<GameRecord>,
    number: u64,
    unsaved: bool,
}

impl Archive {
    /// Takes the folder, and gives the agents that it lists.
    pub fn open(folder: &Path, rules: &Rules, warn: &mut impl FnMut(String)) -> Result<(Archive, Vec<Entrant>), Error> {
        let path = folder.join(INDEX);
        if folder.exists() && !path.exists() {
            refuse_other_files(folder)?;
        }
        tavola_store::create_folder(folder)?;
        let archive = Archive { folder: Some((folder.into(), Lock::take(folder)?)), ..Archive::default() };
        if !path.exists() {
            return Ok((archive, Vec::new()));
        }
        let Some(index) = Index::read(&path)? else {
            let aside = tavola_store::set_aside(&path)?;
            warn(format!(
                "{} is damaged, and is now {}; the games still name their agents",
                path.display(),
                aside.display()
            ));
            return Ok((archive, Vec::new()));
        };
        refuse_other_game(&index.spec, rules, &path)?;
        if let Some((stored, now)) = index.rules_version.zip(rules_version(rules)).filter(|(stored, now)| stored != now)
        {
            let problem = format!("these games are of version {stored} of the rules, not {now}; give a new folder");
            return Err(InputError::new(problem).at(folder.display()).into());
        }
        Ok((archive, index.agents))
    }

    /// Shows `count` each stored pair. A damaged file is set aside, and its intact pairs are kept.
    pub fn load(
        &mut self,
        rules: &Rules,
        warn: &mut impl FnMut(String),
        mut count: impl FnMut([&GameRecord; 2]),
    ) -> Result<(), Error> {
        let Some((folder, _)) = &self.folder else { return Ok(()) };
        let mut seen = Seen::default();
        for (number, path) in numbered_files(folder, PREFIX, SUFFIX)? {
            let (games, damaged) = read_games(&path)?;
            games.iter().try_for_each(|game| refuse_other_game(&game.spec, rules, &path))?;
            if damaged {
                let aside = tavola_store::set_aside(&path)?;
                let kept = games.len();
                write_games(&path, &games)?;
                warn(format!(
                    "{} was damaged; its {kept} intact games stay, and it is kept as {}",
                    path.display(),
                    aside.display()
                ));
            }
            let repeats = games.len() - 2 * seen.new_pairs(&games).map(&mut count).count();
            if repeats > 0 {
                warn(format!("{repeats} games of {} are stored twice, and count once", path.display()));
            }
            self.closed.push(path);
            self.number = number;
            self.newest = games;
        }
        self.closed.pop();
        Ok(())
    }

    /// The agents that a folder lists, without taking it.
    pub fn read_entrants(folder: &Path) -> Result<Vec<Entrant>, Error> {
        Ok(Index::of(folder)?.map_or_else(Vec::new, |index| index.agents))
    }

    /// Shows `count` each intact pair of a folder, without taking it.
    pub fn read_pairs(folder: &Path, rules: &Rules, mut count: impl FnMut([&GameRecord; 2])) -> Result<(), Error> {
        let mut seen = Seen::default();
        for (_, path) in numbered_files(folder, PREFIX, SUFFIX)? {
            let (games, _) = read_games(&path)?;
            games.iter().try_for_each(|game| refuse_other_game(&game.spec, rules, &path))?;
            seen.new_pairs(&games).for_each(&mut count);
        }
        Ok(())
    }

    pub fn add(&mut self, games: Vec<GameRecord>) {
        self.newest.extend(games);
        self.unsaved = true;
    }

    pub fn save(&mut self, rules: &Rules, entrants: &[Entrant]) -> Result<(), Error> {
        let Some((folder, _)) = &self.folder else { return Ok(()) };
        let spec = rules.spec().to_string();
        let checksum = checksum(&spec, entrants);
        let mut index = serde_json::json!({"version": VERSION, "spec": spec, "agents": entrants, "checksum": checksum});
        rules_version(rules).into_iter().for_each(|version| index["rules_version"] = version.into());
        tavola_store::write(&folder.join(INDEX), format!("{index:#}\n").as_bytes())?;
        while self.unsaved {
            let path = games_file(folder, self.number);
            write_games(&path, &self.newest[..self.newest.len().min(GAMES_IN_A_FILE)])?;
            self.unsaved = self.newest.len() > GAMES_IN_A_FILE;
            if self.unsaved {
                self.newest.drain(..GAMES_IN_A_FILE);
                self.closed.push(path);
                self.number += 1;
            }
        }
        Ok(())
    }

    pub fn for_each_game(&self, mut visit: impl FnMut(GameRecord)) -> Result<(), Error> {
        let mut seen = Seen::default();
        for path in &self.closed {
            seen.new_pairs(&read_games(path)?.0).flatten().cloned().for_each(&mut visit);
        }
        seen.new_pairs(&self.newest).flatten().cloned().for_each(visit);
        Ok(())
    }
}

/// As UTF-8, however an editor has saved it.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = tavola_store::read(path, LARGEST_FILE)?;
    let mut text = Vec::new();
    tavola_store::decode(bytes.as_slice()).read_to_end(&mut text).expect("a slice can always be read");
    Ok(text)
}

/// The games of the whole pairs in a file, and whether it holds anything else.
fn read_games(path: &Path) -> Result<(Vec<GameRecord>, bool), Error> {
    let mut games = Vec::new();
    let mut lines = 0;
    let mut waiting = None::<GameRecord>;
    for line in read(path)?.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
        lines += 1;
        match (waiting.take(), GameRecord::parse(line)) {
            (Some(first), Some(second)) if are_twins(&first, &second) => games.extend([first, second]),
            (_, Some(game)) => waiting = Some(game),
            (_, None) => refuse_newer(line, GameRecord::VERSION, path)?,
        }
    }
    let damaged = games.len() != lines;
    Ok((games, damaged))
}

fn are_twins(first: &GameRecord, second: &GameRecord) -> bool {
    let [zero, one] = &first.identities;
    first.pair == second.pair && zero != one && [one, zero] == second.identities.each_ref()
}

fn write_games(path: &Path, games: &[GameRecord]) -> Result<(), Error> {
    Ok(tavola_store::write(path, games.iter().map(GameRecord::line).collect::<String>().as_bytes())?)
}

fn refuse_newer(json: &[u8], known: u32, path: &Path) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_slice(json) {
        Ok(Versioned { version }) if version > known.into() => {
            let problem =
                format!("it has format version {version}, and this release reads up to {known}; upgrade Tavola");
            Err(InputError::new(problem).at(path.display()))
        }
        _ => Ok(()),
    }
}

fn refuse_other_game(spec: &str, rules: &Rules, path: &Path) -> Result<(), InputError> {
    if spec == rules.spec().to_string() {
        return Ok(());
    }
    let stored = InputError::quote(spec);
    let wanted = rules.spec();
    Err(InputError::new(format!("this is a ladder of {stored}, not of `{wanted}`; choose another folder"))
        .at(path.display()))
}

fn refuse_other_files(folder: &Path) -> Result<(), Error> {
    let names = tavola_store::names(folder)?;
    let is_ours = |name: &String| name.starts_with(&format!("{PREFIX}0")) || name.starts_with(&format!("_{INDEX}"));
    match names.iter().find(|name| !name.starts_with('.')).filter(|_| !names.iter().any(is_ours)) {
        None => Ok(()),
        Some(name) => {
            let problem =
                format!("it is not a ladder, and holds {}; choose a new or empty folder", InputError::quote(name));
            Err(InputError::new(problem).at(folder.display()).into())
        }
    }
}
