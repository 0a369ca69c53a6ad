//! One colour's time, as `time_settings` and `time_left` give it: main time, then Canadian byo-yomi.

use std::time::Duration;

/// Main time is spread as if so many moves were always left.
const MOVES_LEFT: u32 = 25;
/// The part of a move's time that is spent. The rest is for the controller, and the way there.
const SPENT: f64 = 0.8;

/// So much time for so many moves.
#[derive(Clone, Copy, Default)]
pub struct Period {
    pub time: Duration,
    pub moves: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// `None` without a limit. Main time has no count of moves.
    pub left: Option<Period>,
    byo_yomi: Period,
}

impl Clock {
    pub fn new(main: Duration, byo_yomi: Period) -> Clock {
        // The protocol's way to say "no limit" is byo-yomi for no moves. Controllers also send nothing but zeros.
        let is_unlimited = if byo_yomi.time.is_zero() { main.is_zero() } else { byo_yomi.moves == 0 };
        Clock { left: (!is_unlimited).then_some(Period { time: main, moves: 0 }), byo_yomi }
    }

    /// The longest that the next move may take.
    pub fn time_for_a_move(&self) -> Option<Duration> {
        let time = match self.left? {
            Period { time, moves: 0 } => {
                time / MOVES_LEFT + self.byo_yomi.time.checked_div(self.byo_yomi.moves).unwrap_or_default()
            }
            Period { time, moves } => time / moves,
        };
        Some(time.mul_f64(SPENT))
    }

    /// Takes off a move's time, in case the controller does not say what is left.
    pub fn spend(&mut self, time: Duration) {
        let Some(left) = &mut self.left else { return };
        left.time = left.time.saturating_sub(time);
        match left.moves {
            0 => {}
            1 => *left = self.byo_yomi,
            _ => left.moves -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn main_time_lasts_for_any_number_of_moves() {
        let mut clock = Clock::new(seconds(60), Period::default());
        let mut total = Duration::ZERO;
        for _ in 0..500 {
            let time = clock.time_for_a_move().unwrap();
            clock.spend(time);
            total += time;
        }
        assert!(seconds(55) < total && total < seconds(60), "{total:?}");
    }

    #[test]
    fn a_period_of_byo_yomi_lasts_for_its_moves_and_then_starts_again() {
        let period = Period { time: seconds(10), moves: 5 };
        let mut clock = Clock { left: Some(period), ..Clock::new(Duration::ZERO, period) };
        let times = [(); 10].map(|()| clock.time_for_a_move().inspect(|&time| clock.spend(time)).unwrap());
        assert!(times[..5].iter().sum::<Duration>() < period.time && times[..5] == times[5..]);
    }

    #[test]
    fn byo_yomi_for_no_moves_means_no_limit() {
        assert_eq!(Clock::new(Duration::ZERO, Period { time: seconds(1), moves: 0 }).time_for_a_move(), None);
    }
}
