//! The CPU learner's graph: operations on slices, which burn's autodiff joins and runs backward.
//!
//! burn's CPU backend holds the matrices, and computes only the last product of three numbers. So a release need not optimise it.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::{FlexTensor, Layout};
use burn::backend::ops::FloatTensorOps;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, AutodiffBackend, Flex};
use burn::tensor::{Shape, TensorData};
use tavola_env::{Action, Feature};

use super::Batch;
use crate::Kernels;
use crate::floats::{Floats, add_to};
use crate::kernels::LANES;
use crate::network::Span;

type Backend = Autodiff<Flex>;
/// A matrix in the graph.
pub type Node = FloatTensor<Backend>;

/// An operation on `N` matrices.
pub trait Operation<const N: usize>: Send + 'static {
    fn shape(&self, pass: &Pass) -> [usize; 2];

    /// `output` starts as zeros.
    fn forward(&self, pass: &Pass, inputs: [&[f32]; N], output: &mut [f32]);

    /// Given the output's `gradient`, adds to those of the inputs.
    fn backward(&self, pass: &Pass, inputs: [&[f32]; N], output: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; N]);
}

/// What the operations on one batch have in common.
pub struct Pass {
    pub batch: Batch,
    pub kernels: Kernels,
    pub(super) saved: Arc<Mutex<Floats>>,
}

impl Pass {
    pub fn samples(&self) -> Range<usize> {
        0..self.batch.samples.len()
    }

    pub fn features(&self, sample: usize) -> &[Feature] {
        &self.batch.features[self.batch.samples[sample].features.clone()]
    }

    /// A sample's legal actions, and where they lie among the batch's.
    pub fn legal(&self, sample: usize) -> (&[Action], Range<usize>) {
        let range = self.batch.samples[sample].legal.clone();
        (&self.batch.legal[range.clone()], range)
    }

    pub fn legal_count(&self) -> usize {
        self.batch.legal.len()
    }

    /// Of a matrix with a row for each sample.
    pub fn row<'a>(&self, matrix: &'a [f32], sample: usize) -> &'a [f32] {
        let width = matrix.len() / self.samples().len();
        &matrix[sample * width..][..width]
    }

    pub fn row_mut<'a>(&self, matrix: &'a mut [f32], sample: usize) -> &'a mut [f32] {
        let width = matrix.len() / self.samples().len();
        &mut matrix[sample * width..][..width]
    }

    /// At least so many floats, in which the tower keeps its activations. They outlive the step, since they are many.
    pub fn saved(&self, length: usize) -> MutexGuard<'_, Floats> {
        let mut saved = self.saved.lock().unwrap_or_else(PoisonError::into_inner);
        if saved.len() < length {
            // The old ones go first, so that the two are never in memory together.
            *saved = Floats::default();
            *saved = Floats::zeros(length);
        }
        saved
    }
}

pub struct Graph<'a> {
    pub pass: Arc<Pass>,
    weights: &'a [f32],
    leaves: RefCell<Vec<(Span, Node)>>,
}

impl Graph<'_> {
    pub fn new(pass: Pass, weights: &[f32]) -> Graph<'_> {
        Graph { pass: Arc::new(pass), weights, leaves: RefCell::default() }
    }

    /// A new leaf. Each weight must be in one leaf.
    pub fn weights(&self, span: Span) -> Node {
        let leaf = matrix([span.rows, span.columns], &self.weights[span.range()]).require_grad();
        self.leaves.borrow_mut().push((span, leaf.clone()));
        leaf
    }

    /// A row that wants no gradient.
    pub fn constant(values: &[f32]) -> Node {
        matrix([1, values.len()], values)
    }

    pub fn apply<const N: usize>(&self, operation: impl Operation<N>, inputs: [Node; N]) -> Node {
        let mut output = zeros(operation.shape(&self.pass).into());
        operation.forward(&self.pass, inputs.each_ref().map(values), floats_mut(&mut output));
        let step = Step { operation: Box::new(operation), pass: Arc::clone(&self.pass) };
        match step.prepare::<NoCheckpointing>(inputs.each_ref().map(Node::node)).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish((inputs, output.clone()), output),
            OpsKind::UnTracked(step) => step.finish(output),
        }
    }

    pub fn add(&self, left: Node, right: Node) -> Node {
        self.apply(Add(left.primitive().layout().shape().dims()), [left, right])
    }

    pub fn relu(&self, input: Node) -> Node {
        self.apply(Relu(input.primitive().layout().shape().dims()), [input])
    }

    /// Writes the gradient of the sum of `losses` times `factors`, laid out as the weights are.
    pub fn backward(&self, losses: Node, factors: &[f32], gradient: &mut [f32]) {
        let mut gradients = Backend::backward(Backend::float_mul(losses, Graph::constant(factors)));
        for (span, leaf) in self.leaves.take() {
            let of_leaf = leaf.grad_remove(&mut gradients).expect("every weight feeds the loss");
            gradient[span.range()].copy_from_slice(floats(&of_leaf));
        }
    }
}

struct Add([usize; 2]);

impl Operation<2> for Add {
    fn shape(&self, _: &Pass) -> [usize; 2] {
        self.0
    }

    fn forward(&self, _: &Pass, inputs: [&[f32]; 2], output: &mut [f32]) {
        inputs.into_iter().for_each(|input| add_to(output, input));
    }

    fn backward(&self, _: &Pass, _: [&[f32]; 2], _: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; 2]) {
        to_inputs.into_iter().for_each(|to_input| add_to(to_input, gradient));
    }
}

struct Relu([usize; 2]);

impl Operation<1> for Relu {
    fn shape(&self, _: &Pass) -> [usize; 2] {
        self.0
    }

    fn forward(&self, _: &Pass, [input]: [&[f32]; 1], output: &mut [f32]) {
        output.iter_mut().zip(input).for_each(|(output, &input)| *output = if input < 0.0 { 0.0 } else { input });
    }

    fn backward(&self, _: &Pass, _: [&[f32]; 1], output: &[f32], gradient: &[f32], [to_input]: [&mut [f32]; 1]) {
        for ((to_input, &output), &gradient) in to_input.iter_mut().zip(output).zip(gradient) {
            *to_input += if output > 0.0 { gradient } else { 0.0 };
        }
    }
}

struct Step<const N: usize> {
    operation: Box<dyn Operation<N>>,
    pass: Arc<Pass>,
}

impl<const N: usize> std::fmt::Debug for Step<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a custom operation on {N} matrices")
    }
}

impl<const N: usize> Backward<Flex, N> for Step<N> {
    type State = ([Node; N], FlexTensor);

    fn backward(self, step: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output) = &step.state;
        let gradient = gradients.consume::<Flex>(&step.node);
        // An input's gradient so far is taken out and added to in place.
        let mut to_inputs = inputs.each_ref().map(|input| {
            input.grad_remove(gradients).unwrap_or_else(|| zeros(input.primitive().layout().shape().clone()))
        });
        let targets = to_inputs.each_mut().map(floats_mut);
        self.operation.backward(&self.pass, inputs.each_ref().map(values), floats(output), floats(&gradient), targets);
        for (parent, to_input) in step.parents.iter().zip(to_inputs) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, to_input);
            }
        }
    }
}

fn matrix(shape: [usize; 2], values: &[f32]) -> Node {
    let mut matrix = zeros(shape.into());
    floats_mut(&mut matrix).copy_from_slice(values);
    Backend::from_inner(matrix)
}

/// burn aligns to 16 bytes, so this takes a little more room and starts at the first cache line in it.
fn zeros(shape: Shape) -> FlexTensor {
    let length = shape.num_elements() + LANES;
    let buffer = vec![0.0_f32; length];
    let offset = buffer.as_ptr().align_offset(LANES * size_of::<f32>()) % LANES;
    let strides = vec![shape[1] as isize, 1];
    FlexTensor::from_data(TensorData::new(buffer, [length])).with_layout(Layout::new(shape, strides, offset))
}

pub fn values(node: &Node) -> &[f32] {
    floats(node.primitive())
}

fn floats(tensor: &FlexTensor) -> &[f32] {
    &tensor.storage()[range(tensor)]
}

fn floats_mut(tensor: &mut FlexTensor) -> &mut [f32] {
    let range = range(tensor);
    &mut tensor.storage_mut()[range]
}

/// Where a matrix lies in its storage. All of ours are contiguous.
fn range(tensor: &FlexTensor) -> Range<usize> {
    let start = tensor.layout().start_offset();
    start..start + tensor.layout().num_elements()
}
