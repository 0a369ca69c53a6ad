//! Results that a search is sure of.

use tavola_env::{Outcome, Player};

/// A result that best play is sure of, and the number of nodes on the way to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proof {
    pub outcome: Outcome,
    pub distance: u16,
}

impl Proof {
    /// Orders proofs as `mover` likes them: quick wins first, and quick losses last.
    pub fn rank(self, mover: Player) -> i32 {
        self.outcome.value_for(mover).0 as i32 * ((1 << 16) - i32::from(self.distance))
    }

    /// What follows for a node with so many steps from the proofs of some of them. Chance is no `mover`.
    pub fn of_node(mover: Option<Player>, steps: usize, proofs: impl Iterator<Item = Proof> + Clone) -> Option<Proof> {
        let all_proven = proofs.clone().count() == steps;
        let proof = match mover {
            Some(mover) => proofs
                .max_by_key(|proof| proof.rank(mover))
                .filter(|best| all_proven || best.outcome == Outcome::Win(mover)),
            None => (proofs.clone().max_by_key(|proof| proof.distance))
                .filter(|longest| all_proven && proofs.into_iter().all(|proof| proof.outcome == longest.outcome)),
        };
        proof.map(|proof| Proof { distance: proof.distance.saturating_add(1), ..proof })
    }
}
