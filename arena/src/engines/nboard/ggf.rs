//! A game of Othello with its clocks, in the Generic Game Format: `(;GM[Othello]TI[5:00]BO[8 … *]B[F5//1.5];)`.

use std::time::Duration;

use tavola_env::formats::ggf;
use tavola_env::{InputError, Player, Position, Record, Rules};

use crate::clock::{Clock, seconds};

#[derive(Clone)]
pub struct Game {
    pub record: Record,
    pub clocks: [Option<Clock>; 2],
}

impl Game {
    pub fn new(record: Record) -> Game {
        Game { record, clocks: [None; 2] }
    }

    pub fn parse(rules: &Rules, text: &str) -> Result<Game, InputError> {
        let tags = ggf::tags(text)?;
        let mut game = Game::new(ggf::start(rules, &tags)?);
        for (name, value) in tags {
            match name {
                "B" => game.play(Some(Player::Zero), value)?,
                "W" => game.play(Some(Player::One), value)?,
                "TI" => game.clocks = [clock(value)?; 2],
                "TB" => game.clocks[0] = clock(value)?,
                "TW" => game.clocks[1] = clock(value)?,
                _ => {}
            }
        }
        Ok(game)
    }

    /// Makes a move such as `F5/-1.5/2.25`, whose last part is its time.
    pub fn play(&mut self, player: Option<Player>, item: &str) -> Result<(), InputError> {
        if let Some(mover) = ggf::play(&mut self.record, player, item)?
            && let Some(clock) = &mut self.clocks[mover.index()]
        {
            clock.spend(item.split('/').nth(2).and_then(|time| seconds(time.trim())).unwrap_or_default());
        }
        Ok(())
    }
}

/// A game with no moves yet, in which both players have this clock. The format has only whole seconds.
pub fn start(position: &Position, clock: Option<Clock>) -> Result<String, InputError> {
    let text = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    let time = clock.map(|clock| format!("TI[{}/{}]", text(clock.left()), text(clock.increment())));
    Ok(format!("(;GM[Othello]PC[Tavola]{}{};)", time.unwrap_or_default(), ggf::board(position)?))
}

/// Main time, increment and a grace period, which is not drawn on. No main time is no limit.
fn clock(text: &str) -> Result<Option<Clock>, InputError> {
    let mut parts = text.split('/').map(time);
    match [(); 2].map(|()| parts.next().unwrap_or(Some(Duration::ZERO))) {
        [Some(main), Some(increment)] => Ok((!main.is_zero()).then(|| Clock::new(main, increment))),
        _ => Err(InputError::new(format!("a clock is as in 15:00 or 1:00/0:02, not {}", InputError::quote(text)))),
    }
}

/// Hours, minutes and seconds, or the last of them. A count of moves after a comma is dropped.
fn time(text: &str) -> Option<Duration> {
    let mut parts = text.split(',').next()?.split(':').map(str::trim).filter(|part| !part.is_empty());
    parts.try_fold(Duration::ZERO, |time, part| Some((time * 60 + seconds(part)?).min(Clock::LONGEST)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(text: &str) -> [Option<u128>; 2] {
        let game = Game::parse(&Rules::parse("othello").unwrap(), text).unwrap();
        game.clocks.map(|clock| clock.map(|clock| clock.left().as_millis()))
    }

    #[test]
    fn clocks_are_run_down_by_the_times_of_the_moves() {
        assert_eq!(left("(;TI[1:00:00//2:00]B[F5//1.5]W[f6/-2.00/60]B[E6];)"), [Some(3_598_500), Some(3_540_000)]);
        assert_eq!(left("(;TB[10/2]TW[0]B[F5//3];)"), [Some(9000), None]);
        let clock = Clock::new(Duration::from_secs(61), Duration::from_secs(2));
        let start = start(&Rules::parse("othello").unwrap().start(), Some(clock)).unwrap();
        assert_eq!(left(&start.replace(";)", "B[F5];)")), [Some(63_000), Some(61_000)]);
    }
}
