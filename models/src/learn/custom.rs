//! Lets a forward and a backward function on slices take part in burn's graph.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::{FlexTensor, Layout};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, backend_extension};
use burn::tensor::{Shape, Tensor, TensorData};

use crate::kernels::LANES;

/// An operation on `N` matrices.
pub trait Operation<const N: usize>: Send + Sync + 'static {
    fn shape(&self) -> [usize; 2];

    /// `output` starts as zeros.
    fn forward(&self, inputs: [&[f32]; N], output: &mut [f32]);

    /// Turns the output's `gradient` into the inputs', which start as zeros.
    fn backward(&self, inputs: [&[f32]; N], output: &[f32], gradient: &[f32], to_inputs: [&mut [f32]; N]);
}

type Shared<const N: usize> = Arc<dyn Operation<N>>;

// burn's dispatch needs each tensor as an argument of its own, hence a method for each arity.
#[backend_extension(Flex, Autodiff)]
trait Custom: Backend {
    fn unary(a: FloatTensor<Self>, operation: Shared<1>) -> FloatTensor<Self>;
    fn binary(a: FloatTensor<Self>, b: FloatTensor<Self>, operation: Shared<2>) -> FloatTensor<Self>;
    fn quinary(
        a: FloatTensor<Self>,
        b: FloatTensor<Self>,
        c: FloatTensor<Self>,
        d: FloatTensor<Self>,
        e: FloatTensor<Self>,
        operation: Shared<5>,
    ) -> FloatTensor<Self>;
}

pub fn unary(operation: impl Operation<1>, a: Tensor<2>) -> Tensor<2> {
    Tensor::from_dispatch(Dispatch::unary(a.into_dispatch(), Arc::new(operation)))
}

pub fn binary(operation: impl Operation<2>, a: Tensor<2>, b: Tensor<2>) -> Tensor<2> {
    Tensor::from_dispatch(Dispatch::binary(a.into_dispatch(), b.into_dispatch(), Arc::new(operation)))
}

pub fn quinary(operation: impl Operation<5>, inputs: [Tensor<2>; 5]) -> Tensor<2> {
    let [a, b, c, d, e] = inputs.map(Tensor::into_dispatch);
    Tensor::from_dispatch(Dispatch::quinary(a, b, c, d, e, Arc::new(operation)))
}

/// A matrix of these values that wants a gradient.
pub fn parameter(values: &[f32], shape: [usize; 2]) -> Tensor<2> {
    let mut matrix = Aligned::zeros(shape.into());
    matrix.floats().copy_from_slice(values);
    Tensor::from_primitive::<Flex>(matrix.into_tensor()).autodiff().require_grad()
}

impl Custom for Flex {
    fn unary(a: FlexTensor, operation: Shared<1>) -> FlexTensor {
        forward(&*operation, &[a].map(contiguous))
    }

    fn binary(a: FlexTensor, b: FlexTensor, operation: Shared<2>) -> FlexTensor {
        forward(&*operation, &[a, b].map(contiguous))
    }

    fn quinary(
        a: FlexTensor,
        b: FlexTensor,
        c: FlexTensor,
        d: FlexTensor,
        e: FlexTensor,
        operation: Shared<5>,
    ) -> FlexTensor {
        forward(&*operation, &[a, b, c, d, e].map(contiguous))
    }
}

impl<C: CheckpointStrategy> Custom for Autodiff<Flex, C> {
    fn unary(a: FloatTensor<Self>, operation: Shared<1>) -> FloatTensor<Self> {
        track::<C, 1>(operation, [a])
    }

    fn binary(a: FloatTensor<Self>, b: FloatTensor<Self>, operation: Shared<2>) -> FloatTensor<Self> {
        track::<C, 2>(operation, [a, b])
    }

    fn quinary(
        a: FloatTensor<Self>,
        b: FloatTensor<Self>,
        c: FloatTensor<Self>,
        d: FloatTensor<Self>,
        e: FloatTensor<Self>,
        operation: Shared<5>,
    ) -> FloatTensor<Self> {
        track::<C, 5>(operation, [a, b, c, d, e])
    }
}

fn forward<const N: usize>(operation: &dyn Operation<N>, inputs: &[FlexTensor; N]) -> FlexTensor {
    let mut output = Aligned::zeros(operation.shape().into());
    operation.forward(inputs.each_ref().map(floats), output.floats());
    output.into_tensor()
}

type Tracked<C> = FloatTensor<Autodiff<Flex, C>>;

fn track<C: CheckpointStrategy, const N: usize>(operation: Shared<N>, tracked: [Tracked<C>; N]) -> Tracked<C> {
    let inputs = tracked.each_ref().map(|input| contiguous(input.primitive().clone()));
    let output = forward(&*operation, &inputs);
    match Reverse(operation).prepare::<C>(tracked.each_ref().map(|input| input.node())).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((inputs, output.clone()), output),
        OpsKind::UnTracked(step) => step.finish(output),
    }
}

struct Reverse<const N: usize>(Shared<N>);

impl<const N: usize> std::fmt::Debug for Reverse<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a custom operation on {N} matrices")
    }
}

impl<const N: usize> Backward<Flex, N> for Reverse<N> {
    type State = ([FlexTensor; N], FlexTensor);

    fn backward(self, step: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output) = &step.state;
        let gradient = contiguous(gradients.consume::<Flex>(&step.node));
        let mut to_inputs = inputs.each_ref().map(|input| Aligned::zeros(input.layout().shape().clone()));
        let targets = to_inputs.each_mut().map(Aligned::floats);
        self.0.backward(inputs.each_ref().map(floats), floats(output), floats(&gradient), targets);
        for (parent, to_input) in step.parents.iter().zip(to_inputs) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, to_input.into_tensor());
            }
        }
    }
}

fn contiguous(tensor: FlexTensor) -> FlexTensor {
    if tensor.as_slice::<f32>().is_some() { tensor } else { tensor.to_contiguous() }
}

fn floats(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("it was made contiguous")
}

/// burn aligns to 16 bytes, so this takes a little more room and starts at the first cache line in it.
struct Aligned {
    buffer: Vec<f32>,
    offset: usize,
    shape: Shape,
}

impl Aligned {
    fn zeros(shape: Shape) -> Aligned {
        let buffer = vec![0.0; shape.num_elements() + LANES];
        Aligned { offset: buffer.as_ptr().align_offset(LANES * size_of::<f32>()) % LANES, buffer, shape }
    }

    fn floats(&mut self) -> &mut [f32] {
        &mut self.buffer[self.offset..][..self.shape.num_elements()]
    }

    fn into_tensor(self) -> FlexTensor {
        let (length, strides) = (self.buffer.len(), vec![self.shape[1] as isize, 1]);
        FlexTensor::from_data(TensorData::new(self.buffer, [length])).with_layout(Layout::new(
            self.shape,
            strides,
            self.offset,
        ))
    }
}
