//! What happens in a game, in words: once, for the page, the terminal and records.

use crate::reason::listed;
use crate::scene::{Scene, SpotId};
use crate::{Actor, Cause, Outcome, Player, Position, Reason, control};

impl Position {
    /// Why the game has ended, as words to follow "Black won: ". A game of one's own may not say.
    pub fn reason(&self) -> Option<String> {
        let outcome = self.outcome()?;
        let reason = match self.cause()? {
            Cause::Repetition => Reason::new("the position occurred for the third time"),
            Cause::TurnLimit if outcome == Outcome::Draw => Reason::new("the turn limit was reached"),
            Cause::TurnLimit => Reason::winner("had the better score at the turn limit"),
            _ => self.playing.reason(outcome)?,
        };
        Some(reason.text(self.playing.scene().sides, outcome))
    }

    /// The spots that show why the rules have ended the game.
    pub(super) fn decisive_spots(&self) -> Vec<SpotId> {
        let outcome = self.outcome().filter(|_| self.cause() == Some(Cause::Rules));
        outcome.and_then(|outcome| self.playing.reason(outcome)).map_or_else(Vec::new, |reason| reason.spots)
    }

    /// What a legal step does where its token does not say that, such as "g7-g9, taking g10".
    #[doc(hidden)]
    pub fn caption(&self, scene: &Scene, token: &str) -> Option<String> {
        let choice = scene.choices.iter().find(|choice| choice.token == token)?;
        if choice.caption != token {
            return Some(choice.caption.clone());
        }
        let enemy = self.actor().player()?.other();
        let mut after = self.clone();
        after.step(token).ok()?;
        let after = after.playing.scene();
        let held = |scene: &Scene, owner: Player| -> Vec<SpotId> {
            scene.pieces.iter().filter(|piece| piece.owner == Some(owner)).filter_map(|piece| piece.spot).collect()
        };
        let kept = held(&after, enemy);
        let lost: Vec<SpotId> = held(scene, enemy).into_iter().filter(|spot| !kept.contains(spot)).collect();
        let name = |id: &SpotId| scene.spots.iter().find(|spot| spot.id == *id).map(|spot| spot.name.clone());
        // Discs that are turned over by one that is added speak for themselves.
        let is_capture = !lost.is_empty() && after.pieces.len() <= scene.pieces.len() && choice.clicks.len() > 1;
        let is_capture = is_capture && kept.len() < held(scene, enemy).len();
        is_capture.then(|| format!("{token}, taking {}", listed(lost.iter().filter_map(name))))
    }

    /// Sentences on what a legal step brings about, such as the throws that are lost after it.
    pub fn news(&self, token: &str) -> Vec<String> {
        let ticks = self.control_values(token).and_then(|values| control::ticks(self.rules.controls(), &values).ok());
        match (ticks, self.action(token)) {
            (Some(ticks), _) => self.playing.news(None, &ticks),
            (None, Ok(action)) => self.playing.news(Some(self.turned(action)), &[]),
            (None, Err(_)) => Vec::new(),
        }
    }

    /// A legal step in words: who makes it, what it does, and then its news, each on a line.
    pub fn tell(&self, token: &str) -> String {
        let scene = self.scene();
        let step = match self.caption(&scene, token) {
            Some(caption) if caption.to_lowercase().starts_with(token) => caption,
            Some(caption) => format!("{token} ({caption})"),
            None => token.into(),
        };
        let actor = if let Actor::Player(mover) = self.actor() { scene.sides[mover.index()].name } else { "Chance" };
        [vec![format!("{actor}: {step}")], self.news(token)].concat().join("\n")
    }
}
