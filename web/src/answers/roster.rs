//! The agents on offer.

use serde::Serialize;
use serde_json::{Value, json};
use tavola_arena::Agent;
use tavola_env::{Error, InputError, Rules};

use super::Host;

/// The network that comes with the page: the zoo's, or the one that was exported.
pub const ZOO: &str = "zoo";
/// What the id of a run begins with. A checkpoint's is that id, `/` and its number.
pub const RUN: &str = "run:";
const MCTS: &str = "mcts";
const RANDOM: &str = "random";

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
    /// The Elo of each level, where that is known. Full strength comes after them.
    levels: Vec<Option<f32>>,
    /// The level that it was named with.
    level: Option<usize>,
    /// What those ratings are of, and so a person's.
    scale: Option<String>,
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

/// Who can play by these rules, the best first.
pub fn offers(host: &impl Host, rules: &Rules) -> Value {
    let offer = |listing: Listing| match resolve(host, &listing.id, rules) {
        Ok(agent) => {
            // Levels are rated under a network's first rules alone.
            let is_usual = agent.model().is_some_and(|model| model.rules().spec() == rules.spec());
            let levels: Vec<_> = agent.levels().iter().map(|level| level.elo.filter(|_| is_usual)).collect();
            let scale = levels.iter().any(Option::is_some).then(|| rules.spec().to_string());
            Offer { listing, levels, level: agent.level(), scale, available: true, stand_in: None }
        }
        Err(error) => {
            let about = if listing.id == ZOO { no_zoo(rules) } else { error.to_string() };
            let stand_in = stand_in(host, &listing.id, rules);
            let listing = Listing { about, ..listing };
            Offer { listing, levels: Vec::new(), level: None, scale: None, available: false, stand_in }
        }
    };
    json!({"agents": host.listings(rules).into_iter().map(offer).collect::<Vec<_>>()})
}

/// The agent with this id; or else its stand-in, whose listing then says why it plays.
pub fn find(host: &impl Host, id: &str, rules: &Rules) -> Result<(Agent, Option<Listing>), Error> {
    let refusal = match resolve(host, id, rules) {
        Ok(agent) => return Ok((agent, None)),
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
            (run, "That checkpoint is no longer kept, so the run's own model plays instead.".into())
        }
        _ => return None,
    };
    host.listings(rules).into_iter().find(|listing| listing.id == other).map(|listing| Listing { about, ..listing })
}

fn resolve(host: &impl Host, id: &str, rules: &Rules) -> Result<Agent, Error> {
    match id {
        // Its level gives it another budget.
        MCTS => Ok(Agent::yardstick(rules, 1)),
        RANDOM => Ok(Agent::yardstick(rules, 0)),
        // A guest that has no network plays just as it was named.
        _ => host.agent(id, rules).map(|agent| if agent.model().is_some() { agent } else { agent.with_levels(&[]) }),
    }
}

pub fn no_such_agent(id: &str) -> InputError {
    InputError::new(format!("there is no agent {} here; choose one from the list", InputError::quote(id)))
}

fn no_zoo(rules: &Rules) -> String {
    format!("There is no trained network for {}, so plain tree search plays instead.", rules.spec())
}
