//! One pair of games.

use std::time::{Duration, Instant};

use tavola_env::{Actor, Outcome, Player, Rng, derive_seed};

use super::Stop;
use crate::{Agent, AgentPlayer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// Every token from the start, the opening's too.
    pub steps: Vec<String>,
    pub outcome: Outcome,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
    pub resigned: bool,
}

/// Two games from one opening. The first agent is player 0 in the first, and player 1 in the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// How many steps of each game are the opening.
    pub opening: usize,
    /// Only the last pair of a match of an odd length has a single game.
    pub games: Vec<PlayedGame>,
}

impl Pair {
    /// The first agent's result in each game: 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self) -> impl Iterator<Item = usize> {
        self.games.iter().zip(Player::BOTH).map(|(game, seat)| half_points(game.outcome, seat))
    }
}

pub fn half_points(outcome: Outcome, seat: Player) -> usize {
    (outcome.value_for(seat).0 + 1.0) as usize
}

/// A pair that is yet to be played. Unless an agent goes by the clock, this fixes every step of it.
pub struct Pairing {
    pub agents: [Agent; 2],
    pub opening: Vec<String>,
    pub seed: u64,
    /// 2, or 1 to leave out the return game.
    pub games: usize,
}

/// The time that each agent took over a pair.
pub type Thinking = [Duration; 2];

impl Pairing {
    /// `None` if it was stopped.
    pub fn play(&self, stop: Stop) -> Option<(Pair, Thinking)> {
        let mut thinking = Thinking::default();
        let mut players = self.agents.each_ref().map(Agent::player);
        let mut games: Vec<PlayedGame> = Vec::new();
        for number in 0..self.games {
            if let Some(first) = games.first() {
                // An engine that has hung or died gets a new start.
                if first.forfeit.is_some() {
                    players = self.agents.each_ref().map(Agent::player);
                }
                players.reverse();
                thinking.reverse();
            }
            games.push(self.play_game(&mut players, &mut thinking, number as u64, stop)?);
        }
        thinking.rotate_left(games.len() - 1);
        Some((Pair { opening: self.opening.len(), games }, thinking))
    }

    fn play_game(
        &self,
        players: &mut [AgentPlayer; 2],
        thinking: &mut Thinking,
        number: u64,
        stop: Stop,
    ) -> Option<PlayedGame> {
        let mut position = self.agents[0].rules().after(&self.opening).expect("an opening is legal");
        let (mut steps, mut legal) = (self.opening.clone(), Vec::new());
        // The dice have a stream of their own, so that both games get the same throws however much the agents draw.
        let [mut dice, mut rng] = [0, 1 + number].map(|stream| Rng::with_seed(derive_seed(self.seed, stream)));
        loop {
            let mover = match position.actor() {
                Actor::Nobody => {
                    return Some(PlayedGame { steps, outcome: position.outcome()?, forfeit: None, resigned: false });
                }
                _ if stop() => return None,
                Actor::Chance => {
                    let throw = position.random_action(&mut dice, &mut legal);
                    steps.push(position.token(throw));
                    position.play(throw);
                    continue;
                }
                Actor::Player(mover) => mover,
            };
            let started = Instant::now();
            match players[mover.index()].step(&mut position, &steps, &mut rng, stop) {
                Ok(token) => steps.push(token),
                // An agent that was cut short is not at fault.
                Err(_) if stop() => return None,
                Err(reason) => {
                    let (outcome, resigned) = (Outcome::Win(mover.other()), reason.is_resignation());
                    return Some(PlayedGame { steps, outcome, forfeit: (!resigned).then_some(reason.0), resigned });
                }
            }
            thinking[mover.index()] += started.elapsed();
        }
    }
}
