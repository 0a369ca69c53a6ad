//! The controller's side of GTP.

use std::time::Duration;

use tavola_env::InputError;
use tavola_env::diagram::is_position;

use super::dialect::Dialect;
use super::{SET_UP, colour, game_name};
use crate::engines::command::Command;
use crate::engines::controller::{Moves, Session, set_up_as_stones, set_up_in, thinking_time};
use crate::engines::line::{LONGEST, Line};
use crate::engines::process::{Breakdown, Process, Response, granted};
use crate::{Forfeit, Query, Stop};

pub struct GtpSession {
    /// How many forms of `time_left` the engine has refused.
    refused_forms: usize,
    /// Whether it takes a position, once it has been asked.
    sets_up: Option<bool>,
}

impl GtpSession {
    fn can_set_up(&mut self, process: &mut Process, stop: Stop) -> Result<bool, Forfeit> {
        let known = self.sets_up.map_or_else(|| knows(process, SET_UP, stop), Ok)?;
        Ok(*self.sets_up.insert(known))
    }
}

impl Session for GtpSession {
    fn open(process: &mut Process, _: &Command, &Query { position, stop, .. }: &Query) -> Result<Self, Forfeit> {
        let rules = position.rules();
        if knows(process, "set_game", stop)? {
            demand(process, &format!("set_game {}", game_name(rules)), stop)?;
        }
        let grid = rules.encoding().layout().grid;
        let ranks = (Dialect::of(rules).two_sizes || grid.files != grid.ranks).then(|| format!(" {}", grid.ranks));
        demand(process, &format!("boardsize {}{}", grid.files, ranks.unwrap_or_default()), stop)?;
        if let Some(setup) = (Dialect::of(rules).setup)(rules)
            && knows(process, setup.split(' ').next().unwrap_or(setup), stop)?
        {
            // Another engine may have a command of that name with other settings, and play by the rules all the same.
            let _ = ask(process, setup, stop)?;
        }
        Ok(GtpSession { refused_forms: 0, sets_up: None })
    }

    fn tell(
        &mut self,
        process: &mut Process,
        board: Option<Moves>,
        mut game: Moves,
        &Query { position, clock, stop, .. }: &Query,
    ) -> Result<Moves, Forfeit> {
        let dialect = Dialect::of(position.rules());
        game.retain(|(_, token)| Some(&**token) != dialect.unspoken);
        if set_up_in(&game).is_some() && !self.can_set_up(process, stop)? {
            if !dialect.has_stones {
                return Err(Forfeit::Fault(format!("it cannot be told a position, as it lacks `{SET_UP}`")));
            }
            set_up_as_stones(position.rules(), &mut game);
        }
        (dialect.retell)(position.rules(), &mut game);
        let told = board.filter(|board| game.starts_with(board)).map(|board| board.len());
        if told.is_none() {
            demand(process, "clear_board", stop)?;
        }
        for (actor, token) in &game[told.unwrap_or(0)..] {
            let command = if is_position(token) { SET_UP.into() } else { format!("play {}", colour(*actor)) };
            demand(process, &format!("{command} {}", dialect.word(token)), stop)?;
        }
        let Some(clock) = clock else { return Ok(game) };
        // The protocol has whole seconds and no increment, but many engines take more.
        let left = format!("{:.3}", clock.left().as_secs_f64());
        let whole = clock.left().as_secs();
        if told.is_none() {
            let fischer = format!("kata-time_settings fischer {left} {}", clock.increment().as_secs_f64());
            let forms = [fischer, format!("time_settings {left} 0 0"), format!("time_settings {} 0 0", whole.max(1))];
            offer(process, &forms, stop)?;
        }
        // Benzene's engines take no count of moves.
        let forms = [format!("{left} 0"), format!("{whole} 0"), left];
        let forms = forms.map(|time| format!("time_left {} {time}", colour(position.actor())));
        self.refused_forms += offer(process, &forms[self.refused_forms..], stop)?;
        Ok(game)
    }

    fn generate(&mut self, process: &mut Process, board: &mut Moves, query: &Query) -> Result<String, Forfeit> {
        let actor = query.position.actor();
        let command = format!("genmove {}", colour(actor));
        let word = granted(&command, process.ask(&command, thinking_time(query), query.stop, reader())?)?;
        let token = Dialect::of(query.position.rules()).token(&word);
        if token == "resign" {
            return Err(Forfeit::Resigned);
        }
        board.push((actor, token.clone()));
        Ok(token)
    }
}

fn ask(process: &mut Process, command: &str, stop: Stop) -> Result<Response, Forfeit> {
    process.ask(command, Duration::ZERO, stop, reader())
}

fn demand(process: &mut Process, command: &str, stop: Stop) -> Result<String, Forfeit> {
    granted(command, ask(process, command, stop)?)
}

fn knows(process: &mut Process, command: &str, stop: Stop) -> Result<bool, Forfeit> {
    Ok(ask(process, &format!("known_command {command}"), stop)?.is_ok_and(|known| known == "true"))
}

/// Sends commands until one is accepted, and says how many were refused.
fn offer(process: &mut Process, commands: &[String], stop: Stop) -> Result<usize, Forfeit> {
    for (refused, command) in commands.iter().enumerate() {
        if ask(process, command, stop)?.is_ok() {
            return Ok(refused);
        }
    }
    Ok(commands.len())
}

/// Takes the lines of one response, and gives the text after `=` or that after `?`.
fn reader() -> impl FnMut(&Line) -> Result<Option<Response>, Breakdown> {
    let mut text = String::new();
    let mut bytes = 0;
    move |line| {
        bytes += line.bytes;
        match line.text.trim() {
            _ if bytes > LONGEST => return Err(Breakdown::TooLong),
            "" if text.is_empty() => {}
            "" => {
                let rest = text[1..].trim().into();
                return Ok(Some(if text.starts_with('=') { Ok(rest) } else { Err(rest) }));
            }
            line if text.is_empty() && !line.starts_with(['=', '?']) => {
                return Err(Breakdown::Garbled(format!("{}, which is not GTP", InputError::quote(line))));
            }
            line => text.extend([line, " "]),
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use tavola_fuzz::fuzz;

    use super::*;
    use crate::engines::Protocol;
    use crate::engines::process::read_all;

    #[test]
    fn any_output_of_an_engine_is_read_as_a_printable_response_or_refused() {
        let seeds = ["= D6\n\n", "=\r\n\r\n", "\n? illegal move\n\n", "= a\nb\n\n"].map(|seed| (seed.to_string(), ()));
        fuzz(&seeds, |output, ()| {
            let response = read_all(output, Protocol::Gtp, reader())?;
            assert_eq!(output.chars().find(|c| matches!(c, '=' | '?')), Some(if response.is_ok() { '=' } else { '?' }));
            assert!(!response.unwrap_or_else(|message| message).contains(char::is_control));
            Ok(())
        });
    }
}
