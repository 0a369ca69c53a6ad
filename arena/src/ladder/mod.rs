//! A pool of agents on one scale, with `random` at 0, and every game that they have played.

mod archive;
mod bridges;
mod chain;
mod entering;
mod fixtures;
mod mistakes;
mod newcomer;
mod options;
mod standings;
mod tournament;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tavola_env::{Error, Player, Rng, Rules, derive_seed};
use tavola_models::Card;

use crate::play::{Book, MOST_FORFEITS_IN_A_ROW, Pairing, Thinking, UsedOpenings, half_points};
use crate::statistics::{Fit, Results};
use crate::{Agent, GameRecord, Pair};
use archive::Archive;
use chain::Pace;
pub use fixtures::Fixture;
pub use newcomer::Comparison;
pub use options::LadderOptions;
pub use standings::{Encounter, Rating, Standings};
pub use tournament::Stage;

pub struct Ladder {
    /// The most simulations of a level that it adds by itself.
    pub top: u32,
    /// Where the solver keeps the tables that mistake rates need.
    pub tables: Option<PathBuf>,
    rules: Rules,
    seed: u64,
    /// In the order of their coming. The first is `random`.
    entrants: Vec<Entrant>,
    by_identity: HashMap<String, usize>,
    results: Results,
    openings: HashMap<[usize; 2], UsedOpenings>,
    /// Without one, the openings are random.
    book: Option<Book>,
    next_pair: u64,
    archive: Archive,
    pace: Pace,
    /// The seconds by which ratings of newcomers have overrun their time.
    overrun: f64,
}

/// An agent's place on the ladder, which outlives its model file.
#[derive(Default, Serialize, Deserialize)]
struct Entrant {
    identity: String,
    name: String,
    /// How long it was trained, if it is a checkpoint of the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    training: Option<Card>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mistake_rate: Option<f64>,
    /// Whether a user ever entered it. It is then no step of a bridge, whatever its name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    requested: bool,
    /// `None` while it cannot play.
    #[serde(skip)]
    agent: Option<Agent>,
    /// Whether the caller entered it, as against the chain or an earlier process.
    #[serde(skip)]
    invited: bool,
    /// How many games it has forfeited, and why it did the last.
    #[serde(skip)]
    forfeits: (u64, String),
    /// The pairs that it has spoilt since its last sound one, in this process.
    #[serde(skip)]
    forfeits_in_a_row: u32,
    /// The seconds that it thought over its last pair, in this process.
    #[serde(skip)]
    thinking: Option<f64>,
}

impl Ladder {
    /// A ladder that lives in memory only.
    pub fn new(rules: &Rules, seed: u64) -> Ladder {
        let mut ladder = Ladder {
            top: u32::MAX,
            tables: None,
            rules: rules.clone(),
            seed,
            entrants: Vec::new(),
            by_identity: HashMap::new(),
            results: Results::new(),
            openings: HashMap::new(),
            book: None,
            next_pair: 0,
            archive: Archive::default(),
            pace: Pace::default(),
            overrun: 0.0,
        };
        ladder.level(0);
        ladder
    }

    /// The ladder in `folder`, which is made if need be and stays locked. Its agents keep their games and ratings, but
    /// play only once they are entered again. `warn` hears of any damaged file that was set aside.
    pub fn open(folder: &Path, rules: &Rules, seed: u64, mut warn: impl FnMut(String)) -> Result<Ladder, Error> {
        let mut ladder = Ladder::new(rules, seed);
        let (mut archive, entrants) = Archive::open(folder, rules, &mut warn)?;
        ladder.readmit(entrants);
        archive.load(rules, &mut warn, |games| ladder.count(games))?;
        ladder.archive = archive;
        Ok(ladder)
    }

    /// The game of the ladder in `folder`, if there is one.
    pub fn rules_in(folder: &Path) -> Result<Option<Rules>, Error> {
        archive::stored_spec(folder)?
            .map(|spec| Ok(Rules::parse(&spec).map_err(|e| e.at(folder.display()))?))
            .transpose()
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        archive::is_in(folder)
    }

    /// Whether a file of this name in a ladder's folder is the ladder's.
    pub(crate) fn owns(name: &str) -> bool {
        archive::owns(name)
    }

    /// The standings of the ladder in `folder`, which another process may be adding to. It takes no lock and changes
    /// nothing, so it passes over damaged games.
    pub fn read_standings(folder: &Path) -> Result<Option<Standings>, Error> {
        let Some(rules) = Ladder::rules_in(folder)? else { return Ok(None) };
        let mut ladder = Ladder::new(&rules, 0);
        ladder.readmit(Archive::read_entrants(folder)?);
        Archive::read_pairs(folder, &rules, |games| ladder.count(games))?;
        Ok(Some(ladder.standings()))
    }

    fn readmit(&mut self, entrants: Vec<Entrant>) {
        for entrant in entrants {
            let index = self.admit(&entrant.identity, &entrant.name);
            self.entrants[index].training = entrant.training;
            self.entrants[index].mistake_rate = entrant.mistake_rate;
            self.entrants[index].requested = entrant.requested;
        }
    }

    /// Writes what is new to the ladder's folder, if it has one.
    pub fn save(&mut self) -> Result<(), Error> {
        self.archive.save(&self.rules, &self.entrants)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The agent with this identity, if it is able to play.
    pub fn agent(&self, identity: &str) -> Option<&Agent> {
        self.entrants[*self.by_identity.get(identity)?].agent.as_ref()
    }

    /// Shows `visit` every game, oldest first, under the names that the standings use.
    pub fn for_each_game(&self, mut visit: impl FnMut(GameRecord)) -> Result<(), Error> {
        let labels = self.labels();
        self.archive.for_each_game(|mut game| {
            for (name, identity) in game.players.iter_mut().zip(&game.identities) {
                self.by_identity.get(identity).inspect(|&&index| name.clone_from(&labels[index]));
            }
            game.seal();
            visit(game);
        })
    }

    fn admit(&mut self, identity: &str, name: &str) -> usize {
        if let Some(&index) = self.by_identity.get(identity) {
            return index;
        }
        self.by_identity.insert(identity.into(), self.entrants.len());
        self.entrants.push(Entrant { identity: identity.into(), name: name.into(), ..Entrant::default() });
        self.entrants.len() - 1
    }

    fn invited(&self) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&index| self.entrants[index].invited).collect()
    }

    fn fit(&self) -> Fit {
        Fit::new(self.entrants.len(), &self.results)
    }

    fn games_of(&self, agent: usize) -> u64 {
        self.results.iter().filter(|(couple, _)| couple.contains(&agent)).map(|(_, tally)| tally.games()).sum()
    }

    fn agents(&self, couple: [usize; 2]) -> [&Agent; 2] {
        couple.map(|index| self.entrants[index].agent.as_ref().expect("only agents that can play are paired"))
    }

    /// The pair with this number. It depends only on the seed and on the earlier openings of these two agents.
    fn pairing(&mut self, couple: [usize; 2], number: u64) -> Pairing {
        let mut rng = Rng::with_seed(derive_seed(self.seed, number));
        let opening = self.openings.entry(ordered(couple)).or_default().draw(&self.rules, self.book.as_ref(), &mut rng);
        Pairing {
            agents: self.agents(couple).map(Agent::clone),
            starts: vec![(opening, rng.u64(..)); 2],
            conditions: Default::default(),
        }
    }

    /// Keeps a pair that was just played. An agent that never makes a move is an error.
    fn record(&mut self, couple: [usize; 2], number: u64, pair: Pair, thinking: Thinking) -> Result<(), Error> {
        pair.check_both_can_move(self.agents(couple))?;
        for (seat, index) in couple.into_iter().enumerate() {
            let entrant = &mut self.entrants[index];
            if pair.is_rated() {
                self.pace.note(chain::level_of(&entrant.identity), thinking[seat].time);
                entrant.thinking = Some(thinking[seat].time.as_secs_f64());
                entrant.forfeits_in_a_row = 0;
            } else if pair.forfeits().any(|(_, agent, _)| agent == seat) {
                entrant.forfeits_in_a_row += 1;
                entrant.invited &= entrant.forfeits_in_a_row < MOST_FORFEITS_IN_A_ROW;
            }
        }
        let names = couple.map(|index| self.entrants[index].name.clone());
        let identities = couple.map(|index| self.entrants[index].identity.clone());
        let games: Vec<GameRecord> = GameRecord::of_pair(number, &self.rules, names, identities, pair).collect();
        self.count([&games[0], &games[1]]);
        self.archive.add(games);
        Ok(())
    }

    /// Takes account of a pair, whether it was just played or read from the folder. One with a forfeit is not rated.
    fn count(&mut self, mut games: [&GameRecord; 2]) {
        let couple = [0, 1].map(|seat| self.admit(&games[0].identities[seat], &games[0].players[seat]));
        if couple != ordered(couple) {
            games.reverse();
        }
        let couple = ordered(couple);
        let results = [0, 1].map(|game| half_points(games[game].outcome(), Player::BOTH[game]));
        if games.iter().all(|game| game.forfeit.is_none()) {
            self.results.entry(couple).or_default().add(results);
        }
        for (game, points) in games.into_iter().zip(results) {
            if let Some(reason) = &game.forfeit {
                let forfeits = &mut self.entrants[couple[usize::from(points > 0)]].forfeits;
                *forfeits = (forfeits.0 + 1, reason.clone());
            }
        }
        if let Ok(position) = self.rules.after(games[0].tokens(games[0].opening)) {
            self.openings.entry(couple).or_default().avoid(&position);
        }
        self.next_pair = self.next_pair.max(games[0].pair.saturating_add(1));
    }
}

fn ordered([first, second]: [usize; 2]) -> [usize; 2] {
    [first.min(second), first.max(second)]
}
