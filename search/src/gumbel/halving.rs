//! The schedule of sequential halving (Karnin et al., 2013), as section 3.4 of Danihelka et al. (2022) uses it.

/// How many candidates each phase has. The last phase picks one of two.
fn widths(first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), |&width| (width > 2).then(|| width.div_ceil(2)))
}

/// One phase of the schedule, in which the candidates are visited in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phase {
    pub width: usize,
    pub sims: u32,
    /// The simulations of the phases after it.
    later: u32,
}

impl Phase {
    /// With as many of `most` candidates as leave every phase a visit for each of its own.
    pub fn first(most: usize, sims: u32) -> Phase {
        let affordable = |&width: &usize| widths(width).sum::<usize>() <= sims as usize;
        Phase::of((2..=most).rev().find(affordable).unwrap_or(most.min(2)), sims)
    }

    pub fn next(self) -> Option<Phase> {
        Some(Phase::of(widths(self.width).nth(1)?, self.later))
    }

    /// It has an equal slice of `sims` in whole sweeps, and one sweep at least. The last phase has all that is left.
    fn of(width: usize, sims: u32) -> Phase {
        let own = match widths(width).count() as u32 {
            1 => sims,
            phases => (sims / phases / width as u32).max(1) * width as u32,
        };
        Phase { width, sims: own, later: sims - own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(most: usize, sims: u32) -> Vec<(usize, u32)> {
        let phases = std::iter::successors(Some(Phase::first(most, sims)), |phase| phase.next());
        phases.map(|phase| (phase.width, phase.sims)).collect()
    }

    /// Figure 1 of the paper.
    #[test]
    fn two_hundred_simulations_give_sixteen_candidates_three_visits_each_and_the_next_eight_six() {
        assert_eq!(schedule(16, 200)[..3], [(16, 48), (8, 48), (4, 52)]);
    }

    #[test]
    fn every_phase_visits_each_of_its_candidates_and_the_whole_budget_is_spent() {
        assert_eq!(schedule(16, 20), [(10, 10), (5, 5), (3, 3), (2, 2)]);
        for (most, sims) in (1..70).flat_map(|most| (2..300).map(move |sims| (most, sims))) {
            let phases = schedule(most, sims);
            assert!(phases.iter().all(|&(width, sims)| width <= most && sims as usize >= width), "{phases:?}");
            assert_eq!(phases.iter().map(|phase| phase.1).sum::<u32>(), sims);
        }
    }
}
