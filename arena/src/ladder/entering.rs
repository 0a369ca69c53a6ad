//! Which entrant an agent is, and the budget that the networks of one ladder share.

use tavola_search::Budget;

use super::{Entrant, Ladder};
use crate::Agent;
use crate::agent::{budget_of, network};

impl Ladder {
    /// What a run's checkpoints play with. It is small, so that the little time that rating has buys many games.
    pub const CHECKPOINT_BUDGET: Budget = Budget::Sims(32);

    /// Lets an agent play. If one of the same identity has played before, it takes over those games.
    ///
    /// # Panics
    /// If it was loaded for another game.
    pub fn enter(&mut self, agent: Agent) {
        let index = self.invite(agent);
        self.entrants[index].requested = true;
    }

    /// Enters an agent as a point on the run's curve of strength. Its equals then go by its name.
    pub fn enter_checkpoint(&mut self, agent: Agent) {
        self.invite_checkpoint(agent);
    }

    /// The budget of the networks whose names give none: that of the first such to come.
    pub fn network_budget(&self) -> Option<Budget> {
        self.entrants.iter().filter(|entrant| network::is_network(&entrant.identity)).find_map(|entrant| {
            let budget = budget_of(&entrant.identity)?;
            let is_default = budget == network::DEFAULT_BUDGET && budget_of(&entrant.name).is_none();
            (entrant.training.is_some() || is_default).then_some(budget)
        })
    }

    /// The name under which the agent is entered already, if it is.
    pub(super) fn entered_as(&self, agent: &Agent) -> Option<&str> {
        let entrant = &self.entrants[self.find(agent)?];
        entrant.invited.then_some(&entrant.name)
    }

    pub(super) fn invite(&mut self, agent: Agent) -> usize {
        let name = agent.name().to_string();
        let index = self.ready(agent);
        let entrant = &mut self.entrants[index];
        entrant.invited = true;
        if entrant.training.is_none() {
            entrant.name = name;
        }
        index
    }

    pub(super) fn invite_checkpoint(&mut self, agent: Agent) -> usize {
        let card = agent.model().map(|model| *model.card());
        let index = self.invite(agent);
        let training = &mut self.entrants[index].training;
        *training = training.or(card);
        index
    }

    /// Makes the agent able to play, if the ladder should want it to.
    pub(super) fn ready(&mut self, agent: Agent) -> usize {
        assert_eq!(agent.rules().spec(), self.rules.spec(), "the agents of a ladder play one game");
        let index = self.find(&agent).unwrap_or_else(|| self.admit(&agent.identity(), agent.name()));
        self.by_identity.insert(agent.identity(), index);
        self.entrants[index].agent = Some(agent);
        index
    }

    pub(super) fn find(&self, agent: &Agent) -> Option<usize> {
        self.by_identity.get(&agent.identity()).copied()
    }

    /// Whether a checkpoint has games here under an earlier version of the search alone.
    pub(super) fn is_known_only_of_old(&self, checkpoint: &Agent) -> bool {
        let card = checkpoint.model().map(|model| *model.card());
        let is_twin = |entrant: &Entrant| entrant.training == card && network::is_outdated(&entrant.identity);
        self.find(checkpoint).is_none() && self.entrants.iter().any(is_twin)
    }
}
