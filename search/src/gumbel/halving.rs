//! The schedule of sequential halving (Karnin et al., 2013), as section 3.4 of Danihelka et al. (2022) uses it.

/// How many candidates each phase has. Halving goes no lower than `narrowest`, and the last phase picks one.
pub fn widths(first: usize, narrowest: usize) -> impl Iterator<Item = usize> {
    let halved = move |&width: &usize| Some(width.div_ceil(2).max(narrowest)).filter(|&next| next < width);
    std::iter::successors(Some(first), halved)
}

/// One phase of the schedule. Each has an equal slice of the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phase {
    pub width: usize,
    /// Counted from 1, out of `count`.
    pub number: u32,
    pub count: u32,
    narrowest: usize,
}

impl Phase {
    /// Fewer candidates than `threads` would leave some of them idle.
    pub fn first(width: usize, threads: usize) -> Phase {
        let narrowest = threads.max(2);
        Phase { width, number: 1, count: widths(width, narrowest).count() as u32, narrowest }
    }

    pub fn next(self) -> Option<Phase> {
        let width = widths(self.width, self.narrowest).nth(1)?;
        Some(Phase { width, number: self.number + 1, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_has_the_papers_ceiling_of_log_two_phases() {
        assert_eq!(widths(16, 2).collect::<Vec<_>>(), [16, 8, 4, 2]);
        for width in 1..200 {
            assert_eq!(Phase::first(width, 1).count, (width as f64).log2().ceil().max(1.0) as u32, "{width}");
        }
    }

    #[test]
    fn every_thread_keeps_a_candidate() {
        let phases = std::iter::successors(Some(Phase::first(16, 5)), |phase| phase.next());
        assert_eq!(phases.map(|phase| phase.width).collect::<Vec<_>>(), [16, 8, 5]);
    }
}
