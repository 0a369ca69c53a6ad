//! Solving sparse positive definite systems, by L·D·Lᵀ.
//!
//! A night's checkpoints each meet only a few opponents, so a dense factorisation would waste nearly all of its cubic
//! time. The libraries that do this take longer to build than the rest of the crate.

pub struct Cholesky {
    /// Where each unknown comes in the order of elimination.
    place: Vec<usize>,
    diagonal: Vec<f64>,
    /// L below its diagonal: for each column, the rows in rising order with their values.
    columns: Vec<Vec<(usize, f64)>>,
}

impl Cholesky {
    /// Factors the symmetric matrix that is the sum of `entries`. Each entry off the diagonal stands for its mirror
    /// image too. `order` lists every unknown once; those that are linked to many others should come late.
    pub fn new(order: &[usize], entries: impl Iterator<Item = (usize, usize, f64)>) -> Cholesky {
        let size = order.len();
        let mut place = vec![0; size];
        order.iter().enumerate().for_each(|(at, &unknown)| place[unknown] = at);
        let mut diagonal = vec![0.0; size];
        let mut columns = vec![Vec::new(); size];
        for (row, column, value) in entries {
            match (place[row], place[column]) {
                (row, column) if row == column => diagonal[row] += value,
                (row, column) => columns[row.min(column)].push((row.max(column), value)),
            }
        }
        // For each row, the finished columns that reach it, and where in them it is.
        let mut reached_by = vec![Vec::<(usize, usize)>::new(); size];
        let mut sums = vec![None::<f64>; size];
        let mut rows = Vec::new();
        for column in 0..size {
            let mut add = |row: usize, value: f64| {
                *sums[row].get_or_insert_with(|| {
                    rows.push(row);
                    0.0
                }) += value;
            };
            columns[column].iter().for_each(|&(row, value)| add(row, value));
            for &(earlier, at) in &reached_by[column] {
                let factor = columns[earlier][at].1 * diagonal[earlier];
                diagonal[column] -= factor * columns[earlier][at].1;
                columns[earlier][at + 1..].iter().for_each(|&(row, value)| add(row, -factor * value));
            }
            rows.sort_unstable();
            rows.iter().enumerate().for_each(|(at, &row)| reached_by[row].push((column, at)));
            columns[column] =
                rows.drain(..).filter_map(|row| Some((row, sums[row].take()? / diagonal[column]))).collect();
        }
        Cholesky { place, diagonal, columns }
    }

    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; right.len()];
        self.place.iter().zip(right).for_each(|(&at, &value)| values[at] = value);
        for (at, column) in self.columns.iter().enumerate() {
            column.iter().for_each(|&(row, factor)| values[row] -= factor * values[at]);
        }
        for (at, column) in self.columns.iter().enumerate().rev() {
            let later: f64 = column.iter().map(|&(row, factor)| factor * values[row]).sum();
            values[at] = values[at] / self.diagonal[at] - later;
        }
        self.place.iter().map(|&at| values[at]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_multiplies_back_to_the_right_hand_side() {
        let (size, mut rng) = (40, tavola_env::Rng::with_seed(1));
        let mut entries: Vec<_> = (0..size).map(|row| (row, row, 0.1)).collect();
        for _ in 0..90 {
            let (row, weight) = (rng.usize(1..size), rng.f64());
            let column = rng.usize(..row);
            entries.extend([(row, row, weight), (column, column, weight), (row, column, -weight)]);
        }
        let mut order: Vec<usize> = (0..size).collect();
        rng.shuffle(&mut order);
        let mut right: Vec<f64> = (0..size).map(|_| rng.f64()).collect();
        let solution = Cholesky::new(&order, entries.iter().copied()).solve(&right);
        for (row, column, value) in entries {
            right[row] -= value * solution[column];
            right[column] -= if row == column { 0.0 } else { value * solution[row] };
        }
        assert!(right.iter().all(|rest| rest.abs() < 1e-10), "{right:?}");
    }
}
