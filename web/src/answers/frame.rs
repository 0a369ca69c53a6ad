//! All that the page needs to show a position.

use serde::Serialize;
use tavola_env::diagram::is_position;
use tavola_env::scene::{Scene, SpotId, Throw};
use tavola_env::{Actor, InputError, Outcome, Position, Spec};

#[derive(Serialize)]
pub struct Frame {
    /// The steps that the page did not know yet.
    log: Vec<LoggedStep>,
    scene: Scene,
    actor: Actor,
    outcome: Option<Outcome>,
    /// Words to follow "Black won: ".
    reason: Option<String>,
    score: [i32; 2],
    /// The position as text, if the game writes any.
    text: Option<String>,
    turns_left: Option<u32>,
    /// The spec of the extra game that a series plays if this one is won.
    rematch: Option<String>,
}

/// A step, as the move list and the marks of the last move need it.
#[derive(Serialize)]
pub struct LoggedStep {
    token: String,
    actor: Actor,
    /// How many turns were complete before it.
    turn: u32,
    clicks: Vec<SpotId>,
    any_order: bool,
    caption: Option<String>,
    news: Vec<String>,
    /// It was the only legal step.
    forced: bool,
    pub throw: Option<Throw>,
}

impl Frame {
    pub fn new(position: &Position, log: Vec<LoggedStep>) -> Result<Frame, InputError> {
        let scene = position.scene();
        let rules = position.rules();
        let spec_with = |switch| Spec::parse(&format!("{} {switch}=true", rules.spec()));
        let rematch = scene.series.rematch.map(spec_with).transpose()?;
        Ok(Frame {
            log,
            scene,
            actor: position.actor(),
            outcome: position.outcome(),
            reason: position.reason(),
            score: position.score(),
            text: position.text(),
            turns_left: rules.limits().max_turns.map(|most| most.saturating_sub(position.turns())),
            rematch: rematch.map(|spec| spec.to_string()),
        })
    }

    /// The step that `token` is about to make in `position`.
    pub fn describe(position: &Position, token: &str) -> LoggedStep {
        let scene = position.scene();
        let token = token.trim().to_lowercase();
        let choice = scene.choices.iter().find(|choice| choice.token == token);
        LoggedStep {
            // A position that is set up is nobody's step, like a deal.
            actor: if is_position(&token) { Actor::Chance } else { position.actor() },
            turn: position.turns(),
            clicks: choice.map(|choice| choice.clicks.clone()).unwrap_or_default(),
            any_order: choice.is_some_and(|choice| choice.any_order),
            caption: position.caption(&scene, &token),
            news: position.news(&token),
            forced: choice.is_some() && scene.choices.len() == 1,
            throw: scene.throws.iter().find(|throw| throw.token == token).cloned(),
            token,
        }
    }
}
