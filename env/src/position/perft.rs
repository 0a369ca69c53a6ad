//! Counting sequences of steps: the usual way to compare two move generators.

use crate::Position;

impl Position {
    /// The number of sequences of exactly `depth` steps from here. Each throw of the dice is a step.
    pub fn perft(&self, depth: u32) -> u64 {
        let Some(last) = (depth as usize).checked_sub(1) else { return 1 };
        // Each level holds a position and its untried steps, and is reused on every visit.
        let mut levels = vec![(self.clone(), self.legal())];
        let mut level = 0;
        let mut count = 0;
        loop {
            if level == last {
                count += levels[level].1.drain(..).len() as u64;
            }
            let Some(action) = levels[level].1.pop() else {
                if level == 0 {
                    return count;
                }
                level -= 1;
                continue;
            };
            if level + 1 == levels.len() {
                levels.push((self.clone(), Vec::new()));
            }
            let (above, below) = levels.split_at_mut(level + 1);
            let (child, untried) = &mut below[0];
            child.clone_from(&above[level].0);
            child.play(action);
            child.legal_into(untried);
            level += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Rules;

    #[test]
    fn games_that_end_early_are_not_counted() {
        // Red wins half of the 24 games on the third stone: three of the six pairs of cells join its sides.
        let start = Rules::parse("hex:size=2").unwrap().start();
        assert_eq!([0, 1, 2, 3, 4, 5].map(|depth| start.perft(depth)), [1, 4, 12, 24, 12, 0]);
    }
}
