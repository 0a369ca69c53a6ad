//! The network as a graph on burn's CPU backend, with our own kernels as custom operations.

use std::sync::{Arc, Mutex};

use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};
use tavola_env::Error;

use super::custom::{binary, quinary, unary};
use super::loss::{Losses, Objective};
use super::operations::{Context, EmbedFeatures, LogShares, Logits, Pool};
use super::parameters::{Parameters, constant};
use super::tower::Climb;
use crate::floats::Floats;

/// Runs a batch forward and back. `boards` is memory that is kept from step to step.
pub fn differentiate(
    context: Context,
    boards: &Arc<Mutex<Floats>>,
    weights: &[f32],
    objective: Objective,
    gradient: &mut [f32],
) -> Result<Losses, Error> {
    let (context, mut parameters) = (Arc::new(context), Parameters::new(weights, Device::flex().autodiff()));
    let (heads, logits) = forward(&context, boards, &mut parameters);
    let shares = constant(context.batch.shares.clone(), 1, &parameters.device);
    let policy = -(unary(LogShares(Arc::clone(&context)), logits) * shares).sum();
    objective.differentiate(&context.batch, (heads, policy), parameters, gradient)
}

/// The heads of each sample, and the logits of all the legal actions end to end.
fn forward(context: &Arc<Context>, boards: &Arc<Mutex<Floats>>, parameters: &mut Parameters) -> (Tensor<2>, Tensor<2>) {
    let (layers, shared) = (&context.plan.layers, || Arc::clone(context));
    let mut hidden = unary(EmbedFeatures(shared()), parameters.matrix(&layers.features));
    let [mut cells, mut readers] = [(); 2].map(|()| constant(vec![0.0], 1, &parameters.device));
    if let Some(tower) = &layers.tower {
        let weights =
            parameters.leaf(tower.embeddings.range().start..context.plan.weight_count, tower.embeddings.columns);
        cells = unary(Climb { context: shared(), boards: Arc::clone(boards) }, weights);
        readers = parameters.matrix(&tower.readers);
        let pooled = binary(Pool(shared()), parameters.matrix(&tower.pools), cells.clone());
        hidden = hidden + pooled.matmul(parameters.matrix(&tower.pooled));
    }
    let dense = relu(parameters.linear(&layers.dense, relu(hidden)));
    let heads = parameters.linear(&layers.heads, dense.clone());
    (heads.clone(), quinary(Logits(shared()), [dense, parameters.matrix(&layers.keys), heads, cells, readers]))
}
