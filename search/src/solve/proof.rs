//! Alpha-beta search with transpositions, for one question: can this player force a win within so many turns?
//!
//! The answer is a *bound*. One within the horizon says that the win takes at most so many turns; one beyond it says
//! that it takes at least so many.

use std::cmp::Reverse;

use tavola_env::{Action, Actor, Flow, Outcome, Player, Position, StateKey, States, derive_seed};

use super::table::Table;
use super::transpositions::Transpositions;
use super::{NEVER, Refusal, go_on_after};
use crate::Stop;

/// The search recurses, and goes no more steps deep than this.
const DEEPEST: u32 = 1000;

/// Later in a game, two images of one position are too seldom both reached to be worth looking for.
const SYMMETRIC_TURNS: u32 = 6;

/// Which ways of winning count, and so how much of its own path the search must remember.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// A win by the game's own rules. The shortest never meets a state twice, so only positions that have occurred
    /// twice already can draw by repetition.
    Outright,
    /// The same, where the shortest win may meet a position twice, so that those that have occurred once can draw
    /// too: two states count as one position, or the game can end by the score in a position that it has passed.
    OutrightWithTwins,
    /// A win by the rules or by the score, with the turn limit as the horizon. The winner may have to mark time.
    ByTheLimit,
}

/// What a search keeps from one question to the next.
#[derive(Default)]
pub struct Prover {
    known: Transpositions,
    /// For each player and action, the work that it has saved.
    cutoffs: [Vec<usize>; 2],
    /// How many more positions may be looked at.
    pub nodes_left: usize,
}

impl Prover {
    /// `root` is not over, and `horizon` is from 1 to its turns left. A table spares the lines that it knows to fail.
    pub fn bound(
        &mut self,
        root: &Position,
        (winner, question): (Player, Question),
        horizon: u32,
        table: Option<&Table>,
        stop: Stop,
    ) -> Result<u32, Refusal> {
        self.cutoffs.iter_mut().for_each(|cutoffs| cutoffs.resize(root.rules().encoding().action_count(), 0));
        let mut past = root.history().to_vec();
        past.sort_unstable();
        if question == Question::Outright {
            past = past.chunk_by(u64::eq).filter(|equal| equal.len() > 1).flatten().copied().collect();
        }
        let limits = root.rules().limits();
        let repeats = limits.repetition && (question != Question::Outright || !past.is_empty());
        let asked = derive_seed(winner.index() as u64, question as u64);
        let context = past.iter().fold(asked, |context, &key| derive_seed(context, key));
        let states = root.states();
        // With both causes of twins, a win may even meet a new position three times.
        let triplets = question == Question::OutrightWithTwins && limits.by_score && !states.repeats_exactly(0);
        let mut proof = Proof {
            prover: self,
            states,
            remembers_all: question == Question::ByTheLimit || triplets,
            table: table.filter(|_| question != Question::ByTheLimit),
            winner,
            question,
            past: repeats.then_some(past),
            last_turn: root.turns().saturating_add(horizon),
            path: Vec::new(),
            steps: Vec::new(),
            open: Vec::new(),
            expanded: 0,
            stop,
        };
        let node = Node { state: 0, horizon, context, depth: 0 };
        let key = proof.key(node);
        proof.bound(node, key)
    }
}

struct Proof<'a> {
    prover: &'a mut Prover,
    states: Box<dyn States>,
    table: Option<&'a Table>,
    winner: Player,
    question: Question,
    /// The sorted repetition keys of the game so far, if repetition matters.
    past: Option<Vec<u64>>,
    last_turn: u32,
    /// The repetition keys that the question remembers, since the root.
    path: Vec<u64>,
    /// Otherwise it remembers only those that are in `past`.
    remembers_all: bool,
    steps: Vec<(Action, Flow)>,
    /// The children still to be searched, of every node on the path.
    open: Vec<Child>,
    expanded: usize,
    stop: Stop<'a>,
}

#[derive(Clone, Copy)]
struct Node {
    state: usize,
    horizon: u32,
    /// A hash of all else that the bound depends on.
    context: u64,
    depth: u32,
}

#[derive(Clone, Copy)]
struct Child {
    node: Node,
    action: Action,
    key: StateKey,
    remembered: Option<u64>,
    rank: (usize, Reverse<usize>),
}

/// The best bound among a node's children, for the player who chooses.
struct Choice {
    for_winner: bool,
    horizon: u32,
    bound: u32,
}

impl Choice {
    /// Takes in the bound of a child that has `horizon` turns left, and says whether it settles the node.
    fn settled_by(&mut self, bound: u32, horizon: u32) -> bool {
        let bound = bound.saturating_add(self.horizon - horizon);
        self.bound = if self.for_winner { self.bound.min(bound) } else { self.bound.max(bound) };
        self.for_winner == (self.bound <= self.horizon)
    }
}

impl Proof<'_> {
    fn bound(&mut self, node: Node, key: StateKey) -> Result<u32, Refusal> {
        if let Some(bound) = self.prover.known.bound(key, node.horizon) {
            return Ok(bound);
        }
        let states = self.states.count();
        let open = self.open.len();
        let nodes_left = self.prover.nodes_left;
        let bound = self.choose(node)?;
        self.states.truncate(states);
        self.open.truncate(open);
        self.prover.known.insert(key, node.horizon, bound, nodes_left - self.prover.nodes_left);
        Ok(bound)
    }

    fn choose(&mut self, node: Node) -> Result<u32, Refusal> {
        go_on_after(self.expanded, self.stop)?;
        self.expanded += 1;
        let mover = self.states.actor(node.state).player().filter(|_| node.depth < DEEPEST).ok_or(Refusal::TooLarge)?;
        let for_winner = mover == self.winner;
        let mut choice = Choice { for_winner, horizon: node.horizon, bound: if for_winner { NEVER } else { 0 } };
        let first_state = self.states.count();
        let first = self.open.len();
        self.steps.clear();
        self.states.expand(node.state, &mut self.steps);
        self.prover.nodes_left = self.prover.nodes_left.checked_sub(self.steps.len()).ok_or(Refusal::TooLarge)?;

        for step in 0..self.steps.len() {
            let (action, flow) = self.steps[step];
            let horizon = node.horizon - u32::from(flow != Flow::SameTurn);
            let child = Node { state: first_state + step, horizon, depth: node.depth + 1, ..node };
            match self.enter(child, action, flow) {
                Ok(child) => self.open.push(child),
                Err(bound) if choice.settled_by(bound, horizon) => return Ok(choice.bound),
                Err(_) => {}
            }
        }
        if self.settled_from_memory(first, &mut choice) {
            return Ok(choice.bound);
        }
        self.order(first, mover);
        for at in first..self.open.len() {
            let child = self.open[at];
            let nodes_left = self.prover.nodes_left;
            self.path.extend(child.remembered);
            let bound = self.bound(child.node, child.key)?;
            self.path.truncate(self.path.len() - usize::from(child.remembered.is_some()));
            if choice.settled_by(bound, child.node.horizon) {
                self.prover.cutoffs[mover.index()][usize::from(child.action)] += nodes_left - self.prover.nodes_left;
                break;
            }
        }
        Ok(choice.bound)
    }

    /// A child to be searched, or else its bound if that is plain at once.
    fn enter(&self, mut node: Node, action: Action, flow: Flow) -> Result<Child, u32> {
        let ended = |outcome| if outcome == Outcome::Win(self.winner) { 0 } else { NEVER };
        if let Flow::Over(outcome) = flow {
            return Err(ended(outcome));
        }
        let mut remembered = None;
        if let Some(past) = self.past.as_ref().filter(|_| flow != Flow::SameTurn) {
            let key = self.states.repetition_key(node.state);
            let before = past.partition_point(|&seen| seen <= key) - past.partition_point(|&seen| seen < key);
            if before + self.path.iter().filter(|&&seen| seen == key).count() >= 2 {
                return Err(NEVER);
            }
            if before > 0 || self.remembers_all {
                node.context = node.context.wrapping_add(derive_seed(key, 0));
                remembered = Some(key);
            }
        }
        if flow == Flow::AsAtLimit || node.horizon == 0 && self.question == Question::ByTheLimit {
            return Err(ended(self.states.at_limit(node.state)));
        }
        let distance = |table: &Table| table.distance(self.states.canonical_key(node.state), self.winner);
        match self.table.and_then(distance).unwrap_or(1) {
            least if least > node.horizon => Err(least),
            _ => Ok(Child { node, action, key: StateKey::default(), remembered, rank: (0, Reverse(0)) }),
        }
    }

    fn key(&self, node: Node) -> StateKey {
        let symmetric = self.past.is_none() && self.last_turn - node.horizon < SYMMETRIC_TURNS;
        let key = if symmetric { self.states.canonical_key(node.state) } else { self.states.key(node.state) };
        let context = match self.question {
            Question::ByTheLimit => derive_seed(node.context, node.horizon.into()),
            _ => node.context,
        };
        StateKey { hash: key.hash ^ context, check: key.check ^ context >> 32 }
    }

    /// Gives the open children from `first` on their keys, and closes those whose bounds are known.
    fn settled_from_memory(&mut self, first: usize, choice: &mut Choice) -> bool {
        for at in first..self.open.len() {
            self.open[at].key = self.key(self.open[at].node);
        }
        self.prover.known.warm(self.open[first..].iter().map(|child| child.key));
        let mut kept = first;
        for at in first..self.open.len() {
            let child = self.open[at];
            match self.prover.known.bound(child.key, child.node.horizon) {
                Some(bound) if choice.settled_by(bound, child.node.horizon) => return true,
                Some(_) => {}
                None => (self.open[kept], kept) = (child, kept + 1),
            }
        }
        self.open.truncate(kept);
        false
    }

    /// First the steps that leave the fewest replies, and among those the ones that have saved the most work.
    fn order(&mut self, first: usize, mover: Player) {
        if let children @ [_, _, ..] = &mut self.open[first..] {
            for child in children.iter_mut() {
                let handed_over = self.states.actor(child.node.state) != Actor::Player(mover);
                let replies = if handed_over { self.states.legal(child.node.state).len() } else { 0 };
                child.rank = (replies, Reverse(self.prover.cutoffs[mover.index()][usize::from(child.action)]));
            }
            children.sort_unstable_by_key(|child| child.rank);
        }
    }
}
