//! A model as an ONNX graph of standard operators: observations in, every action's logit and the value out.

mod graph;
mod proto;

use std::cell::RefCell;

use prost::Message;
use serde_json::json;
use tavola_env::{Action, Player};

use crate::Model;
use crate::network::{Axis, LEAD, Ops, Outputs};
use graph::Graph;
use proto::{GraphProto, ModelProto, OperatorSetIdProto, StringStringEntryProto};

const VERSION: u32 = 1;
/// Every runtime of the last five years reads these.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;

impl Model {
    /// Of a mix, it is the network of the first variant, which takes that one's observations.
    pub fn to_onnx(&self) -> Vec<u8> {
        if self.mix().has_several() {
            return self.for_rules(self.rules()).expect("a model fits its own game").to_onnx();
        }
        let model = ModelProto {
            ir_version: IR_VERSION,
            producer_name: "tavola".into(),
            producer_version: env!("CARGO_PKG_VERSION").into(),
            domain: "tavola".into(),
            graph: self.onnx_graph(),
            opset_import: vec![OperatorSetIdProto { version: OPSET }],
            metadata_props: self.onnx_metadata(),
        };
        model.encode_to_vec()
    }

    fn onnx_graph(&self) -> GraphProto {
        let encoding = self.rules().encoding();
        let proto = RefCell::new(GraphProto { name: "tavola".into(), ..GraphProto::default() });
        let graph = Graph { model: self, proto: &proto };
        let size = encoding.shape().iter().product();
        let observation = graph.reshape(graph.input("observation", &encoding.shape()), 1, size);
        // A global fills its plane, so its first cell speaks for it.
        let globals = (encoding.first_global()..size).step_by(encoding.cell_count());
        let features = graph.gather(observation, Axis::Columns, (0..encoding.first_global()).chain(globals));

        let Outputs { heads, logits, .. } = self.network.forward(&graph, features);
        let outcome = graph.gather(heads, Axis::Columns, 0..LEAD).node("Softmax", &[], vec![]);
        graph.output("policy", &[encoding.action_count()], logits);
        graph.output("value", &[], graph.matmul(outcome.clone(), graph.constant(LEAD, vec![1.0, 0.0, -1.0])));
        graph.output("outcome", &[LEAD], outcome);
        proto.take()
    }

    fn onnx_metadata(&self) -> Vec<StringStringEntryProto> {
        let encoding = self.rules().encoding();
        let actions = 0..encoding.action_count();
        let tokens = Player::BOTH
            .map(|player| actions.clone().map(|a| &encoding.step_of(player, a as Action).token).collect::<Vec<_>>());
        let planes: Vec<_> = encoding.layout().planes.iter().chain(&encoding.layout().globals).collect();
        let entries = [
            ("tavola.version", VERSION.to_string()),
            ("tavola.spec", self.rules().spec().to_string()),
            ("tavola.encoding", encoding.layout().version.to_string()),
            ("tavola.planes", json!(planes).to_string()),
            ("tavola.actions", json!(tokens).to_string()),
        ];
        entries.map(|(key, value)| StringStringEntryProto { key: key.into(), value }).into()
    }
}
