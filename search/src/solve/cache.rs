//! Whole games' tables on disk.
//!
//! A file is little-endian: the magic, the version (u32), the fingerprint of the rules (u64), the kind (u8), the count
//! (u64), the hashes (u64 each), the values, and a CRC-32 of all before it.

use std::path::{Path, PathBuf};

use tavola_env::{Error, Rng, Rules, derive_seed};

use super::iteration::Expectations;
use super::table::{Table, Values};

const MAGIC: &[u8; 8] = b"TAVOLA-T";
const VERSION: u32 = 1;
const LARGEST: u64 = 4 << 30;

const DISTANCES: u8 = 0;
const SCORED_DISTANCES: u8 = 1;
const EXPECTATIONS: u8 = 2;

fn path(folder: &Path, rules: &Rules) -> PathBuf {
    folder.join(rules.spec().to_string().replace(|c: char| !c.is_alphanumeric() && c != '-', "_") + ".table")
}

/// A table of other rules or another version is passed over, and a damaged one is set aside.
pub fn load(folder: &Path, rules: &Rules) -> Option<Table> {
    let path = Some(path(folder, rules)).filter(|path| path.exists())?;
    let bytes = tavola_store::read(&path, LARGEST).map_err(|error| log::warn!("{error}")).ok()?;
    let whole = bytes.split_last_chunk().filter(|&(body, sum)| crc32fast::hash(body).to_le_bytes() == *sum);
    let Some((body, _)) = whole else {
        match tavola_store::set_aside(&path) {
            Ok(aside) => log::warn!("a damaged table is set aside as {}", aside.display()),
            Err(error) => log::warn!("a table is damaged, and {error}"),
        }
        return None;
    };
    decode(body.strip_prefix(&header(rules)[..])?)
}

pub fn save(folder: &Path, rules: &Rules, table: &Table) -> Result<(), Error> {
    let mut bytes = header(rules);
    bytes.push(match table.values {
        Values::Distances { scored: false, .. } => DISTANCES,
        Values::Distances { scored: true, .. } => SCORED_DISTANCES,
        Values::Expectations(_) => EXPECTATIONS,
    });
    bytes.extend((table.hashes.len() as u64).to_le_bytes());
    bytes.extend(table.hashes.iter().flat_map(|hash| hash.to_le_bytes()));
    match &table.values {
        Values::Distances { turns, .. } => bytes.extend(turns.iter().flat_map(|turns| turns.to_le_bytes())),
        Values::Expectations(Expectations { steady, last, before }) => {
            bytes.extend([steady.start(), steady.end()].into_iter().flat_map(|turns| turns.to_le_bytes()));
            bytes.extend(last.iter().chain(before).flat_map(|value| value.to_le_bytes()));
        }
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    tavola_store::create_folder(folder)?;
    Ok(tavola_store::write(&path(folder, rules), &bytes)?)
}

fn decode(mut bytes: &[u8]) -> Option<Table> {
    let bytes = &mut bytes;
    let kind = take(bytes, 1, u8::from_le_bytes)?[0];
    let count = usize::try_from(take(bytes, 1, u64::from_le_bytes)?[0]).ok()?;
    let hashes = take(bytes, count, u64::from_le_bytes)?;
    let values = if kind == EXPECTATIONS {
        let steady = take(bytes, 2, u32::from_le_bytes).filter(|steady| steady[1] > 0)?;
        let last = take(bytes, count, f64::from_le_bytes)?;
        let before = take(bytes, count, f64::from_le_bytes)?;
        Values::Expectations(Expectations { steady: steady[0]..=steady[1], last, before })
    } else {
        Values::Distances { turns: take(bytes, count, i16::from_le_bytes)?, scored: kind == SCORED_DISTANCES }
    };
    bytes.is_empty().then_some(Table { hashes, values })
}

fn take<const N: usize, T>(bytes: &mut &[u8], count: usize, number: impl Fn([u8; N]) -> T) -> Option<Vec<T>> {
    let taken = bytes.split_off(..count.checked_mul(N)?)?;
    Some(taken.as_chunks().0.iter().copied().map(number).collect())
}

fn header(rules: &Rules) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &fingerprint(rules).to_le_bytes()].concat()
}

/// A hash of the release, the spec and some seeded games. It changes with the rules, and with the way that this build
/// hashes states.
fn fingerprint(rules: &Rules) -> u64 {
    const GAMES: usize = 50;
    let name = format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), rules.spec(), rules.limits());
    let mut hash = u64::from(crc32fast::hash(name.as_bytes()));
    let mut rng = Rng::with_seed(0);
    let mut scratch = Vec::new();
    for _ in 0..GAMES {
        let mut position = rules.start();
        while position.outcome().is_none() {
            hash = derive_seed(hash, position.states().canonical_key(0).hash);
            position.play(position.random_action(&mut rng, &mut scratch));
        }
        hash = position.outcome().iter().flat_map(|end| end.token().bytes()).map(u64::from).fold(hash, derive_seed);
    }
    hash
}
