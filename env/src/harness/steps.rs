//! The legal steps of a position, their tokens and their odds.

use super::{Verdict, repeated, sorted};
use crate::{Action, Actor, Position, Rng};

/// How many of a position's steps the costly checks try.
const TRIED: usize = 6;

pub fn check_legal(position: &Position) -> Verdict {
    let legal = sorted(position.legal());
    let space = action_space(position);
    if position.outcome().is_some() {
        return Ok(());
    }
    ensure!(position.actor() != Actor::Nobody, "nobody is to act, but `play` has not ended the game");
    ensure!(!legal.is_empty(), "there is no legal step, but `play` has not ended the game");
    ensure!(legal.iter().all(|&action| action < space), "a legal action is beyond the {space} that are declared");
    if let Some(pair) = legal.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(format!("`{}` is listed twice as legal", position.token(pair[0])));
    }
    if position.actor() == Actor::Chance {
        let odds = || legal.iter().map(|&throw| position.odds(throw));
        ensure!(
            odds().all(|odds| odds > 0.0),
            "a legal throw has no chance: the odds are {:?}",
            Vec::from_iter(odds())
        );
        ensure!((odds().sum::<f64>() - 1.0).abs() < 1e-6, "the odds sum to {}, not to 1", odds().sum::<f64>());
    }
    Ok(())
}

pub fn check_tokens(position: &Position, rng: &mut Rng) -> Verdict {
    if let Some(token) = repeated(position.legal_tokens()) {
        return Err(format!("two legal steps have the token `{token}`"));
    }
    for action in rng.choose_multiple(position.legal(), TRIED) {
        let token = position.token(action);
        ensure!(position.action(&token) == Ok(action), "the token `{token}` does not lead back to action {action}");
        let (mut by_action, mut by_token) = (position.clone(), position.clone());
        by_action.play(action);
        by_token.step(&token).map_err(|error| error.to_string())?;
        ensure!(by_action.key() == by_token.key(), "`{token}` gives two different states from the same one");
    }
    Ok(())
}

/// The mask is the legal steps, over the whole action space, and what it forbids is refused with nothing changed.
pub fn check_refusals(position: &Position, rng: &mut Rng) -> Verdict {
    let legal = sorted(position.legal());
    let space = action_space(position);
    let mut mask = vec![true; position.rules().encoding().action_count()];
    position.write_mask(&mut mask);
    let allowed = (0..).zip(&mask).filter_map(|(action, &allowed)| allowed.then_some(action));
    let expected = if position.actor() == Actor::Chance { &[][..] } else { &legal };
    ensure!(
        allowed.eq(expected.iter().copied()),
        "the mask differs from the legal steps, which change when asked again"
    );

    let illegal = (0..=space).filter(|action| legal.binary_search(action).is_err());
    let mut tried = position.clone();
    for action in rng.choose_multiple(illegal, 2) {
        ensure!(tried.try_play(action).is_err(), "action {action} is not legal, but was accepted");
        let unchanged = (tried.key(), tried.turns()) == (position.key(), position.turns());
        ensure!(unchanged, "action {action} was refused, but changed the position");
    }
    Ok(())
}

/// A chi-squared test, so lenient that a fair `random_action` fails it less than once in a billion times.
pub fn check_uniform(position: &Position, rng: &mut Rng) -> Verdict {
    const DRAWS_A_BIN: usize = 40;
    let legal = sorted(position.legal());
    let bins = legal.len().min(48);
    let mut drawn = vec![0.0; bins];
    let mut scratch = Vec::new();
    for _ in 0..bins * DRAWS_A_BIN {
        let action = position.random_action(rng, &mut scratch);
        let index = legal.binary_search(&action);
        drawn[index.map_err(|_| format!("`random_action` gave action {action}, which is not legal"))? % bins] += 1.0;
    }
    let expected = |bin: usize| ((legal.len() - bin).div_ceil(bins) * bins * DRAWS_A_BIN) as f64 / legal.len() as f64;
    let chi_squared: f64 = (0..bins).map(|bin| (drawn[bin] - expected(bin)).powi(2) / expected(bin)).sum();
    let fair = chi_squared < 45.0 + 2.0 * bins as f64 && !drawn.contains(&0.0);
    ensure!(fair, "`random_action` is not uniform over the {} legal steps: it drew {drawn:?}", legal.len());
    Ok(())
}

fn action_space(position: &Position) -> Action {
    let rules = position.rules();
    (if position.actor() == Actor::Chance { rules.throws().len() } else { rules.encoding().action_count() }) as Action
}
