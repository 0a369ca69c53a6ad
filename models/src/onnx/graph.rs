//! The plain forward pass's operations, as nodes of an ONNX graph.

use std::cell::RefCell;
use std::ops::{Add, Mul};

use super::proto::{
    self, AttributeProto, Dimension, GraphProto, NodeProto, TensorProto, TensorShapeProto, TensorTypeProto, TypeProto,
    ValueInfoProto,
};
use crate::Model;
use crate::network::{Axis, Depthwise, Ops, Span, as_range};

pub struct Graph<'a> {
    pub model: &'a Model,
    pub proto: &'a RefCell<GraphProto>,
}

/// A tensor in the graph.
#[derive(Clone)]
pub struct Value<'a> {
    proto: &'a RefCell<GraphProto>,
    name: String,
    is_constant: bool,
}

impl<'a> Value<'a> {
    /// Adds a node whose first input this is.
    pub fn node(self, operator: &str, others: &[Value], attribute: Vec<AttributeProto>) -> Value<'a> {
        let nodes = &mut self.proto.borrow_mut().node;
        let name = format!("{}{}", operator.to_lowercase(), nodes.len());
        let is_constant = self.is_constant && others.iter().all(|other| other.is_constant);
        let input = [self.name].into_iter().chain(others.iter().map(|other| other.name.clone())).collect();
        nodes.push(NodeProto { input, output: vec![name.clone()], op_type: operator.into(), attribute });
        Value { proto: self.proto, name, is_constant }
    }
}

impl Add for Value<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.node("Add", &[other], vec![])
    }
}

impl Mul for Value<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.node("Mul", &[other], vec![])
    }
}

/// In the shape of a `Reshape`, this keeps the batch's axis.
const BATCH: usize = 0;

impl<'a> Graph<'a> {
    /// `shape` follows the batch's axis.
    pub fn input(&self, name: &str, shape: &[usize]) -> Value<'a> {
        self.proto.borrow_mut().input.push(batched(name, shape));
        Value { proto: self.proto, name: name.into(), is_constant: false }
    }

    pub fn output(&self, name: &str, shape: &[usize], value: Value<'a>) {
        self.reshape_to(value, &[&[BATCH], shape].concat());
        let mut proto = self.proto.borrow_mut();
        proto.node.last_mut().expect("a node was just added").output = vec![name.into()];
        proto.output.push(batched(name, shape));
    }

    fn reshape_to(&self, value: Value<'a>, shape: &[usize]) -> Value<'a> {
        value.node("Reshape", &[self.indices(shape.iter().copied())], vec![])
    }

    fn unbatched(&self, constant: Value<'a>) -> Value<'a> {
        constant.node("Squeeze", &[self.indices([0])], vec![])
    }

    fn indices(&self, values: impl IntoIterator<Item = usize>) -> Value<'a> {
        let bytes: Vec<u8> = values.into_iter().flat_map(|value| (value as i64).to_le_bytes()).collect();
        self.initializer(proto::INT64, &[bytes.len() / size_of::<i64>()], bytes)
    }

    fn initializer(&self, data_type: i32, shape: &[usize], raw_data: Vec<u8>) -> Value<'a> {
        let initializers = &mut self.proto.borrow_mut().initializer;
        let name = format!("constant{}", initializers.len());
        let dims = shape.iter().map(|&size| size as i64).collect();
        initializers.push(TensorProto { dims, data_type, name: name.clone(), raw_data });
        Value { proto: self.proto, name, is_constant: true }
    }
}

impl<'a> Ops for Graph<'a> {
    type Tensor = Value<'a>;

    fn weights(&self, span: Span) -> Value<'a> {
        self.constant(span.rows, self.model.weights[span.range()].to_vec())
    }

    fn constant(&self, rows: usize, values: Vec<f32>) -> Value<'a> {
        let shape = [1, rows, values.len() / rows];
        self.initializer(proto::FLOAT, &shape, values.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    fn matmul(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        // onnxruntime packs a constant in advance only if it is a plain matrix.
        let right = if right.is_constant { self.unbatched(right) } else { right };
        left.node("MatMul", &[right], vec![])
    }

    fn relu(&self, value: Value<'a>) -> Value<'a> {
        value.node("Relu", &[], vec![])
    }

    fn sign(&self, value: Value<'a>) -> Value<'a> {
        value.node("Sign", &[], vec![])
    }

    fn sum(&self, value: Value<'a>, axis: Axis) -> Value<'a> {
        value.node("ReduceSum", &[self.indices([axis as usize])], vec![])
    }

    fn reshape(&self, value: Value<'a>, rows: usize, columns: usize) -> Value<'a> {
        self.reshape_to(value, &[BATCH, rows, columns])
    }

    fn transpose(&self, value: Value<'a>) -> Value<'a> {
        value.node("Transpose", &[], vec![ints("perm", &[0, 2, 1])])
    }

    fn gather(&self, value: Value<'a>, axis: Axis, indices: impl IntoIterator<Item = usize>) -> Value<'a> {
        let indices: Vec<_> = indices.into_iter().collect();
        match as_range(&indices) {
            Some(range) => {
                value.node("Slice", &[range.start, range.end, axis as usize].map(|n| self.indices([n])), vec![])
            }
            None => value.node("Gather", &[self.indices(indices)], vec![int("axis", axis as usize)]),
        }
    }

    fn look_up(&self, table: Value<'a>, rows: Value<'a>) -> Value<'a> {
        let rows = rows.node("Cast", &[], vec![int("to", proto::INT64 as usize)]);
        let terms = self.unbatched(table).node("Gather", &[rows], vec![]);
        terms.node("ReduceSum", &[self.indices([2])], vec![int("keepdims", 0)])
    }

    fn convolve(&self, board: Value<'a>, kernel: Value<'a>, shape: Depthwise) -> Value<'a> {
        let Depthwise { grid, inputs, outputs, side, dilation } = shape;
        let image = self.reshape_to(self.transpose(board), &[BATCH, inputs, grid.ranks, grid.files]);
        let kernel = self.reshape_to(self.transpose(kernel), &[outputs, 1, side, side]);
        let options =
            vec![int("group", inputs), ints("dilations", &[dilation; 2]), ints("pads", &[shape.padding(); 4])];
        self.transpose(self.reshape(image.node("Conv", &[kernel], options), outputs, grid.len()))
    }

    fn per_action(&self, table: Value<'a>, row: impl Fn(usize) -> usize) -> Value<'a> {
        self.gather(table, Axis::Rows, (0..self.model.rules().encoding().action_count()).map(row))
    }
}

fn int(name: &str, value: usize) -> AttributeProto {
    AttributeProto { name: name.into(), i: Some(value as i64), ints: vec![], r#type: proto::INT }
}

fn ints(name: &str, values: &[usize]) -> AttributeProto {
    let ints = values.iter().map(|&value| value as i64).collect();
    AttributeProto { name: name.into(), i: None, ints, r#type: proto::INTS }
}

/// Floats, whose first axis is a batch of any size.
fn batched(name: &str, shape: &[usize]) -> ValueInfoProto {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".into()) };
    let sizes = shape.iter().map(|&size| Dimension { dim_value: Some(size as i64), dim_param: None });
    let shape = TensorShapeProto { dim: [batch].into_iter().chain(sizes).collect() };
    let tensor_type = TensorTypeProto { elem_type: proto::FLOAT, shape };
    ValueInfoProto { name: name.into(), r#type: TypeProto { tensor_type } }
}
