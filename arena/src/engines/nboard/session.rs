//! The GUI's side of the NBoard protocol.

use std::time::Duration;

use tavola_env::formats::ggf::{token, word};

use super::ggf;
use crate::clock::Clock;
use crate::engines::command::Command;
use crate::engines::controller::{Moves, Session, set_up_in, thinking_time};
use crate::engines::line::{Line, first_word};
use crate::engines::process::{Breakdown, Process};
use crate::{Forfeit, Query};

/// The protocol needs a depth, so this is sent if the command gives none.
const DEFAULT_DEPTH: u32 = 12;

pub struct NBoardSession {
    /// The engine's clock as the engine has it. It knows only the times of the moves.
    clock: Option<Clock>,
    pings: u32,
}

impl Session for NBoardSession {
    fn open(process: &mut Process, command: &Command, _: &Query) -> Result<Self, Forfeit> {
        process.send("nboard 2");
        process.send(&format!("set depth {}", command.strength.unwrap_or(DEFAULT_DEPTH)));
        Ok(NBoardSession { clock: None, pings: 0 })
    }

    fn tell(
        &mut self,
        process: &mut Process,
        board: Option<Moves>,
        game: Moves,
        query: &Query,
    ) -> Result<Moves, Forfeit> {
        // A move's time can only put the engine's clock back, so one that is behind needs the game anew.
        let is_behind =
            self.clock.zip(query.clock).is_some_and(|(told, real)| told.left() + told.increment() < real.left());
        let board = board.filter(|board| {
            !is_behind && board.len() < game.len() && game.starts_with(board) && set_up_in(board) == set_up_in(&game)
        });
        let told = board.map(|board| board.len());
        if told.is_none() {
            self.clock = query.clock.map(in_whole_seconds);
            let start = query.position.rules().after(set_up_in(&game)).and_then(|start| ggf::start(&start, self.clock));
            process.send(&format!("set game {}", start.map_err(|error| Forfeit::Fault(error.to_string()))?));
        }
        for (actor, token) in &game[told.unwrap_or(set_up_in(&game).iter().len())..] {
            let mut time = String::new();
            if let Some((told, real)) = self.clock.as_mut().zip(query.clock)
                && *actor == query.position.actor()
            {
                let taken = (told.left() + told.increment()).saturating_sub(real.left());
                told.spend(taken);
                time = format!("//{:.3}", taken.as_secs_f64());
            }
            process.send(&format!("move {}{time}", word(token)));
        }
        // Nothing else is answered, so this is how to wait until it is ready.
        self.pings += 1;
        let number = self.pings.to_string();
        let pong = |line: &Line| Ok((first_word(&line.text) == ("pong", &number)).then_some(()));
        process.ask(&format!("ping {number}"), Duration::ZERO, query.stop, pong)?;
        Ok(game)
    }

    /// The engine does not make its move until it is told it.
    fn generate(&mut self, process: &mut Process, _: &mut Moves, query: &Query) -> Result<String, Forfeit> {
        process.ask("go", thinking_time(query), query.stop, a_move)
    }
}

/// A clock that the time of one move can put back to `real`.
fn in_whole_seconds(real: Clock) -> Clock {
    let increment = Duration::from_secs(real.increment().min(real.left()).as_secs());
    Clock::new(Duration::from_secs_f64(real.left().as_secs_f64().ceil().max(1.0)), increment)
}

/// Any other line is a status or an analysis.
fn a_move(line: &Line) -> Result<Option<String>, Breakdown> {
    Ok(line.text.trim().strip_prefix("===").map(token))
}

#[cfg(test)]
mod tests {
    use tavola_fuzz::fuzz;

    use super::*;
    use crate::engines::Protocol;
    use crate::engines::process::read_all;

    #[test]
    fn any_output_of_an_engine_is_read_as_a_printable_word_or_refused() {
        let seeds = [("=== F5/-1.50/0.2\r\n", "f5"), ("status x\n=== d6 -1.00 0.0\n", "d6"), ("=== PA\n", "pass")];
        seeds.iter().for_each(|(seed, token)| assert_eq!(read_all(seed, Protocol::NBoard, a_move).unwrap(), *token));
        fuzz(&seeds.map(|(seed, _)| (seed.to_string(), ())), |output, ()| {
            let token = read_all(output, Protocol::NBoard, a_move)?;
            assert!(output.contains('=') && !token.contains(|c: char| c == ' ' || c.is_control()));
            Ok(())
        });
    }
}
