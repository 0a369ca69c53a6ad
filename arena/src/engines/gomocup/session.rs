//! The manager's side of the Gomocup protocol.

use std::time::Duration;

use super::{EXACTLY_FIVE, pair, point, token};
use crate::engines::command::Command;
use crate::engines::controller::{Moves, Session, set_up_as_stones, thinking_time};
use crate::engines::line::{Line, first_word};
use crate::engines::process::{Breakdown, Process, Response, granted};
use crate::{Forfeit, Query};

/// The time for a move, where neither the command nor a clock gives one.
const DEFAULT_TURN: Duration = Duration::from_secs(1);

pub struct GomocupSession {
    turn: Option<Duration>,
    /// The lines that ask for the next move. They carry the game too, so they wait for the clock to start.
    request: String,
    /// Its answer to `ABOUT`, if it gives one.
    about: Option<String>,
    has_moved: bool,
}

impl Session for GomocupSession {
    fn open(process: &mut Process, command: &Command, query: &Query) -> Result<Self, Forfeit> {
        process.send("ABOUT");
        let about = start(process, query)?;
        let turn = command.strength.map(|ms| Duration::from_millis(ms.into()));
        Ok(GomocupSession { turn, request: String::new(), about, has_moved: false })
    }

    fn tell(
        &mut self,
        process: &mut Process,
        board: Option<Moves>,
        mut game: Moves,
        query: &Query,
    ) -> Result<Moves, Forfeit> {
        let rules = query.position.rules();
        set_up_as_stones(rules, &mut game);
        // Rapfi drops what it is sent just after a move, as it still takes itself to be thinking.
        if let Some(about) = self.about.as_ref().filter(|_| self.has_moved) {
            process.insist("ABOUT", about, query.stop)?;
        }
        let left = query.clock.map(|clock| clock.left());
        self.request = match game.split_last() {
            Some(((_, last), before)) if board.as_deref() == Some(before) => format!("TURN {}", point(rules, last)),
            _ => {
                // `RESTART` is optional.
                if self.has_moved && process.ask("RESTART", Duration::ZERO, query.stop, ok)?.is_err() {
                    start(process, query)?;
                }
                process.send(&format!("INFO rule {EXACTLY_FIVE}"));
                process.send(&format!("INFO timeout_match {}", left.unwrap_or_default().as_millis()));
                process.send(&format!("INFO timeout_turn {}", self.turn(query).as_millis()));
                let stones = game.iter().map(|(actor, token)| {
                    format!("{},{}\n", point(rules, token), if *actor == query.position.actor() { 1 } else { 2 })
                });
                if game.is_empty() { "BEGIN".into() } else { format!("BOARD\n{}DONE", stones.collect::<String>()) }
            }
        };
        // The protocol's word for "no limit" is the largest 32-bit number.
        process.send(&format!("INFO time_left {}", left.map_or(i32::MAX as u128, |left| left.as_millis())));
        Ok(game)
    }

    fn generate(&mut self, process: &mut Process, board: &mut Moves, query: &Query) -> Result<String, Forfeit> {
        let time = thinking_time(query).max(self.turn(query));
        let mut answer = granted(&self.request, process.ask(&self.request, time, query.stop, a_move)?)?;
        self.has_moved = true;
        if let Some(suggested) = answer.strip_prefix("SUGGEST ") {
            let command = format!("PLAY {suggested}");
            answer = granted(&command, process.ask(&command, Duration::ZERO, query.stop, a_move)?)?;
        }
        let token = token(query.position.rules(), &answer).unwrap_or(answer);
        board.push((query.position.actor(), token.clone()));
        Ok(token)
    }
}

impl GomocupSession {
    fn turn(&self, query: &Query) -> Duration {
        self.turn.or(query.clock.map(|clock| clock.left())).unwrap_or(DEFAULT_TURN)
    }
}

/// Gives the answer to an `ABOUT` that was sent before.
fn start(process: &mut Process, query: &Query) -> Result<Option<String>, Forfeit> {
    let command = format!("START {}", query.position.rules().encoding().layout().grid.files);
    let mut about = None;
    let response = process.ask(&command, Duration::ZERO, query.stop, |line| {
        if line.text.contains("name=\"") {
            about = Some(line.text.clone());
        }
        // Every brain knows `START`.
        if line.text.starts_with("UNKNOWN") { Ok(None) } else { ok(line) }
    })?;
    granted(&command, response).map(|_| about)
}

fn ok(line: &Line) -> Result<Option<Response>, Breakdown> {
    Ok(response(line, |text| text == "OK"))
}

fn a_move(line: &Line) -> Result<Option<Response>, Breakdown> {
    Ok(response(line, |text| pair(text.strip_prefix("SUGGEST ").unwrap_or(text)).is_some()))
}

/// As in Piskvork, a line that is neither the answer nor a refusal is only a message.
fn response(line: &Line, is_answer: fn(&str) -> bool) -> Option<Response> {
    let text = line.text.trim().to_ascii_uppercase();
    match first_word(&text).0 {
        "ERROR" | "UNKNOWN" => Some(Err(line.text.trim().into())),
        _ => is_answer(&text).then_some(Ok(text)),
    }
}

#[cfg(test)]
mod tests {
    use tavola_env::Rules;
    use tavola_fuzz::fuzz;

    use super::*;
    use crate::engines::Protocol;
    use crate::engines::process::read_all;

    #[test]
    fn any_output_of_an_engine_is_read_as_a_point_or_refused() {
        let rules = Rules::parse("gomoku").unwrap();
        let seeds = ["3,4\r\n", "MESSAGE 1,1\rDEBUG\r9, 0\r", "suggest 2,2\n", "ERROR no\n"];
        fuzz(&seeds.map(|seed| (seed.to_string(), ())), |output, ()| {
            let answer = read_all(output, Protocol::Gomocup, a_move)?;
            if let Some((answer, token)) = answer.ok().and_then(|answer| pair(&answer).zip(token(&rules, &answer))) {
                assert_eq!(pair(&point(&rules, &token)), Some(answer));
            }
            Ok(())
        });
    }
}
