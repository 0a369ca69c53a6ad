//! How a recorded game ended: by the rules, or as the record says.

use super::Record;
use crate::{Cause, InputError, Outcome, Player};

/// A result that a record names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub outcome: Outcome,
    pub is_resignation: bool,
}

impl Record {
    /// The outcome by the rules, or else the one that the record names.
    pub fn result(&self) -> Option<Outcome> {
        self.end.outcome().or(self.claim.map(|claim| claim.outcome))
    }

    pub fn cause(&self) -> Option<Cause> {
        let claimed = |claim: Claim| if claim.is_resignation { Cause::Resignation } else { Cause::Recorded };
        self.end.cause().or(self.claim.map(claimed))
    }

    /// Ends the game with a loss for `loser`, unless the rules have ended it.
    pub fn resign(&mut self, loser: Player) {
        self.claim = Some(Claim { outcome: Outcome::Win(loser.other()), is_resignation: true });
    }

    /// Names the result of a game that the rules have not ended, such as a loss on time or an agreed draw.
    pub fn set_result(&mut self, outcome: Outcome) {
        if self.claim.is_none_or(|claim| claim.outcome != outcome) {
            self.claim = Some(Claim { outcome, is_resignation: false });
        }
    }

    /// Refuses a second result that is not the first.
    pub(super) fn check_agrees(&self, outcome: Outcome) -> Result<(), InputError> {
        let other = self.open_claim().filter(|claim| claim.outcome != outcome);
        other.map_or(Ok(()), |claim| {
            let [one, other] = [claim.outcome, outcome].map(score_of);
            Err(InputError::new(format!("the record names two results, {one} and {other}; leave out one of them")))
        })
    }

    /// The same for a result that was a resignation or not.
    pub(super) fn claim(&mut self, outcome: Outcome, is_resignation: bool) {
        match outcome {
            Outcome::Win(winner) if is_resignation => self.resign(winner.other()),
            _ => self.set_result(outcome),
        }
    }

    /// What the record names, if the rules have not ended the game.
    pub(super) fn open_claim(&self) -> Option<Claim> {
        self.claim.filter(|_| self.end.outcome().is_none())
    }

    /// A warning, if the record names one result and the rules give another.
    #[doc(hidden)]
    pub fn dispute(&self) -> Option<String> {
        let named = self.claim?.outcome;
        let by_rules = self.end.outcome().filter(|&outcome| outcome != named)?;
        let sides = self.end.scene().sides;
        let [named, by_rules] = [named, by_rules].map(|outcome| match outcome {
            Outcome::Win(winner) => format!("a win for {}", sides[winner.index()].name),
            Outcome::Draw => "a draw".into(),
        });
        Some(format!("the record names {named}, but its steps end in {by_rules}, which is taken as the result"))
    }

    /// Why the game ended, in words.
    pub fn reason(&self) -> Option<String> {
        let outcome = self.result()?;
        let sides = self.end.scene().sides;
        let result = match outcome {
            Outcome::Win(winner) => format!("{} won", sides[winner.index()].name),
            Outcome::Draw => "The game was drawn".into(),
        };
        Some(match (self.cause()?, outcome) {
            (Cause::Resignation, Outcome::Win(winner)) => format!("{} resigned", sides[winner.other().index()].name),
            (Cause::Resignation | Cause::Recorded, _) => format!("{result}, as the record says"),
            _ => self.end.reason().map_or_else(|| format!("{result} by the rules"), |why| format!("{result}: {why}")),
        })
    }

    /// How the game has ended, or who is to act, in a few words.
    #[doc(hidden)]
    pub fn standing(&self) -> String {
        self.end.standing_with(self.result(), self.cause())
    }
}

/// The outcome of a score such as `1-0`, `½-½` or `38-26`, whose first number is player 0's.
pub fn outcome_of_score(word: &str) -> Option<Outcome> {
    halves(word).filter(|&halves| halves != [0; 2]).map(Outcome::by_score)
}

/// Whether a score shares out one point, and so is no count of discs, time of day or mistyped step.
pub fn is_one_point(word: &str) -> bool {
    halves(word).is_some_and(|[zero, one]| zero + one == 2)
}

fn halves(score: &str) -> Option<[i32; 2]> {
    let halves = |text: &str| match text.trim() {
        "1/2" | "½" | "0.5" => Some(1),
        text => text.parse::<u16>().ok().map(|points| 2 * i32::from(points)),
    };
    let (zero, one) = score.split_once(['-', ':', '\u{2013}'])?;
    Some([halves(zero)?, halves(one)?])
}

pub fn score_of(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Player::Zero) => "1-0",
        Outcome::Win(Player::One) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}
