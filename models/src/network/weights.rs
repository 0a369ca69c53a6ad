//! A network's weights are one list of floats. Each layer declares its matrices here, and files, growth and the
//! optimiser work from those declarations alone.

use std::ops::Range;

use tavola_env::Rng;

use crate::floats::Floats;

/// Where a row-major matrix lies among the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.columns
    }

    /// Its range, counted from the start of a span that holds it.
    #[inline]
    pub fn range_in(self, outer: Span) -> Range<usize> {
        Span { start: self.start - outer.start, ..self }.range()
    }

    /// So many rows, and the rest.
    #[inline]
    pub fn split(self, rows: usize) -> [Span; 2] {
        [Span { rows, ..self }, Span { start: self.start + rows * self.columns, rows: self.rows - rows, ..self }]
    }

    /// From its first row to the last row of a later span of the same width.
    #[inline]
    pub fn through(self, last: Span) -> Span {
        Span { rows: (last.range().end - self.start) / self.columns, ..self }
    }
}

/// The uniform distribution of a matrix's first weights.
#[derive(Clone, Copy)]
pub struct Init {
    pub mean: f32,
    pub deviation: f32,
}

impl Init {
    pub fn fan_in(inputs: usize, gain: f32) -> Init {
        Init { mean: 0.0, deviation: gain / (inputs as f32).sqrt() }
    }
}

/// What the weights that a matrix gains by growth start as.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// For a matrix that reads new units, so that the network computes what it did.
    Zeros,
    /// For one that makes them, so that they differ.
    Random,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Optimiser {
    AdamW,
    /// Its bias, if it has one, still goes to AdamW.
    Muon,
}

/// A tensor of the model's file.
#[cfg_attr(not(feature = "learn"), allow(dead_code, reason = "only the learner grows or optimises a matrix"))]
pub struct Matrix {
    pub name: String,
    /// The sizes of its groups of rows. In a larger network, each group is longer at its end.
    rows: Vec<usize>,
    columns: Vec<usize>,
    has_bias: bool,
    init: Init,
    pub growth: Growth,
    pub optimiser: Optimiser,
    pub span: Span,
}

impl Matrix {
    pub fn new(name: impl Into<String>, rows: &[usize], columns: &[usize], init: Init) -> Matrix {
        Matrix {
            name: name.into(),
            rows: rows.into(),
            columns: columns.into(),
            has_bias: false,
            init,
            growth: Growth::Zeros,
            optimiser: Optimiser::AdamW,
            span: Span { start: 0, rows: rows.iter().sum(), columns: columns.iter().sum() },
        }
    }

    /// Adds a last row.
    pub fn with_bias(mut self) -> Matrix {
        self.rows.push(1);
        self.span.rows += 1;
        Matrix { has_bias: true, ..self }
    }

    pub fn growing(self, growth: Growth) -> Matrix {
        Matrix { growth, ..self }
    }

    pub fn trained_by(self, optimiser: Optimiser) -> Matrix {
        Matrix { optimiser, ..self }
    }

    /// The second has no rows if there is no bias.
    pub fn weights_and_bias(&self) -> [Span; 2] {
        self.span.split(self.span.rows - usize::from(self.has_bias))
    }

    pub fn initialise(&self, weights: &mut [f32], rng: &mut Rng) {
        let Init { mean, deviation } = self.init;
        weights[self.span.range()].fill_with(|| mean + (rng.f32() - 0.5) * 12.0_f32.sqrt() * deviation);
    }
}

/// All of a network's matrices, end to end. Those that only a deeper network has come last.
#[derive(Default)]
pub struct Matrices(Vec<Matrix>);

impl Matrices {
    pub fn add(&mut self, mut matrix: Matrix) -> &Matrix {
        matrix.span.start = self.weight_count();
        self.0.push_mut(matrix)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Matrix> {
        self.0.iter()
    }

    pub fn weight_count(&self) -> usize {
        self.0.last().map_or(0, |matrix| matrix.span.range().end)
    }

    /// Copies a number for each weight to its place in a larger network, whose other numbers are those of `fresh`.
    pub fn transplant(&self, numbers: &[f32], larger: &Matrices, mut fresh: Floats) -> Floats {
        for (old, new) in self.iter().zip(larger.iter()) {
            let columns = new_indices(&old.columns, &new.columns);
            let rows = numbers[old.span.range()].chunks_exact(old.span.columns);
            for (numbers, row) in rows.zip(new_indices(&old.rows, &new.rows)) {
                let row = &mut fresh[new.span.range()][row * new.span.columns..];
                columns.iter().zip(numbers).for_each(|(&column, &number)| row[column] = number);
            }
        }
        fresh
    }
}

/// Where each row or column of the `old` groups lies among the `new`.
fn new_indices(old: &[usize], new: &[usize]) -> Vec<usize> {
    let starts = new.iter().scan(0, |start, size| Some(std::mem::replace(start, *start + size)));
    starts.zip(old).flat_map(|(start, size)| start..start + size).collect()
}
