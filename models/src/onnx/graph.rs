//! Builds an ONNX file, node by node. The field numbers are those of `onnx.proto`.

use protobuf::{CodedOutputStream, ProtobufResult};

/// Every runtime of the last five years reads these.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;

/// `TensorProto.DataType`
pub const FLOAT: i64 = 1;
pub const INT64: i64 = 7;
pub const BOOL: i64 = 9;

/// A protobuf message, as its bytes.
#[derive(Clone, Default)]
struct Message(Vec<u8>);

impl Message {
    fn with(mut self, write: impl FnOnce(&mut CodedOutputStream) -> ProtobufResult<()>) -> Message {
        let mut stream = CodedOutputStream::vec(&mut self.0);
        write(&mut stream).and_then(|()| stream.flush()).expect("memory takes any write");
        drop(stream);
        self
    }

    fn int(self, field: u32, value: i64) -> Message {
        self.with(|stream| stream.write_int64(field, value))
    }

    fn bytes(self, field: u32, value: impl AsRef<[u8]>) -> Message {
        self.with(|stream| stream.write_bytes(field, value.as_ref()))
    }

    fn each<T>(self, items: impl IntoIterator<Item = T>, add: impl Fn(Message, T) -> Message) -> Message {
        items.into_iter().fold(self, add)
    }
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone, Copy)]
pub enum Attribute<'a> {
    Int(&'a str, i64),
    Ints(&'a str, &'a [i64]),
}

/// A tensor in the graph.
#[derive(Clone, Copy)]
pub struct Wire(usize);

#[derive(Default)]
pub struct Graph {
    message: Message,
    names: Vec<String>,
}

impl Graph {
    /// The input, whose first axis is a batch of any size.
    pub fn input(&mut self, name: &str, shape: &[usize]) -> Wire {
        self.add(11, batched(name, shape));
        self.wire(name.into())
    }

    pub fn output(&mut self, name: &str, shape: &[usize], wire: Wire) {
        self.add(1, Message::default().bytes(1, &self.names[wire.0]).bytes(2, name).bytes(4, "Identity"));
        self.add(12, batched(name, shape));
    }

    pub fn floats(&mut self, shape: &[usize], values: impl IntoIterator<Item = f32>) -> Wire {
        self.constant(FLOAT, shape, values.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    /// A list of indices or sizes.
    pub fn ints(&mut self, values: impl IntoIterator<Item = i64>) -> Wire {
        let bytes: Vec<u8> = values.into_iter().flat_map(i64::to_le_bytes).collect();
        self.constant(INT64, &[bytes.len() / size_of::<i64>()], bytes)
    }

    pub fn node(&mut self, operator: &str, inputs: &[Wire], attributes: &[Attribute]) -> Wire {
        let output = self.wire(format!("{}{}", operator.to_lowercase(), self.names.len()));
        let attribute = |attribute: &Attribute| match *attribute {
            Attribute::Int(name, value) => Message::default().bytes(1, name).int(3, value).int(20, 2),
            Attribute::Ints(name, values) => {
                Message::default().bytes(1, name).each(values, |list, &value| list.int(8, value)).int(20, 7)
            }
        };
        let node = Message::default().each(inputs, |node, input| node.bytes(1, &self.names[input.0]));
        let node = node.bytes(2, &self.names[output.0]).bytes(4, operator);
        self.add(1, node.each(attributes, |node, each| node.bytes(5, attribute(each))));
        output
    }

    /// Keeps the batch's axis, and gives the rest this shape.
    pub fn reshape(&mut self, wire: Wire, shape: &[usize]) -> Wire {
        let shape = self.ints([0].into_iter().chain(shape.iter().map(|&size| size as i64)));
        self.node("Reshape", &[wire, shape], &[])
    }

    pub fn gather(&mut self, wire: Wire, axis: i64, indices: impl IntoIterator<Item = usize>) -> Wire {
        let indices = self.ints(indices.into_iter().map(|index| index as i64));
        self.node("Gather", &[wire, indices], &[Attribute::Int("axis", axis)])
    }

    pub fn sum(&mut self, wire: Wire, axis: i64) -> Wire {
        let axes = self.ints([axis]);
        self.node("ReduceSum", &[wire, axes], &[Attribute::Int("keepdims", 0)])
    }

    pub fn into_file(self, metadata: &[(&str, String)]) -> Vec<u8> {
        let model = Message::default().int(1, IR_VERSION).bytes(2, "tavola").bytes(3, env!("CARGO_PKG_VERSION"));
        let model = model.bytes(4, "tavola").bytes(7, self.message.bytes(2, "tavola"));
        let model = model.bytes(8, Message::default().int(2, OPSET));
        model.each(metadata, |model, (key, value)| model.bytes(14, Message::default().bytes(1, key).bytes(2, value))).0
    }

    fn constant(&mut self, data_type: i64, shape: &[usize], bytes: Vec<u8>) -> Wire {
        let wire = self.wire(format!("constant{}", self.names.len()));
        let tensor = Message::default().each(shape, |tensor, &size| tensor.int(1, size as i64)).int(2, data_type);
        self.add(5, tensor.bytes(8, &self.names[wire.0]).bytes(9, bytes));
        wire
    }

    fn wire(&mut self, name: String) -> Wire {
        self.names.push(name);
        Wire(self.names.len() - 1)
    }

    fn add(&mut self, field: u32, part: Message) {
        self.message = std::mem::take(&mut self.message).bytes(field, part);
    }
}

/// A `ValueInfoProto` of floats.
fn batched(name: &str, shape: &[usize]) -> Message {
    let axes = Message::default().bytes(1, Message::default().bytes(2, "batch"));
    let axes = axes.each(shape, |axes, &size| axes.bytes(1, Message::default().int(1, size as i64)));
    let tensor = Message::default().int(1, FLOAT).bytes(2, axes);
    Message::default().bytes(1, name).bytes(2, Message::default().bytes(1, tensor))
}
