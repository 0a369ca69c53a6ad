//! A rated game as a line of JSON. It is an ordinary record, with keys added.

use serde::{Deserialize, Serialize};
use tavola_env::diagram::is_position;
use tavola_env::{Outcome, Player, Rules};

use crate::Pair;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    pub version: u32,
    pub spec: String,
    /// The position that the game began from, if that is not the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The two games of a pair have the same number.
    pub pair: u64,
    /// The names of player 0 and player 1, and their identities.
    pub players: [String; 2],
    pub identities: [String; 2],
    /// `0`, `1` or `draw`.
    pub result: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resigned: bool,
    /// How many of the steps are the opening.
    pub opening: usize,
    pub steps: Vec<String>,
    /// The CRC-32 of the line, as it would be with 0 here.
    checksum: u32,
}

impl GameRecord {
    pub(crate) const VERSION: u32 = 1;

    /// The games of the pair with this number, between agents of these names and identities.
    pub fn of_pair(
        number: u64,
        rules: &Rules,
        mut players: [String; 2],
        mut identities: [String; 2],
        pair: Pair,
    ) -> impl Iterator<Item = GameRecord> {
        pair.games.into_iter().map(move |mut game| {
            let start = game.steps.first().is_some_and(|first| is_position(first)).then(|| game.steps.remove(0));
            let mut record = GameRecord {
                version: GameRecord::VERSION,
                spec: rules.spec().to_string(),
                pair: number,
                players: players.clone(),
                identities: identities.clone(),
                result: game.outcome.token().into(),
                forfeit: game.forfeit,
                resigned: game.resigned,
                opening: game.opening - start.iter().len(),
                start: start.map(|word| format!("{} {word}", rules.spec())),
                steps: game.steps,
                checksum: 0,
            };
            record.seal();
            players.reverse();
            identities.reverse();
            record
        })
    }

    /// The first so many steps, after the start's word if it has one.
    pub(crate) fn tokens(&self, steps: usize) -> impl Iterator<Item = &str> {
        let word = self.start.iter().filter_map(|start| start.split(' ').next_back());
        word.chain(self.steps.iter().take(steps).map(String::as_str))
    }

    /// Makes the checksum right.
    pub(crate) fn seal(&mut self) {
        self.checksum = 0;
        self.checksum = crc32fast::hash(self.line().as_bytes());
    }

    /// With its line break.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data") + "\n"
    }

    /// `None` unless the line says what it said when it was written.
    pub(crate) fn parse(line: &[u8]) -> Option<GameRecord> {
        let mut record: GameRecord = serde_json::from_slice(line).ok()?;
        let checksum = std::mem::take(&mut record.checksum);
        let intact = checksum == crc32fast::hash(record.line().as_bytes()) && record.version == GameRecord::VERSION;
        intact.then_some(GameRecord { checksum, ..record })
    }

    pub fn outcome(&self) -> Outcome {
        Player::BOTH.map(Outcome::Win).into_iter().find(|win| win.token() == self.result).unwrap_or(Outcome::Draw)
    }
}
