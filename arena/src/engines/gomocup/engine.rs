//! An agent as a Gomocup brain.

use std::io::{BufRead, Read};
use std::time::Duration;

use tavola_env::{Error, InputError, Record, Rules};

use super::{EXACTLY_FIVE, pair, point, token};
use crate::Agent;
use crate::clock::{Clock, Period};
use crate::engines::Protocol;
use crate::engines::host::Host;
use crate::engines::line::{LONGEST, first_word, read_command};

struct Brain<Load> {
    host: Host<Load>,
    game: Record,
    rule: u64,
    /// The limits for a move and for a game, and what is left of the game's.
    turn: Option<Duration>,
    whole: Option<Duration>,
    left: Option<Duration>,
}

/// Answers each command before it reads the next, until `END` or the end of the input.
pub fn converse<Load: Fn(&Rules) -> Result<Agent, Error>>(
    host: Host<Load>,
    input: impl Read,
    mut say: impl FnMut(String) -> Result<(), Error>,
) -> Result<(), Error> {
    let game = host.opening.clone();
    let mut brain = Brain { host, game, rule: EXACTLY_FIVE, turn: None, whole: None, left: None };
    let mut input = tavola_store::decode(input);
    while let Some(line) = read_command(&mut input, Protocol::Gomocup)? {
        let (name, argument) = first_word(&line.text);
        let reply = match &*name.to_ascii_uppercase() {
            _ if !line.is_whole => Err(Error::input(format!("a command may have at most {LONGEST} bytes"))),
            "" => continue,
            "END" => break,
            "INFO" => match brain.note(argument) {
                Some(warning) => Ok(format!("MESSAGE {warning}")),
                None => continue,
            },
            "BOARD" => match read_stones(&mut input, brain.game.rules())? {
                Some(stones) => brain.set_up(&stones).and_then(|game| brain.answer(game)),
                None => break,
            },
            name => brain.obey(name, argument),
        };
        say(reply.unwrap_or_else(|error| format!("ERROR {}", crate::report::printable(&error.to_string()))))?;
    }
    Ok(())
}

/// The lines up to `DONE`, of which one more are kept than a board can hold. `None` if the commands end first.
fn read_stones(input: &mut impl BufRead, rules: &Rules) -> Result<Option<Vec<String>>, Error> {
    let mut stones = Vec::new();
    while let Some(line) = read_command(input, Protocol::Gomocup)? {
        match &*line.text.trim().to_ascii_uppercase() {
            "DONE" => return Ok(Some(stones)),
            "END" => break,
            stone if !stone.is_empty() && stones.len() <= rules.encoding().cell_count() => stones.push(stone.into()),
            _ => {}
        }
    }
    Ok(None)
}

impl<Load: Fn(&Rules) -> Result<Agent, Error>> Brain<Load> {
    fn obey(&mut self, name: &str, argument: &str) -> Result<String, Error> {
        match name {
            "ABOUT" => Ok(format!(r#"name="Tavola", version="{}""#, env!("CARGO_PKG_VERSION"))),
            "START" => self.start(argument.parse().ok().map(|size| (size, size))),
            "RECTSTART" => self.start(pair(argument)),
            "RESTART" => Ok(self.restart()),
            "BEGIN" if self.game == self.host.opening => self.answer(self.game.clone()),
            "BEGIN" => Err(Error::input("the board is not empty; send RESTART first")),
            "TURN" => self.answer(self.with_stone(self.game.clone(), argument)?),
            "PLAY" => {
                self.game = self.with_stone(self.game.clone(), argument)?;
                Ok(self.last_point())
            }
            "TAKEBACK" => match self.game.steps().split_last() {
                Some((last, before)) if token(self.game.rules(), argument).as_ref() == Some(last) => {
                    self.game = self.game.truncated(before.len());
                    Ok("OK".into())
                }
                _ => Err(Error::input("only the last stone can be taken back")),
            },
            _ => Ok(format!("UNKNOWN there is no command {}", InputError::quote(name))),
        }
    }

    fn start(&mut self, size: Option<(usize, usize)>) -> Result<String, Error> {
        let (files, ranks) = size.ok_or_else(|| Error::input("a size is a whole number"))?;
        self.host.resize(files, ranks)?;
        Ok(self.restart())
    }

    fn restart(&mut self) -> String {
        self.game = self.host.opening.clone();
        self.left = None;
        "OK".into()
    }

    /// Takes in an `INFO`, and perhaps gives a warning. What it does not know is to be ignored.
    fn note(&mut self, info: &str) -> Option<&'static str> {
        let (key, value) = first_word(info);
        let value = value.parse::<i64>().ok()?.max(0).cast_unsigned();
        let time = Duration::from_millis(value).min(Clock::LONGEST);
        match &*key.to_ascii_lowercase() {
            "timeout_turn" => self.turn = Some(time),
            "timeout_match" => self.whole = Some(time).filter(|time| !time.is_zero()),
            "time_left" => self.left = Some(time).filter(|_| value < i32::MAX as u64),
            "rule" if std::mem::replace(&mut self.rule, value) != 0 && value == 0 => {
                return Some("Tavola plays for exactly five, and does not see that six or more win");
            }
            _ => {}
        }
        None
    }

    /// The game in which these stones were placed by turns, each side's in the order given.
    fn set_up(&self, stones: &[String]) -> Result<Record, Error> {
        let (mut own, mut other) = (Vec::new(), Vec::new());
        for stone in stones {
            match stone.rsplit_once(',').map(|(point, side)| (point, side.trim())) {
                Some((point, "1")) => own.push(point),
                Some((point, "2")) => other.push(point),
                _ => return Err(Error::input(format!("a stone is x,y,1 or x,y,2, not {}", InputError::quote(stone)))),
            }
        }
        let sides = match other.len().checked_sub(own.len()) {
            Some(0) => [own, other],
            Some(1) => [other, own],
            _ => return Err(Error::input("no game leads here: the opponent has as many stones, or one more")),
        };
        let mut points = (0..stones.len()).map(|number| sides[number % 2][number / 2]);
        points.try_fold(Record::new(self.game.rules()), |game, point| self.with_stone(game, point))
    }

    fn with_stone(&self, mut game: Record, point: &str) -> Result<Record, Error> {
        let refusal = |why| Error::input(format!("{} {why}", InputError::quote(point)));
        let token = token(game.rules(), point).ok_or_else(|| refusal("is no point x,y on the board"))?;
        let why = if game.end().outcome().is_some() { "comes after the end of the game" } else { "is taken" };
        game.push(&token).map_err(|_| refusal(why))?;
        Ok(game)
    }

    /// Goes on from `game` with a move of its own.
    fn answer(&mut self, mut game: Record) -> Result<String, Error> {
        if self.rule > EXACTLY_FIVE {
            return Err(Error::input(format!("rule {} is not played; choose 1, exactly five", self.rule)));
        }
        if game.end().outcome().is_some() {
            return Err(Error::input("the game is over; send RESTART"));
        }
        let left = self.left.or(self.whole);
        let mut clock = left.or(self.turn).map(|_| {
            let clock = Clock::new(self.whole.unwrap_or_default(), Duration::ZERO).with_step_limit(self.turn);
            clock.with_left(Period { time: left.unwrap_or(Clock::LONGEST), steps: 0 })
        });
        let token = self.host.step(&game, &mut clock, &|| false).map_err(|why| self.host.player.error(why))?;
        self.left = left.and(clock).map(|clock| clock.left());
        game.push(&token)?;
        self.game = game;
        Ok(self.last_point())
    }

    fn last_point(&self) -> String {
        self.game.steps().last().map(|token| point(self.game.rules(), token)).unwrap_or_default()
    }
}
