//! What the tests of the guided searches share: stand-ins for a network, and the truth by brute force.

use tavola_env::{Action, Actor, Player, Position, Rng, Rules, Value};

use crate::Evaluator;

/// It ends when Black takes White's last disc.
pub const SHORTEST_OTHELLO: [&str; 9] = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"];

/// Knows nothing, and counts its calls.
#[derive(Default)]
pub struct Blank {
    pub logit: f32,
    pub value: f32,
    pub calls: u32,
    pub forced_calls: u32,
}

impl Evaluator for Blank {
    fn evaluate(&mut self, _: &Position, _: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        self.calls += 1;
        self.forced_calls += u32::from(legal.len() == 1);
        logits.fill(self.logit);
        Value(self.value)
    }
}

/// Plain expectimax, for player 0.
pub fn truth(position: &Position) -> f32 {
    let after = |action| {
        let mut next = position.clone();
        next.play(action);
        truth(&next)
    };
    let actions = position.legal().into_iter();
    match position.actor() {
        Actor::Nobody => position.outcome().unwrap().value_for(Player::Zero).0,
        Actor::Chance => actions.map(|throw| position.odds(throw) as f32 * after(throw)).sum(),
        Actor::Player(Player::Zero) => actions.map(after).fold(-1.0, f32::max),
        Actor::Player(Player::One) => actions.map(after).fold(1.0, f32::min),
    }
}

/// Positions from random games, after at least `turns` turns, in which a player has a choice.
pub fn late_positions(spec: &str, turns: u32, count: usize) -> Vec<(Position, Player)> {
    let (rules, mut rng) = (Rules::parse(spec).unwrap(), Rng::with_seed(5));
    let one = std::iter::repeat_with(|| {
        let mut position = rules.start();
        while position.outcome().is_none() {
            if let Some(mover) =
                position.actor().player().filter(|_| position.turns() >= turns && position.legal().len() > 1)
            {
                return Some((position, mover));
            }
            position.play(position.random_action(&mut rng, &mut Vec::new()));
        }
        None
    });
    one.flatten().take(count).collect()
}

/// Its priors and values are sure of themselves, and random.
#[derive(Clone)]
pub struct Misled;

impl Evaluator for Misled {
    fn evaluate(&mut self, position: &Position, _: Player, _: &[Action], logits: &mut [f32]) -> Value {
        let mut rng = Rng::with_seed(position.key());
        logits.iter_mut().for_each(|logit| *logit = 20.0 * rng.f32());
        Value(rng.f32() - 0.5)
    }
}

/// Gives no weight to a step that ends the game.
pub struct Blind;

impl Evaluator for Blind {
    fn evaluate(&mut self, position: &Position, _: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        legal.iter().zip(logits).for_each(|(&action, logit)| {
            let mut next = position.clone();
            next.play(action);
            *logit = if next.outcome().is_some() { -30.0 } else { 0.0 };
        });
        Value(0.0)
    }
}
