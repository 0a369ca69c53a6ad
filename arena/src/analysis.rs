//! An agent's judgement of a position, in tokens.

use serde::Serialize;
use tavola_env::{Actor, Error, Outcome, Position, Rng};
use tavola_search::{Move, SearchResult};

use crate::{AgentPlayer, Stop};

/// An agent's judgement of a position. It has no step once the game is over, or while chance is to act.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The step that the agent would play. It is known to be better than every other only if there are no `rivals`.
    pub best: Option<String>,
    /// The steps that the search cannot tell from `best`, the likeliest first.
    pub rivals: Vec<String>,
    /// From −1 to 1, for the player to move.
    pub value: Option<f32>,
    /// Each legal step's probability, the largest first.
    #[serde(serialize_with = "as_map")]
    pub policy: Vec<(String, f32)>,
    /// Those that this search made.
    pub simulations: u64,
    /// Whether `value` is what best play gives, and `best` attains it.
    pub proven: bool,
    /// The steps that the agent has an opinion of, the best first.
    pub moves: Vec<AnalysedStep>,
    pub actor: Actor,
    pub result: Option<Outcome>,
}

/// What an agent thinks of one step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnalysedStep {
    pub step: String,
    /// For the player who makes it. Without visits it is the value of the position.
    pub value: f32,
    pub visits: u64,
    /// The network's probability for it, or an even share.
    pub prior: f32,
    pub proven: bool,
    /// The step, and the best play that the search has found after it, with the likeliest throws.
    pub line: Vec<String>,
}

/// Serialises pairs as a map that keeps their order.
pub fn as_map<S: serde::Serializer>(pairs: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl AgentPlayer {
    /// Judges any position, which `steps` led to: those of [`Record::tokens`](tavola_env::Record::tokens).
    pub fn analyse(
        &mut self,
        position: &Position,
        steps: &[String],
        rng: &mut Rng,
        stop: Stop,
    ) -> Result<Analysis, Error> {
        let blank = Analysis {
            best: None,
            rivals: Vec::new(),
            value: None,
            policy: Vec::new(),
            simulations: 0,
            proven: false,
            moves: Vec::new(),
            actor: position.actor(),
            result: position.outcome(),
        };
        if position.actor().player().is_none() {
            return Ok(blank);
        }
        let result = self.think(position, steps, rng, stop).map_err(|forfeit| self.error(forfeit))?;
        Ok(Analysis::of(position, result))
    }
}

impl Analysis {
    /// Puts into tokens what was found of a position in which a player is to move.
    #[doc(hidden)]
    pub fn of(position: &Position, mut result: SearchResult) -> Analysis {
        result.policy.sort_by(|a, b| b.1.total_cmp(&a.1).then((b.0 == result.best).cmp(&(a.0 == result.best))));
        let rivals = result.policy.iter().map(|&(action, _)| action).filter(|action| result.rivals.contains(action));
        if result.moves.is_empty() {
            let unsearched = |action| Move::unsearched(action, result.value, 1.0 / result.policy.len() as f32);
            let equals = [result.best].into_iter().chain(rivals.clone());
            result.moves = equals.map(|action| Move { is_proven: result.is_proven, ..unsearched(action) }).collect();
        }
        let moves = result.moves.into_iter().map(|Move { action, value, visits, prior, is_proven, line }| {
            let step = position.token(action);
            let line = if line.is_empty() { vec![step.clone()] } else { line };
            // Adding 0 turns −0 into 0.
            AnalysedStep { step, value: value.0 + 0.0, visits, prior, proven: is_proven, line }
        });
        Analysis {
            best: Some(position.token(result.best)),
            rivals: rivals.map(|action| position.token(action)).collect(),
            value: Some(result.value.0 + 0.0),
            policy: result.policy.iter().map(|&(action, probability)| (position.token(action), probability)).collect(),
            simulations: result.simulations,
            proven: result.is_proven,
            moves: moves.collect(),
            actor: position.actor(),
            result: None,
        }
    }

    /// What the search found, in words that claim no more than that.
    pub fn finding(&self) -> Option<String> {
        const NAMED: usize = 4;
        let best = self.best.as_ref()?;
        Some(match self.rivals.len() {
            _ if self.proven && self.value == Some(1.0) => format!("{best} wins by force"),
            _ if self.proven && self.value == Some(-1.0) => "every step loses by force".into(),
            0 => format!("{best} is best"),
            1..=NAMED => format!("the search finds nothing between {best} and {}", self.rivals.join(", ")),
            rivals => format!("no step stands out, as the search cannot tell {} of them apart", rivals + 1),
        })
    }
}
