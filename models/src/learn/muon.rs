//! Muon (Jordan et al., 2024), for the matrices between layers: momentum, with every direction of the step made about
//! equally long.

use burn::tensor::Tensor;

use crate::Kernels;
use crate::floats::Floats;
use crate::kernels::{AdamStep, Left};

const MOMENTUM: f32 = 0.95;
/// The quintic of the Newton–Schulz iteration, and how often it is applied.
const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;
/// The root mean square of a step at rate 1, which is about what Adam's is (Liu et al., 2025).
const SIZE: f32 = 0.2;
const LEAST_NORM: f32 = 1e-7;

/// Updates one matrix, its momentum and its running average.
pub fn step(kernels: Kernels, step: AdamStep, columns: usize, gradient: &[f32], state: [&mut [f32]; 4]) {
    let [weights, momentum, _, average] = state;
    let mut direction = Floats::zeros(gradient.len());
    for ((direction, momentum), gradient) in direction.iter_mut().zip(momentum).zip(gradient) {
        *momentum = flushed(*momentum * MOMENTUM + gradient);
        *direction = gradient + MOMENTUM * *momentum;
    }
    orthogonalise(kernels, columns, &mut direction);
    let rate = step.rate * size([gradient.len() / columns, columns]);
    for ((weight, average), direction) in weights.iter_mut().zip(average).zip(direction.iter()) {
        *weight = flushed(*weight * step.decay_factor - rate * direction);
        *average = flushed(*average + (*weight - *average) * step.blend);
    }
}

/// The same in stock operations: the new momentum, and the step at rate 1.
pub fn stock_step(momentum: Tensor<2>, gradient: Tensor<2>) -> [Tensor<2>; 2] {
    let momentum = momentum * MOMENTUM + gradient.clone();
    let direction = gradient + momentum.clone() * MOMENTUM;
    let mut matrix = direction.clone() / (direction.square().sum().sqrt() + LEAST_NORM).unsqueeze();
    let [linear, cubic, quintic] = QUINTIC;
    for _ in 0..ITERATIONS {
        let gram = matrix.clone().transpose().matmul(matrix.clone());
        let factor = gram.clone() * cubic + gram.clone().matmul(gram) * quintic;
        matrix = matrix.clone() * linear + matrix.matmul(factor);
    }
    let size = size(matrix.dims());
    [momentum, matrix * size]
}

fn size([rows, columns]: [usize; 2]) -> f32 {
    SIZE * (rows.max(columns) as f32).sqrt()
}

/// The numbers of a dead unit would decay until their products are subnormal, which is slow.
fn flushed(number: f32) -> f32 {
    if number.abs() < 1e-10 { 0.0 } else { number }
}

fn orthogonalise(kernels: Kernels, columns: usize, matrix: &mut Floats) {
    let shrink = (matrix.iter().map(|entry| entry * entry).sum::<f32>().sqrt() + LEAST_NORM).recip();
    matrix.iter_mut().for_each(|entry| *entry *= shrink);
    let [mut gram, mut factor, mut next] = [columns * columns, columns * columns, matrix.len()].map(Floats::zeros);
    let [linear, cubic, quintic] = QUINTIC;
    for _ in 0..ITERATIONS {
        gram.fill(0.0);
        kernels.multiply(Left::new(matrix, columns).transposed(), matrix, f32::NEG_INFINITY, &mut gram);
        factor.iter_mut().zip(gram.iter()).for_each(|(factor, gram)| *factor = gram * (cubic / quintic));
        kernels.multiply(Left::new(&gram, columns), &gram, f32::NEG_INFINITY, &mut factor);
        factor.iter_mut().for_each(|factor| *factor *= quintic);
        factor.iter_mut().step_by(columns + 1).for_each(|diagonal| *diagonal += linear);
        next.fill(0.0);
        kernels.multiply(Left::new(matrix, columns), &factor, f32::NEG_INFINITY, &mut next);
        std::mem::swap(matrix, &mut next);
    }
}
