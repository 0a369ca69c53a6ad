//! Exact values, for any game that is small enough and for late positions of the others.
//!
//! A [`Solver`] tries the cheapest way first: a table that is cached or small, then a search, then a large table.
//! The search is the game's own where it [offers one](tavola_env::Game::solve_endgame).

mod cache;
mod census;
mod endgame;
mod graph;
mod iteration;
mod judge;
mod late;
mod proof;
mod retrograde;
mod shared;
mod table;
#[cfg(test)]
mod tests;
mod transpositions;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use tavola_env::{Action, Error, InputError, OptionName, Outcome, Player, Position, Rules};

use crate::Stop;
use judge::Judge;
pub(crate) use late::PATIENCE;
pub use late::solve_late;
use proof::Prover;
use shared::Shared;
use table::Table;

/// The turns that a win takes when there is none, and those left in a game without a limit.
const NEVER: u32 = u32::MAX;

/// A table of so many positions is made in a moment.
const SMALL_TABLE: usize = 300_000;

/// Value iteration passes over its table hundreds of times, so the table's budget is divided by this.
const DICE_DIVISOR: usize = 8;

/// How much a [`Solver`] may spend before it refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolverBudget {
    /// The positions in a table. Building one may take 100 bytes for each.
    table: usize,
    /// The positions that a search may look at, for one answer.
    search: usize,
}

impl SolverBudget {
    pub const DEFAULT_GIGABYTES: f64 = 4.0;
    /// More would overflow a table's 32-bit indices.
    pub const MOST_GIGABYTES: f64 = 32.0;

    /// The budget whose tables are built in this much memory. The search's grows in proportion.
    pub fn of_gigabytes(gigabytes: f64) -> SolverBudget {
        let table = (gigabytes.min(SolverBudget::MOST_GIGABYTES) * 1e9) as usize / graph::BYTES_PER_POSITION;
        SolverBudget { table, search: table * 5 / 2 }
    }

    /// A scripted game's positions take about as much more memory as they do time.
    fn for_rules(self, rules: &Rules) -> SolverBudget {
        SolverBudget { table: self.table / rules.slowness(), search: self.search / rules.slowness() }
    }
}

impl Default for SolverBudget {
    fn default() -> SolverBudget {
        SolverBudget::of_gigabytes(SolverBudget::DEFAULT_GIGABYTES)
    }
}

/// What a position is worth with best play on both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    /// For player 0, from −1 to 1.
    pub value: f64,
    /// `None` if dice will decide.
    pub outcome: Option<Outcome>,
    /// The turns of both players that a win takes, when the winner hurries and the loser delays.
    pub turns: Option<u32>,
    /// Player 0's final lead when both sides play for it. `None` if the game has none, or it is beyond the budget.
    pub margin: Option<i32>,
    pub method: Method,
    /// The size of the table, if there is one.
    pub positions: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Search,
    Retrograde,
    ValueIteration,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Search => "search",
            Method::Retrograde => "retrograde analysis",
            Method::ValueIteration => "value iteration",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Refusal {
    TooLarge,
    Unsupported(&'static str),
    Stopped,
}

fn go_on(stop: Stop) -> Result<(), Refusal> {
    if stop() { Err(Refusal::Stopped) } else { Ok(()) }
}

/// The same for a loop of small pieces of work, of which `done` are behind it. It asks only now and then.
#[inline]
fn go_on_after(done: usize, stop: Stop) -> Result<(), Refusal> {
    if done.is_multiple_of(256) { go_on(stop) } else { Ok(()) }
}

/// Solves positions of one set of rules, under their turn limit and repetition. Make a clone for each thread: clones
/// share the tables that it has. What takes long, and any trouble with the cache, is logged. A question
/// that is told to stop ends in a failure, and can be asked again.
pub struct Solver {
    game: Arc<WholeGame>,
    /// The table of what can follow some late position.
    late: Option<Arc<Table>>,
    prover: Prover,
}

struct WholeGame {
    rules: Rules,
    budget: SolverBudget,
    folder: Option<PathBuf>,
    /// The table if it is cached or small.
    cheap: Shared<Arc<Table>>,
    large: Shared<Arc<Table>>,
    vast: OnceLock<bool>,
}

impl Clone for Solver {
    fn clone(&self) -> Solver {
        Solver { game: Arc::clone(&self.game), late: self.late.clone(), prover: Prover::default() }
    }
}

impl Solver {
    /// Tables are cached in `folder`, if there is one. Nothing is loaded or solved until it is asked for.
    pub fn new(rules: &Rules, budget: SolverBudget, folder: Option<PathBuf>) -> Solver {
        let game = WholeGame {
            rules: rules.clone(),
            budget: budget.for_rules(rules),
            // Its rules may be changed at any time, in a way that a table's fingerprint would miss.
            folder: folder.filter(|_| !rules.is_scripted()),
            cheap: Shared::new(),
            large: Shared::new(),
            vast: OnceLock::new(),
        };
        Solver { game: Arc::new(game), late: None, prover: Prover::default() }
    }

    pub fn rules(&self) -> &Rules {
        &self.game.rules
    }

    pub fn solve(&mut self, position: &Position, stop: Stop) -> Result<Solution, Error> {
        self.answer(position, stop, |judge| judge.solve(position))
    }

    /// Each legal step of the player to move, with its value for that player.
    pub fn values(&mut self, position: &Position, stop: Stop) -> Result<Vec<(Action, f64)>, Error> {
        let mover = mover(position)?;
        self.answer(position, stop, |judge| judge.values(position, mover))
    }

    /// The steps that attain the best margin, where the game has one that is within the budget. Otherwise those that win
    /// soonest, keep the draw or lose latest, or with dice have the highest value. The solution lacks its turns or its margin.
    pub fn best(&mut self, position: &Position, stop: Stop) -> Result<(Vec<Action>, Solution), Error> {
        let mover = mover(position)?;
        self.answer(position, stop, |judge| judge.best(position, mover))
    }

    /// The final lead of the player to move after each legal step, if the game has one and it is within the budget.
    pub fn margins(&mut self, position: &Position, stop: Stop) -> Result<Option<Vec<(Action, i32)>>, Error> {
        let mover = mover(position)?;
        self.answer(position, stop, |judge| judge.margins(position, mover))
    }

    /// Whether a table that is cached, or made in a moment, answers every question about the game.
    pub fn has_cheap_table(&self, stop: Stop) -> bool {
        let rules = self.rules();
        // A score at the limit is left to the search, which may not get so far.
        let is_enough = |table: Arc<Table>| {
            !rules.limits().by_score || !table.limit_can_give_a_win() || table.expectation(&rules.start()).is_some()
        };
        rules.controls().is_empty() && self.game.cheap_table(stop).is_ok_and(is_enough)
    }

    /// Whether the whole game is solved already, or can be in a second or so. Finding out takes no longer.
    pub fn is_cheap(&mut self, stop: Stop) -> bool {
        let start = self.rules().start();
        if !self.rules().controls().is_empty() || self.game.cheap_table(stop).is_ok() {
            return self.has_cheap_table(stop);
        }
        self.prover.nodes_left = self.game.most_searched(&start) / 8;
        !self.game.rules.may_cycle() && Judge { table: None, prover: &mut self.prover, stop }.solve(&start).is_ok()
    }

    fn answer<T>(
        &mut self,
        position: &Position,
        stop: Stop,
        ask: impl Fn(&mut Judge) -> Result<T, Refusal>,
    ) -> Result<T, Error> {
        assert!(position.rules().spec() == self.rules().spec(), "a solver is asked about its own game");
        self.try_each_way(position, stop, ask).map_err(|refusal| match refusal {
            Refusal::Stopped => Error::Failure("the solver was stopped".into()),
            Refusal::Unsupported(why) => Error::input(format!("{} cannot be solved: {why}", self.rules().spec())),
            Refusal::TooLarge => self.game.too_large(position).into(),
        })
    }

    fn try_each_way<T>(
        &mut self,
        position: &Position,
        stop: Stop,
        ask: impl Fn(&mut Judge) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Solver { game, late, prover } = self;
        let mut ask = |table: Option<&Table>| {
            go_on(stop)?;
            prover.nodes_left = if table.is_some() { game.budget.search } else { game.most_searched(position) };
            ask(&mut Judge { table, prover, stop })
        };
        if position.outcome().is_some() {
            return ask(None);
        }
        if !game.rules.controls().is_empty() {
            return Err(Refusal::Unsupported("its steps are continuous"));
        }
        // Finding out that the game has no small table would take longer than the answer.
        if position.endgame_cost().is_some() && game.is_vast() {
            return ask(None);
        }
        let ready = [game.cheap_table(stop).ok(), game.large.get(), late.clone()];
        if let Some(table) = ready.into_iter().flatten().find(|table| table.covers(position)) {
            return ask(Some(&table));
        }
        // Without cycles, a search reaches further than a table does.
        if !game.rules.may_cycle() {
            return ask(None);
        }
        let is_late = !game.is_start(position);
        if is_late && let Ok(table) = Table::build(position, game.small(), stop) {
            return ask(Some(late.insert(Arc::new(table))));
        }
        if game.rules.throws().is_empty()
            && let Ok(answer) = ask(None)
        {
            return Ok(answer);
        }
        match game.large_table(stop) {
            Ok(table) if table.covers(position) => ask(Some(&table)),
            Err(refusal) if !is_late => Err(refusal),
            _ => ask(Some(late.insert(game.build_large(position, stop)?))),
        }
    }
}

impl WholeGame {
    fn is_vast(&self) -> bool {
        *self.vast.get_or_init(|| census::seems_beyond_search(&self.rules.start(), SMALL_TABLE))
    }

    fn is_start(&self, position: &Position) -> bool {
        position.turns() == 0 && position.key() == self.rules.start().key()
    }

    /// A late position of any game may hide a short win, but the start of a vast one gets only a glance, unless
    /// the budget has been raised for it.
    fn most_searched(&self, position: &Position) -> usize {
        let raised = self.budget.search > SolverBudget::default().for_rules(&self.rules).search;
        let hopeless = !raised && self.is_start(position) && census::seems_beyond_search(position, self.budget.search);
        self.budget.search / if hopeless { 100 } else { 1 }
    }

    fn largest(&self) -> usize {
        self.budget.table / if self.rules.throws().is_empty() { 1 } else { DICE_DIVISOR }
    }

    fn small(&self) -> usize {
        (SMALL_TABLE / self.rules.slowness()).min(self.largest())
    }

    fn cheap_table(&self, stop: Stop) -> Result<Arc<Table>, Refusal> {
        let cached = || cache::load(self.folder.as_ref()?, &self.rules);
        let small = || Table::build(&self.rules.start(), self.small(), stop).inspect(|table| self.keep(table));
        self.cheap.get_or_make(stop, || cached().map_or_else(small, Ok).map(Arc::new))
    }

    fn large_table(&self, stop: Stop) -> Result<Arc<Table>, Refusal> {
        let build = || self.build_large(&self.rules.start(), stop).inspect(|table| self.keep(table));
        self.large.get_or_make(stop, || self.cheap_table(stop).or_else(|_| build()))
    }

    fn build_large(&self, root: &Position, stop: Stop) -> Result<Arc<Table>, Refusal> {
        census::refuse_if_larger(root, self.largest(), stop)?;
        let spec = self.rules.spec();
        let gigabytes = self.gigabytes();
        log::info!("building a table for {spec}, which may take a few minutes and up to {gigabytes} GB");
        Table::build(root, self.largest(), stop).map(Arc::new)
    }

    fn keep(&self, table: &Table) {
        if let Some(Err(error)) = self.folder.as_ref().map(|folder| cache::save(folder, &self.rules, table)) {
            log::warn!("the table is not cached: {error} (TAVOLA_CACHE names the folder)");
        }
    }

    fn gigabytes(&self) -> f64 {
        ((self.largest() * self.rules.slowness() * graph::BYTES_PER_POSITION) as f64 / 1e5).round() / 1e4
    }

    fn too_large(&self, position: &Position) -> InputError {
        let spec = self.rules.spec();
        let millions = |count: usize| count as f64 / 1e6;
        let table = format!("a table of {} million positions in {} GB", millions(self.largest()), self.gigabytes());
        let search = format!("a search of {} million positions", millions(self.budget.search));
        let budget = match (self.rules.may_cycle(), self.rules.throws().is_empty()) {
            (false, _) => search,
            (true, false) => table,
            (true, true) => format!("{search}, or {table}"),
        };
        let from = match position.turns() {
            0 => "from its start".into(),
            turns => format!("after turn {turns}"),
        };
        InputError::naming(OptionName::new("budget"), |option| {
            format!(
                "{spec} is too large to solve {from}: the budget is {budget}; choose smaller options or a later \
                 position, or solve it with a larger {option}"
            )
        })
    }
}

fn mover(position: &Position) -> Result<Player, InputError> {
    position.actor().player().ok_or_else(|| InputError::new("no player is to move, so there are no steps to judge"))
}

fn turns_left(position: &Position) -> u32 {
    position.rules().limits().max_turns.map_or(NEVER, |limit| limit - position.turns())
}
