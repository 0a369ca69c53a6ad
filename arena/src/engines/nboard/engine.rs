//! An agent as an NBoard engine.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use tavola_env::formats::ggf::word;
use tavola_env::{Error, InputError, Player, Record, Rules};
use tavola_search::Budget;

use super::ggf::Game;
use crate::engines::Protocol;
use crate::engines::host::Host;
use crate::engines::line::{first_word, read_command};
use crate::{Agent, Stop};

/// A greater depth has no more simulations than this one, and leaves the budget to the clock if there is one.
const DEEPEST: u32 = 30;
/// The GUI shows discs, so a sure win is given as this many.
const DISCS: f32 = 10.0;
/// How many commands are read ahead.
const QUEUE: usize = 256;

type Say<'a> = &'a mut dyn FnMut(String) -> Result<(), Error>;

struct Engine<Load> {
    host: Host<Load>,
    /// `None` once the GUI has a position that could not be followed.
    game: Option<Game>,
}

/// Answers commands in order, until `quit` or the end of the input. It reads ahead, as a `ping` ends a search.
pub fn converse<Load: Fn(&Rules) -> Result<Agent, Error>>(
    host: Host<Load>,
    input: impl Read + Send,
    mut say: impl FnMut(String) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut engine = Engine { game: Some(Game::new(host.opening.clone())), host };
    let pings = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (queue, commands) = mpsc::sync_channel(QUEUE);
        let reader = scope.spawn(move || {
            let mut input = tavola_store::decode(input);
            while let Some(line) = read_command(&mut input, Protocol::NBoard)? {
                let name = first_word(&line.text).0;
                pings.fetch_add(usize::from(name == "ping"), Relaxed);
                if name == "quit" || queue.send(line.text).is_err() {
                    break;
                }
            }
            Ok(())
        });
        for command in commands {
            pings.fetch_sub(usize::from(first_word(&command).0 == "ping"), Relaxed);
            if let Err(error) = engine.obey(&command, &|| pings.load(Relaxed) > 0, &mut say) {
                say(format!("status {}", crate::report::printable(&error.to_string())))?;
            }
        }
        reader.join().expect("reading does not panic")
    })
}

impl<Load: Fn(&Rules) -> Result<Agent, Error>> Engine<Load> {
    /// What it does not know is to be ignored.
    fn obey(&mut self, command: &str, stop: Stop, say: Say) -> Result<(), Error> {
        let (name, argument) = first_word(command);
        match (name, first_word(argument)) {
            ("nboard", _) => say("set myname Tavola".into()),
            ("ping", _) => say(format!("pong {argument}")),
            ("learn", _) => say("learned".into()),
            ("set", ("depth", depth)) => Ok(count(depth).map(|depth| self.set_depth(depth))?),
            ("set", ("game", text)) => {
                self.game = None;
                self.game = Some(Game::parse(self.host.agent.rules(), text)?);
                Ok(())
            }
            ("move", _) => {
                let mut game = self.game.take().ok_or_else(no_game)?;
                game.play(None, argument)?;
                self.game = Some(game);
                Ok(())
            }
            ("go", _) => say(self.go(stop)?),
            ("hint", _) => self.hint(count(argument)?, stop, say),
            ("analyze", _) => self.analyse(stop, say),
            _ => Ok(()),
        }
    }

    /// Two plies more are twice the simulations. An agent that names a budget keeps it.
    fn set_depth(&mut self, depth: u32) {
        if self.host.agent.takes_a_budget() && self.host.agent.own_budget().is_none() {
            self.host.player.budget = Budget::Sims((32.0 * (f64::from(depth.min(DEEPEST)) / 2.0).exp2()) as u32);
            self.host.player.goes_by_the_clock = depth > DEEPEST;
        }
    }

    fn go(&mut self, stop: Stop) -> Result<String, Error> {
        let Game { record, clocks } = self.game.as_ref().ok_or_else(no_game)?;
        let Some(mover) = record.end().actor().player() else { return Ok("=== PA".into()) };
        let started = Instant::now();
        // The time is taken off when the GUI sends the move back.
        let mut clock = clocks[mover.index()];
        let token = self.host.step(record, &mut clock, stop).map_err(|why| self.host.player.error(why))?;
        Ok(format!("=== {}//{:.3}", word(&token), started.elapsed().as_secs_f64()))
    }

    fn hint(&mut self, moves: u32, stop: Stop, say: Say) -> Result<(), Error> {
        let Game { record, .. } = self.game.as_ref().ok_or_else(no_game)?;
        let analysis = self.host.player.analyse(record.end(), record.tokens(), &mut self.host.rng, stop)?;
        for step in analysis.moves.iter().take(moves as usize) {
            let line = step.line.iter().map(|token| word(token)).collect::<Vec<_>>().join("-");
            // This depth is the GUI's sign that the result is known, though not the margin.
            let depth = if step.proven { "100%W".into() } else { step.line.len().to_string() };
            say(format!("search {line} {:.2} 0 {depth}", step.value * DISCS))?;
        }
        Ok(())
    }

    /// Every position of the game, from the last.
    fn analyse(&mut self, stop: Stop, say: Say) -> Result<(), Error> {
        let record = self.game.as_ref().ok_or_else(no_game)?.record.clone();
        for moves in (0..=record.steps().len()).rev().take_while(|_| !stop()) {
            say(format!("analysis {moves} {:.2}", self.value(&record.truncated(moves), stop)? * DISCS))?;
        }
        Ok(())
    }

    /// For the player whose turn it is. A pass is a step, so the players alternate.
    fn value(&mut self, record: &Record, stop: Stop) -> Result<f32, Error> {
        let Host { player, rng, .. } = &mut self.host;
        let analysis = player.analyse(record.end(), record.tokens(), rng, stop)?;
        let first = record.start().actor().player().unwrap_or(Player::Zero);
        let mover = if record.steps().len().is_multiple_of(2) { first } else { first.other() };
        Ok(analysis.result.map(|outcome| outcome.value_for(mover).0).or(analysis.value).unwrap_or_default())
    }
}

fn count(text: &str) -> Result<u32, InputError> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| InputError::new(format!("{} is no whole number above 0", InputError::quote(text))))
}

fn no_game() -> Error {
    Error::input("the position could not be followed; send `set game` with a possible board and legal moves")
}
