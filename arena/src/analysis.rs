//! An agent's judgement of a position, in tokens.

use serde::Serialize;
use tavola_env::{Actor, Error, Outcome, Position, Rng};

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
    pub actor: Actor,
    pub result: Option<Outcome>,
}

/// Serialises pairs as a map that keeps their order.
pub fn as_map<S: serde::Serializer>(pairs: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl AgentPlayer {
    /// Judges any position, which `steps` led to.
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
            actor: position.actor(),
            result: position.outcome(),
        };
        if position.actor().player().is_none() {
            return Ok(blank);
        }
        let mut result = self.think(position, steps, rng, stop).map_err(|forfeit| self.error(forfeit))?;
        result.policy.sort_by(|a, b| b.1.total_cmp(&a.1).then((b.0 == result.best).cmp(&(a.0 == result.best))));
        let rivals = result.policy.iter().filter(|(action, _)| result.rivals.contains(action));
        Ok(Analysis {
            best: Some(position.token(result.best)),
            rivals: rivals.map(|&(action, _)| position.token(action)).collect(),
            value: Some(result.value.0),
            policy: result.policy.iter().map(|&(action, probability)| (position.token(action), probability)).collect(),
            ..blank
        })
    }
}

impl Analysis {
    /// What the search found, in words that claim no more than that.
    pub fn finding(&self) -> Option<String> {
        const NAMED: usize = 4;
        let best = self.best.as_ref()?;
        Some(match self.rivals.len() {
            0 => format!("{best} is best"),
            1..=NAMED => format!("the search finds nothing between {best} and {}", self.rivals.join(", ")),
            rivals => format!("no step stands out, as the search cannot tell {} of them apart", rivals + 1),
        })
    }
}
