//! An outside engine as an agent: it is told the game, and asked for its move.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tavola_env::diagram::{Sketch, is_position};
use tavola_env::{Actor, InputError, Player, Record, Rules};
use tavola_search::SearchResult;

use super::command::Command;
use super::process::Process;
use crate::agent::{Choice, Kind, Query};
use crate::{Forfeit, Strategy};

/// Steps in order, each with who made it. A position that was set up comes first, as chance's.
pub type Moves = Vec<(Actor, String)>;

/// The position that the game was set up in, if there is one.
pub fn set_up_in(game: &Moves) -> Option<&str> {
    game.first().map(|(_, token)| token.as_str()).filter(|token| is_position(token))
}

/// In a game of stones that stay where they are put, tells a position as moves: by turns, for as long as both sides have some.
pub fn set_up_as_stones(rules: &Rules, game: &mut Moves) {
    let Some(sketch) = set_up_in(game).and_then(|word| Sketch::parse(rules, word).ok()) else { return };
    let grid = rules.encoding().layout().grid;
    let sides = Player::BOTH.into_iter().zip(sketch.sides());
    let mut stones: Vec<_> = sides
        .flat_map(|(player, cells)| cells.into_iter().enumerate().map(move |(turn, cell)| (turn, player, cell)))
        .collect();
    stones.sort();
    game.splice(..1, stones.into_iter().map(|(_, player, cell)| (player.into(), grid.name(cell))));
}

/// What one protocol says to one running engine.
pub trait Session: Send + Sized + 'static {
    /// Sets the engine up for the rules.
    fn open(process: &mut Process, command: &Command, query: &Query) -> Result<Self, Forfeit>;

    /// Tells it the game so far, and its clock. `board` is what it was told before, or `None` before a new game.
    fn tell(
        &mut self,
        process: &mut Process,
        board: Option<Moves>,
        game: Moves,
        query: &Query,
    ) -> Result<Moves, Forfeit>;

    /// Its step as a token, which may be illegal. `board` is what `tell` gave, and is kept up to date.
    fn generate(&mut self, process: &mut Process, board: &mut Moves, query: &Query) -> Result<String, Forfeit>;
}

/// What an engine may think for, beyond its timeout.
pub fn thinking_time(query: &Query) -> Duration {
    query.clock.map_or(Duration::ZERO, |clock| clock.left())
}

pub fn kind<S: Session>(command: Command, rules: &Rules) -> Kind {
    let identity = command.identity();
    let files = command.files();
    let rules = rules.clone();
    let pool = Arc::new(Pool::<S> { command, idle: Mutex::default() });
    let mut kind = Kind::new(identity, None, move || Controller {
        pool: Arc::clone(&pool),
        running: None,
        game: Record::new(&rules),
        moves: Moves::new(),
    });
    kind.files = files;
    kind
}

/// An engine may be slow to start, so it lives from game to game, for as long as its agent does.
struct Pool<S> {
    command: Command,
    idle: Mutex<Vec<Running<S>>>,
}

struct Running<S> {
    process: Process,
    session: S,
    /// The moves on the engine's board, if they are known.
    board: Option<Moves>,
    /// Not every protocol can take a clock away again.
    has_clock: bool,
}

struct Controller<S> {
    pool: Arc<Pool<S>>,
    running: Option<Running<S>>,
    /// The game that was last asked about, and who made each of its steps.
    game: Record,
    moves: Moves,
}

impl<S: Session> Strategy for Controller<S> {
    fn prepare(&mut self, query: &Query) -> Result<(), Forfeit> {
        let untold = |error| Forfeit::Fault(format!("it cannot be told the game: {error}"));
        let game = self.follow(query.steps).map_err(untold)?;
        let Running { process, session, board, .. } = self.running(query)?;
        *board = Some(session.tell(process, board.take(), game, query)?);
        Ok(())
    }

    fn think(&mut self, query: Query) -> Result<SearchResult, Forfeit> {
        let token = self.generate(&query)?;
        let unusable = |error| Forfeit::Fault(format!("its step cannot be used: {error}"));
        Ok(SearchResult::of_step(query.position, query.position.action(&token).map_err(unusable)?))
    }

    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        self.generate(&query).map(Choice::Token)
    }
}

impl<S: Session> Controller<S> {
    fn generate(&mut self, query: &Query) -> Result<String, Forfeit> {
        let Running { process, session, board, .. } = self.running.as_mut().expect("it has been prepared");
        let mut known = board.take().expect("it has been told the game");
        let token = session.generate(process, &mut known, query)?;
        *board = Some(known);
        Ok(token)
    }

    /// Who made each of these steps. Only those that are new are replayed.
    fn follow(&mut self, steps: &[String]) -> Result<Moves, InputError> {
        if self.moves.is_empty() || !steps.starts_with(self.game.tokens()) {
            let start = steps.first().filter(|first| is_position(first));
            self.game = Record::of(self.game.rules(), start)?;
            self.moves = start.map(|word| (Actor::Chance, word.clone())).into_iter().collect();
        }
        for token in &steps[self.moves.len()..] {
            let actor = self.game.end().actor();
            self.game.push(token)?;
            self.moves.push((actor, token.clone()));
        }
        Ok(self.moves.clone())
    }

    fn running(&mut self, query: &Query) -> Result<&mut Running<S>, Forfeit> {
        let has_clock = query.clock.is_some();
        // Only an engine that has been found at fault is replaced. One that has died unnoticed is to forfeit.
        let own = self.running.take().filter(|running| running.process.is_in_step());
        let running = own.or_else(|| self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).pop());
        let running = match running.filter(|running| running.has_clock == has_clock) {
            Some(running) => running,
            None => {
                let mut process = Process::start(&self.pool.command)?;
                let session = S::open(&mut process, &self.pool.command, query)?;
                Running { process, session, board: None, has_clock }
            }
        };
        Ok(self.running.insert(running))
    }
}

impl<S> Drop for Controller<S> {
    fn drop(&mut self) {
        let Some(mut running) = self.running.take() else { return };
        if running.process.is_sound() {
            running.board = None;
            self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).push(running);
        }
    }
}
