//! The agents on offer.

use serde::Serialize;
use serde_json::{Value, json};
use tavola_arena::Agent;
use tavola_env::{Error, InputError, Rules};

use super::Host;
use super::levels::LEVELS;

/// The network that comes with the page: the zoo's, or the one that was exported.
pub const ZOO: &str = "zoo";
/// What the id of a run begins with. A checkpoint's is that id, `/` and its number.
pub const RUN: &str = "run:";
const MCTS: &str = "mcts";
const RANDOM: &str = "random";

pub struct Opponent {
    pub agent: Agent,
    /// Otherwise it plays just as it was named.
    pub has_levels: bool,
}

/// An agent as the page names it.
#[derive(Clone, Serialize)]
pub struct Listing {
    id: String,
    name: String,
    about: String,
}

#[derive(Serialize)]
struct Offer {
    #[serde(flatten)]
    listing: Listing,
    has_levels: bool,
    available: bool,
    stand_in: Option<Listing>,
}

impl Listing {
    pub fn new(id: impl Into<String>, name: impl Into<String>, about: &str) -> Listing {
        Listing { id: id.into(), name: name.into(), about: about.into() }
    }

    pub fn zoo() -> Listing {
        Listing::new(ZOO, "Trained network", "The network that comes with Tavola, trained by self-play.")
    }

    /// Those that every host has.
    pub fn baselines() -> [Listing; 2] {
        [
            Listing::new(MCTS, "Tree search", "Plain Monte Carlo tree search, with no training."),
            Listing::new(RANDOM, "Random", "Any legal step."),
        ]
    }
}

/// Who can play by these rules, the best first, and the levels.
pub fn offers(host: &impl Host, rules: &Rules) -> Value {
    let offer = |listing: Listing| match resolve(host, &listing.id, rules) {
        Ok(Opponent { has_levels, .. }) => Offer { listing, has_levels, available: true, stand_in: None },
        Err(error) => {
            let about = if listing.id == ZOO { no_zoo(rules) } else { error.to_string() };
            let stand_in = stand_in(host, &listing.id, rules);
            Offer { listing: Listing { about, ..listing }, has_levels: false, available: false, stand_in }
        }
    };
    let offers: Vec<Offer> = host.listings(rules).into_iter().map(offer).collect();
    json!({"agents": offers, "levels": LEVELS.map(|level| level.name)})
}

/// The agent with this id; or else its stand-in, whose listing then says why it plays.
pub fn find(host: &impl Host, id: &str, rules: &Rules) -> Result<(Opponent, Option<Listing>), Error> {
    let refusal = match resolve(host, id, rules) {
        Ok(opponent) => return Ok((opponent, None)),
        Err(refusal) => refusal,
    };
    let Some(listing) = stand_in(host, id, rules) else { return Err(refusal) };
    Ok((resolve(host, &listing.id, rules)?, Some(listing)))
}

/// `mcts` plays where the zoo has no network, and a run's newest where a checkpoint has been pruned.
fn stand_in(host: &impl Host, id: &str, rules: &Rules) -> Option<Listing> {
    let (other, about) = match id.rsplit_once('/') {
        _ if id == ZOO => (MCTS, no_zoo(rules)),
        Some((run, number)) if run.starts_with(RUN) && number.parse::<u64>().is_ok() => {
            (run, "That checkpoint is no longer kept, so the run's newest network plays instead.".into())
        }
        _ => return None,
    };
    host.listings(rules).into_iter().find(|listing| listing.id == other).map(|listing| Listing { about, ..listing })
}

fn resolve(host: &impl Host, id: &str, rules: &Rules) -> Result<Opponent, Error> {
    let agent = match id {
        // Its level gives it another budget.
        MCTS => Agent::yardstick(rules, 1),
        RANDOM => Agent::yardstick(rules, 0),
        _ => host.agent(id, rules)?,
    };
    Ok(Opponent { has_levels: id == MCTS || agent.model().is_some(), agent })
}

pub fn no_such_agent(id: &str) -> InputError {
    InputError::new(format!("there is no agent {} here; choose one from the list", InputError::quote(id)))
}

fn no_zoo(rules: &Rules) -> String {
    format!("There is no trained network for {}, so plain tree search plays instead.", rules.spec())
}
