//! One pair of games.

use tavola_env::{Actor, Error, InputError, Outcome, Player, Rng, derive_seed};

use super::Opening;
use crate::{Agent, AgentPlayer, Forfeit, Stop, TimeControl, agent};

/// After an opening that is a repeat, the agents vary so many steps, or those without chance would repeat a game.
const VARIED_STEPS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// Every token from the start, after the position that the game was set up in if there is one.
    pub steps: Vec<String>,
    /// How many of them are the opening.
    pub opening: usize,
    pub outcome: Outcome,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
    pub resigned: bool,
}

/// Two games. The first agent is player 0 in the first, and player 1 in the second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// Only the last pair of a match of an odd length has a single game.
    pub games: Vec<PlayedGame>,
}

impl Pair {
    /// The first agent's result in each game: 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self) -> impl Iterator<Item = usize> {
        self.games.iter().zip(Player::BOTH).map(|(game, seat)| half_points(game.outcome, seat))
    }

    /// For each game that was forfeited: which game it is, which agent forfeited, and why.
    pub fn forfeits(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        let games = self.games.iter().zip(self.half_points()).enumerate();
        games.filter_map(|(number, (game, points))| Some((number, usize::from(points > 0), game.forfeit.as_deref()?)))
    }

    /// A forfeit says nothing of strength, and the other game alone would favour a seat.
    pub fn is_rated(&self) -> bool {
        self.forfeits().next().is_none()
    }

    /// Refuses an agent that has failed here, and has never made a move: it cannot play at all.
    pub(crate) fn check_both_can_move(&self, agents: [&Agent; 2]) -> Result<(), Error> {
        let Some((_, agent, reason)) = self.forfeits().find(|&(_, agent, _)| !agents[agent].has_moved()) else {
            return Ok(());
        };
        let name = InputError::quote(agents[agent].name());
        let spec = agents[agent].rules().spec();
        Err(Error::input(format!("{name} never made a move: {reason}; check that it starts, and that it plays {spec}")))
    }
}

pub fn half_points(outcome: Outcome, seat: Player) -> usize {
    (outcome.value_for(seat).0 + 1.0) as usize
}

/// A pair that is yet to be played. Unless an agent goes by the clock, this fixes every step of it.
pub struct Pairing {
    pub agents: [Agent; 2],
    /// The opening of each game, and the seed of its luck.
    pub starts: Vec<(Opening, u64)>,
    pub conditions: Conditions,
}

/// What the agents have to think with.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub clock: Option<TimeControl>,
    /// For each agent's search.
    pub threads: [usize; 2],
}

impl Default for Conditions {
    fn default() -> Conditions {
        Conditions { clock: None, threads: [1; 2] }
    }
}

/// What each agent took over a pair.
pub type Thinking = [agent::Thinking; 2];

impl Pairing {
    /// `None` if it was stopped.
    pub fn play(&self, stop: Stop) -> Option<(Pair, Thinking)> {
        let mut thinking = Thinking::default();
        let mut players = self.players();
        let mut games: Vec<PlayedGame> = Vec::new();
        for number in 0..self.starts.len() {
            // An engine that has hung or died gets a new start.
            if games.first().is_some_and(|first| first.forfeit.is_some()) {
                players = self.players();
            }
            players.rotate_left(number);
            games.push(self.play_game(&mut players, number, stop)?);
            players.rotate_left(number);
            for (total, player) in thinking.iter_mut().zip(&mut players) {
                total.add(std::mem::take(&mut player.thinking));
            }
        }
        Some((Pair { games }, thinking))
    }

    fn players(&self) -> [AgentPlayer; 2] {
        [0, 1].map(|agent| {
            let mut player = self.agents[agent].player();
            player.use_threads(self.conditions.threads[agent]);
            player
        })
    }

    fn play_game(&self, players: &mut [AgentPlayer; 2], number: usize, stop: Stop) -> Option<PlayedGame> {
        players.iter_mut().for_each(|player| player.set_clock(self.conditions.clock.map(TimeControl::clock)));
        let (opening, seed) = &self.starts[number];
        let mut position = self.agents[0].rules().after(&opening.steps).expect("an opening is legal");
        let mut steps = opening.steps.clone();
        let mut legal = Vec::new();
        // The dice have a stream of their own, so that both games get the same throws however much the agents draw.
        let mut dice = Rng::with_seed(derive_seed(*seed, 0));
        let mut rng = Rng::with_seed(derive_seed(*seed, 1 + number as u64));
        let ended = |steps, outcome| PlayedGame {
            steps,
            opening: opening.steps.len(),
            outcome,
            forfeit: None,
            resigned: false,
        };
        loop {
            let mover = match position.actor() {
                Actor::Nobody => return Some(ended(steps, position.outcome()?)),
                Actor::Chance => {
                    let throw = position.random_action(&mut dice, &mut legal);
                    steps.push(position.token(throw));
                    position.play(throw);
                    continue;
                }
                Actor::Player(mover) => mover,
            };
            let player = &mut players[mover.index()];
            let is_early = steps.len() < opening.steps.len() + VARIED_STEPS;
            player.varies = opening.is_repeat && is_early && !position.is_balancing();
            let step = match player.step(&mut position, &steps, &mut rng, stop) {
                Ok(_) if player.is_out_of_time() => Err(Forfeit::Fault("it ran out of time".into())),
                step => step,
            };
            let loss = Outcome::Win(mover.other());
            match step {
                // An agent that was cut short has not shown its strength, and is not at fault.
                _ if stop() => return None,
                Err(Forfeit::Stopped) => return None,
                Err(Forfeit::Resigned) => return Some(PlayedGame { resigned: true, ..ended(steps, loss) }),
                Err(Forfeit::Fault(reason)) => return Some(PlayedGame { forfeit: Some(reason), ..ended(steps, loss) }),
                Ok(token) => steps.push(token),
            }
        }
    }
}
