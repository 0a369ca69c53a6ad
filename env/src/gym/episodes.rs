//! Many games in step, whatever arrays they are shown in.

use std::fmt::Display;
use std::sync::Arc;

use ndarray::ArrayView2;

use super::Episode;
use crate::{Action, InputError, Record, Rules, derive_seed};

/// Where [`Episodes`] writes. Each call hands it every game once, in order: first the result, then the turn.
pub trait Sheet {
    /// What the step has led to. The game may be over.
    fn write_result(&mut self, game: usize, episode: &Episode);
    /// What the next step will be chosen from, which is a new game if the last one has ended.
    fn write_turn(&mut self, game: usize, episode: &Episode);
}

/// A [`crate::VecEnv`] without its arrays, for callers that have their own.
#[derive(Clone, Debug)]
pub struct Episodes(Vec<Episode>);

impl Episodes {
    pub const MOST_BYTES: usize = 1 << 31;

    /// `count` games, as after a reset with the seed 0.
    pub fn new(rules: &Rules, count: usize) -> Result<Episodes, InputError> {
        const BYTES_A_POSITION: usize = 1024;
        let floats = rules.encoding().shape().iter().product::<usize>();
        let actions = rules.encoding().action_count();
        let most = Episodes::MOST_BYTES / (2 * size_of::<f32>() * floats + actions + BYTES_A_POSITION);
        if !(1..=most).contains(&count) {
            return Err(InputError::new(format!("there can be 1 to {most} games of {}, not {count}", rules.spec())));
        }
        Ok(Episodes((0..count as u64).map(|game| Episode::new(rules, derive_seed(0, game))).collect()))
    }

    /// Puts another game of the same rules in the place of each.
    pub fn replace(&mut self, episodes: Vec<Episode>) -> Result<(), InputError> {
        if episodes.len() != self.0.len() {
            return Err(InputError::new(format!("there are {} games for {} places", episodes.len(), self.0.len())));
        }
        self.0 = episodes;
        Ok(())
    }

    pub fn all(&self) -> &[Episode] {
        &self.0
    }

    /// `opening` is from [`Episode::opening_of`].
    pub fn reset(&mut self, opening: &Arc<Record>, seed: Option<u64>, sheet: &mut impl Sheet) {
        for (game, episode) in self.0.iter_mut().enumerate() {
            episode.restart_from(Arc::clone(opening), seed.map(|seed| derive_seed(seed, game as u64)));
            show(game, episode, sheet);
        }
    }

    /// If any action is illegal, none is made.
    pub fn step<A>(&mut self, actions: &[A], sheet: &mut impl Sheet) -> Result<(), InputError>
    where
        A: TryInto<Action> + Display + Copy,
    {
        self.check_one_each(actions.len())?;
        let mut checked = Vec::with_capacity(actions.len());
        for (game, (episode, &action)) in self.0.iter().zip(actions).enumerate() {
            checked.push(episode.check(action).map_err(|error| error.at(format_args!("game {game}")))?);
        }
        for (game, (episode, action)) in self.0.iter_mut().zip(checked).enumerate() {
            episode.play(action);
            show(game, episode, sheet);
        }
        Ok(())
    }

    /// If any step is illegal, none is made.
    pub fn step_controls(&mut self, values: ArrayView2<f64>, sheet: &mut impl Sheet) -> Result<(), InputError> {
        self.check_one_each(values.nrows())?;
        let mut trial = self.0[0].position().clone();
        for (game, row) in values.outer_iter().enumerate() {
            trial.clone_from(self.0[game].position());
            trial.step_controls(&row.to_vec()).map_err(|error| error.at(format_args!("game {game}")))?;
        }
        self.step_near_controls(values, sheet)
    }

    /// Steps as [`Episode::play_near_controls`] does. If any value is out of range, no step is made.
    pub fn step_near_controls(&mut self, values: ArrayView2<f64>, sheet: &mut impl Sheet) -> Result<(), InputError> {
        self.check_one_each(values.nrows())?;
        let controls = self.0[0].position().rules().controls();
        for (game, row) in values.outer_iter().enumerate() {
            crate::control::ticks(controls, &row.to_vec()).map_err(|error| error.at(format_args!("game {game}")))?;
        }
        for (game, (episode, row)) in self.0.iter_mut().zip(values.outer_iter()).enumerate() {
            episode.play_near_controls(&row.to_vec())?;
            show(game, episode, sheet);
        }
        Ok(())
    }

    fn check_one_each(&self, given: usize) -> Result<(), InputError> {
        let count = self.0.len();
        let refusal = || InputError::new(format!("there are {given} actions for {count} games; give one for each"));
        (given == count).then_some(()).ok_or_else(refusal)
    }
}

fn show(game: usize, episode: &mut Episode, sheet: &mut impl Sheet) {
    sheet.write_result(game, episode);
    if episode.legal().is_empty() {
        episode.restart(None);
    }
    sheet.write_turn(game, episode);
}
