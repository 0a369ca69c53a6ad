//! The optimiser's passes over all the weights.

use super::vector::Vector;

dispatch! {
    fn adam(step: AdamStep, gradient: &[f32], state: [&mut [f32]; 4]);
    fn is_sound(gradient: &[f32]) -> bool;
}

/// One step of AdamW (Loshchilov and Hutter, 2019), and of the running average of the weights.
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub betas: [f32; 2],
    /// 1 / (1 − betaᵗ)
    pub corrections: [f32; 2],
    pub epsilon: f32,
    pub rate: f32,
    /// What weight decay leaves of a weight.
    pub decay_factor: f32,
    /// How far the average moves toward the new weights.
    pub blend: f32,
}

#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn adam<V: Vector>(step: AdamStep, gradient: &[f32], [weights, first, second, average]: [&mut [f32]; 4]) {
    let AdamStep { betas, corrections, epsilon, rate, decay_factor, blend } = step;
    // The moments of a feature that is no longer seen would decay into subnormal numbers, which are slow.
    let flushed = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
    for ((((weight, first), second), average), &gradient) in
        weights.iter_mut().zip(first).zip(second).zip(average).zip(gradient)
    {
        *first = flushed(*first * betas[0] + gradient * (1.0 - betas[0]));
        *second = flushed(*second * betas[1] + gradient * gradient * (1.0 - betas[1]));
        *weight = flushed(
            *weight * decay_factor - rate * corrections[0] * *first / ((*second * corrections[1]).sqrt() + epsilon),
        );
        *average = flushed(*average + (*weight - *average) * blend);
    }
}

/// The bound keeps a gradient's square finite, and NaN fails it.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the compiler vectorises it for the caller's instructions")]
pub fn is_sound<V: Vector>(gradient: &[f32]) -> bool {
    // Without a short cut the test vectorises.
    let mut sound = true;
    for number in gradient {
        sound &= number.abs() < 1e15;
    }
    sound
}
