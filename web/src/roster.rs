//! The agents on offer. A request's text is only ever compared with their ids: it never becomes a path or a command.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};
use tavola_arena::Agent;
use tavola_env::{Error, InputError, Rules};

use crate::cache::Cache;
use crate::levels::LEVELS;
use crate::refusal::Refusal;
use crate::runs::{Runs, modified};

const ZOO: &str = "zoo";
const MCTS: &str = "mcts";
const RANDOM: &str = "random";

pub struct Opponent {
    pub agent: Agent,
    /// Otherwise it plays just as it was named.
    pub has_levels: bool,
}

#[derive(Serialize)]
struct Offer {
    id: String,
    name: String,
    about: String,
    has_levels: bool,
    available: bool,
}

pub struct Roster {
    pub runs: Runs,
    /// The agents that the server was started with.
    guests: Vec<String>,
    tables: Option<PathBuf>,
    /// By name, spec and the time of the model's last change.
    loaded: Cache<(String, String, Option<SystemTime>), Agent>,
}

impl Roster {
    pub fn new(runs: Runs, guests: Vec<String>, tables: Option<PathBuf>) -> Roster {
        Roster { runs, guests, tables, loaded: Cache::new(64) }
    }

    /// Who can play by these rules, the best first, and the levels.
    pub fn offers(&self, rules: &Rules) -> Value {
        let mut offers = Vec::new();
        let mut offer = |id: &str, name: &str, about: &str, opponent: Result<Opponent, Refusal>| {
            let available = opponent.is_ok();
            let has_levels = opponent.as_ref().is_ok_and(|opponent| opponent.has_levels);
            let about = opponent.map_or_else(|refusal| refusal.message, |_| about.into());
            offers.push(Offer { id: id.into(), name: name.into(), about, has_levels, available });
        };
        let zoo = self.resolve(ZOO, rules).map_err(|_| Refusal::input(no_zoo(rules)));
        offer(ZOO, "Trained network", "The network that comes with Tavola, trained by self-play.", zoo);
        offer(MCTS, "Tree search", "Plain Monte Carlo tree search, with no training.", self.resolve(MCTS, rules));
        offer(RANDOM, "Random", "Any legal step.", self.resolve(RANDOM, rules));
        for (index, name) in self.guests.iter().enumerate() {
            let id = guest_id(index);
            offer(&id, name, "Offered by whoever started the server.", self.resolve(&id, rules));
        }
        for run in self.runs.all().iter().filter(|run| run.game() == Some(rules.spec().entry().name)) {
            let id = run.id();
            offer(&id, &format!("Run {}", run.name), "The newest model of this run.", self.resolve(&id, rules));
        }
        json!({"agents": offers, "levels": LEVELS.map(|level| level.name)})
    }

    /// The agent with this id. Where the zoo has none, `mcts` stands in, with a notice for the player.
    pub fn find(&self, id: &str, rules: &Rules) -> Result<(Opponent, Option<String>), Refusal> {
        match self.resolve(id, rules) {
            Err(_) if id == ZOO => Ok((self.resolve(MCTS, rules)?, Some(no_zoo(rules)))),
            found => Ok((found?, None)),
        }
    }

    fn resolve(&self, id: &str, rules: &Rules) -> Result<Opponent, Refusal> {
        let word = [ZOO, MCTS, RANDOM].into_iter().find(|&word| word == id).map(String::from);
        let guest = || self.guests.iter().enumerate().find(|&(index, _)| guest_id(index) == id).map(|g| g.1.clone());
        let model = || self.runs.model(id).map(|file| file.to_string_lossy().into_owned());
        let name = word.or_else(guest).or_else(model).ok_or_else(|| {
            Refusal::input(format!("this server offers no agent {}; choose one from its list", InputError::quote(id)))
        })?;
        let agent = self.load(&name, rules)?;
        Ok(Opponent { has_levels: id == MCTS || agent.model().is_some(), agent })
    }

    fn load(&self, name: &str, rules: &Rules) -> Result<Agent, Error> {
        let key = (name.into(), rules.spec().to_string(), modified(Path::new(name)));
        self.loaded.get_or_make(key, || Agent::load(name, rules, self.tables.as_deref()))
    }
}

fn guest_id(index: usize) -> String {
    format!("guest:{}", index + 1)
}

fn no_zoo(rules: &Rules) -> String {
    format!("There is no trained network for {}, so plain tree search plays instead.", rules.spec())
}
