//! Tiko solved a second time, by a program that shares nothing with the solvers or the rules: backward induction on
//! the turns left, over a bit for every pair of sets of four cells, with no hashing and no symmetry.

use std::collections::HashMap;

use tavola_env::{Position, Rng, Rules};
use tavola_search::{Solver, SolverBudget};

const SETS: usize = 12_650;
const WORDS: usize = SETS.div_ceil(64);
const TURNS: u32 = 58;

/// A row for each set of the mover's, with a bit for each set of the other player's.
type Matrix = Vec<[u64; WORDS]>;

struct Tiko {
    sets: Vec<u32>,
    numbers: HashMap<u32, usize>,
    /// For each cell, the sets that leave it empty.
    vacant: Matrix,
}

fn cells(set: u32) -> impl Iterator<Item = usize> {
    (0..25).filter(move |cell| set >> cell & 1 == 1)
}

fn is_figure(set: u32) -> bool {
    let points: Vec<(i32, i32)> = cells(set).map(|cell| (cell as i32 % 5, cell as i32 / 5)).collect();
    let gaps: Vec<(i32, i32)> = points.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).collect();
    let (across, up) = gaps[0];
    let line = gaps == [gaps[0]; 3] && across.abs() <= 1 && up <= 1;
    let square = gaps == [(across, 0), (-across, across), (across, 0)];
    line || square || points == [(2, 0), (0, 2), (4, 2), (2, 4)]
}

fn bit(row: &[u64; WORDS], index: usize) -> bool {
    row[index / 64] >> (index % 64) & 1 == 1
}

/// The complement of the transpose: what fails for the next mover, by the sets of the one before.
fn handed_back(matrix: &Matrix) -> Matrix {
    let mut result = vec![[0; WORDS]; 64 * WORDS];
    for (down, across) in (0..WORDS).flat_map(|down| (0..WORDS).map(move |across| (down, across))) {
        let mut block: [u64; 64] = std::array::from_fn(|row| matrix[64 * down + row][across]);
        for width in [32, 16, 8, 4, 2, 1] {
            let mask = u64::MAX / ((1 << width) + 1);
            for row in (0..64).filter(|row| row & width == 0) {
                let swapped = (block[row] >> width ^ block[row + width]) & mask;
                block[row] ^= swapped << width;
                block[row + width] ^= swapped;
            }
        }
        (0..64).for_each(|row| result[64 * across + row][down] = !block[row]);
    }
    result
}

impl Tiko {
    fn new() -> Tiko {
        let sets: Vec<u32> = (0..1u32 << 25).filter(|set| set.count_ones() == 4).collect();
        assert_eq!(sets.iter().filter(|&&set| is_figure(set)).count(), 59);
        let mut vacant = vec![[0; WORDS]; 25];
        for (number, &set) in sets.iter().enumerate() {
            cells(!set).for_each(|cell| vacant[cell][number / 64] |= 1 << (number % 64));
        }
        Tiko { numbers: sets.iter().copied().zip(0..).collect(), sets, vacant }
    }

    /// Where the mover can make a figure, or else reach a position that is not in `replies`.
    fn one_turn_earlier(&self, replies: &Matrix) -> Matrix {
        let mut rows = vec![[0; WORDS]; 64 * WORDS];
        let good = handed_back(replies);
        for (number, &own) in self.sets.iter().enumerate() {
            let (row, mut mobile) = (&mut rows[number], [0; WORDS]);
            for (from, to) in cells(own).flat_map(|from| cells(!own).map(move |to| (from, to))) {
                if (from % 5).abs_diff(to % 5) + (from / 5).abs_diff(to / 5) == 1 {
                    let moved = own ^ 1 << from ^ 1 << to;
                    let after = if is_figure(moved) { &[!0; WORDS] } else { &good[self.numbers[&moved]] };
                    for word in 0..WORDS {
                        row[word] |= self.vacant[to][word] & after[word];
                        mobile[word] |= self.vacant[to][word];
                    }
                }
            }
            (0..WORDS).for_each(|word| row[word] |= !mobile[word] & good[number][word]);
        }
        rows
    }

    /// Whether the mover can reach `goals[0]`, where the other player's best answer is to reach `goals[1]`.
    fn reaches(&self, sets: [u32; 2], goals: [&Matrix; 2], known: &mut HashMap<[u32; 2], bool>) -> bool {
        let [own, other] = sets;
        if own.count_ones() == 4 {
            return bit(&goals[0][self.numbers[&own]], self.numbers[&other]);
        }
        if let Some(&reached) = known.get(&sets) {
            return reached;
        }
        let mut empty = cells(!own & !other);
        let reached = empty.any(|cell| !self.reaches([other, own | 1 << cell], [goals[1], goals[0]], known));
        known.insert(sets, reached);
        reached
    }

    fn value(&self, sets: [u32; 2], wins: &Matrix, holds: &Matrix) -> f64 {
        let reaches = |goals| f64::from(self.reaches(sets, goals, &mut HashMap::new()));
        reaches([wins, holds]) + reaches([holds, wins]) - 1.0
    }
}

/// The positions of random games by their turn, each with the mover's set and the other player's.
fn samples(rules: &Rules) -> Vec<Vec<(Position, [u32; 2])>> {
    let (mut by_turn, mut rng) = (vec![Vec::new(); TURNS as usize], Rng::with_seed(1));
    for _ in 0..2000 {
        let (mut position, mut sets) = (rules.start(), [0, 0]);
        while position.outcome().is_none() {
            by_turn[position.turns() as usize].push((position.clone(), sets));
            let action = position.random_action(&mut rng, &mut Vec::new());
            for cell in position.token(action).split('-').filter(|cell| *cell != "pass").map(str::as_bytes) {
                sets[0] ^= 1 << (cell[0] - b'a' + 5 * (cell[1] - b'1'));
            }
            sets.reverse();
            position.play(action);
        }
    }
    by_turn
}

#[test]
#[ignore = "a second method for the manual's table; it takes minutes and 3 GB"]
fn backward_induction_agrees_with_the_table_of_tiko() {
    let (tiko, rules) = (Tiko::new(), Rules::parse("tiko").unwrap());
    let (mut solver, samples) = (Solver::new(&rules, SolverBudget::default(), None), samples(&rules));
    let start = solver.solve(&rules.start(), &|| false).unwrap();
    let (mut wins, mut holds) = (vec![[0; WORDS]; 64 * WORDS], vec![[!0; WORDS]; 64 * WORDS]);
    let mut counts = [0; 3];
    for turn in (0..TURNS as usize).rev() {
        if turn >= 8 {
            (wins, holds) = (tiko.one_turn_earlier(&holds), tiko.one_turn_earlier(&wins));
        }
        // The earliest positions each take a search of their own.
        for (position, sets) in samples[turn].iter().take(if turn < 4 { 1 + turn } else { usize::MAX }) {
            let value = tiko.value(*sets, &wins, &holds);
            let for_mover = solver.solve(position, &|| false).unwrap().value * if turn % 2 == 0 { 1.0 } else { -1.0 };
            assert_eq!(for_mover, value, "{sets:?} after {turn} turns");
            counts[(value + 1.0) as usize] += 1;
        }
    }
    println!("{start:?}; losses, draws and wins checked: {counts:?}");
    assert!(counts.iter().all(|&count| count > 1000));
}
