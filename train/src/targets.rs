//! The value heads' targets: λ-returns of how the game ended and of what was expected on the way.

use serde::{Deserialize, Serialize};
use tavola_env::{Outcome, Player, Position, Rng, Rules, Value};
use tavola_models::learn::Targets;

use crate::config::TargetSettings;
use crate::episode::Sample;

/// What the return needs to know of a sample, beyond what is stored.
#[derive(Clone, Copy)]
pub struct Trace {
    /// Player 0's lead, from [`LeadScale::lead`].
    pub lead: Value,
    /// The chance of a draw, and player 0's lead at the end, as they were expected here.
    pub draw: f32,
    pub final_lead: Value,
    /// Its value and its chance of a draw are exact.
    pub is_solved: bool,
    /// The step made was a random one, so what followed says nothing of this position.
    pub explored: bool,
}

/// Turns any game's guide, which is usually its score, into a lead from −1 to 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LeadScale(f32);

impl LeadScale {
    /// The typical final lead in random play is the unit.
    pub fn measure(rules: &Rules) -> LeadScale {
        const GAMES: u32 = 32;
        let mut rng = Rng::with_seed(0);
        let mut scratch = Vec::new();
        let squares = (0..GAMES).map(|_| {
            let mut position = rules.start();
            position.play_out(&mut rng, &mut scratch);
            difference(&position).powi(2)
        });
        LeadScale((squares.sum::<f32>() / GAMES as f32).sqrt().max(1.0))
    }

    /// Player 0's lead. It approaches 1 slowly, so that a player far ahead still gains by getting further.
    pub fn lead(self, position: &Position) -> Value {
        let difference = difference(position);
        Value(difference / (difference.abs() + self.0))
    }
}

fn difference(position: &Position) -> f32 {
    let [zero, one] = position.guide();
    zero as f32 - one as f32
}

/// Sets the targets of a finished game, when the run has `age` samples.
///
/// It is as if, at each sample, the game stopped with a small chance: `discount` for a draw, so that a quick win is
/// worth more than a slow one, and `guidance` for the present lead, so that games which only reach the turn limit still
/// teach something. Guidance fades with age. The rules that agents play under never change.
pub fn assign(
    samples: &mut [Sample],
    traces: &[Trace],
    (outcome, final_lead): (Outcome, Value),
    settings: &TargetSettings,
    age: u64,
) {
    let guidance = (settings.guidance / (1.0 + age as f64 / settings.guidance_samples as f64)) as f32;
    let lambda = settings.lambda as f32;
    let going_on = 1.0 - settings.discount as f32 - guidance;
    let mut future = outcome.value_for(Player::Zero).0;
    let mut draw = f32::from(outcome == Outcome::Draw);
    let mut lead = final_lead.0;
    for (sample, trace) in samples.iter_mut().zip(traces).rev() {
        let trust = if trace.explored { 0.0 } else { lambda };
        let blend = |expected: f32, later: f32, trust: f32| expected + trust * (later - expected);
        lead = blend(trace.final_lead.0, lead, trust);
        let trust = if trace.is_solved { 0.0 } else { trust };
        let searched = sample.value.handed(sample.mover, Player::Zero).0;
        future = going_on * blend(searched, future, trust) + guidance * trace.lead.0;
        draw = blend(trace.draw, draw, trust);

        let Value(value) = Value(future).handed(Player::Zero, sample.mover);
        let draw = draw.min(1.0 - value.abs());
        sample.targets = Targets {
            outcome: [(1.0 - draw + value) / 2.0, draw, (1.0 - draw - value) / 2.0].map(|chance| chance.max(0.0)),
            lead: Value(lead).handed(Player::Zero, sample.mover).0,
        };
    }
}

#[cfg(test)]
mod tests {
    use tavola_env::Features;
    use tavola_env::Player::{One, Zero};

    use super::*;
    use crate::episode::Episode;

    const PLAIN: TargetSettings = TargetSettings { lambda: 1.0, discount: 0.0, guidance: 0.0, guidance_samples: 100 };

    /// The targets of samples given as (mover, searched value, explored). Player 0 leads by 0.5 throughout, but is
    /// expected to end behind by 0.25, with an eighth of a chance of a draw.
    fn targets(steps: &[(Player, f32, bool)], outcome: Outcome, settings: TargetSettings, age: u64) -> Vec<Targets> {
        let (mut episode, position) = (Episode::default(), Rules::parse("hex").unwrap().start());
        for &(mover, value, _) in steps {
            episode.observe(&position, mover, Value(value), std::iter::empty(), &mut Features::default());
        }
        let trace =
            Trace { lead: Value(0.5), draw: 0.125, final_lead: Value(-0.25), is_solved: false, explored: false };
        let traces: Vec<_> = steps.iter().map(|&(.., explored)| Trace { explored, ..trace }).collect();
        assign(&mut episode.samples, &traces, (outcome, Value(0.5)), &settings, age);
        assert!(episode.samples.iter().all(|sample| sample.targets.outcome.iter().sum::<f32>() == 1.0));
        episode.samples.iter().map(|sample| sample.targets).collect()
    }

    fn values(steps: &[(Player, f32, bool)], outcome: Outcome, settings: TargetSettings, age: u64) -> Vec<f32> {
        targets(steps, outcome, settings, age).iter().map(|targets| targets.outcome[0] - targets.outcome[2]).collect()
    }

    #[test]
    fn a_random_step_keeps_the_draw_and_the_final_lead_from_the_positions_before_it() {
        let steps = [(One, 0.0, false), (Zero, 0.0, true), (One, 0.0, false), (Zero, 0.0, false)];
        let targets = targets(&steps, Outcome::Draw, PLAIN, 0);
        let draws_and_leads: Vec<_> = targets.iter().map(|targets| (targets.outcome[1], targets.lead)).collect();
        assert_eq!(draws_and_leads, [(0.125, 0.25), (0.125, -0.25), (1.0, -0.5), (1.0, 0.5)]);
    }

    #[test]
    fn a_target_is_from_the_movers_view_when_a_player_moves_twice() {
        let steps = [Zero, One, One, Zero, Zero].map(|mover| (mover, 0.0, false));
        assert_eq!(values(&steps, Outcome::Win(One), PLAIN, 0), [-1.0, 1.0, 1.0, -1.0, -1.0]);
    }

    #[test]
    fn lambda_blends_each_search_value_with_the_return_after_it() {
        let steps = [(Zero, 0.25, false), (One, 0.5, false), (One, 0.0, false)];
        let halves = TargetSettings { lambda: 0.5, ..PLAIN };
        assert_eq!(values(&steps, Outcome::Win(One), halves, 0), [-0.125, 0.5, 0.5]);
    }

    #[test]
    fn a_random_step_keeps_the_outcome_from_the_positions_before_it() {
        let steps = [(One, 0.0, false), (Zero, 0.75, true), (One, 0.0, false)];
        assert_eq!(values(&steps, Outcome::Win(One), PLAIN, 0), [-0.75, 0.75, 1.0]);
    }

    #[test]
    fn the_lead_guides_a_drawn_game_and_fades() {
        let guided = TargetSettings { guidance: 0.5, ..PLAIN };
        let steps = [(Zero, 0.0, false), (One, 0.0, false)];
        assert_eq!(values(&steps, Outcome::Draw, guided, 0), [0.375, -0.25]);
        assert_eq!(values(&steps, Outcome::Draw, guided, 300)[1], -0.0625);
    }
}
