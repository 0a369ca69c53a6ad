//! The routes behind an exported module's methods, which `web/export/module-types.d.ts` describes.

use serde::Deserialize;
use serde_json::json;
use tavola_arena::{Agent, AgentPlayer};
use tavola_env::{Actor, Error, InputError, OptionName, Rules};

use super::{Engine, json};
use crate::answers::{Host, ZOO, stream};

#[derive(Deserialize)]
pub struct Question {
    spec: String,
    steps: Vec<String>,
    options: Options,
    /// The seed, unless the options have one.
    seed: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    sims: Option<f64>,
    ms: Option<f64>,
    level: Option<f64>,
    seed: Option<f64>,
}

impl Engine {
    pub(super) fn module_route(&mut self, route: &str, question: Question) -> Result<String, Error> {
        let Question { spec, steps, options, seed } = question;
        let mut position = self.answers.positions.after(&spec, &steps, usize::MAX, |_, _| {})?;
        OptionName::new("seed").check(options.seed, 0.0..=u32::MAX.into())?;
        let seed = options.seed.map_or(seed, |seed| seed as u32);
        let rng = &mut stream(seed, &steps);
        let stop = &|| false;
        match (route, position.actor()) {
            ("legal", _) => json(position.legal_tokens()),
            ("state", actor) => {
                let (result, cause) = (position.outcome(), position.cause());
                json(json!({"actor": actor, "result": result, "cause": cause, "score": position.score()}))
            }
            ("scene", _) => json(position.scene()),
            ("svg", _) => json(position.scene().svg(&position.standing(), None)),
            ("analyse", _) => json(self.player(position.rules(), &options)?.analyse(&position, &steps, rng, stop)?),
            ("play", Actor::Nobody) => Err(Error::input("the game is over, so there is no step to play")),
            ("play", Actor::Chance) => json(
                position
                    .token(position.random_action(&mut position.rules().dice(seed.into(), &steps), &mut Vec::new())),
            ),
            ("play", _) => {
                let player = self.player(position.rules(), &options)?;
                json(player.step(&mut position, &steps, rng, stop).map_err(|why| player.error(why))?)
            }
            _ => Err(Error::input(format!("the engine has no route {}", InputError::quote(route)))),
        }
    }

    fn player(&mut self, rules: &Rules, options: &Options) -> Result<&mut AgentPlayer, Error> {
        let agent = self.answers.host.agent(ZOO, rules)?;
        let player = self.player.get_or_insert_with(|| agent.player());
        player.play_as(&options.apply(agent)?);
        Ok(player)
    }
}

impl Options {
    fn apply(&self, agent: Agent) -> Result<Agent, Error> {
        let given = [("sims", self.sims), ("ms", self.ms.map(f64::ceil)), ("level", self.level)];
        let given: Vec<String> = given.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?))).collect();
        if given.is_empty() { Ok(agent) } else { agent.with_effort(&given.join(",")) }
    }
}
