//! The agent `gtp:COMMAND`: an outside engine, which is told the game and asked for its move.

use std::sync::{Arc, Mutex, PoisonError};

use tavola_env::{InputError, Position, Record, Rules};
use tavola_search::SearchResult;

use super::command::Command;
use super::dialect::{Dialect, Moves};
use super::process::Process;
use super::{colour, game_name};
use crate::agent::{Choice, Kind, Query};
use crate::{Forfeit, Stop, Strategy};

/// `command` is what follows `gtp:`. No process starts before it is needed.
pub fn kind(command: &str, rules: &Rules) -> Result<Kind, InputError> {
    let command = Command::parse(command)?;
    command.check()?;
    let identity = command.identity();
    let files = command.files();
    let rules = rules.clone();
    let pool = Arc::new(Pool { command, idle: Mutex::default() });
    let mut kind = Kind::new(identity, None, move || Controller {
        pool: Arc::clone(&pool),
        session: None,
        game: Record::new(&rules),
        moves: Moves::new(),
    });
    kind.files = files;
    Ok(kind)
}

/// An engine may be slow to start, so it lives from game to game, for as long as its agent does.
struct Pool {
    command: Command,
    idle: Mutex<Vec<Session>>,
}

struct Controller {
    pool: Arc<Pool>,
    session: Option<Session>,
    /// The game that was last asked about, and who made each of its steps.
    game: Record,
    moves: Moves,
}

struct Session {
    process: Process,
    /// The moves on the engine's board, if they are known.
    board: Option<Moves>,
}

impl Strategy for Controller {
    fn think(&mut self, Query { position, steps, stop, .. }: Query) -> Result<SearchResult, Forfeit> {
        let token = self.generate(position, steps, stop)?;
        let unusable = |error| Forfeit::Fault(format!("its step cannot be used: {error}"));
        Ok(SearchResult::of_step(position, position.action(&token).map_err(unusable)?))
    }

    fn choose(&mut self, query: Query) -> Result<Choice, Forfeit> {
        self.generate(query.position, query.steps, query.stop).map(Choice::Token)
    }
}

impl Controller {
    /// The engine's step as a token, which may be illegal.
    fn generate(&mut self, position: &Position, steps: &[String], stop: Stop) -> Result<String, Forfeit> {
        let rules = position.rules();
        let dialect = Dialect::of(position.rules());
        let mut moves =
            self.follow(steps).map_err(|error| Forfeit::Fault(format!("it cannot be told the game: {error}")))?;
        moves.retain(|(_, token)| Some(&**token) != dialect.unspoken);
        (dialect.retell)(rules, &mut moves);
        let session = self.session(rules, stop)?;
        let told = match session.board.take() {
            Some(board) if moves.starts_with(&board) => board.len(),
            _ => session.demand("clear_board", stop).map(|_| 0)?,
        };
        for (actor, token) in &moves[told..] {
            session.demand(&format!("play {} {}", colour(*actor), dialect.word(token)), stop)?;
        }
        let token = dialect.token(&session.demand(&format!("genmove {}", colour(position.actor())), stop)?);
        if token == "resign" {
            return Err(Forfeit::Resigned);
        }
        moves.push((position.actor(), token.clone()));
        session.board = Some(moves);
        Ok(token)
    }

    /// Who made each of these steps. Only those that are new are replayed.
    fn follow(&mut self, steps: &[String]) -> Result<Moves, InputError> {
        if !steps.starts_with(self.game.steps()) {
            self.game = Record::new(self.game.rules());
            self.moves = Moves::new();
        }
        for token in &steps[self.moves.len()..] {
            let actor = self.game.end().actor();
            self.game.push(token)?;
            self.moves.push((actor, token.clone()));
        }
        Ok(self.moves.clone())
    }

    fn session(&mut self, rules: &Rules, stop: Stop) -> Result<&mut Session, Forfeit> {
        // Only an engine that has been found at fault is replaced. One that has died unnoticed is to forfeit.
        let own = self.session.take().filter(|session| session.process.is_in_step());
        let session = match own.or_else(|| self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()) {
            Some(session) => session,
            None => Session::start(&self.pool.command, rules, stop)?,
        };
        Ok(self.session.insert(session))
    }
}

impl Drop for Controller {
    fn drop(&mut self) {
        let Some(mut session) = self.session.take() else { return };
        if session.process.is_sound() {
            session.board = None;
            self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).push(session);
        }
    }
}

impl Session {
    fn start(command: &Command, rules: &Rules, stop: Stop) -> Result<Session, Forfeit> {
        let mut session = Session { process: Process::start(command)?, board: None };
        if session.knows("set_game", stop)? {
            session.demand(&format!("set_game {}", game_name(rules)), stop)?;
        }
        let grid = rules.encoding().layout().grid;
        let ranks = (Dialect::of(rules).two_sizes || grid.files != grid.ranks).then(|| format!(" {}", grid.ranks));
        session.demand(&format!("boardsize {}{}", grid.files, ranks.unwrap_or_default()), stop)?;
        if let Some(setup) = (Dialect::of(rules).setup)(rules)
            && session.knows(setup.split(' ').next().unwrap_or(setup), stop)?
        {
            // Another engine may have a command of that name with other settings, and play by the rules all the same.
            let _ = session.process.ask(setup, stop)?;
        }
        Ok(session)
    }

    fn knows(&mut self, command: &str, stop: Stop) -> Result<bool, Forfeit> {
        Ok(self.process.ask(&format!("known_command {command}"), stop)?.is_ok_and(|known| known == "true"))
    }

    /// Sends a command that must succeed.
    fn demand(&mut self, command: &str, stop: Stop) -> Result<String, Forfeit> {
        let response = self.process.ask(command, stop)?;
        response
            .map_err(|message| Forfeit::Fault(format!("it refused `{command}` with {}", InputError::quote(&message))))
    }
}
