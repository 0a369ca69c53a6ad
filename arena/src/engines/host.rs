//! The agent behind an engine, whatever protocol that speaks.

use tavola_env::geometry::Grid;
use tavola_env::{Error, Record, Rng, Rules};

use crate::clock::Clock;
use crate::{Agent, AgentPlayer, Forfeit, Stop};

pub struct Host<Load> {
    load: Load,
    /// Each game begins where this ends.
    pub opening: Record,
    pub agent: Agent,
    pub player: AgentPlayer,
    pub rng: Rng,
}

impl<Load: Fn(&Rules) -> Result<Agent, Error>> Host<Load> {
    pub fn new(opening: &Record, load: Load, seed: u64) -> Result<Self, Error> {
        let agent = load(opening.rules())?;
        Ok(Host {
            load,
            opening: opening.truncated(usize::MAX),
            player: agent.sole_player(),
            agent,
            rng: Rng::with_seed(seed),
        })
    }

    /// Another size is had by the option `size`, if the game has one and the agent can play it.
    pub fn resize(&mut self, files: usize, ranks: usize) -> Result<(), Error> {
        let fits = |rules: &Rules| rules.encoding().layout().grid == Grid::new(files, ranks);
        if fits(self.agent.rules()) {
            return Ok(());
        }
        let spec = self.agent.rules().spec().to_string();
        let kept: Vec<&str> = spec.split([':', ',']).filter(|part| !part.starts_with("size=")).collect();
        let rules = Rules::parse(&format!("{},size={files}", kept.join(","))).ok().filter(fits);
        let rules = rules.ok_or_else(|| Error::input(format!("{spec} has no board of {files} by {ranks}")))?;
        self.agent = (self.load)(&rules)?;
        self.player = self.agent.sole_player();
        self.opening = Record::new(&rules);
        Ok(())
    }

    /// The agent's step, whose time is taken off `clock` in case the controller does not say what is left.
    pub fn step(&mut self, game: &Record, clock: &mut Option<Clock>, stop: Stop) -> Result<String, Forfeit> {
        self.player.set_clock(*clock);
        let step = self.player.step(&mut game.end().clone(), game.tokens(), &mut self.rng, stop);
        *clock = self.player.clock();
        step
    }
}
